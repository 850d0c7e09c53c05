// What a name of a namespace stands for, as seen from one file: what that file or its includes declare.
// A prototype comes with its definitions. What no include declares is unknown, since a macro, a compiler's flag or
// the file's own includer may bring it in.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf, isCallable, isType } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import {
  declared,
  distinct,
  entitiesIn,
  external,
  notDeclared,
  notImported,
  type Value,
} from "../../binding/values.ts";
import type { Space } from "../../facts/facts.ts";
import { isOfLibraryC, isOfStd } from "../cpp/library.ts";
import { homeOf, inNamespace, levelsOf, moduleOf, namespaceAround, type Search, usingsOf } from "../cpp/namespaces.ts";
import { parametersOf } from "../cpp/signatures.ts";
import { allDeclarers, codeWithWord, patternOf, seenDeclarers } from "./declarers.ts";
import { includersOf, isPlainC, isSource, sees, sightOf } from "./includes.ts";
import { bodiesNamed, definitionsOf, isInternal, linkedWith } from "./linkage.ts";

const MOST_INCLUDERS = 4;

export function fits(entity: Entity, space: Space): boolean {
  // A macro may stand for anything.
  return entity.kind === "macro" || (entity.kind !== "module" && (space !== "type" || isType(entity)));
}

const tooCommon = (name: string): Value[] => [{ is: "unknown", name, because: "name" }];

/** Each prototype, and each `extern` variable, is followed by its definitions. */
export function withDefinitions(values: Value[], from: SourceFile, binder: Binder): Value[] {
  const all = values.flatMap((value): Value[] => {
    if (value.is !== "declared" || !value.entity.overload) return [value];
    const definitions = definitionsOf(value.entity, binder);
    if (definitions) return linkedWith(value.entity, definitions, from, binder).map((entity) => ({ ...value, entity }));
    // Whichever definition a variable has, its declaration gives its type.
    return isCallable(value.entity) ? [value, ...tooCommon(value.entity.name)] : [value];
  });
  return distinct(all);
}

/** What these entities mean. `struct stat` is hidden by the function `stat`. */
function meanings(entities: Entity[], space: Space, binder: Binder): Value[] {
  const values = distinct(entities.flatMap((entity) => binder.scopes.meaningOf(entity, space)));
  const isClass = (value: Value) => value.is === "declared" && value.entity.kind === "class";
  const hidesClass = entitiesIn(values).some(({ kind }) => kind === "function" || kind === "variable");
  return hidesClass ? values.filter((value) => !isClass(value)) : values;
}

function atFirstLevel(entities: Entity[], levels: string[][], space: Space, binder: Binder): Value[] {
  // What is defined with a qualifier was declared before without one.
  const inNamespaces = entities.filter((each) => !holderOf(each) && !/^(?:macro|extension)$/.test(each.kind));
  for (const level of inNamespaces.length > 0 ? levels : []) {
    const own = inNamespaces.filter((entity) => level.includes(homeOf(entity, binder) ?? "#"));
    const found = meanings(own, space, binder);
    if (found.length > 0) return found;
  }
  return [];
}

/** The functions of other namespaces that a call finds through the types of its arguments. */
function byArguments(entities: Entity[], levels: string[][], binder: Binder): Value[] {
  const takesOwnType = (entity: Entity, home: string) =>
    parametersOf(entity, binder).some(function isOwn(type): boolean {
      if (type?.is === "external") return type.args?.flat().some(isOwn) ?? false;
      return type?.is === "instance" && namespaceAround(type.type.file, type.type.scope) === home;
    });
  return entities
    .filter((entity) => {
      const home = entity.kind === "function" ? homeOf(entity, binder) : undefined;
      return home && !levels.flat().includes(home) && takesOwnType(entity, home);
    })
    .map(declared);
}

function asNamespace(name: string, { from, isBare }: Search, levels: string[][], binder: Binder): Value[] {
  const { project } = binder;
  if (isPlainC(from)) return [];
  if (isBare && name === "std") return [external("module", name, true)];
  const isNamespace = project.once(`c namespace ${name}`, () => {
    const pattern = patternOf("namespace", name);
    return codeWithWord(name, project).some((file) => file.has(name, pattern));
  });
  const inner = levels.map((level) => level.map((path) => inNamespace(path, name)));
  return isNamespace ? [moduleOf({ from, levels: inner, isBare: false }, project)] : [];
}

