// PHP's classes, functions and constants are found by their namespaces, wherever their files lie.
// A module is one sort of name in one namespace, as seen from one file.
import type { Entity } from "../../binding/entity.ts";
import type { Modules } from "../../binding/language.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { declared, external, moduleValue, notDeclared, notImported, type Value } from "../../binding/values.ts";
import { escaped } from "../shared/words.ts";
import { isOwnNamespace } from "./composer.ts";
import type { Place, Sort } from "./names.ts";

export const PHP = "php";

/** The classes of PHP and of its usual extensions. */
const STANDARD_CLASS =
  /^(?:stdClass|Closure|Generator|Throwable|Traversable|Countable|Stringable|(?:Json)?Serializable|Array(?:Access|Object)|(?:Unit|Backed)Enum|Fiber|Attribute|Override|Locale|Normalizer|Collator|ZipArchive|finfo)$|^(?:Spl|Reflection|Date(?:Time|Interval|Period)|PDO|DOM|SimpleXML|XML|Weak|Intl|mysqli|SQLite3)|(?:Exception|Error|Iterator(?:Aggregate)?)$/;

const GAP = String.raw`(?:\s|/\*.*?\*/|//.*)`;
const DECLARATIONS: Record<Sort, (name: string) => string> = {
  class: (name) => String.raw`\b(?:class|interface|trait|enum)${GAP}+${name}(?!\w)`,
  // One with a modifier is a method.
  function: (name) =>
    String.raw`\bfunction(?<!(?:public|protected|private|static)[ \t]+function)(?:${GAP}|&)+${name}(?!\w)`,
  const: (name) => String.raw`\b${name}\s*=|\bdefine\s*\(\s*['"][\w\\]*${name}['"]`,
};

export function sortOf({ kind, finerKind }: Entity): Sort | "variable" | undefined {
  if (kind === "class" || kind === "interface") return "class";
  if (kind === "variable") return finerKind === "constant" ? "const" : "variable";
  return kind === "function" ? kind : undefined;
}

function namespaceOf({ file, scope }: Entity): string {
  const module = file.ownerOf(scope)?.value;
  return module && module[0] === "import" ? module[1] : (file.outline.package?.replaceAll(".", "\\") ?? "");
}

/** The files whose text looks as if it declared the name. None is parsed to find that out. */
function filesDeclaring(name: string, sort: Sort, namespace: string, project: Project): SourceFile[] {
  const inNamespace = new RegExp(String.raw`\bnamespace\s+${escaped(namespace)}\s*[;{/]`, "i");
  const files = project.once(`php declaring ${sort} ${name}`, () => {
    const declaration = new RegExp(DECLARATIONS[sort](escaped(name)), "i");
    return project.candidates(name).filter((file) => file.language.family === PHP && file.has(name, declaration));
  });
  return files.filter(
    ({ text }) =>
      (namespace ? inNamespace.test(text) : !/^(?:<\?php\s+)?namespace\s+[\w\\]+\s*;/m.test(text)) ||
      (sort === "const" && /\bdefine\b/.test(text)),
  );
}

/** Empty if the project provably has none. Unknown if it may be in code that could not be parsed. */
function definitionsOf(name: string, sort: Sort, namespace: string, project: Project): Value[] {
  return project.once(`php definitions ${sort} ${namespace} ${name}`, () => {
    const files = filesDeclaring(name, sort, namespace, project);
    const isMeant = (entity: Entity) =>
      entity.range && sortOf(entity) === sort && namespaceOf(entity).toLowerCase() === namespace.toLowerCase();
    const found = files.flatMap((file) => file.entitiesNamed(name).filter(isMeant));
    if (found.length > 0) return found.map(declared);
    return files.some((file) => file.unparsed) ? [notImported(name)] : [];
  });
}

/** What a class is that the project does not declare. */
function outsideClass(name: string, namespace: string, isAssumed: boolean, project: Project): Value {
  const isStandard = namespace === "" && STANDARD_CLASS.test(name);
  // `class_alias` gives a class another name at run time, and frameworks give such names in the global namespace.
  const mayBeAlias = namespace === "" || project.codeWith("class_alias", PHP).some((file) => file.has(name));
  return !isStandard && mayBeAlias
    ? notImported(name)
    : { ...external("name", name, isStandard), isAssumed: isAssumed && !isStandard };
}

export const phpModules: Modules = {
  resolve: (specifier, from) => [moduleValue(`${specifier}:${from.path}`)],

  member({ id }, name, _, { project }) {
    const [, place = "class", namespace = "", path = ""] = /^([^:]*):([^:]*):(.*)$/s.exec(id) ?? [];
    const from = project.files.get(path);
    const find = (sort: Sort, where = namespace) => {
      const found = definitionsOf(name, sort, where, project);
      // A name cannot be declared twice in one run, so a file that declares it means its own.
      const own = found.filter((value) => value.is === "declared" && value.entity.file === from);
      return own.length > 0 ? own : found;
    };
    const orElse = (found: Value[], otherwise: () => Value[]) => (found.length > 0 ? found : otherwise());
    // What is not qualified, or is in one of the project's own namespaces, is outside only if the code runs.
    const isAssumed = () => !/^(?:class|function|const)$/.test(place) || isOwnNamespace(namespace, project);
    const outside = () => [{ ...external("name", name, namespace === ""), isAssumed: isAssumed() }];
    const ownVariables = () => (from?.named(0, name) ?? []).filter((each) => sortOf(each) === "variable").map(declared);

    switch (place as Place) {
      case "class":
      case "nearby":
        return orElse(find("class"), () => [outsideClass(name, namespace, isAssumed(), project)]);
      // A doc comment may name a type that only a checker knows, or leave out an import.
      case "documented":
        return orElse(find("class"), () => [notImported(name)]);
      case "function":
      case "const":
        return orElse(find(place as Sort), outside);
      // An unqualified name is looked for in its namespace, and then in the global one.
      case "function or global":
        return orElse(find("function"), () => orElse(find("function", ""), outside));
      case "const or global":
        return orElse(find("const"), () => orElse(find("const", ""), outside));
      // A global variable that this file has just assigned, and one that any file may have.
      case "variable":
        return orElse(ownVariables(), outside);
      case "shared variable":
        return [...ownVariables(), notDeclared(name)];
    }
  },
};
