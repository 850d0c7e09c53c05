// Whether two functions have the same parameters, which makes one the other's prototype or its override.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, keyOf } from "../../binding/entity.ts";
import type { Value } from "../../binding/values.ts";
import type { Term } from "../../facts/terms.ts";
import { PASSING } from "../c/functions.ts";
import { isNumber, isPlainNumber } from "./library.ts";

export type Likeness = "same" | "unsure" | "different";

const isWrapped = (term: Term | undefined): term is ["builtin", string, Term] =>
  !!term && term[0] === "builtin" && PASSING.test(term[1]);

/** How a parameter is passed, such as `const&`. */
export function passingOf({ parameters }: Entity, at: number): string {
  const term = parameters?.[at];
  return isWrapped(term) ? term[1] : "";
}

const typesOf = ({ parameters = [] }: Entity) => parameters.map((term) => (isWrapped(term) ? term[2] : term));

/** The one known type among alternatives, if there is no other. */
export function onlyOf([first, ...others]: Value[] = []): Value | undefined {
  return first?.is === "unknown" || others.some((other) => compareTypes(first, other) !== "same") ? undefined : first;
}

/** A value of each parameter's type. Undefined where that is not one known type. */
export function parametersOf(entity: Entity, binder: Binder): (Value | undefined)[] {
  return binder.project.once(`c parameters ${keyOf(entity)}`, () =>
    typesOf(entity).map((term) => onlyOf(binder.evaluate(term, entity.file))),
  );
}

/** A type as it is written, without its qualifiers. */
function spellingOf(term: Term | undefined): string {
  if (!term) return "?";
  if (term[0] === "as") return spellingOf(term[1]);
  const inner = (from: number) => (term.slice(from) as Term[]).map(spellingOf).join();
  if (term[0] === "builtin") return `${term[1]}<${inner(2)}>`;
  if (term[0] === "typed") return `${spellingOf(term[1])}<${inner(2)}>`;
  return term[0] === "name" ? term[1] : term[0] === "member" ? term[2] : term[0] === "call" ? spellingOf(term[1]) : "?";
}

const worstOf = (all: Likeness[]): Likeness =>
  all.includes("different") ? "different" : all.includes("unsure") ? "unsure" : "same";

export function compareTypes(a: Value | undefined, b: Value | undefined): Likeness {
  const isOpen = (type: Value) =>
    type.is === "unknown" || (type.is === "instance" && type.type.kind === "type parameter");
  if (!a || !b || isOpen(a) || isOpen(b)) return "unsure";
  if ((a.is !== "instance" && a.is !== "external") || (b.is !== "instance" && b.is !== "external")) return "unsure";
  const args = () => worstOf((a.args ?? []).map((arg, at) => compareTypes(onlyOf(arg), onlyOf(b.args?.[at]))));
  if (a.is === "instance" && b.is === "instance") return a.type === b.type ? args() : "different";
  if (a.is === "instance" || b.is === "instance") return "different";
  if (a.name === b.name) return args();
  // `size_t` is another name for one of the plain types, and so may a library's type be for any.
  if (isNumber(a) && isNumber(b)) return isPlainNumber(a) && isPlainNumber(b) ? "different" : "unsure";
  return a.standard && b.standard ? "different" : "unsure";
}

export const headerOf = ({ file, header: [start, end] = [0, 0] }: Entity) => file.text.slice(start, end);

/** Whether a method can be called on a constant object. */
export const isConst = (method: Entity) => /\)\s*const\b/.test(headerOf(method));

export const compareSignatures = (a: Entity, b: Entity, binder: Binder): Likeness =>
  isConst(a) === isConst(b) ? compareParameters(a, b, binder) : "different";

export function compareParameters(a: Entity, b: Entity, binder: Binder): Likeness {
  const [own, theirs] = [typesOf(a), typesOf(b)];
  if (own.length !== theirs.length) return "different";
  return worstOf(
    own.map((term, at): Likeness => {
      const isPassedAlike = passingOf(a, at) === passingOf(b, at);
      const isSpeltAlike = spellingOf(term) === spellingOf(theirs[at]);
      if (isSpeltAlike && !isPassedAlike) return "different";
      const likeness = compareTypes(parametersOf(a, binder)[at], parametersOf(b, binder)[at]);
      if (likeness === "unsure" && isSpeltAlike) return "same";
      // A typedef may hold the `const` or the `&`.
      return likeness === "same" && !isPassedAlike ? "unsure" : likeness;
    }),
  );
}
