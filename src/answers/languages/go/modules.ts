// Go's packages are folders, and go.mod says which import path leads to which.
import type { Modules } from "../../binding/language.ts";
import { folderOf, foldersUp, joined } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { external, moduleValue, notImported, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { OWN_NAME } from "./lowering.ts";

interface GoMod {
  module?: string;
  /** The modules that a `replace` sends to a folder. */
  replaced: [module: string, folder: string][];
}

/** go.work has the same syntax. */
function parseGoMod(given: string): GoMod {
  const text = given.replace(/\/\/.*/g, "").replace(/["`]/g, "");
  const replaced = text.matchAll(/(\S+)(?:[ \t]+v\S+)?[ \t]*=>[ \t]*(\.\S*)/g);
  return {
    module: /^\s*module[\s(]+(\S+)/m.exec(text)?.[1],
    replaced: Array.from(replaced, ([, name = "", folder = ""]) => [name, folder]),
  };
}

const byFolder = (project: Project) =>
  project.once("go folders", () =>
    Map.groupBy(
      project.sources.files.filter(({ path }) => path.endsWith(".go")),
      ({ path }) => folderOf(path),
    ),
  );

export const filesIn = (folder: string, project: Project): SourceFile[] => byFolder(project).get(folder) ?? [];

/** From the text, so that it costs no parse. */
const packageOf = ({ text }: SourceFile) =>
  /^(?:\s|\/\/.*|\/\*[^*]*\*+(?:[^*/][^*]*\*+)*\/)*package\s+([\p{L}\d_]+)/u.exec(text)?.[1];

function importedFolders(path: string, from: SourceFile, project: Project): { folders: string[]; isGuess: boolean } {
  const modules = project.manifestsNamed("go.mod", parseGoMod);
  const around = foldersUp(folderOf(from.path));
  const home = around.find((folder) => modules.has(folder));
  const within = (pairs: (readonly [module: string | undefined, folder: string])[]) =>
    pairs
      .flatMap(([name, folder]) =>
        name && `${path}/`.startsWith(`${name}/`) ? joined(folder, `.${path.slice(name.length)}`) : [],
      )
      .map((folder) => project.sources.links.get(folder) ?? folder)
      .filter((folder) => byFolder(project).has(folder));
  const replacing = [...project.manifestsNamed("go.work", parseGoMod), ...modules].filter(([folder]) =>
    around.includes(folder),
  );
  const tries = [
    within(
      replacing.flatMap(([at, { replaced }]) => replaced.map(([name, folder]) => [name, joined(at, folder)] as const)),
    ),
    home === undefined ? [] : within([[modules.get(home)?.module, home]]),
    within([...modules].map(([folder, { module }]) => [module, folder])),
    within([[path, joined(home ?? "", "vendor", path)]]),
  ];
  const known = tries.find((folders) => folders.length > 0);
  const isExplained =
    home !== undefined && modules.get(home)?.module && !project.brokenManifests.has(joined(home, "go.mod"));
  if (known || isExplained || !path.includes("/")) return { folders: [...new Set(known)], isGuess: false };
  // No go.mod explains the path, so only its end tells.
  const alike = [...byFolder(project).keys()].filter((folder) =>
    folder === "" ? path.includes(".") : path.endsWith(`/${folder}`),
  );
  return { folders: alike.sort((a, b) => b.length - a.length).slice(0, 1), isGuess: true };
}

/** The name of the package that an import of a folder gives. A `main` beside another is a script that is not built. */
function importedName(folder: string, project: Project): string | undefined {
  return project.once(`go package ${folder}`, () => {
    const files = filesIn(folder, project).filter(({ path }) => !path.endsWith("_test.go"));
    const library = files.find((file) => !/^(?:main|documentation|)$/.test(packageOf(file) ?? "")) ?? files[0];
    return library && packageOf(library);
  });
}

/** A module's id is `FOLDER NAME`, with no name for whichever package can be imported from there. */
export const goModules: Modules = {
  resolve(specifier, from, { project }): Value[] {
    if (specifier === ".") return [moduleValue(`${folderOf(from.path)} ${from.outline.package}`)];
    const isOwnName = specifier.startsWith(OWN_NAME);
    const path = specifier.slice(isOwnName ? 1 : 0);
    const { folders, isGuess } = importedFolders(path, from, project);
    if (isOwnName) return isGuess ? [] : folders.map((folder) => moduleValue(`${folder} ${OWN_NAME}`));
    if (folders.length === 0)
      return [external("module", path.replace(/^.*\//, ""), !path.split("/")[0]?.includes("."))];
    return [...folders.map((folder) => moduleValue(`${folder} `)), ...(isGuess ? UNKNOWN_VALUE : [])];
  },

  member({ id }, name, space, { project, scopes }) {
    const [, folder = "", wanted = ""] = /^(.*) (.*)$/s.exec(id) ?? [];
    if (wanted === OWN_NAME) return importedName(folder, project) === name ? [moduleValue(`${folder} `)] : [];
    return project.once(`go member ${id} ${name}`, () => {
      const files = filesWithIn(folder, name, project).filter(
        (file) => packageOf(file) === (wanted || importedName(folder, project)),
      );
      const entities = files.flatMap((file) => file.named(0, name).filter(({ kind }) => kind !== "import"));
      const mayBeUnseen = entities.length === 0 && files.some(({ content }) => !content.isParsed);
      return mayBeUnseen ? [notImported(name)] : entities.flatMap((entity) => scopes.meaningOf(entity, space));
    });
  },
};

/** The Go files of one folder that have a word. */
export function filesWithIn(folder: string, word: string, project: Project): SourceFile[] {
  const inFolders = project.once(`go word ${word}`, () =>
    Map.groupBy(project.candidates(word), ({ path }) => folderOf(path)),
  );
  return (inFolders.get(folder) ?? []).filter((file) => file.path.endsWith(".go") && file.has(word));
}
