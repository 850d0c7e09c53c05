// The facts of Kotlin's branches and loops, and the type tests that hold in them.
import { bounded, either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { variables } from "./calls.ts";
import { isTypeNode, typeOf } from "./types.ts";
import { assume, declareLocal, inBlock, type TypeTest, type Walk } from "./walk.ts";

const LARGEST_RESULT = 20;

/** What holds where a condition is true, and where it is false. */
export interface Outcomes {
  whenTrue: TypeTest[];
  whenFalse: TypeTest[];
}

export function typeTest(text: string, type: Node | undefined, walk: Walk): TypeTest {
  const test = { text, type: typeOf(type, walk) };
  walk.tests.push(test);
  return test;
}

export function condition(node: Node | undefined, walk: Walk): Outcomes {
  const [left, right] = node?.children ?? [];
  if (node?.type === "parenthesized_expression") return condition(left, walk);
  if (node?.type === "is_expression") {
    walk.visit(left);
    if (left && right) walk.facts.skip({ start: left.end, end: right.start });
    const tests = [typeTest(left?.text ?? "", right, walk)];
    return node.has("is") ? { whenTrue: tests, whenFalse: [] } : { whenTrue: [], whenFalse: tests };
  }
  if (node?.type === "binary_expression" && (node.has("&&") || node.has("||"))) {
    const outcome = node.has("&&") ? "whenTrue" : "whenFalse";
    const first = condition(left, walk)[outcome];
    const second = inBlock(walk, () => condition(right, walk)[outcome], first);
    return { whenTrue: [], whenFalse: [], [outcome]: [...first, ...second] };
  }
  walk.visit(node);
  return { whenTrue: [], whenFalse: [] };
}

const oneOf = (results: Term[]) => bounded(either(...results), LARGEST_RESULT);

export function ifExpression(node: Node, walk: Walk, expected?: Term): Term {
  const [test, ...branches] = node.children;
  const { whenTrue, whenFalse } = condition(test, walk);
  const results = branches.map((branch, at) =>
    inBlock(walk, () => walk.visit(branch, "reference", expected), at === 0 ? whenTrue : whenFalse),
  );
  if (results[0] === NOTHING) assume(walk, whenFalse);
  return node.has("else") ? oneOf(results) : UNKNOWN;
}

export function whenExpression(node: Node, walk: Walk, expected?: Term): Term {
  return inBlock(walk, () => {
    const subject = node.first("when_subject");
    const [variable, given] = [subject?.first("variable_declaration"), subject?.children.at(-1)];
    const value = walk.visit(given);
    if (variable) variables(variable, value, walk);
    const text = (variable?.first("identifier") ?? given)?.text ?? "";
    const results = node.children
      .filter((entry) => entry !== subject)
      .map((entry) => {
        const outcomes = entry.all("condition").map((each) => {
          if (each.type !== "type_test") return condition(each, walk).whenTrue;
          const test = typeTest(text, each.children.find(isTypeNode), walk);
          return each.has("is") ? [test] : [];
        });
        const rest = entry.children.filter(({ field }) => field !== "condition" || entry.children.length === 1);
        const visitAll = () => rest.map((each) => walk.visit(each, "reference", expected)).at(-1) ?? UNKNOWN;
        return inBlock(walk, visitAll, outcomes.length === 1 ? outcomes[0] : []);
      });
    return oneOf(results);
  });
}

export function forStatement(node: Node, walk: Walk): void {
  const variable = node.first("variable_declaration", "multi_variable_declaration");
  const at = variable ? node.children.indexOf(variable) : -1;
  for (const each of node.children.slice(0, Math.max(0, at))) walk.visit(each);
  const item = bounded(["part", walk.visit(node.children[at + 1]), "item"]);
  inBlock(walk, () => {
    variables(variable, item, walk);
    for (const each of node.children.slice(at + 2)) walk.visit(each);
  });
}

export function tryExpression(node: Node, walk: Walk): Term {
  const results = node.children.map((part) =>
    inBlock(walk, () => {
      if (part.type !== "catch_block") {
        const result = walk.visit(part);
        return part.type === "finally_block" ? NOTHING : result;
      }
      declareLocal(walk, part.first("identifier"), typeOf(part.children.find(isTypeNode), walk));
      return walk.visit(part.first("block"));
    }),
  );
  return oneOf(results);
}
