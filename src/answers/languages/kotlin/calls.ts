// The facts of Kotlin's calls and lambdas.

import type { UseDetails } from "../../facts/builder.ts";
import { bounded, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { keyworded, LAMBDA_RECEIVER, LARGEST_ARGUMENT, LAST_PARAMETER } from "../shared/static-types.ts";
import { isTypeNode, namedType, namesIn, typeArgumentsIn, typeOf } from "./types.ts";
import { assume, declareLocal, declareReceiver, inBlock, nameOf, type Walk } from "./walk.ts";

/** The parameter of a lambda that declares none. Where it has none, the name is looked for further out. */
export const IT = "it";

/** A variable, or those of `(a, b)`. A type that is written wins over the value. */
export function variables(node: Node | undefined, value: Term, walk: Walk, kind?: "parameter"): void {
  if (node?.type === "multi_variable_declaration") {
    for (const [at, each] of node.children.entries()) variables(each, bounded(["part", value, at]), walk, kind);
    return;
  }
  const type = node?.children.find(isTypeNode);
  declareLocal(walk, node?.first("identifier"), type ? typeOf(type, walk) : value, kind);
}

/** `passed` is what each of its parameters is given. Its term has its result, and an unknown for each parameter. */
export function lambda(node: Node, walk: Walk, passed: (parameter: number) => Term, label?: string): Term {
  const list = node.first("lambda_parameters");
  const result = inBlock(walk, () => {
    walk.facts.scope = walk.facts.open();
    declareReceiver(walk, passed(LAMBDA_RECEIVER), node.start, label);
    if (!list) walk.facts.declare({ text: IT, start: node.start }, "parameter", { value: passed(0) });
    for (const [at, each] of list?.children.entries() ?? []) variables(each, passed(at), walk, "parameter");
    return (
      node.children
        .filter((child) => child !== list)
        .map((child) => walk.visit(child))
        .at(-1) ?? UNKNOWN
    );
  });
  return ["builtin", "lambda", bounded(result, 10), ...(list?.children ?? []).map((): Term => UNKNOWN)];
}

/** The arguments of the call whose name is at an offset. A lambda may follow the parentheses. */
export function argumentsOf(nodes: Node[], name: string, at: number, walk: Walk): UseDetails {
  const keywords: string[] = [];
  const args = nodes.map((argument, index): Term => {
    const given =
      argument.type === "value_argument" || argument.type === "annotated_lambda"
        ? (argument.children.at(-1) ?? argument)
        : argument;
    const before = given === argument ? [] : argument.children.slice(0, -1);
    const keyword = argument.has("=") ? before.find(({ type }) => type === "identifier") : undefined;
    for (const each of before) if (each !== keyword) walk.visit(each);
    const label = before.find(({ type }) => type === "label")?.text.slice(0, -1) ?? name;
    const value =
      given.type === "lambda_literal"
        ? lambda(given, walk, (parameter) => ["resolved", name, at, index, parameter], label)
        : bounded(walk.visit(given), LARGEST_ARGUMENT);
    if (!keyword) return argument.type === "annotated_lambda" ? keyworded(LAST_PARAMETER, value) : value;
    const written = nameOf(keyword, walk);
    keywords.push(written.text);
    walk.facts.use(written, "write", ["keywords", ["resolved", name, at]]);
    return keyworded(written.text, value);
  });
  return { args, ...(keywords.length > 0 && { keywords }) };
}

export function namedCall(
  name: Node,
  receiver: Term | undefined,
  args: Node[],
  walk: Walk,
  typeArguments?: Term[],
): Term {
  const written = nameOf(name, walk);
  const details = { ...argumentsOf(args, written.text, written.start, walk), typeArguments };
  walk.facts.use(written, "call", receiver, details);
  return ["resolved", written.text, written.start];
}

export function call(node: Node, walk: Walk): Term {
  const [head = node, ...own] = node.children;
  // The grammar takes a lambda after the parentheses for a second call.
  const isSplit = head.type === "call_expression" && !node.first("value_arguments") && !head.first("annotated_lambda");
  const [callee = head, ...parts] = isSplit ? [...head.children, ...own] : node.children;
  const args = parts.flatMap((each) =>
    each.type === "value_arguments" ? each.children : each.type === "annotated_lambda" ? each : [],
  );
  const typeArguments = typeArgumentsIn(
    parts.find(({ type }) => type === "type_arguments"),
    walk,
  );
  const [of, name] =
    callee.type === "navigation_expression" && !callee.has("::") ? callee.children : [undefined, callee];
  if (name?.type !== "identifier") {
    walk.visit(callee);
    argumentsOf(args, "", -1, walk);
    return UNKNOWN;
  }
  const result = namedCall(name, of && walk.visit(of, "qualifier"), args, walk, typeArguments);
  const tested = args[0]?.children.at(-1)?.text;
  if (name.text === "assertIs" && tested && typeArguments?.[0])
    assume(walk, [{ text: tested, type: typeArguments[0] }]);
  return result;
}

/** `Base(1)` after a class's colon, which both extends and constructs. */
export function baseCall(node: Node, walk: Walk): Term {
  const [type = node] = node.children;
  const { text, start } = nameOf(namesIn(type).at(-1) ?? type, walk);
  return namedType(
    type,
    walk,
    ["call", "extend"],
    argumentsOf(node.first("value_arguments")?.children ?? [], text, start, walk),
  );
}
