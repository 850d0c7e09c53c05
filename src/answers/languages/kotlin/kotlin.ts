// Kotlin: functions and properties may stand outside classes and extend any type, and Java's classes are its own.

import type { Binder } from "../../binding/binder.ts";
import { byExternalBase, byInheritance } from "../../binding/dispatch.ts";
import { type Entity, isCallable, isType, qualifiedName } from "../../binding/entity.ts";
import type { Construction, Dispatch, Language, Lookup, Members, Modules } from "../../binding/language.ts";
import { fitsArity } from "../../binding/ruling.ts";
import { entitiesIn, moduleValue, UNKNOWN_VALUE } from "../../binding/values.ts";
import { classAt, classIn, isKotlin, JVM, kotlinDeclaration } from "../shared/jvm-packages.ts";
import { PRIMITIVES } from "../shared/jvm-types.ts";
import { heldByLibrary, partOf } from "../shared/library.ts";
import { misfitOf } from "../shared/overloads.ts";
import { type Rules, resolving } from "../shared/resolution.ts";
import {
  CONSTRUCTOR,
  FOREIGN,
  INT_LITERAL,
  isA,
  isExtension,
  OPERATOR,
  only,
  typeNamed,
} from "../shared/static-types.ts";
import { escaped } from "../shared/words.ts";
import { isOfLibrary, library, OF_EVERY_TYPE, outsider, overloads, primitiveOfArray } from "./library.ts";
import { searches } from "./lookup.ts";
import { testing } from "./testing.ts";
import { CAST } from "./walk.ts";

const builtins: Rules["builtins"] = {
  [CAST]: ([sure], file, binder) => binder.evaluate(sure, file),
  [OPERATOR](terms, file, binder) {
    const operands = terms.map((term) => only(binder.evaluate(term, file)));
    const names = operands.map((each) => (each?.is === "external" && each.form === "instance" ? each.name : ""));
    if (names[0] === "String" || names.every((name) => name === INT_LITERAL)) return [typeNamed(names[0] ?? "")];
    if (names[0] === "char" || !names.every((name) => name === INT_LITERAL || PRIMITIVES.has(name)))
      return UNKNOWN_VALUE;
    return [typeNamed(["double", "float", "long"].find((name) => names.includes(name)) ?? "int")];
  },
};

const isAccessor = ({ name, file }: Entity) => !isKotlin(file) && /^(?:get|set|is)\P{Ll}/u.test(name);

const lookup: Lookup = {
  undeclared: (name) => [outsider(name)],
  fits: (entity, space) =>
    space === "type"
      ? isType(entity)
      : space === "call" || !isCallable(entity) || entity.kind === "property" || isAccessor(entity),
  // A property is called only if it holds a function, which none of the library's plain types is.
  mayReach: ({ role }, _, { kind, value }) =>
    role !== "call" ||
    kind !== "property" ||
    !isA(value, "typed") ||
    !isA(value[1], "name") ||
    !outsider(value[1][1]).standard,
};

const isOfPlatforms = ({ file, header: [start] = [0, 0], at }: Entity) =>
  /\b(?:expect|actual)\s/.test(file.text.slice(start, at));

const modules: Modules = {
  resolve(dotted, from, binder) {
    const found = /\p{Lu}/u.test(dotted) ? classAt(dotted, from, binder) : [];
    return found.length > 0 ? found : [moduleValue(dotted)];
  },
  member: () => [],
  // An `expect` declaration and its `actual` ones are one thing.
  declareSame: (a, b) =>
    a.file !== b.file &&
    (isOfPlatforms(a) || isOfPlatforms(b)) &&
    a.file.outline.package === b.file.outline.package &&
    qualifiedName(a) === qualifiedName(b) &&
    isType(a) === isType(b) &&
    `${a.formals}`.replaceAll("=", "") === `${b.formals}`.replaceAll("=", ""),
};

/** An `expect` class and its `actual` ones are the parts of one type. */
function partsOf(type: Entity, binder: Binder): Entity[] {
  if (type.scope !== 0 || type.kind === "alias" || !isOfPlatforms(type)) return [type];
  const namesakes = entitiesIn(classIn(type.name, type.file.outline.package ?? "", "", binder));
  const parts = namesakes.filter((each) => each.kind !== "alias" && isOfPlatforms(each));
  return parts.includes(type) ? parts : [type];
}

const members: Members = {
  firstPartOf: (type, binder) => partsOf(type, binder)[0] ?? type,
  extensionsOf: (type, binder) => partsOf(type, binder).filter(({ file }) => file !== type.file),
  heldByExternal: heldByLibrary(library),
  partOf: partOf("get"),
};

const construction: Construction = {
  constructorName: CONSTRUCTOR,
  space: "call",
  misfit: misfitOf(({ file }) => isKotlin(file)),
  instanceOfExternal({ name }) {
    const item = primitiveOfArray(name);
    return item ? [typeNamed("array", [typeNamed(item)])] : undefined;
  },
  // Java passes an extension's receiver as an argument, and an override has the defaults of what it overrides.
  mayTake: (target, count) =>
    fitsArity(target, count) ||
    (isExtension(target) && fitsArity(target, count - 1)) ||
    (!!target.overrides && count <= (target.arity?.[1] ?? 0)),
};

const dispatch: Dispatch = {
  // Only a member that says so overrides another, unless it is inherited into a class that implements an interface.
  mayRun: (receiver, found, target, binder) =>
    (!found || found.holder?.type.kind === "interface" || !!target.overrides || target.standsFor !== undefined) &&
    byInheritance(receiver, found, target, binder),
  externalMayRun(member, target, binder) {
    const { receiver } = member;
    const owner = binder.hierarchy.ownerOf(target);
    if (!receiver || receiver.exact || !owner || !target.overrides) return false;
    if (OF_EVERY_TYPE.has(target.name)) return receiver.name === "Object";
    // A library's type is implemented through other types of the library too.
    const mayExtendIt =
      !receiver.standard ||
      receiver.name === FOREIGN.name ||
      /^(?:Collection|Iterable|List|Set|Map|Iterator|Closeable|AutoCloseable)$/.test(receiver.name);
    return byExternalBase(member, target, binder) || (mayExtendIt && binder.hierarchy.hasOutsideBase(owner));
  },
  overloads,
};

/** In Kotlin, and in Java. */
const memberPattern = (name: string) =>
  new RegExp(String.raw`${kotlinDeclaration(name)}|[\w>\]] ${escaped(name)}\([^()]*\)[\w\s,]*[{;]`);

export const kotlin: Language = {
  name: "kotlin",
  family: JVM,
  understands: ["java"],
  lookup,
  modules,
  members,
  construction,
  dispatch,
  resolution: resolving({ overloading: overloads, library, isOfLibrary, memberPattern, searches, builtins }),
  testing,
};
