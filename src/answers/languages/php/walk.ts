// The state that the parts of PHP's lowering share while they walk one file.
import type { Builder } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Docblocks } from "./docblocks.ts";
import type { Names } from "./names.ts";
import type { Variables } from "./variables.ts";

export const CONSTRUCTOR = "__construct";

/** The class, interface, trait or enum whose body is being walked. */
export interface Holder {
  index: number;
  isTrait: boolean;
  isFinal: boolean;
  usesTraits: boolean;
  /** The class that it extends. */
  parent?: Term;
  /** Each assignment to a property in its code, from which a property with no declared type gets one. */
  writes: { name: Node; value: Term; isOfThis: boolean }[];
}

export interface Walk {
  facts: Builder;
  names: Names;
  docblocks: Docblocks;
  holder?: Holder;
  /** Those of the function that is being walked, or of the file's top level. */
  variables: Variables;
  /** What that function returns. */
  returns: Term[];
  /** The names that `@template` and `@phpstan-type` have given, each with the type that it stands for. */
  localTypes: ReadonlyMap<string, Term>;
  visit(node: Node | undefined, role?: Role): Term;
}

/** Runs `body` with a part of the state replaced. */
export function withState<Result>(walk: Walk, state: Partial<Walk>, body: () => Result): Result {
  const outer = { ...walk };
  Object.assign(walk, state);
  const result = body();
  Object.assign(walk, { holder: undefined }, outer);
  return result;
}

/** A number, a string or a boolean. */
export const SCALAR: Term = ["builtin", "scalar"];
export const arrayOf = (item: Term): Term => ["builtin", "array", item];

/** The name in `$name`. Its word starts after the dollar sign. */
export const wordIn = (variable: Node) => variable.first("name") ?? variable;
export const isName = (node: Node | undefined): node is Node =>
  node?.type === "name" || node?.type === "qualified_name" || node?.type === "relative_name";
