// Which of a function's overloads a call may run, as far as the types of its arguments are known.
// One is dropped only if an argument cannot be converted, or if another surely fits better.
import type { Binder } from "../../binding/binder.ts";
import { constructorsOf } from "../../binding/calls.ts";
import type { Entity } from "../../binding/entity.ts";
import { fitsArity } from "../../binding/ruling.ts";
import { type Declared, type External, entitiesIn, type Instance, type Value } from "../../binding/values.ts";
import { POINTER } from "../c/walk.ts";
import { isNumber, isPlainNumber } from "./library.ts";
import { compareTypes, headerOf, onlyOf, parametersOf, passingOf } from "./signatures.ts";

const Rank = { none: 0, byUser: 1, conversion: 2, promotion: 3, exact: 4 } as const;

/** The worst and the best rank that an argument may have for a parameter. */
type Fit = readonly [worst: number, best: number];

const just = (rank: number): Fit => [rank, rank];
const NO = just(Rank.none);
const ANY: Fit = [Rank.none, Rank.exact];
const MAYBE_BY_USER: Fit = [Rank.none, Rank.byUser];

const isPointer = (type: Value | undefined) => type?.is === "external" && type.name === POINTER;
const isTemplated = (type: Value | undefined) => type?.is === "instance" && type.type.kind === "type parameter";
const isEnum = (type: Value) => type.is === "instance" && type.type.finerKind === "enum";
const nameOf = (type: Value | undefined) => (type?.is === "external" ? type.name : "");
const itemOf = (type: External) => onlyOf(type.args?.[0]);

const isNumeric = (type: Value | undefined): boolean =>
  type?.is === "external" && (isPointer(type) ? isNumeric(itemOf(type)) : isNumber(type));

function numberFit(from: External, to: External): Fit {
  const name = from.name === "zero" ? "int" : from.name;
  if (name === to.name) return just(Rank.exact);
  if (!isPlainNumber({ ...from, name }) || !isPlainNumber(to)) return [Rank.conversion, Rank.exact];
  const isPromoted = to.name === "int" ? /bool|char|short/.test(name) : to.name === "double" && name === "float";
  return just(isPromoted ? Rank.promotion : Rank.conversion);
}

function classFit(from: Instance, to: Instance, { hierarchy }: Binder): Fit | undefined {
  if (from.type === to.type) {
    const likeness = to.args.length === 0 ? "same" : compareTypes(from, to);
    return likeness === "same" ? just(Rank.exact) : ANY;
  }
  if (hierarchy.descendsFrom(from.type, to.type)) return just(Rank.conversion);
  return hierarchy.hasUnknownBase(from.type) ? [Rank.none, Rank.conversion] : undefined;
}

function pointerFit(from: Value | undefined, to: Value | undefined, binder: Binder): Fit {
  if (nameOf(to) === "void")
    return nameOf(from) === "void" ? just(Rank.exact) : [Rank.conversion, from ? Rank.conversion : Rank.exact];
  if (isTemplated(from) || isTemplated(to)) return ANY;
  if (from?.is === "instance" && to?.is === "instance") return classFit(from, to, binder) ?? NO;
  if (from?.is === "instance" && to?.is === "external" && binder.hierarchy.hasOutsideBase(from.type)) return ANY;
  const likeness = compareTypes(from, to);
  if (likeness === "different") return /stream|buf|exception|error/.test(nameOf(to)) ? ANY : NO;
  return likeness === "same" ? just(Rank.exact) : ANY;
}

/** Through a constructor that takes one argument. */
function constructorFit(from: Value, to: Entity, binder: Binder): Fit {
  const fits = entitiesIn(constructorsOf(to, binder))
    .filter((each) => fitsArity(each, 1) && !/\bexplicit\b/.test(headerOf(each)))
    .map((each) => fitOf(from, parametersOf(each, binder)[0], binder, false));
  if (fits.some(([worst]) => worst > Rank.byUser)) return just(Rank.byUser);
  return fits.some(([, best]) => best > Rank.none) || binder.hierarchy.ancestors(to).length > 0 ? MAYBE_BY_USER : NO;
}

function mayConvert({ type }: Instance, { hierarchy }: Binder): boolean {
  const members = [type, ...hierarchy.ancestorTypes(type)].flatMap((each) => hierarchy.declaredMembers(each));
  return hierarchy.hasOutsideBase(type) || members.some(({ name }) => name.startsWith("operator "));
}

