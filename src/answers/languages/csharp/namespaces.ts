// Which types and extension methods a namespace has. Any file may add to any namespace, so they are found from the
// text of the files that have their name, and only a file that declares one is parsed.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf, isType, keyOf, ownersOf } from "../../binding/entity.ts";
import { folderOf, foldersUp } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { declared, notImported, type Value } from "../../binding/values.ts";
import { isInBrokenCode, nearest } from "../shared/classes.ts";
import { isA, isExtension } from "../shared/static-types.ts";

export const CSHARP = "csharp";

const IMPLICIT_USINGS = ["", ".Collections.Generic", ".IO", ".Linq", ".Threading", ".Threading.Tasks"].map(
  (rest) => `System${rest}`,
);
const NAME = String.raw`@?([\p{L}_][\p{L}\p{N}_]*)`;
const GENERIC = String.raw`\s*(?:<[^<>()]*>\s*)?`;
const TYPE = new RegExp(String.raw`\b(?:class|struct|interface|enum|record)(?=\s+${NAME})`, "gu");
const DELEGATE = /\bdelegate\s[^;{}]*;/g;
const BEFORE_PARAMETERS = new RegExp(String.raw`(?<![\p{L}\p{N}_])${NAME}${GENERIC}\(`, "gu");
const EXTENSION = new RegExp(
  String.raw`${BEFORE_PARAMETERS.source}(?:\s|\[[^\]]*\]|//.*|(?:ref|in|scoped)\s)*this\s+[\w(@]`,
  "gu",
);

/** What a file may declare. It errs on the side of too much. */
interface Summary {
  types: Set<string | undefined>;
  /** Undefined if the file has an `extension` block, whose members look like any other. */
  extensions: Set<string | undefined> | undefined;
  namespaces: string[];
  hasGlobalUsings: boolean;
}

const summaries = new WeakMap<SourceFile, Summary>();