/** A type that is only declared ahead, or that a header leaves to its includer, is defined in some other file. */
function unseenType(name: string, { from }: Search, levels: string[][], binder: Binder): Value[] {
  const { project } = binder;
  const all = allDeclarers("type", name, project)?.flatMap((file) => file.entitiesNamed(name)) ?? [];
  const reachable = all.filter(
    (each) =>
      isType(each) &&
      (!isSource(each.file) || (!each.static && (each.kind === "class" || sees(each.file, from, project)))),
  );
  // A class that a header defines can have no second definition in the same program.
  const inHeaders = atFirstLevel(
    reachable.filter(({ file }) => !isSource(file)),
    levels,
    "type",
    binder,
  );
  return inHeaders.length > 0 && !isPlainC(from) ? inHeaders : atFirstLevel(reachable, levels, "type", binder);
}

function unseen(name: string, space: Space, search: Search, levels: string[][], binder: Binder): Value[] {
  const { project } = binder;
  const { from, isBare } = search;
  const usesStd = isBare && usingsOf(from, project).some(({ named }) => /^(?:::)?std\b/.test(named));
  if (usesStd && isOfStd(name)) return [external("name", name, true)];
  const isOfLibrary = isOfLibraryC(name) && levels.some((level) => level.includes(""));
  const types = isOfLibrary || (space !== "type" && isPlainC(from)) ? [] : unseenType(name, search, levels, binder);
  if (types.length > 0) return space === "type" ? types : [...types, notDeclared(name)];
  if (space !== "type") {
    const bodies = isOfLibrary || !sightOf(from, project).isOpen ? bodiesNamed(name, binder) : undefined;
    // With no header that could declare something else, the linker has only one function to choose.
    const linked = atFirstLevel(bodies?.filter((each) => !isInternal(each)) ?? [], levels, space, binder);
    if (!isOfLibrary && linked.length > 0 && isSource(from)) return linked;
    if (isOfLibrary && bodies?.every(holderOf)) return [external("name", name, true)];
  }
  if (isOfLibrary) return [space === "type" ? external("name", name, true) : notDeclared(name)];
  if (!isBare) return [notImported(name)];
  const includers = search.isForIncluded ? [] : includersOf(from, project);
  // A file that is included sees what its includer does.
  if (includers?.length && includers.length <= MOST_INCLUDERS)
    return includers.flatMap((each) => lookUp(name, space, { ...search, from: each, isForIncluded: true }, binder));
  if (isSource(from) && includers?.length !== 0) return tooCommon(name);
  return [notDeclared(name)];
}

export function lookUp(name: string, space: Space, search: Search, binder: Binder): Value[] {
  const { project } = binder;
  const { from, isBare } = search;
  const levels = levelsOf(search, project);
  // In C, what a file defines for itself is all that the name can mean there.
  const isOwn =
    isPlainC(from) && space !== "type" && from.named(0, name).some((each) => each.kind === "function" && each.static);
  const files = isOwn ? [from] : seenDeclarers(space === "type" ? "type" : "any", name, from, project);
  if (!files) return tooCommon(name);
  const entities = files.flatMap((file) => file.entitiesNamed(name));
  const found = atFirstLevel(entities, levels, space, binder);
  const isCalled = space === "call" && isBare && entitiesIn(found).every(isCallable);
  const more = isCalled && !isPlainC(from) ? byArguments(entities, levels, binder) : [];
  // A macro that has the name of a function, and may be off, leaves either as possible.
  const macros = entities.filter((each) => each.kind === "macro");
  const expanded = macros.filter(
    (each) => !isOnlyItself(each) && (space === "call" || !each.arity || found.length === 0),
  );
  const asMacros = space === "type" && found.length > 0 ? [] : expanded.map(declared);
  if (found.length > 0) return [...withDefinitions([...found, ...more], from, binder), ...asMacros];
  const namespaces = space === "type" ? asNamespace(name, search, levels, binder) : [];
  if (namespaces.length > 0) return namespaces;
  if (macros.length > 0) return macros.map(declared);
  return [...withDefinitions(more, from, binder), ...unseen(name, space, search, levels, binder)];
}

/** `#define open open` only says that the function exists. */
function isOnlyItself({ file, name, range: [start, end] = [0, 0] }: Entity): boolean {
  return file.text.slice(start, end).split(/\s+/).slice(-2).join() === `${name},${name}`;
}