function externalFit(from: External, to: External, binder: Binder): Fit {
  const isText = isPointer(from) && nameOf(itemOf(from)) === "char";
  const isNull = from.name === "nullptr" || from.name === "zero";
  if (isNumber(from) && isNumber(to)) return numberFit(from, to);
  if (isPointer(from) && isPointer(to)) return pointerFit(itemOf(from), itemOf(to), binder);
  if (isNull && (isPointer(to) || to.name === "function")) return just(Rank.conversion);
  if (isPointer(from) && to.name === "bool") return just(Rank.conversion);
  // `NULL` may be a number.
  if (from.name === "nullptr") return to.name === "nullptr_t" ? ANY : [Rank.none, Rank.conversion];
  if (from.name === to.name) return compareTypes(from, to) === "same" ? just(Rank.exact) : ANY;
  if (!from.standard || !to.standard) return ANY;
  if (/^string(?:_view)?$/.test(to.name))
    return isText ? just(Rank.byUser) : isNumber(from) && !isNull ? NO : MAYBE_BY_USER;
  const isScalar = (type: External) => isNumber(type) || isPointer(type);
  if (isScalar(to) && (isScalar(from) || /^(?:string|vector|map|set|list|pair)$/.test(from.name))) return NO;
  return isScalar(from) ? MAYBE_BY_USER : ANY;
}

function fitOf(from: Value | undefined, to: Value | undefined, binder: Binder, mayConstruct = true): Fit {
  if (isTemplated(from) || isTemplated(to) || (to?.is !== "instance" && to?.is !== "external")) return ANY;
  if (from?.is === "external" && from.form === "instance") {
    if (to.is === "external") return externalFit(from, to, binder);
    return mayConstruct && !isEnum(to) ? constructorFit(from, to.type, binder) : NO;
  }
  if (from?.is !== "instance") return ANY;
  if (to.is === "external") {
    if (isEnum(from)) return isNumber(to) ? [Rank.none, Rank.promotion] : isPointer(to) ? NO : MAYBE_BY_USER;
    if (binder.hierarchy.hasOutsideBase(from.type)) return [Rank.none, Rank.conversion];
    return mayConvert(from, binder) || !(isNumber(to) || isPointer(to) || to.name === "string") ? MAYBE_BY_USER : NO;
  }
  const fit = classFit(from, to, binder) ?? (mayConstruct ? constructorFit(from, to.type, binder) : NO);
  return fit === NO && mayConvert(from, binder) ? MAYBE_BY_USER : fit;
}

/** One function, with its prototypes and definitions. */
interface Attempt {
  declarations: Declared[];
  entity: Entity;
  fits: Fit[];
}

function attemptsOf(candidates: Declared[], args: Value[][], binder: Binder): Attempt[] {
  const groups: Declared[][] = [];
  for (const candidate of candidates.toSorted((a, b) => Number(!a.entity.overload) - Number(!b.entity.overload))) {
    const group = groups.find(([first]) => first && binder.hierarchy.isSame(first.entity, candidate.entity));
    if (!group?.push(candidate)) groups.push([candidate]);
  }
  return groups.flatMap((declarations) => {
    const { entity } = declarations[0] as Declared;
    const types = parametersOf(entity, binder);
    const [list] = types;
    // Braces that construct may be one list, or the arguments themselves.
    if (entity.kind === "constructor" && list?.is === "external" && list.name === "initializer_list" && args.length > 0)
      return { declarations, entity, fits: args.map(() => ANY) };
    if (!declarations.some((each) => fitsArity(each.entity, args.length))) return [];
    const fits = args.map((arg, at) => fitOf(onlyOf(arg), types[at], binder));
    return { declarations, entity, fits };
  });
}

function beats(a: Attempt, b: Attempt, binder: Binder): boolean {
  const [own, theirs] = [parametersOf(a.entity, binder), parametersOf(b.entity, binder)];
  let isBetter = false;
  for (const [at, [worst]] of a.fits.entries()) {
    const passing = passingOf(a.entity, at);
    if (compareTypes(own[at], theirs[at]) === "same" && passing === passingOf(b.entity, at)) continue;
    const best = b.fits[at]?.[1] ?? Rank.exact;
    // Whether an argument is constant, or a temporary, is not known. So it may not fit such a reference at all.
    if (worst < best || worst === Rank.none || passing === "&&") return false;
    // `int64_t` may be `long`, but not where both are overloaded.
    const isOtherName =
      worst === Rank.exact && passing === passingOf(b.entity, at) && isNumeric(own[at]) && isNumeric(theirs[at]);
    isBetter ||= worst > best || isOtherName || (isTemplated(theirs[at]) && passingOf(b.entity, at) !== "&&");
  }
  return isBetter;
}

export function choose(candidates: Declared[], args: Value[][], binder: Binder): Declared[] {
  const all = attemptsOf(candidates, args, binder);
  const viable = all.filter(({ fits }) => fits.every(([, best]) => best > Rank.none));
  const best = viable.filter((attempt) => !viable.some((other) => other !== attempt && beats(other, attempt, binder)));
  const [first] = candidates;
  const made = first?.entity.kind === "constructor" ? binder.hierarchy.ownerOf(first.entity) : undefined;
  const [[arg, other] = []] = args;
  // A copy needs no constructor of the class's own. The class itself stands for the one that the compiler writes.
  const isCopy = args.length === 1 && !other && arg?.is === "instance" && arg.type === made;
  if (made && isCopy && !best.some(({ fits }) => fits[0]?.[1] === Rank.exact))
    return [{ is: "declared", entity: made }];
  // What is known of conversions is not complete, so the number of arguments has the last word.
  return (best.length > 0 ? best : all).flatMap(({ declarations }) => declarations);
}
