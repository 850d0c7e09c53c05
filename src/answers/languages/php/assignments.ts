// What an assignment changes: a variable, an item of an array, a property, or several of those at once.
import { either, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";
import { arrayOf, type Walk, wordIn } from "./walk.ts";

/** The functions of the library that put new values into their first argument. */
export const FILLS_ARRAY = wordSet("array_push array_splice array_unshift array_walk array_walk_recursive");

const calleeOf = (node: Node) => node.get("function")?.text.replace(/^\\/, "") ?? "";

/** Notes the new value of a place that has been visited. `isAdded` if it also keeps what it had. */
export function store(target: Node | undefined, value: Term, walk: Walk, isAdded = false): void {
  const { variables, holder } = walk;
  if (target?.type === "subscript_expression") store(target.children[0], arrayOf(value), walk, true);
  else if (target?.type === "variable_name") {
    const known = isAdded ? variables.valueOf(target.text) : undefined;
    variables.set(target.text, known === undefined ? value : either(known, value));
  } else if (target?.type.endsWith("_access_expression")) {
    const name = target.get("name");
    variables.flow.set(target.text, undefined);
    if (name) holder?.writes.push({ name: wordIn(name), value, isOfThis: target.text === `$this->${name.text}` });
  }
}

/** Makes a place a reference, which another name can then change. */
export function share(target: Node | undefined, walk: Walk): void {
  if (target?.type === "variable_name") walk.variables.share(target.text);
  else store(target, UNKNOWN, walk);
}

/** Visits what is assigned to, and gives it the value. */
export function assign(target: Node | undefined, given: Term, walk: Walk): Term {
  const { hints } = walk.variables;
  if (target?.type === "by_ref") return assign(target.children[0], given, walk);
  if (target?.type === "list_literal") {
    for (const child of target.children) {
      const isKey = /^\s*=>/.test(child.source.slice(child.end, child.end + 40));
      if (isKey) walk.visit(child);
      else assign(child, ["part", given, "index"], walk);
    }
    return given;
  }
  const value = (target && hints.get(target.text)) || given;
  walk.visit(target, "write");
  store(target, value, walk);
  return value;
}

/** The variables, and the properties of `$this`, that some code assigns to. */
export function assignedIn(node: Node, names = new Set<string>()): Set<string> {
  function add(target: Node | undefined): void {
    if (target?.type === "variable_name" || target?.get("object")?.text === "$this") names.add(target.text);
    else if (target?.type === "subscript_expression") add(target.children[0]);
    else if (target && /^(?:list_literal|pair|by_ref|argument)$/.test(target.type)) target.children.forEach(add);
  }
  if (node.type.endsWith("assignment_expression")) add(node.get("left"));
  else if (node.type === "foreach_statement") add(node.children[1]);
  else if (node.type === "catch_clause") add(node.get("name"));
  else if (node.type === "function_call_expression" && FILLS_ARRAY.has(calleeOf(node)))
    add(node.get("arguments")?.children[0]);
  for (const child of node.children) assignedIn(child, names);
  return names;
}
