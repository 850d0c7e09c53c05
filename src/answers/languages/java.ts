// Java: classes are found by their packages, and methods, fields and types have names of their own.
import type { Binder } from "../binding/binder.ts";
import { folderOf, foldersUp, isCallable, isType, type Project } from "../binding/project.ts";
import { builtin, declared, external, moduleValue, notImported, UNKNOWN_VALUE, type Value } from "../binding/values.ts";
import { CONSTRUCTOR, collectJava, OPERATOR } from "./java-facts.ts";
import { choose, overrides, promoted } from "./java-overloads.ts";
import { isCapitalised, type Language, wordSet } from "./language.ts";

const OBJECT_METHODS = wordSet("toString equals hashCode clone finalize");
const GIVE_ITEM = wordSet(
  "get getFirst getLast next orElse orElseThrow peek poll pop take getOrDefault computeIfAbsent getValue",
);
const KEEP_TYPE = wordSet(
  "append concat insert replace replaceAll substring toLowerCase toUpperCase trim strip iterator subList",
);
const RETURNS = new Map(
  Object.entries({
    String: "toString getName getSimpleName getMessage",
    int: "size hashCode indexOf lastIndexOf compareTo ordinal intValue",
    boolean: "equals isEmpty contains containsKey startsWith endsWith hasNext",
    char: "charAt",
    Class: "getClass",
  }).flatMap(([type, names]) => names.split(" ").map((name) => [name, type] as const)),
);

/** The names of the classes that other files than parsed Java may declare. */
const unseenClasses = (project: Project) =>
  project.once("java unseen", () => {
    const files = [...project.files.values()].filter(
      ({ language, unparsed }) => language.family === "jvm" && (unparsed || language !== java),
    );
    return new Set(files.map(({ path }) => path.replace(/^.*\/|\.\w+$/g, "")));
  });

/** Where two source trees have a class of one name, the nearer one is meant. */
function classIn(name: string, inPackage: string, from: string, { project }: Binder): Value[] {
  const classes = project
    .declared(name)
    .filter(({ scope, file }) => scope === 0 && file.language === java && file.outline.package === inPackage);
  if (classes.length === 0) return unseenClasses(project).has(name) ? [notImported(name)] : [];
  const within = (folder: string) => classes.filter(({ file }) => folder === "" || file.path.startsWith(`${folder}/`));
  return (
    foldersUp(from)
      .map(within)
      .find((found) => found.length > 0) ?? []
  ).map(declared);
}

const isStandard = (name: string) => /^javax?\./.test(name);

/** A module's id is a package's name, with `.*` if it is imported whole, then a space and the importer's folder. */
export const java: Language = {
  name: "java",
  family: "jvm",
  collect: collectJava,
  implicitThis: true,
  constructorName: CONSTRUCTOR,
  overloads: { choose, overrides },

  module(specifier, from, binder) {
    const folder = folderOf(from.path);
    const parts = specifier.split(".");
    const first = parts.findIndex(isCapitalised);
    if (specifier.endsWith(".*")) return [moduleValue(`${specifier} ${folder}`)];
    const at = first < 0 ? parts.length - 1 : first;
    const found = classIn(parts[at] ?? "", parts.slice(0, at).join("."), folder, binder);
    if (found.length === 0) return [external("name", parts.at(-1) ?? "", isStandard(specifier))];
    return parts
      .slice(at + 1)
      .reduce((outer, name) => outer.flatMap((value) => binder.member(value, name, "type", from)), found);
  },

  moduleMember({ id }, name, space, binder) {
    const [, qualifier = "", folder = ""] = /^(\S*) (.*)$/s.exec(id) ?? [];
    if (qualifier.endsWith(".*")) return space === "call" ? [] : classIn(name, qualifier.slice(0, -2), folder, binder);
    // What looked like the start of a qualified name was a field that an external class hands down.
    if (space === "call") return [{ is: "unknown", name, because: "receiver" }];
    if (!isCapitalised(name)) return [moduleValue(`${qualifier}.${name} ${folder}`)];
    const found = classIn(name, qualifier, folder, binder);
    return found.length > 0
      ? found
      : qualifier.includes(".")
        ? [external("name", name, isStandard(qualifier))]
        : UNKNOWN_VALUE;
  },

  undeclared(name, space) {
    if (space === "call" || /^\p{Lu}.*\p{Ll}/u.test(name) || (space === "type" && isCapitalised(name)))
      return external("name", name, space !== "call");
    return isCapitalised(name) ? { is: "unknown" } : moduleValue(`${name} `);
  },

  fits: (entity, space) => (space === "type" ? isType(entity) : isCallable(entity) === (space === "call")),

  externalResult({ name, standard, receiver, of }, args) {
    const type = name === OPERATOR ? promoted(args()) : RETURNS.get(name);
    if (type && (standard || OBJECT_METHODS.has(name))) return [builtin(type)];
    if (!standard) return undefined;
    if (name === "requireNonNull") return args()[0];
    if (!receiver) return of === "String" ? [builtin("String")] : undefined;
    const items = receiver.args?.at(-1);
    if (name === "length") return [builtin("int")];
    if (KEEP_TYPE.has(name) && !/Map$/.test(receiver.name))
      return [name === "iterator" ? { ...receiver, name: "Iterator" } : receiver];
    if (name === "values" && items) return [{ ...builtin("Collection", items), exact: false }];
    return GIVE_ITEM.has(name) ? items : undefined;
  },

  resultOfMissing({ name = "", missingFrom }) {
    if (!missingFrom) return undefined;
    const type = name === "getClass" || OBJECT_METHODS.has(name) ? RETURNS.get(name) : undefined;
    return type ? [builtin(type)] : undefined;
  },

  // An external interface is implemented through other external types too, as `List` is by a subclass of `AbstractList`.
  mayStandFor({ name, exact }, target, { hierarchy }) {
    const owner = hierarchy.ownerOf(target);
    if (
      exact ||
      !owner ||
      target.static ||
      /^(?:String|StringBuilder|StringBuffer|Class|Integer|Long|Double|Boolean|Character)$/.test(name)
    )
      return false;
    if (OBJECT_METHODS.has(target.name)) return name === "Object";
    const isLike = (base: string) =>
      base.endsWith(name) ||
      (/^(?:Collection|Iterable)$/.test(name) && /(?:List|Set|Collection|Queue|Deque)$/.test(base));
    return hierarchy.ancestors(owner).some((base) => base.is === "external" && isLike(base.name));
  },
};
