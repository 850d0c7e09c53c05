// Which of a function's overloads a call may run, as far as the types of its arguments are known.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, keyOf } from "../../binding/entity.ts";
import { substitute } from "../../binding/generics.ts";
import type { Construction } from "../../binding/language.ts";
import { type BoundUse, fitsArity, wrongCount } from "../../binding/ruling.ts";
import type { Declared, Value } from "../../binding/values.ts";
import { type Conversions, Fit, fitting, isSameType } from "./fit.ts";
import {
  isExtension,
  isTypeParameter,
  keywordIn,
  LAST_PARAMETER,
  only,
  parametersOf,
  withoutKeyword,
} from "./static-types.ts";

/** One way in which a candidate may take a call's arguments. */
export interface Attempt {
  candidate: Declared;
  /** The type that each argument is passed as, and how it fits that. */
  parameters: (Value | undefined)[];
  fits: number[];
  /** Whether several arguments, or none, may go to one parameter. */
  isExpanded: boolean;
  usesDefaults: boolean;
}

interface CallDetails {
  /** The arguments are only the first of those that will be passed. */
  isPartial?: boolean;
  typeArguments?: Value[][];
}

const TOO_MANY = "gets too many arguments";

const restOf = ({ formals, arity, parameters = [] }: Entity) =>
  formals?.findIndex((formal) => formal.startsWith("*")) ?? (arity?.[1] === -1 ? parameters.length - 1 : -1);

/** An override has the defaults of the method that it overrides. */
function withDefaults(method: Entity, { hierarchy, project }: Binder): Entity {
  const { name, formals, overrides } = method;
  const owner = overrides && formals?.length && hierarchy.ownerOf(method);
  if (!owner) return method;
  return project.once(`defaults ${keyOf(method)}`, () => {
    const inherited = hierarchy.ancestorTypes(owner).flatMap(({ file, members }) => file.named(members ?? -1, name));
    const same = inherited.filter((each) => each.formals?.join().replaceAll("=", "") === formals.join());
    return same.find((each) => !each.overrides) ?? method;
  });
}

/** The parameter that each argument goes to, or what is wrong. The one at `rest` takes any number. */
export function slotsOf(callee: Entity, keywords: (string | undefined)[], rest = restOf(callee)): number[] | string {
  const { formals = [], parameters = [] } = callee;
  const slots: number[] = [];
  let next = 0;
  for (const keyword of keywords) {
    const named = formals.findIndex((formal) => formal.replace(/^\*|=$/g, "") === keyword);
    const slot = keyword === undefined ? next : keyword === LAST_PARAMETER ? parameters.length - 1 : named;
    if (slot < 0 && keyword !== LAST_PARAMETER) return `has no parameter ${keyword}`;
    const isAfterList = keyword === LAST_PARAMETER && slot === restOf(callee);
    if (slot < 0 || slot >= parameters.length || isAfterList || (slot !== rest && slots.includes(slot)))
      return TOO_MANY;
    if (slot === next && slot !== rest) next++;
    slots.push(slot);
  }
  const missing = parameters.findIndex((_, at) => at !== rest && !slots.includes(at) && !formals[at]?.endsWith("="));
  return missing < 0 ? slots : `needs the argument ${formals[missing] ?? missing + 1}`;
}

/** `isOnValue` tells whether a call of an extension passes its receiver before the dot, and not as an argument. */
export function misfitOf(isOnValue: (use: BoundUse, binder: Binder) => boolean): Construction["misfit"] {
  return (use, callee, binder) => {
    if (!Array.isArray(use.args) || !callee.parameters || callee.kind === "property") return undefined;
    const keywords = use.args.map(keywordIn);
    const receiver = isExtension(callee) && isOnValue(use, binder) ? [undefined] : [];
    const slots = slotsOf(withDefaults(callee, binder), [...receiver, ...keywords]);
    if (typeof slots !== "string") return undefined;
    const isOfCount = slots === TOO_MANY && callee.arity && !isExtension(callee) && !fitsArity(callee, keywords.length);
    return { problem: isOfCount && callee.arity ? wrongCount(keywords.length, callee.arity) : slots, isSure: true };
  };
}

export const isCertain = ({ fits }: Attempt) => !fits.includes(Fit.maybe);

/** Whether `a` applies whenever `b` does, since they want the same types of the arguments that are not known. */
export const covers = (a: Attempt, b: Attempt) =>
  a.fits.length === b.fits.length &&
  a.fits.every((fit, at) => fit !== Fit.maybe || isSameType(a.parameters[at], b.parameters[at], true));

