// C#: types and members have names of their own, methods are overloaded, and a class may be spread over several files.

import { byInheritance } from "../../binding/dispatch.ts";
import { isType } from "../../binding/entity.ts";
import type { Construction, Dispatch, Language, Members } from "../../binding/language.ts";
import { external, isDeclared, moduleValue, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { heldByLibrary, partOf } from "../shared/library.ts";
import { misfitOf } from "../shared/overloads.ts";
import { type Rules, resolving } from "../shared/resolution.ts";
import { CONSTRUCTOR, FOREIGN, FUNCTION, INT_LITERAL, OPERATOR, only, typeNamed } from "../shared/static-types.ts";
import { escaped } from "../shared/words.ts";
import { INDEXER } from "./declarations.ts";
import { isOfLibrary, isValueType, library, OF_EVERY_TYPE, overloads } from "./library.ts";
import { searches } from "./lookup.ts";
import { AWAITED } from "./lowering.ts";
import { CSHARP, partsOf } from "./namespaces.ts";
import { testing } from "./testing.ts";
import { NULLABLE } from "./types.ts";

const WIDEST_FIRST = ["decimal", "double", "float", "ulong", "long", "uint", "int"];

const nameOf = (values: Value[]) => {
  const value = only(values);
  return value?.is === "external" && value.form === "instance" ? value.name : undefined;
};
const inside = (pattern: RegExp) => (value: Value) =>
  value.is === "external" && pattern.test(value.name) ? (value.args?.[0] ?? UNKNOWN_VALUE) : undefined;

const builtins: Rules["builtins"] = {
  [NULLABLE]: ([type], file, binder) =>
    binder.evaluate(type, file).map((value) => (isValueType(value) ? typeNamed("Nullable", [value]) : value)),
  "??": ([first], file, binder) =>
    binder.evaluate(first, file).flatMap((value) => inside(/^Nullable$/)(value) ?? value),
  [AWAITED]: ([task], file, binder) =>
    binder.evaluate(task, file).flatMap((value) => inside(/^(?:Value)?Task$/)(value) ?? UNKNOWN_VALUE),
  Object: () => [typeNamed("Object")],
  [OPERATOR](terms, file, binder) {
    const operands = terms.map((term) => binder.evaluate(term, file));
    const names = operands.map(nameOf);
    if (names.includes("String")) return [typeNamed("String")];
    const first = only(operands[0]);
    if (first?.is === "instance" && first.type.finerKind === "enum") return [first];
    if (
      !names.every(
        (name) =>
          /^(?:s?byte|char|u?short)$/.test(name ?? "") || name === INT_LITERAL || WIDEST_FIRST.includes(name ?? ""),
      )
    )
      return UNKNOWN_VALUE;
    return [typeNamed(WIDEST_FIRST.find((name) => names.includes(name)) ?? "int")];
  },
};

const construction: Construction = {
  constructorName: CONSTRUCTOR,
  misfit: misfitOf(
    ({ receiver, file }, binder) => receiver !== undefined && !binder.evaluate(receiver, file).some(isDeclared),
  ),
  instanceOfExternal({ name }, args) {
    if (name === "Expression" && args.length === 1) return args[0];
    if (name === "Func") return [typeNamed(FUNCTION, ...args.slice(-1), ...args.slice(0, -1))];
    if (name === "Action") return [typeNamed(FUNCTION, [typeNamed("void")], ...args)];
    if (name === "EventHandler" && args[0])
      return [typeNamed(FUNCTION, [typeNamed("void")], [typeNamed("Object")], args[0])];
    return name === "Predicate" ? [typeNamed(FUNCTION, [typeNamed("bool")], ...args)] : undefined;
  },
};

const members: Members = {
  firstPartOf: (type, binder) => partsOf(type, binder)[0] ?? type,
  extensionsOf: (type, binder) =>
    partsOf(type, binder).filter(({ file, scope }) => file !== type.file || scope !== type.scope),
  heldByExternal: heldByLibrary(library),
  partOf: partOf(INDEXER),
};

const dispatch: Dispatch = {
  // Only a member that says so overrides one of a class.
  mayRun: (receiver, found, target, binder) =>
    (!found || found.holder?.type.kind === "interface" || target.overrides === true) &&
    byInheritance(receiver, found, target, binder),

  // A library's interface or base class is implemented through other types of the library too.
  externalMayRun({ receiver }, target, { hierarchy }) {
    const owner = hierarchy.ownerOf(target);
    if (!receiver || receiver.exact || !owner || target.static || target.visibility === "private") return false;
    if (OF_EVERY_TYPE.has(target.name)) return receiver.name === "Object";
    const isSequence = (name: string) =>
      /^I?(?:ReadOnly|Keyed)?(?:Enumerable|Collection|List|Dictionary|Set)$/.test(name);
    const isLike = (name: string) =>
      name === receiver.name || (receiver.name.startsWith("I") && isSequence(receiver.name) && isSequence(name));
    return hierarchy
      .ancestors(owner)
      .some(
        (base) => base.is === "external" && (isLike(base.name) || (receiver.name === FOREIGN.name && target.overrides)),
      );
  },
  overloads,
};

const memberPattern = (name: string) => new RegExp(String.raw`[\w>\]?)]\s+@?${escaped(name)}\b`);

export const csharp: Language = {
  name: CSHARP,
  family: CSHARP,
  lookup: {
    undeclared: (name) => [external("name", name, false)],
    fits: (entity, space) =>
      entity.kind !== "module" && (space === "type" ? isType(entity) : space === "value" || !isType(entity)),
    otherNames({ name, kind }, { project }) {
      const short = name.replace(/Attribute$/, "");
      const written = new RegExp(String.raw`[[,:]\s*(?:[\w.]+\.)?${short}\s*[\](,<]`);
      return kind === "class" && short && short !== name
        ? [{ name: short, files: project.codeWith(short, CSHARP, written) }]
        : [];
    },
  },
  modules: { resolve: (namespace) => [moduleValue(namespace)], member: () => [] },
  members,
  construction,
  dispatch,
  resolution: resolving({ overloading: overloads, library, isOfLibrary, memberPattern, searches, builtins }),
  testing,
};
