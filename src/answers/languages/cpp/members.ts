// The members of structs and classes: which one a name means, and which overrides a call of it may run.
import type { Binder } from "../../binding/binder.ts";
import { byInheritance } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isCallable, isType, ownersOf } from "../../binding/entity.ts";
import { specialise } from "../../binding/generics.ts";
import type { Dispatch, Lookup, Members } from "../../binding/language.ts";
import {
  declared,
  entitiesIn,
  type Instance,
  instanceOf,
  isDeclared,
  ofUnknownReceiver,
  UNKNOWN_VALUE,
  type Value,
} from "../../binding/values.ts";
import type { Space } from "../../facts/facts.ts";
import type { Part } from "../../facts/terms.ts";
import { allDeclarers } from "../c/declarers.ts";
import { withDefinitions } from "../c/names.ts";
import { functionsIn } from "../c/slots.ts";
import { CONSTANT, MUTABLE } from "../c/walk.ts";
import { heldByExternal, partOfExternal } from "./library.ts";
import { moduleOf, namespaceAround, namespaceNamedBy, outwards } from "./namespaces.ts";
import { choose } from "./overloads.ts";
import { compareParameters, compareSignatures, headerOf, isConst } from "./signatures.ts";

/** `struct Oven::Door {}` defines a class that its outer class only declares ahead. */
function definedOutside(outer: Entity, name: string, binder: Binder): Value[] {
  const isDeclaredAhead = outer.file
    .occurrences(name)
    .some(({ scope, role }) => scope === outer.members && role === "type");
  const files = (isDeclaredAhead && allDeclarers("type", name, binder.project)) || [];
  return files
    .flatMap((file) => file.entitiesNamed(name))
    .filter((each) => isType(each) && binder.hierarchy.ownerOf(each) === outer)
    .map(declared);
}

/** Of two methods that differ only in `const`, the one that suits the object. */
function byConstness(values: Value[], { trait }: Instance, binder: Binder): Value[] {
  if (!trait || values.length < 2) return values;
  const suits = (method: Entity) => isConst(method) === (trait === CONSTANT);
  const hasTwin = (method: Entity) =>
    entitiesIn(values).some((other) => suits(other) && compareParameters(method, other, binder) === "same");
  return values.filter((value) => value.is !== "declared" || suits(value.entity) || !hasTwin(value.entity));
}

function memberOf(receiver: Instance, name: string, space: Space, binder: Binder): Value[] {
  if (receiver.type.kind === "type parameter") return [ofUnknownReceiver(name)];
  const all = binder.hierarchy.member(receiver, name, space, false);
  const [first] = all;
  if (first?.is !== "declared") {
    const nested = definedOutside(receiver.type, name, binder);
    return nested.length > 0 ? nested : all;
  }
  // A class's own members hide all of that name in its bases, whatever their parameters.
  const nearest = all.filter((value) => value.is !== "declared" || value.holder === first.holder);
  return withDefinitions(byConstness(nearest, receiver, binder), first.entity.file, binder);
}

/** A bare name in a class, or in a definition with a qualifier, which also sees all that is around its class. */
export const inClass: Lookup["inClass"] = (holder, name, space, binder, from) => {
  const { hierarchy, project } = binder;
  const type = hierarchy.typeOf(holder);
  const isOutside = holder.kind === "extension";
  const [method] = ownersOf(holder.file, from).filter(isCallable);
  const trait = method && holderOf(method) === holder ? (isConst(method) ? CONSTANT : MUTABLE) : undefined;
  let outermost = type;
  for (let each = type; each; each = isOutside ? hierarchy.ownerOf(each) : undefined) {
    const values = memberOf({ ...instanceOf(each), self: true, trait }, name, space, binder);
    if (values.some(isDeclared)) return { values, isFinal: true };
    outermost = each;
  }
  if (!isOutside) return { values: [], isFinal: false };
  const around = namespaceAround(holder.file, holder.scope);
  const path = outermost ? namespaceAround(outermost.file, outermost.scope) : namespaceNamedBy(holder, binder);
  const isNamespace = binder.held(holder).some(({ is }) => is === "module");
  if (!type && !isNamespace) return { values: unresolved(holder, name, space, binder), isFinal: true };
  if (path === around) return { values: [], isFinal: false };
  const levels = [...new Set([...outwards(path), ...outwards(around)])].map((each) => [each]);
  const module = moduleOf({ from: holder.file, levels, isBare: true }, project);
  return { values: binder.member(module, name, space, holder.file), isFinal: true };
};

