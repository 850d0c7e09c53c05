// Recognises TypeScript's functions, keys and imports, behind the syntax that may be wrapped around them.
import type { Name } from "../../facts/builder.ts";
import type { Node } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";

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
  const text = stringIn(node);
  return node && text !== undefined ? { text, start: node.start + 1, end: node.end - 1 } : node;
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

/** The first `import("x")` in a function's body, as in `() => import("./Page")`. */
export function lazyImportIn(node: Node | undefined, depth = 6): Node | undefined {
  if (node?.type === "call_expression" && node.get("function")?.type === "import") return node;
  for (const child of depth > 0 && node ? node.children : []) {
    const found = lazyImportIn(child, depth - 1);
    if (found) return found;
  }
  return undefined;
}
