// What a name means where functions can be added to a type from outside. A language lists where the name is looked for,
// nearest first, and the search ends at the first level that surely has something which takes the call's arguments.
import type { Binder } from "../../binding/binder.ts";
import { constructorsOf } from "../../binding/calls.ts";
import { isType } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { type Declared, isDeclared, ofUnknownReceiver, type Value } from "../../binding/values.ts";
import type { Occurrence, Space } from "../../facts/facts.ts";
import { Fit } from "./fit.ts";
import { type Attempt, covers, isCertain, type Overloading, slotsOf } from "./overloads.ts";
import { isExtension, LAST_PARAMETER, only, signatureOf, withoutKeyword } from "./static-types.ts";

/** A use of a name, or a name in a term. */
export interface Site extends Partial<Occurrence> {
  name: string;
  scope: number;
  file: SourceFile;
  space: Space;
}

export interface Level {
  values?: Value[];
  /** The receiver, which an extension among the values takes as its first argument. */
  on?: Value;
  /** What may be meant here, out of our sight. It stands beside whatever a later level has. */
  mayHide?: Value[];
  /** What is meant if no level has anything. */
  otherwise?: Value[];
}

export interface Meaning {
  value: Value;
  on?: Value;
  /** How it takes the arguments. For a class that is a constructor, and for a variable an `invoke` operator. */
  attempt?: Attempt;
}

export interface Search {
  site: Site;
  /** Undefined if the name is not called. */
  args: (() => Value[][]) | undefined;
  overloading: Overloading;
  /** Whether the library has a member or function of this name, which a call that fits nothing then means. */
  isOfLibrary: boolean;
  /** Whether some type of the project has a member of this name besides these. */
  hasOtherMember(found: Meaning[]): boolean;
  binder: Binder;
}

interface Found {
  meanings: Meaning[];
  /** Whether one of them surely applies, which ends the search. */
  isFinal: boolean;
}

/** The class that a call of this name constructs, if it names one or an alias of one. */
function classOf({ entity }: Declared, binder: Binder) {
  const [named] = entity.kind === "alias" ? binder.held(entity) : [];
  return named?.is === "instance" ? named.type : entity.kind === "alias" || !isType(entity) ? undefined : entity;
}

/** The `invoke` operators of what a variable holds. */
function operatorsOf(variable: Declared, { site, binder }: Search): Declared[] {
  const held = only(binder.contents(variable, site.file));
  return held?.is === "instance" ? binder.hierarchy.member(held, "invoke", "call", false).filter(isDeclared) : [];
}

/** Whether what a variable holds can be called with these arguments. Undefined if that is not known. */
function isInvocable(variable: Declared, args: Value[][], { site, overloading, binder }: Search): boolean | undefined {
  const [held] = binder.contents(variable, site.file);
  if (held?.is === "instance" && held.type.kind !== "interface" && signatureOf(held, binder)) return true;
  if (held?.is === "instance") {
    const mayBeFunction = (base: Value) =>
      base.is === "unknown" || (base.is === "external" && /^function/i.test(base.name));
    return binder.hierarchy.ancestors(held.type).some(mayBeFunction) ? undefined : false;
  }
  if (held?.is !== "external") return undefined;
  const signature = signatureOf(held, binder);
  if (!signature) return held.name === "lambda" || (held.standard && held.name ? false : undefined);
  const spare = signature.parameters.length - args.length;
  const fits = args.map(withoutKeyword).every(({ keyword = LAST_PARAMETER, values }, at) => {
    const fit = overloading.fitOf(only(values), only(signature.parameters[at + spare]), binder);
    return keyword === LAST_PARAMETER && fit !== Fit.no;
  });
  return fits && (spare === 0 || (spare === 1 && signature.hasReceiver));
}

