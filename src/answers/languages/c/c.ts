// C and C++, as one language: a header may be in either, and their functions are linked with each other.
// This folder has the lowering of both, and what C needs to be bound. What only C++ needs is in ../cpp.

import { type Entity, holderOf, isTopLevel } from "../../binding/entity.ts";
import type { Language, Lookup, Modules, ScopeSearch } from "../../binding/language.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { notDeclared, type Value } from "../../binding/values.ts";
import { externalResult, instanceOfExternal } from "../cpp/library.ts";
import { dispatch, inClass, members } from "../cpp/members.ts";
import { moduleOf, outwards, searchOf } from "../cpp/namespaces.ts";
import { CONSTRUCTOR } from "../shared/static-types.ts";
import { mayTake, misfit } from "./arguments.ts";
import { definitionPattern } from "./declarers.ts";
import { FAMILY, includePattern, isSource } from "./includes.ts";
import { declareSame, isOfItsFile } from "./linkage.ts";
import { fits, lookUp } from "./names.ts";
import { callersOfSlot } from "./slots.ts";
import { testing } from "./testing.ts";
import { GLOBAL } from "./walk.ts";

/** A namespace's one wildcard finds the file's own declarations too, together with those that it includes. */
const choose = ({ wildcards, through }: ScopeSearch): Value[] => wildcards.flatMap(through);

const includes = (file: SourceFile, other: SourceFile) => includePattern(other).test(file.text);

/** A virtual method is reached through its base, wherever its own class is declared. */
const mayOverride = (target: Entity) => target.kind === "method" && !!holderOf(target)?.bases;

const lookup: Lookup = {
  undeclared: (name) => [notDeclared(name)],
  fits,
  inClass,
  choose,
  // As an argument of a macro, a bare name may be that of a member.
  mayBeGlobal: (target) => isTopLevel(target) || !!holderOf(target),
  mayReach(use, from, target) {
    const { receiver } = use;
    // A macro may have given the function that follows it the name of its argument, as `START_TEST(name)` does.
    if (target.registered && (receiver !== undefined || use.args !== undefined)) return false;
    const isAfterDot = receiver && receiver[0] !== "path" && receiver[0] !== "import";
    if (isAfterDot && !holderOf(target) && target.kind !== "macro") return false;
    // Only a macro could turn a bare call into one of a field.
    if (use.role === "call" && use.receiver === undefined && target.kind === "field") return false;
    if (from === target.file || !isSource(from) || mayOverride(target) || !isOfItsFile(target)) return true;
    return includes(from, target.file) || includes(target.file, from);
  },
  definitionPattern,
};

const modules: Modules = {
  resolve(path, from, { project }) {
    const levels = path === GLOBAL ? [[""]] : outwards(path).map((each) => [each]);
    return [moduleOf({ from, levels, isBare: path !== GLOBAL }, project)];
  },
  member(module, name, space, binder) {
    const search = searchOf(module, binder.project);
    return search
      ? binder.project.once(`c name ${module.id} ${space} ${name}`, () => lookUp(name, space, search, binder))
      : [];
  },
  importersOf: callersOfSlot,
  declareSame,
};

export const c: Language = {
  name: "c",
  family: FAMILY,
  lookup,
  modules,
  members,
  construction: { constructorName: CONSTRUCTOR, instanceOfExternal, externalResult, mayTake, misfit },
  dispatch,
  testing,
};
