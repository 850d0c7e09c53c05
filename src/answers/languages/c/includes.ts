// Which files a file sees through `#include`. This reads their text, and parses none.
import { fileNameOf, folderOf, isInFolder, joined } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { escaped } from "../shared/words.ts";
import { includeFolders } from "./compile-commands.ts";

export const FAMILY = "c";

const INCLUDE = /^[ \t\ufeff]*#[ \t]*(?:include(?:_next)?|import)\b[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)?/gm;
const MOST_SEEN = 8000;
const MOST_INCLUDERS_READ = 500;
/** The most files that the remembered sights hold together. */
const MOST_REMEMBERED = 1_000_000;

/** A file that is compiled by itself, as opposed to a header. */
export const isSource = ({ path }: SourceFile) => /\.(?:c|cc|cpp|cxx|c\+\+|C)$/.test(path);
export const isPlainC = ({ path }: SourceFile) => path.endsWith(".c");
/** A header is taken for one of C if its text has no namespace, template or class. */
export const isWrittenInC = (file: SourceFile) =>
  isPlainC(file) ||
  (file.path.endsWith(".h") && !/\b(?:namespace|template|class)\s+[\w<{]+\s*[{:<>,]|\w::\w/.test(file.text));

const textOf = (file: SourceFile) => (file.isInMemory ? file.text : file.content.read());

/** With no compile command, any folder may be searched. Those around the includer, and their `include`, come first. */
function byEnding(name: string, from: SourceFile, project: Project): SourceFile[] {
  const byName = project.once("c files by name", () =>
    Map.groupBy(
      [...project.files].filter(([path, { language }]) => language.family === FAMILY || /\.(?:inc|def)$/.test(path)),
      ([path]) => fileNameOf(path),
    ),
  );
  const ending = `/${joined(name).replace(/^(?:\.\.\/)+/, "")}`;
  const all = byName.get(fileNameOf(name))?.filter(([path]) => `/${path}`.endsWith(ending)) ?? [];
  const near = all.filter(([path]) => {
    const searched = path.slice(0, Math.max(0, path.length - ending.length));
    return isInFolder(searched.replace(/(?:^|\/)(?:include|inc)(?:\/.*)?$/, ""), from.path);
  });
  return (near.length > 0 ? near : all).map(([, file]) => file);
}

/** One list for each `#include`, of the files that it may mean. `folders` are those of the compile command. */
function includesOf(file: SourceFile, folders: string[] | undefined, project: Project): SourceFile[][] {
  const known = project.once(`c includes ${folders}`, () => new Map<SourceFile, SourceFile[][]>());
  const includes =
    known.get(file) ??
    [...textOf(file).matchAll(INCLUDE)].map(([line, quoted, angled]) => {
      const name = quoted ?? angled;
      if (!name) return [];
      const searched = [...(quoted ? [folderOf(file.path)] : []), ...(folders ?? [])];
      const exact = searched.map((folder) => project.files.get(joined(folder, name)));
      const found = exact.find((each) => each && (each !== file || !line.includes("_next")));
      return found ? [found] : byEnding(name, file, project);
    });
  known.set(file, includes);
  return includes;
}

export const directIncludes = (file: SourceFile, project: Project) =>
  includesOf(file, includeFolders(file.path, project), project).flat();

export interface Sight {
  /** The file itself, and all that it may include. */
  files: Set<SourceFile>;
  /** It also includes something that the project does not have, or more than was followed. */
  isOpen: boolean;
}

export function sightOf(from: SourceFile, project: Project): Sight {
  const memory = project.once("c sights", () => ({ sights: new Map<SourceFile, Sight>(), size: 0 }));
  const known = memory.sights.get(from);
  if (known) return known;
  const folders = includeFolders(from.path, project);
  const sight: Sight = { files: new Set([from]), isOpen: false };
  for (const file of sight.files) {
    for (const meant of sight.files.size < MOST_SEEN ? includesOf(file, folders, project) : [[]]) {
      sight.isOpen ||= meant.length === 0;
      for (const each of meant) sight.files.add(each);
    }
  }
  if (memory.size > MOST_REMEMBERED) Object.assign(memory, { sights: new Map(), size: 0 });
  memory.size += sight.files.size;
  memory.sights.set(from, sight);
  return sight;
}

export const sees = (from: SourceFile, file: SourceFile, project: Project) =>
  from === file || sightOf(from, project).files.has(file);

/** Matches the text of a file that may include this one. */
export const includePattern = ({ path }: SourceFile) =>
  new RegExp(String.raw`#[ \t]*include[ \t]*["<](?:[^"\n>]*/)?${escaped(fileNameOf(path))}[">]`);

/** The files that include this one. Undefined if too many would have to be read. */
export function includersOf(file: SourceFile, project: Project): SourceFile[] | undefined {
  return project.once(`c includers ${file.id}`, () => {
    const pattern = includePattern(file);
    const candidates = project
      .candidates(`include ${fileNameOf(file.path)}`)
      .filter((each) => each !== file && each.language === file.language && each.content.isParsed);
    if (candidates.length > MOST_INCLUDERS_READ) return undefined;
    return candidates.filter((each) => pattern.test(textOf(each)) && directIncludes(each, project).includes(file));
  });
}
