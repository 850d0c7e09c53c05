// The terms of Kotlin's types.
import type { UseDetails } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { FUNCTION, FUNCTION_ON } from "../shared/static-types.ts";
import { nameOf, ofType, type Walk } from "./walk.ts";

export const isTypeNode = ({ type }: Node) => type.endsWith("_type") || type === "dynamic";

/** The names of a dotted type, which the grammar may have read as an expression. */
export const namesIn = (node: Node): Node[] =>
  node.type === "identifier"
    ? [node]
    : node.type === "navigation_expression"
      ? node.children.flatMap(namesIn)
      : ofType(node, "identifier");

export const typeArgumentsIn = (list: Node | undefined, walk: Walk) =>
  list?.children.map((each) =>
    typeOf(each.type === "type_projection" ? each.children.findLast(isTypeNode) : each, walk),
  );

/** Records the uses in a type's name. The last name has each of the roles, and `details` are those of a call. */
export function namedType(node: Node, walk: Walk, roles: Role[], details?: UseDetails): Term {
  const names = namesIn(node);
  const lists = ofType(node, "type_arguments").map((list) => typeArgumentsIn(list, walk));
  const typeArguments = lists.at(-1);
  let path: Term | undefined;
  for (const name of names) {
    const outer = path;
    for (const role of name === names.at(-1) ? roles : (["type"] as const)) {
      const more = role === "call" ? { ...details, typeArguments } : undefined;
      path = walk.facts.use(nameOf(name, walk), role, outer, role === "type" ? undefined : { ...more, space: "type" });
    }
  }
  return ["typed", path ?? UNKNOWN, ...(typeArguments ?? [])];
}

function functionType(node: Node, walk: Walk): Term {
  const list = node.first("function_type_parameters") ?? node;
  const receiver = node.children.find((each) => isTypeNode(each) && each.end <= list.start);
  const parameters = list.children.map((each) => {
    if (each.type === "parameter") walk.facts.skip(each.children[0]);
    return typeOf(each.type === "parameter" ? each.children.at(-1) : each, walk);
  });
  const result = typeOf(node.children.at(-1), walk);
  return receiver
    ? ["builtin", FUNCTION_ON, result, typeOf(receiver, walk), ...parameters]
    : ["builtin", FUNCTION, result, ...parameters];
}

export function typeOf(node: Node | undefined, walk: Walk, role: Role = "type"): Term {
  if (!node) return UNKNOWN;
  if (/^(?:user_type|identifier|navigation_expression)$/.test(node.type)) return namedType(node, walk, [role]);
  if (node.type === "function_type") return functionType(node, walk);
  return node.children.filter(isTypeNode).map((each) => typeOf(each, walk, role))[0] ?? UNKNOWN;
}
