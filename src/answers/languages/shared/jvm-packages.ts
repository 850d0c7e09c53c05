// What the packages of Java and Kotlin have, wherever their files lie. Only a file that may declare a name is parsed.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, isType } from "../../binding/entity.ts";
import { folderOf, stemOf } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { declared, notImported, type Value } from "../../binding/values.ts";
import { isInBrokenCode, nearest } from "./classes.ts";
import { escaped } from "./words.ts";

export const JVM = "jvm";
/** The member that a Kotlin class stands for as a value: an object's one instance, or the class's companion. */
export const INSTANCE = "<instance>";

const COMMENTS = /\/\*[\s\S]*?\*\/|\/\/.*/g;

export const isKotlin = ({ language }: SourceFile) => language.name === "kotlin";
export const isJava = ({ language }: SourceFile) => language.name === "java";

/** From the text, so that it costs no parse. */
export const packageOf = (file: SourceFile, project: Project) =>
  project.once(
    `package of ${file.id}`,
    () => /^\s*(?:@.*\s+)?package\s+([^;\n]+)/m.exec(file.text.replace(COMMENTS, ""))?.[1]?.replace(/[\s`]/g, "") ?? "",
  );

/** The files of a package that have the name, and match the pattern of its declaration. */
function filesDeclaring(name: string, inPackage: string, declaration: string, project: Project): SourceFile[] {
  return project.once(`declaring ${inPackage} ${declaration}`, () => {
    const last = inPackage.slice(inPackage.lastIndexOf(".") + 1);
    const nearby = project.once(
      `near package ${last}`,
      () => new Set(last ? project.candidates(last) : project.sources.files),
    );
    const pattern = new RegExp(declaration);
    const mayDeclare = (file: SourceFile) =>
      file.language.family === JVM &&
      nearby.has(file) &&
      packageOf(file, project) === inPackage &&
      file.has(name, pattern);
    return project.candidates(name).filter(mayDeclare);
  });
}

/** Where two source trees have a class of one name, the nearer one is meant. */
export function classIn(name: string, inPackage: string, from: string, { project }: Binder): Value[] {
  const declaration = String.raw`\b(?:class|interface|enum|record|object|trait|typealias)(?:\s|/\*.*?\*/|//.*)+\x60?${escaped(name)}\b`;
  const files = filesDeclaring(name, inPackage, declaration, project);
  const isBound = (file: SourceFile) => isJava(file) || isKotlin(file);
  const classes = files
    .filter(isBound)
    .flatMap((file) => file.named(0, name).filter((each) => each.range && isType(each)));
  if (classes.length > 0) return nearest(classes, from).map(declared);
  const mayHideIt = (file: SourceFile) =>
    !isBound(file) || file.unparsed || (isJava(file) && stemOf(file.path) === name);
  return files.some(mayHideIt) ? [notImported(name)] : [];
}

/** Matches wherever Kotlin may declare a function or a property of this name. */
export const kotlinDeclaration = (name: string) =>
  String.raw`\b(?:fun|va[lr])\b(?:[^={};(]|(?<!\w)\(){0,300}?(?<!: )\b${escaped(name)}\b(?!\.)`;

/** Kotlin's functions and properties outside any class. */
export function topLevelIn(name: string, inPackage: string, { project }: Binder): Value[] {
  const files = filesDeclaring(name, inPackage, kotlinDeclaration(name), project).filter(isKotlin);
  const found = files.flatMap((file) => file.named(0, name).filter((each) => each.range && !isType(each)));
  const isHidden = files.some((file) => isInBrokenCode(name, file));
  return found.length === 0 && isHidden ? [notImported(name)] : found.map(declared);
}

/** The class that a dotted name stands for, which may be nested in another. Empty if the project has none. */
export function classAt(dotted: string, from: SourceFile, binder: Binder, topClassIn = classIn): Value[] {
  const parts = dotted.split(".");
  for (let at = parts.length - 1; at > 0 || (at === 0 && parts.length === 1); at--) {
    const found = topClassIn(parts[at] ?? "", parts.slice(0, at).join("."), folderOf(from.path), binder);
    const inside = (outer: Value[], name: string) => outer.flatMap((value) => binder.member(value, name, "type", from));
    if (found.length > 0) return parts.slice(at + 1).reduce(inside, found);
  }
  return [];
}

/** What a Kotlin class stands for as a value, if anything. */
export const instancesOf = ({ file, members }: Entity, binder: Binder) =>
  file.named(members ?? -1, INSTANCE).flatMap((each) => binder.held(each));

/** `getLeap` for `leap`. A name such as `isReady` is its own getter. */
export function accessorOf(property: string, verb: "get" | "set"): string {
  if (/^is\P{Ll}/u.test(property)) return verb === "get" ? property : `set${property.slice(2)}`;
  return verb + property.charAt(0).toUpperCase() + property.slice(1);
}
