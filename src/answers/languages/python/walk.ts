// The state that the parts of Python's lowering share while they walk one file.
import type { Builder } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { Flow } from "../../facts/flow.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import type { Rebindings } from "./rebindings.ts";
import type { typeReader } from "./types.ts";

/** The body of a module, a class or a function. */
export interface Frame {
  /** The scope that an inner function closes over, which a class body is not. */
  closure: number;
  /** Where assignments declare their names. */
  locals: number;
  kind: "module" | "class" | "function";
  /** The class whose body or method this is, and the name of the method's first parameter. */
  holder?: number;
  self?: string;
  /** How many parameters of each test of that class `@patch` fills. */
  patched?: number;
  /** Names that `global` and `nonlocal` send to another scope. */
  outer: Map<string, number>;
  returns: Term[];
  yields: Term[];
  flow: Flow;
}

export interface Walk {
  facts: Builder;
  frame: Frame;
  types: ReturnType<typeof typeReader>;
  rebindings: Rebindings;
  /** Names that a call of another function may assign to. */
  shared: Set<string>;
  /** Parameters that `parametrize` fills, so that they request no fixture. */
  parametrized: Set<string>;
  visit(node: Node | undefined, role?: Role): Term;
}

type FrameStart = Pick<Frame, "kind" | "closure" | "holder" | "self" | "patched">;

export function newFrame(locals: number, start: FrameStart): Frame {
  return { ...start, locals, outer: new Map(), returns: [], yields: [], flow: new Flow() };
}

/** Walks a body, and returns its frame. */
export function inFrame(walk: Walk, scope: number, start: FrameStart, body: () => void): Frame {
  const [outer, entered] = [walk.frame, newFrame(scope, start)];
  walk.frame = entered;
  walk.facts.within(scope, body);
  walk.frame = outer;
  return entered;
}

/** The scope in which the current body declares a name. */
export const scopeFor = ({ frame }: Walk, name: string) => frame.outer.get(name) ?? frame.locals;