/** In a method of a class that was not found, any name may be a member. Types seldom are. */
function unresolved(holder: Entity, name: string, space: Space, binder: Binder): Value[] {
  const outer = binder.scopes.lookUp(name, holder.scope, holder.file, space);
  return space === "type" ? outer : [...outer, ofUnknownReceiver(name)];
}

const OPERATORS = new Map<Part, string[]>([
  ["inner", ["operator->", "operator*"]],
  ["index", ["operator[]"]],
  ["item", ["begin"]],
]);

/** Through the operators of a smart pointer or a container of the project's own. */
function partOfClass(whole: Instance, part: Part, binder: Binder): Value[] {
  for (const name of whole.type.kind === "class" ? (OPERATORS.get(part) ?? []) : []) {
    const methods = byConstness(binder.hierarchy.member(whole, name, "call", false), whole, binder).filter(isDeclared);
    const results = methods.flatMap((each) => specialise(binder.held(each.entity), each, binder.hierarchy));
    if (results.length === 0) continue;
    if (name === "operator*" || name === "operator[]") return results;
    return results.flatMap((each) => {
      if (each.is === "external") return partOfExternal(each, "inner");
      return each.is === "instance" && part === "item" ? partOfClass(each, "inner", binder) : UNKNOWN_VALUE;
    });
  }
  return UNKNOWN_VALUE;
}

export const members: Members = {
  of(receiver, name, space, binder) {
    if (receiver.is === "instance") return memberOf(receiver, name, space, binder);
    if (receiver.is !== "declared") return undefined;
    if (!isType(receiver.entity)) return [{ is: "unknown", name, because: "name" }];
    // With its class before it, a call runs that very method.
    return memberOf({ ...instanceOf(binder.hierarchy.canonical(receiver.entity)), exact: true }, name, space, binder);
  },
  partOf(whole, part, binder) {
    if (whole.is === "instance") return partOfClass(whole, part, binder);
    return whole.is === "external" ? partOfExternal(whole, part) : UNKNOWN_VALUE;
  },
  heldByExternal,
  alsoHeld: functionsIn,
  // A macro is expanded after a dot too, and a template's base or its specialisation may have any member.
  mayHaveMore: ({ type }, target, { hierarchy }) =>
    target.kind === "macro" || hierarchy.ancestorTypes(type).some(({ kind }) => kind === "type parameter"),
  mayBeAttached: (target) => (target.kind === "macro" ? "receiver" : "elsewhere"),
};

const overrides = (method: Entity, inherited: Entity, binder: Binder) =>
  isCallable(method) && isCallable(inherited) && compareSignatures(method, inherited, binder) !== "different";

/** It is, if it says so or overrides one that is. */
function isVirtual(method: Entity, binder: Binder): boolean {
  const { hierarchy } = binder;
  const owner = hierarchy.ownerOf(method);
  if (!owner || hierarchy.hasOutsideBase(owner)) return !!holderOf(method);
  return [owner, ...hierarchy.ancestorTypes(owner)]
    .flatMap((type) => entitiesIn(binder.scopes.own(type.file, type.members ?? -1, method.name, "call")))
    .some((each) => (each.overrides || /\bvirtual\b/.test(headerOf(each))) && overrides(method, each, binder));
}

export const dispatch: Dispatch = {
  mayRun(receiver, found, target, binder) {
    if (!found) return binder.hierarchy.ownerOf(target) === receiver.type && !!target.range;
    return isCallable(target) && isVirtual(found.entity, binder) && byInheritance(receiver, found, target, binder);
  },
  overloads: { choose, overrides },
};
