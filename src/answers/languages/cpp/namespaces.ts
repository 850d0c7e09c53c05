// Namespaces, which are known by their paths: `a::b`, and "" for the global one, which is all that C has.
// No file owns a namespace, so none is parsed to find one. A name is searched for first, and its path compared after.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf, keyOf } from "../../binding/entity.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { type Module, moduleValue } from "../../binding/values.ts";
import { isPlainC, sightOf } from "../c/includes.ts";
import { USING } from "../c/walk.ts";

/** Where a name is searched for. The first level that has it hides the later ones. */
export interface Search {
  from: SourceFile;
  levels: string[][];
  /** It is for a bare name, which may be found in other ways too. */
  isBare: boolean;
  /** It is made on behalf of a file that this one includes. */
  isForIncluded?: boolean;
}

export const inNamespace = (path: string, name: string) => (path ? `${path}::${name}` : name);

/** The path itself, and each around it. */
export const outwards = (path: string): string[] =>
  path === "" ? [""] : [path, ...outwards(path.slice(0, Math.max(0, path.lastIndexOf("::"))))];

const searches = (project: Project) => project.once("c searches", () => new Map<string, Search>());

export function moduleOf(search: Search, project: Project): Module {
  const id = `${search.from.id} ${search.isBare} ${search.levels.join(" ")}`;
  searches(project).set(id, search);
  return moduleValue(id);
}

export const searchOf = ({ id }: Module, project: Project) => searches(project).get(id);

/** The path of the innermost namespace around a scope. */
export function namespaceAround(file: SourceFile, scope: number): string {
  const owner = file.ownerOf(scope);
  const outer = owner ? namespaceAround(file, owner.scope) : "";
  return owner?.kind === "module" && owner.members === scope ? inNamespace(outer, owner.name) : outer;
}

/** What a declaration is a member of: the path of a namespace, or the key of a class. Undefined in a function. */
export function homeOf(entity: Entity, binder: Binder): string | undefined {
  const { file, scope } = entity;
  const holder = holderOf(entity);
  if (!holder) return scope === 0 || file.ownerOf(scope)?.members === scope ? namespaceAround(file, scope) : undefined;
  const type = binder.hierarchy.typeOf(holder);
  return type ? `#${keyOf(type)}` : namespaceNamedBy(holder, binder);
}

/** The path of `oven` in `void oven::bake() {}`, if that is no class. The nearest of that name is the likeliest. */
export function namespaceNamedBy(qualifier: Entity, binder: Binder): string {
  const around = homeOf(qualifier, binder) ?? "";
  return (
    outwards(around).find((path) => `::${path}`.endsWith(`::${qualifier.name}`)) ?? inNamespace(around, qualifier.name)
  );
}

interface Using {
  /** The namespace in which it stands, and the one that it names, as that is written. */
  within: string;
  named: string;
}

function usingsIn(file: SourceFile, isOwn: boolean): Using[] {
  return file.entitiesNamed(USING).flatMap(({ scope, value }) => {
    const isOutsideFunctions = scope === 0 || file.ownerOf(scope)?.kind === "module";
    return value && value[0] === "import" && (isOwn || isOutsideFunctions)
      ? { within: namespaceAround(file, scope), named: value[1] }
      : [];
  });
}

/** Each `using namespace` of a file counts for all of it, which can only add meanings. */
export function usingsOf(from: SourceFile, project: Project): Using[] {
  return project.once(`c usings ${from.id}`, () => {
    if (isPlainC(from)) return [];
    const headers = project.once("c using headers", () => new Set(project.candidates("using namespace")));
    const hasOne = (file: SourceFile) =>
      project.once(`c has using ${file.id}`, () => file.content.isParsed && file.has("using", /\busing\s+namespace\b/));
    const files = headers.size === 0 ? [] : [...sightOf(from, project).files];
    return files.filter((file) => headers.has(file) && hasOne(file)).flatMap((file) => usingsIn(file, file === from));
  });
}

/** Adds the namespaces that `using namespace` brings in. Each joins the level that holds both it and the directive. */
export function levelsOf({ from, levels }: Search, project: Project): string[][] {
  const all = [...levels.map((level) => [...level]), []];
  const usings = usingsOf(from, project);
  // A second round follows a directive in a namespace that the first has brought in.
  for (const { within, named } of [...usings, ...usings]) {
    if (!all.some((level) => level.includes(within))) continue;
    const starts = named.startsWith("::")
      ? [""]
      : [...outwards(within), ...all.flat().filter((path) => usings.some((each) => each.named === path))];
    for (const start of starts) {
      const path = inNamespace(start, named.replace(/^::/, ""));
      if (!all.some((level) => level.includes(path)))
        (all.find((level) => level.includes(start)) ?? all.at(-1))?.push(path);
    }
  }
  return all;
}