function inCall(candidates: Declared[], on: Value | undefined, args: () => Value[][], search: Search): Found {
  const { site, overloading, binder } = search;
  /** What would run, and what the call names to run it. */
  const runs = new Map<Declared, Declared>();
  const others: Found = { meanings: [], isFinal: false };
  for (const value of candidates) {
    const type = classOf(value, binder);
    const isFunction = value.entity.kind !== "property" && value.entity.parameters;
    // Type arguments must be as many as a function's parameters for them, which only its own language records.
    const isMiscounted = site.typeArguments && site.typeArguments.length !== value.entity.generics?.length;
    if (isFunction && isMiscounted && value.entity.file.language === site.file.language) continue;
    const indirect = type
      ? constructorsOf(type, binder).filter(isDeclared)
      : isFunction
        ? []
        : operatorsOf(value, search);
    for (const each of isFunction ? [value] : indirect) runs.set(each, value);
    if (runs.has(value) || indirect.length > 0) continue;
    const isPlain = type?.kind === "class" && args().length === 0;
    const applies = isType(value.entity) ? isPlain || undefined : isInvocable(value, args(), search);
    if (applies !== false) others.meanings.push({ value, on });
    others.isFinal ||= applies === true;
  }
  const typeArguments = site.typeArguments?.map((term) => binder.evaluate(term, site.file));
  const isOn = ({ entity }: Declared) => on !== undefined && isExtension(entity);
  const attempts = [...Map.groupBy(runs.keys(), isOn)].flatMap(([takesReceiver, some]) =>
    overloading.best(some, takesReceiver ? [[on as Value], ...args()] : args(), binder, { typeArguments }),
  );
  const meanings = attempts.map((attempt) => ({ value: runs.get(attempt.candidate) as Declared, on, attempt }));
  if (meanings.length === 0) return others;
  // Beside a function, a variable counts only if it surely can be called.
  const isFinal = attempts.some(isCertain);
  return { meanings: others.isFinal && !isFinal ? [...meanings, ...others.meanings] : meanings, isFinal };
}

function outsideCall(candidates: Declared[], on: Value | undefined, { overloading, binder }: Search): Found {
  const extensions = on ? candidates.filter(({ entity }) => isExtension(entity)) : [];
  const plain = candidates.filter((value) => !extensions.includes(value));
  if (plain.length > 0) return { meanings: plain.map((value) => ({ value, on })), isFinal: true };
  const attempts = overloading.best(extensions, [[on as Value]], binder, { isPartial: true });
  return {
    meanings: attempts.map((attempt) => ({ value: attempt.candidate, on, attempt })),
    isFinal: attempts.some(isCertain),
  };
}

/** Those that were passed over, where nothing fits: the call is wrong, or our tables of types lack something. */
function lastResort(passedOver: Meaning[], otherwise: Meaning[], { site, args }: Search): Meaning[] {
  const keywords = args?.().map((arg) => withoutKeyword(arg).keyword) ?? [];
  const takesThem = ({ value, on }: Meaning) =>
    value.is === "declared" &&
    (isType(value.entity) ||
      (value.entity.parameters !== undefined &&
        !(on && isExtension(value.entity)) &&
        typeof slotsOf(value.entity, keywords) !== "string"));
  const likely = passedOver.filter(takesThem);
  // That nothing declares the name is no reason to prefer a library to what the project has.
  const others = otherwise.filter(({ value }) => value.is !== "external" || !value.isAssumed);
  const areClasses = likely.every(({ value }) => isDeclared(value) && isType(value.entity));
  if (likely.length > 0 && (areClasses || others.every(({ value }) => value.is === "unknown"))) return likely;
  return [...passedOver, ...(others.length > 0 ? others : [{ value: ofUnknownReceiver(site.name) }])];
}

export function meaningsAmong(levels: Iterable<Level>, search: Search): Meaning[] {
  const [kept, hiding, otherwise, passedOver]: [Meaning[], Meaning[], Meaning[], Meaning[]] = [[], [], [], []];
  for (const level of levels) {
    const { values = [], on } = level;
    const meant = (some: Value[] = []) => some.map((value) => ({ value, on }));
    hiding.push(...meant(level.mayHide), ...meant(values.filter(({ is }) => is === "unknown")));
    otherwise.push(...meant(level.otherwise));
    const candidates = values.filter(isDeclared);
    if (candidates.length === 0) {
      const outside = meant(values.filter(({ is }) => is !== "unknown"));
      if (outside.length > 0) return [...(kept.length > 0 ? kept : outside), ...hiding];
      continue;
    }
    const { meanings, isFinal } = search.args
      ? inCall(candidates, on, search.args, search)
      : outsideCall(candidates, on, search);
    const isCovered = ({ attempt }: Meaning) =>
      kept.some(
        (nearer) => attempt && nearer.attempt && nearer.on?.is !== "unknown" && covers(nearer.attempt, attempt),
      );
    kept.push(...meanings.filter((each) => !isCovered(each)));
    passedOver.push(...meant(candidates));
    if (isFinal) break;
  }
  // An unknown receiver cannot have a member that neither the project nor the library declares.
  const mayBeHidden = ({ on }: Meaning) => on?.is !== "unknown" || search.isOfLibrary || search.hasOtherMember(kept);
  if (kept.length > 0) return [...kept, ...hiding.filter(mayBeHidden)];
  const rest = [...hiding, ...otherwise];
  const isClass = ({ value }: Meaning) => isDeclared(value) && isType(value.entity);
  const suspects = search.isOfLibrary && rest.length > 0 ? passedOver.filter(isClass) : passedOver;
  return suspects.length === 0 && rest.length > 0 ? rest : lastResort(suspects, rest, search);
}
