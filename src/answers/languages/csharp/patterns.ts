// The facts of what declares C#'s variables in the middle of an expression: patterns, deconstructions and queries.
import { bounded, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { typeOf } from "./types.ts";
import { declareLocal, nameOf, type Walk } from "./walk.ts";

/** `(a, b)` on the left of an assignment, or one of the names in it. */
export function deconstruct(node: Node, whole: Term, walk: Walk): void {
  if (node.type === "identifier") declareLocal(walk, node, whole);
  else for (const [at, child] of node.children.entries()) deconstruct(child, bounded(["part", whole, at]), walk);
}

/** The `A.B` of `{ A.B: 1 }`, which are members of what is matched. */
function memberPath(node: Node, of: Term, walk: Walk): Term {
  const outer = node.get("expression");
  const name = nameOf(node.get("name") ?? node);
  walk.facts.use(name, "reference", outer ? memberPath(outer, of, walk) : of);
  return ["resolved", name.text, name.start];
}

export function pattern(node: Node | undefined, subject: Term, walk: Walk): void {
  if (!node) return;
  if (!/pattern(?:_clause)?$/.test(node.type) || node.type === "relational_pattern") {
    walk.visit(node);
    return;
  }
  if (node.type === "constant_pattern") {
    // It may as well be a type, which a qualifier can be.
    walk.visit(node.children[0], node.children[0]?.type === "identifier" ? "qualifier" : "reference");
    return;
  }
  const [type, name] = [node.get("type"), node.get("name")];
  const written = typeOf(type, walk);
  const matched = type && type.text !== "var" ? written : subject;
  declareLocal(walk, name, matched);
  for (const child of node.children) {
    const [label, inner] = child.type === "subpattern" && child.has(":") ? child.children : [undefined, child];
    if (child === type || child === name) continue;
    if (child.type === "parenthesized_variable_designation") deconstruct(child, matched, walk);
    else if (label && node.type === "property_pattern_clause") pattern(inner, memberPath(label, matched, walk), walk);
    else {
      walk.facts.skip(label);
      const isPart = node.type === "positional_pattern_clause" || node.type === "list_pattern";
      pattern(inner, isPart ? UNKNOWN : matched, walk);
    }
  }
}

/** `from item in items where … select …`. Each clause's variable is seen by those after it. */
export function query(node: Node, walk: Walk): Term {
  const { facts } = walk;
  return facts.within(facts.open(), () => {
    let selected: Term = UNKNOWN;
    for (const clause of node.children) {
      const [name, source, ...rest] = clause.children.filter(({ field }) => field !== "type");
      if (clause.type === "identifier") declareLocal(walk, clause, selected);
      else if (clause.type === "let_clause") declareLocal(walk, name, walk.visit(source));
      else if (clause.type === "from_clause" || clause.type === "join_clause") {
        const item = bounded(["part", walk.visit(source), "item"]);
        facts.scope = facts.open();
        declareLocal(walk, name, clause.get("type") ? typeOf(clause.get("type"), walk) : item);
        for (const each of rest)
          if (each.type === "join_into_clause") declareLocal(walk, each.children[0], UNKNOWN);
          else walk.visit(each);
      } else {
        const [first = UNKNOWN] = clause.children.map((each) => walk.visit(each));
        selected = clause.type === "select_clause" ? first : UNKNOWN;
      }
    }
    return ["builtin", "items", selected];
  });
}
