// The terms of C#'s types, and of the names that stand for them.
import type { UseDetails } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import { Node } from "../../syntax/tree.ts";
import { type Expected, nameOf, type Walk } from "./walk.ts";

/** `T?`, which is another type than `T` only if that is a value type. */
export const NULLABLE = "?";

const PREDEFINED: Record<string, string> = { string: "String", object: "Object" };

export const isName = ({ type }: Node) => /^(?:identifier|(?:generic|qualified|alias_qualified)_name)$/.test(type);

/** The last name of one that may be dotted, and its type arguments. */
export function lastOf(node: Node): { name: Node; typeArguments?: Node[] } {
  const last = node.type.endsWith("qualified_name") ? (node.get("name") ?? node) : node;
  if (last.type !== "generic_name") return { name: last };
  const list = last.first("type_argument_list");
  // `Map<,>` leaves its arguments out.
  const omitted = Array.from({ length: (list?.tokens.length ?? 1) - 1 }, () => last);
  return { name: last.children[0] ?? last, typeArguments: list?.children.length ? list.children : omitted };
}

export function typeArgumentsOf(node: Node, walk: Walk): Term[] | undefined {
  const { name, typeArguments } = lastOf(node);
  return typeArguments?.map((each) => (each.start === name.start ? UNKNOWN : typeOf(each, walk)));
}

/** What stands before the last dot. Any alias before `::` is taken for the global namespace. */
export function qualifierOf(node: Node, walk: Walk, role: Role = "type"): Term | undefined {
  if (node.type === "qualified_name") return pathOf(node.get("qualifier"), walk, role).path;
  walk.facts.skip(node.get("alias"));
  return node.type === "alias_qualified_name" ? ["import", ""] : undefined;
}

/** Records the uses in the name of a type or a namespace. */
export function pathOf(node: Node | undefined, walk: Walk, role: Role, details?: UseDetails) {
  if (!node) return { path: UNKNOWN as Term, typeArguments: [] };
  const typeArguments = typeArgumentsOf(node, walk);
  const qualifier = qualifierOf(node, walk, role === "import" ? role : "type");
  const space = role === "type" || role === "import" ? undefined : "type";
  const path = walk.facts.use(nameOf(lastOf(node).name), role, qualifier, { ...details, typeArguments, space });
  return { path, typeArguments: typeArguments ?? [] };
}

/** Unknown for `var` and `dynamic`. */
export function typeOf(node: Node | undefined, walk: Walk, role: Role = "type"): Term {
  if (!node) return UNKNOWN;
  if (node.text === "dynamic" || node.text === "var") {
    walk.facts.skip(node);
    return UNKNOWN;
  }
  if (isName(node)) {
    const { path, typeArguments } = pathOf(node, walk, role);
    return ["typed", path, ...typeArguments];
  }
  const inner = () => typeOf(node.get("type"), walk);
  switch (node.type) {
    case "predefined_type":
      return ["builtin", PREDEFINED[node.text] ?? node.text];
    case "nullable_type":
      return ["builtin", NULLABLE, inner()];
    case "array_type":
      walk.visit(node.get("rank"));
      return ["builtin", node.get("rank")?.has(",") ? "Array" : "array", inner()];
    case "tuple_type":
      walk.facts.skip(...node.children.map((each) => each.get("name")));
      return ["builtin", "tuple", ...node.children.map((each) => typeOf(each.get("type"), walk))];
    case "ref_type":
    case "scoped_type":
      return inner();
    default:
      for (const child of node.children) typeOf(child, walk);
      return UNKNOWN;
  }
}

/** Reads again what is written elsewhere, whose uses have been recorded there. */
export function again<Result>({ facts }: Walk, read: () => Result): Result {
  const recorded = facts.occurrences.length;
  const result = read();
  facts.occurrences.length = recorded;
  return result;
}

export const termOf = (expected: Expected, walk: Walk): Term =>
  expected instanceof Node ? again(walk, () => typeOf(expected, walk)) : (expected ?? UNKNOWN);
