// Whether an argument can be passed for a parameter, as far as their types are known.
import type { Binder } from "../../binding/binder.ts";
import type { External, Instance, Value } from "../../binding/values.ts";
import {
  ancestorsOf,
  FOREIGN,
  INT_LITERAL,
  isByReference,
  isTypeParameter,
  only,
  signatureOf,
  typeNamed,
  viewAs,
} from "./static-types.ts";

/** `boxed` is for a language that tries all overloads without boxing before it tries any with. */
export const Fit = { no: 0, maybe: 1, boxed: 2, yes: 3 } as const;

/** What a language converts by itself. */
export interface Conversions {
  /** Between two types that the project does not declare, by their names. */
  ofExternal(from: string, to: string): number;
  /** Comes before the rules here. Undefined leaves the pair to those. */
  special?(arg: Value, parameter: Value, binder: Binder): number | undefined;
  /** Overloads cannot differ by type arguments, and are tried in phases: plain, boxed, with a variable number. */
  isErased?: boolean;
  /** A type parameter is taken to be exactly the type of its argument, which no other parameter is nearer to. */
  infersExactly?: boolean;
  /** A lambda that declares no parameter may have one. */
  impliesParameter?: boolean;
}

const OBJECT = typeNamed("Object");

const isOfMethod = ({ type: { file, scope } }: Instance) => file.ownerOf(scope)?.parameters !== undefined;
const nameOf = ({ name }: External) => (name === INT_LITERAL ? "int" : name);

/** With `isLoose`, what is unknown or a type parameter is like anything among type arguments. */
export function isSameType(a: Value | undefined, b: Value | undefined, isLoose = false): boolean {
  const isOpen = (value: Value | undefined) => isLoose && (!value || value.is === "unknown" || isTypeParameter(value));
  const hasSameArguments = (ours: Value[][] = [], theirs: Value[][] = []) =>
    ours.length === theirs.length &&
    ours.every((arg, at) => {
      const pair = [only(arg), only(theirs[at])] as const;
      return pair.some(isOpen) || isSameType(...pair, isLoose);
    });
  if (a?.is === "external" && b?.is === "external")
    return nameOf(a) === nameOf(b) && a.name !== FOREIGN.name && hasSameArguments(a.args, b.args);
  return a?.is === "instance" && b?.is === "instance" && a.type === b.type && hasSameArguments(a.args, b.args);
}

export type Fitting = (arg: Value | undefined, parameter: Value | undefined, binder: Binder) => number;

export function fitting(conversions: Conversions): Fitting {
  const { ofExternal, special, isErased, impliesParameter } = conversions;
  /** A bound may name its own parameter, as in `T : Comparable<T>`. */
  const bounding = new Set<unknown>();

  /** Variance is not known, so type arguments rule a type out only if neither fits the other. */
  function ofArguments(given: Value[][] = [], wanted: Value[][] = [], binder: Binder): number {
    if (isErased || wanted.length === 0) return Fit.yes;
    if (given.length !== wanted.length) return Fit.maybe;
    const fits = wanted.map((each, at) => {
      const [from, to] = [only(given[at]), only(each)];
      const fit = fitOf(from, to, binder);
      return fit === Fit.no && fitOf(to, from, binder) !== Fit.no ? Fit.maybe : fit;
    });
    return Math.min(...fits);
  }

  function ofTypeParameter(arg: Value | undefined, parameter: Instance, binder: Binder): number {
    if (bounding.has(parameter.type) || (!isErased && isSameType(arg, parameter))) return Fit.yes;
    const [bound = OBJECT] = binder.hierarchy.ancestors(parameter.type);
    bounding.add(parameter.type);
    try {
      // A class's type parameter may stand for something narrower than its bound.
      return Math.min(fitOf(arg, bound, binder), isOfMethod(parameter) ? Fit.yes : Fit.maybe);
    } finally {
      bounding.delete(parameter.type);
    }
  }

  function ofLambda({ args = [] }: External, parameter: Value, binder: Binder): number | undefined {
    const signature = isErased ? undefined : signatureOf(parameter, binder);
    if (!signature) return undefined;
    const wanted = signature.parameters.length - Number(signature.hasReceiver);
    return args.length === wanted || (impliesParameter && args.length === 0 && wanted === 1) ? Fit.yes : Fit.no;
  }

  function ofOutsider(arg: External, parameter: Value, binder: Binder): number {
    if (arg.name === "lambda") {
      const isInterface = parameter.is === "instance" && parameter.type.kind === "interface";
      const fit = ofLambda(arg, parameter, binder) ?? (isInterface ? Fit.maybe : undefined);
      if (fit !== undefined) return fit;
    }
    if (parameter.is !== "external") return arg.name === "null" ? Fit.yes : Fit.no;
    if (arg.name === FOREIGN.name) return Fit.maybe;
    const fit = ofExternal(arg.name, parameter.name);
    if (fit !== Fit.yes || arg.name === "null") return fit;
    return ofArguments(arg.args, parameter.args, binder);
  }

  function ofInstance(arg: Instance, parameter: Value, binder: Binder): number {
    if (parameter.is === "instance") {
      const seen = viewAs(arg, parameter.type, binder);
      if (seen) return ofArguments(seen.args, parameter.args, binder);
      return binder.hierarchy.hasUnknownBase(arg.type) ? Fit.maybe : Fit.no;
    }
    if (parameter.is !== "external") return Fit.maybe;
    if (parameter.name === OBJECT.name) return Fit.yes;
    const outside = ancestorsOf(arg, binder).filter(({ is }) => is !== "instance");
    return Math.max(Fit.no, ...outside.map((base) => fitOf(base, parameter, binder)));
  }

  const fitOf: Fitting = (arg, parameter, binder) => {
    if (isByReference(arg) !== isByReference(parameter)) return Fit.no;
    if (!parameter || parameter.is === "unknown") return Fit.maybe;
    if (parameter.is === "instance" && isTypeParameter(parameter)) return ofTypeParameter(arg, parameter, binder);
    if (!isErased && parameter.is === "external" && parameter.name === OBJECT.name) return Fit.yes;
    if (arg?.is !== "instance" && (arg?.is !== "external" || arg.form !== "instance")) return Fit.maybe;
    return (
      special?.(arg, parameter, binder) ??
      (arg.is === "instance" ? ofInstance(arg, parameter, binder) : ofOutsider(arg, parameter, binder))
    );
  };
  return fitOf;
}
