// What stands before a declaration's name: its attributes and modifiers.
import { described } from "../../facts/builder.ts";
import type { Declaration } from "../../facts/facts.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Holder } from "./walk.ts";

/** Attributes that only PHP itself reads. */
const INERT = /^(?:Override|Deprecated|ReturnTypeWillChange|AllowDynamicProperties|SensitiveParameter|NoDiscard)$/;

/** Their names, without namespaces. */
export const attributesOf = (node: Node): string[] =>
  (node.get("attributes")?.children ?? [])
    .flatMap((group) => group.children)
    .map((attribute) => attribute.children[0]?.text.replace(/.*\\/, "") ?? "");

/** A definition's range, and its header, which starts after its attributes. */
export function headerOf(node: Node, body: Node | undefined): Partial<Declaration> {
  const isRegistered = attributesOf(node).some((name) => !INERT.test(name));
  return { ...described(node, body, node.get("attributes")?.end), ...(isRegistered && { registered: true }) };
}

export function modifiersOf(node: Node, holder: Holder | undefined): Partial<Declaration> {
  // `private(set)` limits only writes.
  const given = node.children.find(({ type, children }) => type === "visibility_modifier" && children.length === 0);
  const visibility = given?.text.toLowerCase();
  // A trait's code is part of each class that uses it, and so sees what is private there.
  const isConfined = visibility === "private" && !holder?.isTrait && !holder?.usesTraits;
  return {
    ...(node.first("static_modifier") && { static: true }),
    ...((visibility === "private" || visibility === "protected") && { visibility }),
    ...(isConfined && { confinedTo: "file" }),
  };
}
