// The state that the parts of TypeScript's lowering share while they walk one file.
import type { Builder, Name } from "../../facts/builder.ts";
import type { Declaration, Kind, Role } from "../../facts/facts.ts";
import type { Flow } from "../../facts/flow.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";

/** The body of a function, or of whatever else has a `this` of its own. */
export interface Frame {
  self: Term;
  /** The class or constructor function that `this.x = …` gives a field. */
  holder?: number;
  /** The scope of `var`. */
  hoisted: number;
  /** The type that it says it returns, and what it does return. */
  declaredResult?: Term;
  returns: Term[];
}

/** What is around an expression. */
export interface Place {
  role?: Role;
  /** Its value is kept, so its members may be asked for; with a name, under that name. */
  kept?: Name | boolean;
  /** A value of the type that it must have. */
  expected?: Term;
  /** How many arguments it is called with. */
  args?: number;
}

/** How a function or class is declared that takes its name from what is around it. */
export interface Naming {
  name: Name;
  kind?: Kind;
  /** The node whose start is that of the signature. */
  from?: Node;
  self?: Term;
  holder?: number;
  details?: Partial<Declaration>;
}

export interface Walk {
  facts: Builder;
  /** The scope that other files see. */
  exports: number;
  /** The variables that hold CommonJS's `module.exports`. */
  exportsHolders: Set<string>;
  frame: Frame;
  flow: Flow;
  /** The top-level variable that is being initialised, whose name its anonymous functions take. */
  initialising?: number;
  visit(node: Node | undefined, place?: Place): Term;
}

export const isTopLevel = ({ facts }: Walk) =>
  facts.scope === 0 || facts.outline.declarations[facts.owner]?.members === facts.scope;

/** Walks a body, and returns what it returns. */
export function inFrame(walk: Walk, scope: number, inner: Pick<Frame, "self" | "holder">, body: () => void): Term[] {
  const { frame, initialising } = walk;
  const returns: Term[] = [];
  walk.frame = { self: inner.self, holder: inner.holder, hoisted: scope, returns };
  walk.initialising = undefined;
  walk.flow.sealed(() => walk.facts.within(scope, body));
  Object.assign(walk, { frame, initialising });
  return returns;
}
