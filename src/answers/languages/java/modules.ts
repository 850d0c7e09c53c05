// Java's classes are found by their packages. Among them are Kotlin's, and the classes that hold its top-level code.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, isCallable } from "../../binding/entity.ts";
import type { Lookup, Members, Modules } from "../../binding/language.ts";
import { folderOf, stemOf } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import {
  declared,
  external,
  isDeclared,
  moduleValue,
  ofUnknownReceiver,
  UNKNOWN_VALUE,
  type Value,
} from "../../binding/values.ts";
import type { Space } from "../../facts/facts.ts";
import { classAt, classIn, instancesOf, isKotlin, JVM, packageOf } from "../shared/jvm-packages.ts";
import { escaped, isCapitalised } from "../shared/words.ts";

/** The files whose top-level code is in a class of this name: `OvenKt` for Oven.kt, or what `@file:JvmName` says. */
function filesOfFacade(name: string, inPackage: string, project: Project): SourceFile[] {
  const byClass = project.once("kotlin files", () =>
    Map.groupBy(project.sources.files.filter(isKotlin), ({ path }) => `${stemOf(path).toLowerCase()}kt`),
  );
  if (byClass.size === 0) return [];
  return project.once(`facade ${inPackage} ${name}`, () => {
    const renaming = new RegExp(String.raw`@file:[^"]*JvmName\(\s*(?:name\s*=\s*)?"${escaped(name)}"`);
    const renamed = project.candidates(name).filter((file) => isKotlin(file) && file.has(name, renaming));
    return [...(byClass.get(name.toLowerCase()) ?? []), ...renamed].filter(
      (file) => packageOf(file, project) === inPackage,
    );
  });
}

function classOrFacadeIn(name: string, inPackage: string, from: string, binder: Binder): Value[] {
  const found = classIn(name, inPackage, from, binder);
  const isFacade = found.length === 0 && filesOfFacade(name, inPackage, binder.project).length > 0;
  return isFacade ? [moduleValue(`${inPackage}#${name} ${from}`)] : found;
}

/** Java calls a Kotlin property by its accessors, and a function by the name that `@JvmName` gives it. */
function isSeenFromJava(entity: Entity, space: Space): boolean {
  if (!isKotlin(entity.file)) return true;
  const isFunction = isCallable(entity) && entity.kind !== "property";
  if (space !== "call") return !isFunction;
  return isFunction && !entity.file.entities.some(({ standsFor }) => standsFor === entity.index);
}

/** The static members of a Kotlin class are those of its companion. */
export const kotlinMembers: Members["of"] = (receiver, name, space, binder) => {
  const type = receiver.is === "instance" ? receiver.type : receiver.is === "declared" ? receiver.entity : undefined;
  if (!type?.members || !isKotlin(type.file) || space === "type") return undefined;
  const instances = receiver.is === "declared" ? instancesOf(type, binder) : [];
  if (name === "INSTANCE" && instances.length > 0) return instances;
  const own: Value = receiver.is === "instance" ? receiver : { is: "instance", type, args: [], exact: true };
  const found = [own, ...instances].map((each) =>
    each.is === "instance" ? binder.hierarchy.member(each, name, space, false) : [],
  );
  return found
    .map((values) => values.filter((value) => isDeclared(value) && isSeenFromJava(value.entity, space)))
    .find((values) => values.length > 0);
};

/** Kotlin uses `getLeap()` and `setLeap(…)` as the property `leap`. */
export const asKotlinProperty: Lookup["otherNames"] = ({ name, kind }, { project }) => {
  const [, verb, rest] = (kind === "method" && /^(get|set)(\p{Lu}.*)/u.exec(name)) || [];
  if (!rest) return [];
  const plain = rest.replace(/^\p{Lu}+(?=\p{Lu}\p{Ll}|\P{L}|$)|^./u, (start) => start.toLowerCase());
  return [plain, ...(verb === "set" ? [`is${rest}`] : [])].map((word) => ({
    name: word,
    files: project.candidates(word).filter((file) => isKotlin(file) && file.has(word)),
  }));
};

/** A package's name may have capitals, but then a folder of that name gives it away. */
export function isPackageName(name: string, project: Project): boolean {
  const folderNames = () =>
    new Set(
      project.sources.files.flatMap(({ path, language }) => (language.family === JVM ? folderOf(path).split("/") : [])),
    );
  return !isCapitalised(name) || project.once("jvm folder names", folderNames).has(name);
}

const isStandard = (name: string) => /^javax?\./.test(name);

/**
 * A module's id is a package's name, then a space and the importer's folder. The name ends with `.*` if the package is
 * imported whole, and with `#OvenKt` for the top-level code of Kotlin's files.
 */
export const javaModules: Modules = {
  resolve(specifier, from, binder) {
    const dotted = specifier.replace(/\.\*$/, "");
    const found =
      dotted === from.outline.package || (!/\p{Lu}/u.test(dotted) && dotted !== specifier)
        ? []
        : classAt(dotted, from, binder, classOrFacadeIn);
    if (found.length > 0) return found;
    if (dotted !== specifier) return [moduleValue(`${specifier} ${folderOf(from.path)}`)];
    return [external("name", dotted.slice(dotted.lastIndexOf(".") + 1), isStandard(specifier))];
  },

  member({ id }, name, space, binder) {
    const [, qualifier = "", folder = ""] = /^(\S*) (.*)$/s.exec(id) ?? [];
    const [inPackage = "", facade] = qualifier.split("#");
    if (facade) {
      const entities = filesOfFacade(facade, inPackage, binder.project).flatMap((file) => file.named(0, name));
      return entities.filter((each) => each.kind !== "import" && isSeenFromJava(each, space)).map(declared);
    }
    if (qualifier.endsWith(".*"))
      return space === "call" ? [] : classOrFacadeIn(name, qualifier.slice(0, -2), folder, binder);
    // What looked like the start of a qualified name was a field that an external class hands down.
    if (space === "call") return [ofUnknownReceiver(name)];
    const found = classOrFacadeIn(name, qualifier, folder, binder);
    if (found.length > 0) return found;
    if (isPackageName(name, binder.project)) return [moduleValue(`${qualifier}.${name} ${folder}`)];
    return qualifier.includes(".") ? [external("name", name, isStandard(qualifier))] : UNKNOWN_VALUE;
  },
};
