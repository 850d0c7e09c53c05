// Go: a type fits an interface by having its methods, and an embedded type lends its own without being overridden.
import { byShape } from "../../binding/dispatch.ts";
import { type Entity, holderOf, isType } from "../../binding/entity.ts";
import { substitute } from "../../binding/generics.ts";
import { isSameType } from "../../binding/hierarchy.ts";
import type { Language, Members } from "../../binding/language.ts";
import { folderOf } from "../../binding/paths.ts";
import { type External, external, notDeclared, UNKNOWN_VALUE } from "../../binding/values.ts";
import { escaped, isCapitalised, wordSet } from "../shared/words.ts";
import { filesWithIn, goModules } from "./modules.ts";
import { goTesting, INTERFACE_METHODS } from "./testing.ts";

const PREDECLARED =
  wordSet(`any append bool byte cap clear close comparable complex complex64 complex128 copy delete error
  float32 float64 imag int int8 int16 int32 int64 len make max min new panic print println real recover rune string uint
  uint8 uint16 uint32 uint64 uintptr`);
const INTERFACE_NAME =
  /(?:er|er[A-Z]\w*|Context|Conn|FS|File|FileInfo|DirEntry|Hash\d*|Interface|Addr|Source|Image|TB|Node|Value|error|Error|Block|Signal)$/;
const CONCRETE =
  /^(?:bufio|bytes|strings|json|xml|csv|gzip|tar|zip|os|log|reflect|template|time|atomic|httptest|tabwriter)$/;
const GENERIC_PACKAGES = wordSet("slices maps cmp iter unique weak sync");

/** Some value of the standard library. That cannot name the project's types, unless it is given one as a type argument. */
const OF_THE_LIBRARY = [external("instance", "", true)];

function mayStandFor({ name, standard, exact, of }: External, target: Entity): boolean {
  if (exact || !isCapitalised(target.name)) return false;
  if (!standard) return true;
  if (name === "") return INTERFACE_METHODS.has(target.name);
  return INTERFACE_NAME.test(name) && !CONCRETE.test(of ?? "") && !/^(?:Header|Server|Logger|Timer|Ticker)$/.test(name);
}

const members: Members = {
  partOf(whole, part, binder) {
    if (whole.is === "external")
      return whole.name === "" && whole.standard && whole.form === "instance" ? [whole] : undefined;
    // Explicit type arguments of a function look like a subscript.
    if (whole.is === "declared") return part === "index" && whole.entity.generics ? [whole] : undefined;
    if (whole.is !== "instance" || whole.type.kind !== "class" || !whole.type.value) return undefined;
    const underlying = substitute(binder.held(whole.type), whole.type, whole.args);
    return underlying.flatMap((each) =>
      each.is === "external" ? binder.part(each, part, whole.type.file) : UNKNOWN_VALUE,
    );
  },

  heldByExternal: ({ standard, receiver }) => (standard && !receiver?.args?.length ? OF_THE_LIBRARY : undefined),

  extensionsOf: (type, { project, hierarchy }) =>
    hierarchy.extensionsIn(filesWithIn(folderOf(type.file.path), type.name, project), type),

  // The shallowest embedded type comes first.
  linearise: (bases, ancestorsOf) =>
    [...bases, ...bases.flatMap(ancestorsOf)].filter(
      (value, at, all) => all.findIndex((other) => isSameType(other, value)) === at,
    ),

  mayHaveMore: ({ type }, target, { hierarchy }) =>
    type.kind === "type parameter" ||
    (type.kind === "class" &&
      !!type.value &&
      type.value[0] === "typed" &&
      hierarchy.declaredMembers(type).length === 0) ||
    hierarchy.ancestors(type).some((base) => base.is === "external" && mayStandFor(base, target)),
};

export const go: Language = {
  name: "go",
  family: "go",

  lookup: {
    undeclared: (name) => [PREDECLARED.has(name) ? external("name", name, true) : notDeclared(name)],
    mayReach(use, from, target) {
      if (use.receiver === undefined) return folderOf(from.path) === folderOf(target.file.path) && !holderOf(target);
      return use.role !== "type" || isType(target);
    },
    definitionPattern: (name) => new RegExp(String.raw`(?:^\s*|\bfunc\s+|\btype\s+|[){;]\s*)${escaped(name)}\b`, "m"),
  },

  modules: goModules,
  testing: goTesting,
  members,

  construction: {
    externalResult: ({ standard, receiver, of }) =>
      standard && (receiver ? !receiver.args?.length : of && !GENERIC_PACKAGES.has(of)) ? OF_THE_LIBRARY : undefined,
  },

  dispatch: {
    comparesByShape: true,
    mayRun: (receiver, found, target, binder) =>
      found
        ? byShape(receiver, found, target, binder, (member, wanted) => member.arity?.[1] === wanted.arity?.[1])
        : binder.hierarchy.ownerOf(target) === receiver.type,
    externalMayRun: ({ receiver }, target) => !!receiver && target.kind === "method" && mayStandFor(receiver, target),
  },
};
