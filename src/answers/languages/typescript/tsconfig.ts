// The compiler options that apply to a file, as far as they decide where its imports lead.
// They are read through the project, and not by get-tsconfig's own reader, so that an edit to any of them is seen.
import { posix } from "node:path";
import { createFilesMatcher, createPathsMatcher, type TsConfigJson } from "get-tsconfig";
import { parse as parseJsonc } from "jsonc-parser";
import { folderOf, foldersUp, joined } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";

/** get-tsconfig takes absolute paths. This stands for the root, with room above it for `../`. */
const ROOT = "/a/b/c/d/root";
const absolute = (path: string) => posix.join(ROOT, path);
const relative = (path: string) => posix.relative(ROOT, path.replace(/^\w:/, ""));

/** Stands for the folder of the tsconfig that is in use, also in one that it extends. */
const HOME = `\${configDir}`;

/** With what it extends, and with every path from the project's root. */
interface Options {
  baseUrl?: string;
  paths?: { map: Record<string, string[]>; folder: string };
  rootDirs?: string[];
  moduleSuffixes?: string[];
  include?: string[];
  exclude?: string[];
  files?: string[];
}

export interface Tsconfig extends Pick<Options, "rootDirs" | "moduleSuffixes"> {
  /** The paths that `paths` and `baseUrl` give for a specifier, in the order in which they are tried. */
  mapped(specifier: string): string[];
  includes(path: string): boolean;
}

const asTsconfig = (text: string): TsConfigJson => ({ ...parseJsonc(text) });

/** A package's tsconfig is looked for in the workspace first, and then among what is installed. */
function extendedPaths(specifier: string, folder: string, workspace: (name: string) => string | undefined): string[] {
  const [, name = "", inner = ""] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(specifier) ?? [];
  const homes = [workspace(name), ...foldersUp(folder).map((each) => joined(each, "node_modules", name))];
  const bases = specifier.startsWith(".")
    ? [joined(folder, specifier)]
    : homes.flatMap((home) => (home === undefined ? [] : joined(home, inner)));
  return bases.flatMap((base) => [base, `${base}.json`, joined(base, "tsconfig.json")]);
}

function optionsOf(path: string, home: string, reader: Reader, seen: string[] = []): Options {
  const config = reader.project.manifest(path, asTsconfig);
  if (!config || seen.includes(path)) return {};
  const folder = folderOf(path);
  const resolved = (given: string) =>
    given.startsWith(HOME) ? joined(home, given.replace(HOME, ".")) : joined(folder, given);
  const inherited = [config.extends ?? []].flat().map((specifier) => {
    const found = extendedPaths(specifier, folder, reader.workspace).find((each) =>
      reader.project.manifest(each, asTsconfig),
    );
    return found ? optionsOf(found, home, reader, [...seen, path]) : {};
  });
  const { baseUrl, paths, rootDirs, moduleSuffixes } = config.compilerOptions ?? {};
  const own: Options = {
    baseUrl: baseUrl && resolved(baseUrl),
    paths: paths && { map: paths, folder },
    rootDirs: rootDirs?.map(resolved),
    moduleSuffixes,
    include: config.include?.map(resolved),
    exclude: config.exclude?.map(resolved),
    files: config.files?.map(resolved),
  };
  return Object.assign(
    {},
    ...inherited,
    Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined)),
  );
}

function tsconfigAt(path: string, reader: Reader): Tsconfig {
  const home = folderOf(path);
  const { baseUrl, paths, include, exclude, files, ...options } = optionsOf(path, home, reader);
  const fromHome = (each: string) => `./${posix.relative(absolute(home), absolute(each))}`;
  const config = {
    compilerOptions: {
      allowJs: true,
      baseUrl: fromHome(baseUrl ?? paths?.folder ?? home),
      paths: paths && JSON.parse(JSON.stringify(paths.map).replaceAll(HOME, absolute(home))),
    },
    ...{ include: include?.map(fromHome), exclude: exclude?.map(fromHome), files: files?.map(fromHome) },
  };
  const given = { path: absolute(path), config };
  const [matchPaths, matchFiles] = [createPathsMatcher(given), createFilesMatcher(given, true)];
  return {
    ...options,
    mapped(specifier) {
      // Without a `baseUrl` of the user's, a specifier that no pattern takes is no path.
      const unmapped = joined(paths?.folder ?? home, specifier);
      return (matchPaths?.(specifier) ?? []).map(relative).filter((each) => baseUrl !== undefined || each !== unmapped);
    },
    includes: (file) => matchFiles(absolute(file.replace(/\.(?:vue|svelte|astro)$/, ".ts"))) !== undefined,
  };
}

export interface Reader {
  project: Project;
  /** The folder of the workspace's package of this name. */
  workspace(name: string): string | undefined;
}

/** Those in each folder around this one, nearest first. A folder may have several, such as tsconfig.app.json. */
export function tsconfigsAround(folder: string, reader: Reader): Tsconfig[][] {
  const { project } = reader;
  const byFolder = project.once("tsconfig paths", () =>
    Map.groupBy(
      [...project.files.keys()].filter((path) => path.endsWith(".json") && /(?:^|\/)[jt]sconfig[^/]*$/.test(path)),
      folderOf,
    ),
  );
  return foldersUp(folder).map((each) =>
    project.once(`tsconfigs ${each}`, () =>
      (byFolder.get(each) ?? []).flatMap((path) => {
        try {
          return tsconfigAt(path, reader);
        } catch (error) {
          project.brokenManifests.set(path, (error as Error).message);
          return [];
        }
      }),
    ),
  );
}
