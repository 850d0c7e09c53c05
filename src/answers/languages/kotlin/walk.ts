// What the parts of Kotlin's lowering share while they walk one file.
import type { Builder } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { bounded, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";

/** The name of the variable that stands for the receiver of an extension or a lambda. `this@label` is another. */
export const THIS = "this";
/** The types that an expression may have been cast to follow. Only the first is sure to hold. */
export const CAST = "<cast>";

/** `is` or `as`, applied to the expression of this text. */
export interface TypeTest {
  text: string;
  type: Term;
}

export interface Walk {
  facts: Builder;
  /** The class whose body this is. */
  holder: number;
  /** The scope of that class's initialisers, which see the parameters of its primary constructor. */
  initialisers: number;
  /** The tests so far in this function, and those of them that hold here. */
  tests: TypeTest[];
  holding: TypeTest[];
  /** `expected` is the declared type of where the value goes. */
  visit(node: Node | undefined, role?: Role, expected?: Term): Term;
}

/** Without its backticks. */
export function nameOf(node: Node, { facts }: Walk): { text: string; start: number; end: number } {
  const quote = Number(node.text.startsWith("`"));
  facts.claimed.set(node.start, node.end);
  return { text: node.source.slice(node.start + quote, node.end - quote), start: node.start + quote, end: node.end };
}

export const ofType = (node: Node | undefined, type: string) =>
  node?.children.filter((each) => each.type === type) ?? [];

/** A local is seen only after its declaration. */
export function declareLocal(
  walk: Walk,
  name: Node | undefined,
  value: Term,
  kind: "variable" | "parameter" = "variable",
) {
  const { facts } = walk;
  if (kind === "variable") facts.scope = facts.open();
  if (name) facts.declare(nameOf(name, walk), kind, { value });
}

export function declareReceiver({ facts }: Walk, value: Term, at: number, label?: string): void {
  for (const text of label ? [THIS, `${THIS}@${label}`] : [THIS])
    facts.declare({ text, start: at }, "parameter", { value });
}

/** For the rest of the block, these tests hold. */
export function assume(walk: Walk, tests: TypeTest[]): void {
  walk.holding = [...walk.holding, ...tests];
  for (const { text, type } of tests) {
    if (text !== THIS) continue;
    walk.facts.scope = walk.facts.open();
    declareReceiver(walk, type, 0);
  }
}

/** Walks a block. What is declared or assumed in it ends with it. */
export function inBlock<Result>(walk: Walk, inside: () => Result, tests: TypeTest[] = []): Result {
  const { holding, facts } = walk;
  const result = facts.within(facts.scope, () => {
    assume(walk, tests);
    return inside();
  });
  walk.holding = holding;
  return result;
}

const MOST_CASTS = 4;

/** A smart cast. Earlier tests count too, after the declared type, since they may hold in ways not followed here. */
export function withCasts(node: Node, term: Term, { tests, holding }: Walk): Term {
  const isOfIt = ({ text }: TypeTest) => text.length === node.end - node.start && text === node.text;
  const sure = holding.findLast(isOfIt);
  const earlier = tests.filter((each) => each !== sure && isOfIt(each)).slice(-MOST_CASTS);
  if (!sure && earlier.length === 0) return term;
  const types = earlier.toReversed().map(({ type }) => type);
  return bounded(["builtin", CAST, ...(sure ? [sure.type] : []), term, ...types]) || UNKNOWN;
}