export function overloading(conversions: Conversions) {
  const { isErased } = conversions;
  const fitOf = fitting(conversions);

  function declaredTypes({ entity, holder }: Declared, written: Value[][], binder: Binder): (Value | undefined)[] {
    const filled = (types: (Value | undefined)[], generic: Entity | undefined, args: Value[][] = []) =>
      isErased || !generic || args.length === 0
        ? types
        : types.map((type) => type && (only(substitute([type], generic, args)) ?? type));
    return filled(filled(parametersOf(entity, binder), holder?.type, holder?.args), entity, written);
  }

  function attempts(candidate: Declared, args: Value[][], call: CallDetails, binder: Binder): Attempt[] {
    const { isPartial, typeArguments = [] } = call;
    const types = declaredTypes(candidate, typeArguments, binder);
    const given = args.map(withoutKeyword);
    const keywords = given.map(({ keyword }) => keyword);
    const rest = restOf(candidate.entity);
    return (rest < 0 ? [-1] : [-1, rest]).flatMap((expanded) => {
      const slots = isPartial ? [...args.keys()] : slotsOf(withDefaults(candidate.entity, binder), keywords, expanded);
      if (typeof slots === "string") return [];
      const list = types[expanded];
      const item = list?.is === "external" ? list.args?.[0]?.[0] : undefined;
      // With no argument for it, the item's type still tells which overload is the narrower.
      const compared = isErased && expanded >= 0 && !slots.includes(expanded) ? [...slots, expanded] : slots;
      const parameters = compared.map((slot) => (slot === expanded ? item : types[slot]));
      const fits = given.map(({ values }, at) => {
        const [first = Fit.maybe, ...others] = values.map((value) => fitOf(value, parameters[at], binder));
        return others.every((fit) => fit === first) ? first : Fit.maybe;
      });
      const usesDefaults = types.some((_, at) => at !== expanded && !slots.includes(at));
      return fits.includes(Fit.no) ? [] : { candidate, parameters, fits, isExpanded: expanded >= 0, usesDefaults };
    });
  }

  /** Whether `a` is chosen whenever `b` could be. */
  function beats(a: Attempt, b: Attempt, args: (Value | undefined)[], binder: Binder): boolean {
    const isShared = (at: number) => isSameType(a.parameters[at], b.parameters[at], !isErased);
    if (a === b || a.fits.some((fit, at) => fit === Fit.maybe && !isShared(at))) return false;
    const phaseOf = ({ isExpanded, fits }: Attempt) => (isExpanded ? 2 : Number(fits.includes(Fit.boxed)));
    if (isErased && phaseOf(a) !== phaseOf(b)) return phaseOf(a) < phaseOf(b);
    const isAsNarrow = (ours: Attempt, theirs: Attempt) =>
      ours.parameters.every((own, at) => {
        const other = theirs.parameters[at];
        if (isSameType(own, other) || isSameType(args[at], own)) return true;
        const isInferred = conversions.infersExactly && [own, other].some(isTypeParameter);
        const [plain, isOpen] = isTypeParameter(own) ? [other, true] : [own, false];
        if (isInferred) return isTypeParameter(plain) || isSameType(args[at], plain, true) !== isOpen;
        return !isSameType(args[at], other) && fitOf(own, other, binder) === Fit.yes;
      });
    if (!isAsNarrow(a, b)) return false;
    if (!isAsNarrow(b, a)) return true;
    const costOf = ({ candidate, isExpanded, usesDefaults }: Attempt) =>
      4 * Number(!!candidate.entity.generics) + 2 * Number(isExpanded) + Number(usesDefaults);
    return costOf(a) < costOf(b);
  }

  /** Empty if none fits. */
  function best(candidates: Declared[], args: Value[][], binder: Binder, call: CallDetails = {}): Attempt[] {
    const all = candidates.flatMap((candidate) => attempts(candidate, args, call, binder));
    const types = args.map((arg) => only(withoutKeyword(arg).values));
    return call.isPartial && all.some(({ candidate }) => candidate.entity.kind !== "property")
      ? all
      : all.filter((attempt) => !all.some((other) => beats(other, attempt, types, binder)));
  }

  function choose(candidates: Declared[], args: Value[][], binder: Binder): Declared[] {
    const chosen = [...new Set(best(candidates, args, binder).map(({ candidate }) => candidate))];
    // Our tables of the library's types are not complete, so the number of arguments has the last word.
    return chosen.length > 0 ? chosen : candidates.filter(({ entity }) => fitsArity(entity, args.length));
  }

  function overrides(method: Entity, inherited: Entity, binder: Binder): boolean {
    const isOneLanguage = method.file.language === inherited.file.language;
    if (!method.parameters !== !inherited.parameters) return false;
    if (isOneLanguage && method.generics?.length !== inherited.generics?.length) return false;
    const [own, theirs] = [parametersOf(method, binder), parametersOf(inherited, binder)];
    const isSame = (a: Value | undefined, b: Value | undefined): boolean => {
      if (isTypeParameter(b)) return !isErased || fitOf(a, b, binder) !== Fit.no;
      if (a?.is === "unknown" || b?.is === "unknown") return true;
      if (!isErased && isOneLanguage) return isSameType(a, b, true);
      if (a?.is === "external" && b?.is === "external")
        return a.name === b.name && (a.name !== "array" || isSame(a.args?.[0]?.[0], b.args?.[0]?.[0]));
      return a?.is === "instance" && b?.is === "instance" && a.type === b.type;
    };
    return own.length === theirs.length && own.every((parameter, at) => isSame(parameter, theirs[at]));
  }

  return { fitOf, best, choose, overrides };
}

export type Overloading = ReturnType<typeof overloading>;
