// Branches and loops, and what a test with `instanceof` tells about a variable under it.
import type { Narrowing } from "../../facts/flow.ts";
import { either, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { assign, assignedIn } from "./assignments.ts";
import { declaredType } from "./types.ts";
import { isName, SCALAR, type Walk } from "./walk.ts";

/** What holds where a condition is true, and where it is false. */
export interface Outcome {
  term: Term;
  ifTrue: Narrowing[];
  ifFalse: Narrowing[];
}

const LEAVES = /^(?:return|break|continue|exit)_statement$|^throw_expression$/;

function alwaysLeaves(node: Node | undefined): boolean {
  if (!node) return false;
  const isBlock = /^(?:compound_statement|colon_block|expression_statement)$/.test(node.type);
  return isBlock ? alwaysLeaves(node.children.at(-1)) : LEAVES.test(node.type);
}

/** The name under which a test of this expression is remembered, if it can be. */
export function subjectOf(node: Node | undefined): string | undefined {
  if (node?.type === "parenthesized_expression" || node?.type === "assignment_expression")
    return subjectOf(node.children[0]);
  return node && node.end - node.start < 80 && /^\$(?:this->|(?!this$))\w+$/.test(node.text) ? node.text : undefined;
}

/** What holds after one of two tests, when it is not known which. */
const common = (a: Narrowing[], b: Narrowing[]) =>
  a.flatMap(([name, value]): Narrowing[] => {
    const other = b.findLast(([each]) => each === name);
    return other ? [[name, either(value, other[1])]] : [];
  });

/** Visits a condition. */
export function condition(node: Node | undefined, walk: Walk): Outcome {
  const plain = (term: Term) => ({ term, ifTrue: [], ifFalse: [] });
  if (node?.type === "parenthesized_expression") return condition(node.children[0], walk);
  if (node?.type === "unary_op_expression" && node.has("!")) {
    const { ifTrue, ifFalse } = condition(node.get("argument"), walk);
    return { term: SCALAR, ifTrue: ifFalse, ifFalse: ifTrue };
  }
  if (node?.type !== "binary_expression") return plain(walk.visit(node));

  const [left, right, operator] = [node.get("left"), node.get("right"), node.tokens[0] ?? ""];
  const { flow } = walk.variables;
  if (operator === "instanceof") {
    walk.visit(left);
    if (!isName(right)) return plain(walk.visit(right) && SCALAR);
    const isRelative = /^(?:self|static|parent)$/i.test(right.text);
    const type: Term = isRelative ? declaredType(right, walk) : ["typed", walk.names.use(right, "class", "reference")];
    const subject = subjectOf(left);
    return { term: SCALAR, ifTrue: subject && type ? [[subject, type]] : [], ifFalse: [] };
  }
  const first = condition(left, walk);
  if (operator === "&&" || operator === "and") {
    const second = flow.branch(() => condition(right, walk), first.ifTrue);
    return {
      term: SCALAR,
      ifTrue: [...first.ifTrue, ...second.ifTrue],
      ifFalse: common(first.ifFalse, second.ifFalse),
    };
  }
  if (operator === "||" || operator === "or") {
    const second = flow.branch(() => condition(right, walk), first.ifFalse);
    return {
      term: SCALAR,
      ifTrue: common(first.ifTrue, second.ifTrue),
      ifFalse: [...first.ifFalse, ...second.ifFalse],
    };
  }
  const second = operator === "??" ? flow.branch(() => walk.visit(right)) : walk.visit(right);
  // A plus sign also joins arrays.
  return plain(operator === "??" || operator === "+" ? either(first.term, second) : SCALAR);
}

export function ternary(node: Node, walk: Walk): Term {
  const { flow } = walk.variables;
  const { term, ifTrue, ifFalse } = condition(node.get("condition"), walk);
  const body = node.get("body");
  return either(
    body ? flow.branch(() => walk.visit(body), ifTrue) : term,
    flow.branch(() => walk.visit(node.get("alternative")), ifFalse),
  );
}

export function ifStatement(node: Node, walk: Walk): void {
  const { flow } = walk.variables;
  function clause(current: Node | undefined, later: Node[]): void {
    if (!current) return;
    const body = current.get("body");
    const { ifTrue, ifFalse } = condition(current.get("condition"), walk);
    flow.branch(() => walk.visit(body), ifTrue);
    if (alwaysLeaves(body)) flow.narrow(ifFalse);
    flow.branch(() => clause(later[0], later.slice(1)), ifFalse);
  }
  clause(node, node.all("alternative"));
}

/** A `switch` or a `match`. Where its subject is `true`, each of its labels is a condition. */
export function choice(node: Node, walk: Walk): Term {
  const { flow } = walk.variables;
  const isOnTrue = /^\(\s*true\s*\)$/i.test(node.get("condition")?.text ?? "");
  walk.visit(node.get("condition"));
  let fallsThrough: Narrowing[] | undefined;
  const results = (node.get("body")?.children ?? []).map((arm) => {
    const labels = arm.get("conditional_expressions")?.children ?? arm.all("value");
    const outcomes = labels.map((label) => flow.branch(() => condition(label, walk).ifTrue));
    const [first = [], ...others] = fallsThrough && labels.length > 0 ? [...outcomes, fallsThrough] : outcomes;
    const holds = isOnTrue ? others.reduce(common, first) : [];
    const body = arm.children.filter(({ field }) => field !== "value" && field !== "conditional_expressions");
    fallsThrough = node.type === "switch_statement" && !alwaysLeaves(body.at(-1)) ? holds : undefined;
    return flow.branch(() => body.map((each) => walk.visit(each)).at(-1) ?? UNKNOWN, holds);
  });
  return either(...results);
}

export function loop(node: Node, walk: Walk): void {
  const { variables } = walk;
  const { flow } = variables;
  const isForeach = node.type === "foreach_statement";
  const [subject, target, ...body] = node.children;
  const items: Term = isForeach ? ["part", walk.visit(subject), "item"] : UNKNOWN;
  // A later round starts with what an earlier one has assigned.
  for (const name of assignedIn(node)) flow.set(name, name.includes("->") ? undefined : variables.anyValueOf(name));
  flow.branch(() => {
    if (target?.type === "pair" && isForeach) assign(target.children[0], UNKNOWN, walk);
    if (isForeach) assign(target?.type === "pair" ? target.children[1] : target, items, walk);
    for (const child of isForeach ? body : node.children) {
      if (child.field === "condition") flow.narrow(condition(child, walk).ifTrue);
      else flow.branch(() => walk.visit(child));
    }
  });
}

export function tryStatement(node: Node, walk: Walk): void {
  for (const part of node.children)
    walk.variables.flow.branch(() => {
      if (part.type === "catch_clause") assign(part.get("name"), declaredType(part.get("type"), walk), walk);
      walk.visit(part.get("body") ?? part);
    });
}
