// Java's classes are found by their packages, wherever their files lie.
import type { Binder } from "../../binding/binder.ts";
import type { Modules } from "../../binding/language.ts";
import { folderOf, foldersUp, isInFolder, stemOf } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import {
  declared,
  external,
  moduleValue,
  notImported,
  ofUnknownReceiver,
  UNKNOWN_VALUE,
  type Value,
} from "../../binding/values.ts";
import { escaped, isCapitalised } from "../shared/words.ts";

export const JVM = "jvm";

const COMMENTS = /\/\*[\s\S]*?\*\/|\/\/.*/g;

/** From the text, so that it costs no parse. */
const packageOf = (file: SourceFile, project: Project) =>
  project.once(
    `package of ${file.id}`,
    () => /^\s*(?:@.*\s+)?package\s+([^;\n]+)/m.exec(file.text.replace(COMMENTS, ""))?.[1]?.replace(/\s/g, "") ?? "",
  );

/** The files of a package that may declare a class of this name. */
function filesDeclaring(name: string, inPackage: string, project: Project): SourceFile[] {
  const last = inPackage.slice(inPackage.lastIndexOf(".") + 1);
  const nearby = project.once(
    `near package ${last}`,
    () => new Set(last ? project.candidates(last) : project.sources.files),
  );
  const declaration = new RegExp(
    String.raw`\b(?:class|interface|enum|record|object|trait)(?:\s|/\*.*?\*/|//.*)+${escaped(name)}\b`,
  );
  const mayDeclare = (file: SourceFile) =>
    file.language.family === JVM &&
    nearby.has(file) &&
    packageOf(file, project) === inPackage &&
    file.has(name, declaration);
  return project.once(`declaring ${inPackage} ${name}`, () => project.candidates(name).filter(mayDeclare));
}

/** Where two source trees have a class of one name, the nearer one is meant. */
function classIn(name: string, inPackage: string, from: string, { project }: Binder): Value[] {
  const files = filesDeclaring(name, inPackage, project);
  const isJava = (file: SourceFile) => file.language.name === "java";
  const classes = files.filter(isJava).flatMap((file) => file.named(0, name).filter(({ range }) => range));
  if (classes.length === 0)
    return files.some((file) => !isJava(file) || file.unparsed || stemOf(file.path) === name)
      ? [notImported(name)]
      : [];
  const nearest = foldersUp(from).find((folder) => classes.some(({ file }) => isInFolder(folder, file.path))) ?? "";
  return classes.filter(({ file }) => isInFolder(nearest, file.path)).map(declared);
}

/** A package's name may have capitals, but then a folder of that name gives it away. */
export function isPackageName(name: string, project: Project): boolean {
  const folderNames = () =>
    new Set(
      project.sources.files.flatMap(({ path, language }) => (language.family === JVM ? folderOf(path).split("/") : [])),
    );
  return !isCapitalised(name) || project.once("jvm folder names", folderNames).has(name);
}

const isStandard = (name: string) => /^javax?\./.test(name);

/** The class that a dotted name stands for, which may be nested in another. Empty if the project has none. */
function classAt(dotted: string, from: SourceFile, binder: Binder): Value[] {
  const parts = dotted.split(".");
  for (let at = parts.length - 1; at > 0 || (at === 0 && parts.length === 1); at--) {
    const found = classIn(parts[at] ?? "", parts.slice(0, at).join("."), folderOf(from.path), binder);
    const inside = (outer: Value[], name: string) => outer.flatMap((value) => binder.member(value, name, "type", from));
    if (found.length > 0) return parts.slice(at + 1).reduce(inside, found);
  }
  return [];
}

/** A module's id is a package's name, with `.*` if it is imported whole, then a space and the importer's folder. */
export const javaModules: Modules = {
  resolve(specifier, from, binder) {
    const dotted = specifier.replace(/\.\*$/, "");
    const found =
      dotted === from.outline.package || (!/\p{Lu}/u.test(dotted) && dotted !== specifier)
        ? []
        : classAt(dotted, from, binder);
    if (found.length > 0) return found;
    if (dotted !== specifier) return [moduleValue(`${specifier} ${folderOf(from.path)}`)];
    return [external("name", dotted.slice(dotted.lastIndexOf(".") + 1), isStandard(specifier))];
  },

  member({ id }, name, space, binder) {
    const [, qualifier = "", folder = ""] = /^(\S*) (.*)$/s.exec(id) ?? [];
    if (qualifier.endsWith(".*")) return space === "call" ? [] : classIn(name, qualifier.slice(0, -2), folder, binder);
    // What looked like the start of a qualified name was a field that an external class hands down.
    if (space === "call") return [ofUnknownReceiver(name)];
    const found = classIn(name, qualifier, folder, binder);
    if (found.length > 0) return found;
    if (isPackageName(name, binder.project)) return [moduleValue(`${qualifier}.${name} ${folder}`)];
    return qualifier.includes(".") ? [external("name", name, isStandard(qualifier))] : UNKNOWN_VALUE;
  },
};
