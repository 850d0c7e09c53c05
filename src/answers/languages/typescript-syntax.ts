// Recognises TypeScript's functions, keys and imports, behind the syntax that may be wrapped around them.
import type { Name } from "../facts/builder.ts";
import type { Node } from "../facts/tree.ts";
import { wordSet } from "./language.ts";

export const FUNCTIONS = wordSet("arrow_function function_expression function generator_function");
const WRAPPING = wordSet("parenthesized_expression satisfies_expression non_null_expression as_expression");
/** Calls that return the function they are given, or one that stands for it. */
const FUNCTION_WRAPPERS = /^(?:React\.)?(?:useCallback|memo|forwardRef)$|^(?:_\.)?(?:debounce|throttle|memoize)$/;

export function unwrapped(node: Node | undefined): Node | undefined {
  return node && WRAPPING.has(node.type) ? unwrapped(node.children[0]) : node;
}

export function functionIn(given: Node | undefined): Node | undefined {
  const node = unwrapped(given);
  if (node?.type !== "call_expression") return node && FUNCTIONS.has(node.type) ? node : undefined;
  const callee = node.get("function");
  return callee && callee.end - callee.start < 20 && FUNCTION_WRAPPERS.test(callee.text)
    ? functionIn(node.get("arguments")?.children[0])
    : undefined;
}

export const stringIn = (node: Node | undefined) => (node?.type === "string" ? node.text.slice(1, -1) : undefined);

export function keyName(node: Node | undefined): Name | undefined {
  return node && { text: stringIn(node) ?? node.text, line: node.line };
}

/** The specifier of `require("x")` or `await import("x")`. */
export function importedBy(given: Node | undefined): string | undefined {
  const node = unwrapped(given);
  const call = node?.type === "await_expression" ? node.children[0] : node;
  const callee = call?.type === "call_expression" ? call.get("function") : undefined;
  const isImport =
    callee?.type === "import" ? call !== node : callee?.type === "identifier" && callee.text === "require";
  return isImport ? stringIn(call?.get("arguments")?.children[0]) : undefined;
}
