// What the parts of C#'s lowering share while they walk one file.
import type { Builder } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";

/** The type that an expression must have, which `new()` constructs: as it is written, or as a term. */
export type Expected = Node | Term | undefined;

export interface Walk {
  facts: Builder;
  /** The type whose body this is. */
  holder: number;
  /** Whether other files may have more of that type. */
  isPartial: boolean;
  /** What the function that is being walked returns. */
  returns: Expected;
  visit(node: Node | undefined, role?: Role, expected?: Expected): Term;
}

/** `@class` is the name `class`. */
export function nameOf(node: Node): { text: string; start: number; end: number } {
  const start = node.start + Number(node.text.startsWith("@"));
  return { text: node.source.slice(start, node.end), start, end: node.end };
}

export function declareLocal(
  { facts }: Walk,
  name: Node | undefined,
  value: Term,
  kind: "variable" | "parameter" = "variable",
) {
  if (name) facts.claimed.set(name.start, name.end);
  if (name && name.text !== "_") facts.declare(nameOf(name), kind, { value });
}