function summaryOf(file: SourceFile): Summary {
  const known = summaries.get(file);
  if (known) return known;
  const text = file.isInMemory ? file.text : file.content.read();
  // A piece of a string would keep the whole text in memory.
  const found = (pattern: RegExp, within = text) =>
    [...within.matchAll(pattern)].map((match) => structuredClone(match[1]));
  const summary = {
    types: new Set([...found(TYPE), ...found(BEFORE_PARAMETERS, text.match(DELEGATE)?.join() ?? "")]),
    extensions: /\bextension\s*[(<]/.test(text)
      ? undefined
      : new Set(/[(\]\s]this\s+[\w(@]/.test(text) ? found(EXTENSION) : []),
    namespaces: found(/(?:^|[;{}])[ \t\ufeff]*namespace\s+([\p{L}\p{N}_.@]+)/gmu).map((name = "") =>
      name.replaceAll("@", ""),
    ),
    hasGlobalUsings: /\bglobal\s+using\b/.test(text),
  };
  summaries.set(file, summary);
  return summary;
}

const filesWith = (word: string, project: Project, isWanted: (summary: Summary) => unknown) =>
  project.candidates(word).filter((file) => file.language.name === CSHARP && isWanted(summaryOf(file)));

/** The full name of the namespace that a declaration opens, if it opens one. */
export const namespaceIn = ({ kind, value }: Entity) =>
  kind === "module" && isA(value, "import") ? value[1] : undefined;

export const namespaceOf = ({ file, scope }: Entity) =>
  ownersOf(file, scope)
    .map(namespaceIn)
    .find((name) => name !== undefined) ?? "";

/** `A.B`, `A`, and the global namespace. */
export const namespacesUp = (name: string) =>
  foldersUp(name.replaceAll(".", "/")).map((each) => each.replaceAll("/", "."));

export function hasNamespace(name: string, project: Project): boolean {
  return project.once(`has namespace ${name}`, () => {
    const last = name.slice(name.lastIndexOf(".") + 1);
    const isWithin = (each = "") => `${each}.`.startsWith(`${name}.`);
    return project.candidates(last).some((file) => {
      const written = file.language.name === CSHARP ? summaryOf(file).namespaces : [];
      // Only a parse tells whether one is nested in another.
      const mayNest = written.length > 1 && written.some((each) => each.split(".").includes(last));
      return (mayNest ? file.entitiesNamed("").map(namespaceIn) : written).some(isWithin);
    });
  });
}

function typesNamed(name: string, project: Project) {
  return project.once(`types named ${name}`, () => {
    const files = filesWith(name, project, ({ types }) => types.has(name));
    const all = files.flatMap((file) => file.entitiesNamed(name).filter((each) => isType(each) && each.range));
    const isHidden = files.some((file) => isInBrokenCode(name, file));
    return {
      all,
      isHidden,
      byNamespace: Map.groupBy(
        all.filter((type) => !holderOf(type)),
        namespaceOf,
      ),
    };
  });
}

/** Whether a file that could not be read in full may declare a type of this name. */
export const mayBeHidden = (name: string, project: Project): Value[] =>
  typesNamed(name, project).isHidden ? [notImported(name)] : [];

/** Where two projects have a type of one name, the nearer one is meant. */
export function typesIn(namespace: string, name: string, from: SourceFile, { project, hierarchy }: Binder): Value[] {
  const all = typesNamed(name, project).byNamespace.get(namespace) ?? [];
  const visible = all.filter(({ confinedTo, file }) => !confinedTo || file === from);
  return [...Map.groupBy(visible, ({ generics }) => generics?.length).values()]
    .flatMap((twins) => [...new Set(nearest(twins, folderOf(from.path)).map((type) => hierarchy.canonical(type)))])
    .map(declared);
}

export function extensionsNamed(name: string, project: Project): Entity[] {
  return project.once(`extensions named ${name}`, () =>
    filesWith(name, project, ({ extensions }) => extensions?.has(name) ?? true).flatMap((file) =>
      file.entitiesNamed(name).filter(isExtension),
    ),
  );
}

/** The folder of the nearest project file above a source file. */
function projectOf({ path }: SourceFile, project: Project): string {
  const folders = project.once(
    "csproj folders",
    () => new Set(project.sources.files.flatMap((file) => (file.path.endsWith(".csproj") ? folderOf(file.path) : []))),
  );
  return foldersUp(folderOf(path)).find((folder) => folders.has(folder)) ?? "";
}

export const isPartial = ({ file, header: [start] = [0, 0], at }: Entity) =>
  /\bpartial\b/.test(file.text.slice(start, at));

/** All parts of a partial type in its own project, in the order of their paths. */
export function partsOf(type: Entity, { project }: Binder): Entity[] {
  if (!type.range) return [type];
  const placeOf = (each: Entity) =>
    [namespaceOf(each), projectOf(each.file, project), each.generics?.length, holderOf(each)?.name].join();
  return project.once(`parts ${keyOf(type)}`, () => {
    const all = isPartial(type) ? typesNamed(type.name, project).all : [];
    const parts = all.filter((each) => isPartial(each) && placeOf(each) === placeOf(type));
    return parts.includes(type) ? parts : [type];
  });
}

export interface GlobalUsings {
  entities: Entity[];
  /** The namespaces, and the types whose static members, that project files add by `<Using Include="…">`. */
  included: string[];
}

function usingsIn(text: string): string[] {
  const written = [...text.matchAll(/<Using\s[^>]*?Include="([\w.]+)"/g)].map((match) => match[1] as string);
  return /<ImplicitUsings>(?:enable|true)/.test(text) ? [...written, ...IMPLICIT_USINGS] : written;
}

/** Those of a file's own project, and those of all others, which count if the file is linked into one. */
export function globalUsingsOf(from: SourceFile, project: Project): { own: GlobalUsings; others: GlobalUsings } {
  const folder = projectOf(from, project);
  return project.once(`global usings ${folder}`, () => {
    const files = filesWith("global", project, ({ hasGlobalUsings }) => hasGlobalUsings);
    const manifests = project.sources.files.filter(({ path }) => /\.(?:csproj|props|targets)$/.test(path));
    const gathered = (isOwn: boolean): GlobalUsings => ({
      entities: files
        .filter((file) => (projectOf(file, project) === folder) === isOwn)
        .flatMap((file) => file.inScope(0).filter((each) => each.static && !each.range)),
      included: manifests
        .filter(({ path }) => foldersUp(folder).includes(folderOf(path)) === isOwn)
        .flatMap(({ path }) => project.manifest(path, usingsIn) ?? []),
    });
    return { own: gathered(true), others: gathered(false) };
  });
}
