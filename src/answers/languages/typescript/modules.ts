// Which files an import of TypeScript or JavaScript means: relative paths, tsconfig's paths, and workspace packages.
// Where the choice depends on a condition or a platform, each file is one of the alternatives.
import { isBuiltin } from "node:module";
import { fileNameOf, folderOf, foldersUp, isInFolder, joined, stemOf } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { external, moduleValue, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { OWN_MODULE } from "./exports.ts";
import {
  dependencyOn,
  isInWorkspace,
  isRecord,
  packagesAround,
  packagesNamed,
  packagesOf,
  targetsOf,
} from "./packages.ts";
import { type Tsconfig, tsconfigsAround } from "./tsconfig.ts";

export const FAMILY = "javascript";

const EXTENSIONS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte"];
const SCRIPT = /(?:\.d)?\.[cm]?[jt]sx?$/;
const ASSET = /\.(?:json|s?css|less|svg|png|jpe?g|gif|webp|woff2?|wasm|node|html|md|txt)$/;
const OUTPUT_FOLDERS = /^(?:\.\/)?(?:dist|lib|build|out|esm|cjs|types)\/(?:(?:esm?|cjs|commonjs|types|src|node)\/)?/;
/** React Native's bundler picks among these by itself. */
const PLATFORMS = ["", ".native", ".ios", ".android", ".web"];

/** The state of one resolution. */
interface Search {
  project: Project;
  suffixes: string[];
}

function fileAt(path: string, suffix: string, { files }: Project): string | undefined {
  // An import of `./a.js` means `a.ts` where there is one.
  const typed = SCRIPT.test(path)
    ? [path.replace(/\.([cm]?)jsx?$/, ".$1ts"), path.replace(/\.jsx?$/, ".tsx"), path]
    : [path];
  const bases = [...(path ? [path.replace(SCRIPT, "")] : []), joined(path, "index")];
  const completed = bases.flatMap((base) => EXTENSIONS.map((extension) => base + suffix + extension));
  for (const candidate of suffix ? completed : [...typed, ...completed]) {
    const file = files.get(candidate);
    if (file?.language.family === FAMILY) return file.path;
  }
  return undefined;
}

const filesAt = (path: string, { project, suffixes }: Search) =>
  suffixes.flatMap((suffix) => fileAt(path, suffix, project) ?? []);

/** A manifest names built files. Their source is what we are after, and a declaration file only if there is none. */
function sourcesOf(folder: string, targets: string[], search: Search): string[] {
  const isSource = (path: string) => !path.endsWith(".d.ts") && search.project.files.get(path)?.content.isParsed;
  const found = targets.flatMap((target) => {
    const bare = target.replace(OUTPUT_FOLDERS, "").replace(/\.d\.[cm]?ts$/, "");
    const tries = [joined("src", bare), target, bare].map((source) => filesAt(joined(folder, source), search));
    return tries.find((files) => files.some(isSource)) ?? tries.flat();
  });
  return [...new Set(found.some(isSource) ? found.filter(isSource) : found)];
}

function inPackage(folder: string, subpath: string, search: Search): string[] {
  const manifest = packagesOf(search.project).get(folder) ?? {};
  const entries = ["source", "types", "module", "main", "browser"].flatMap((field) =>
    typeof manifest[field] === "string" ? manifest[field] : [],
  );
  for (const targets of [targetsOf(manifest, subpath), subpath ? [subpath] : entries, subpath ? [] : ["index"]]) {
    const files = sourcesOf(folder, targets, search);
    if (files.length > 0) return files;
  }
  return [];
}

/** `isFolder` for a specifier such as `.` or `./util/`, which names no file. */
function atPath(path: string, search: Search, isFolder = false): string[] {
  const files = filesAt(isFolder ? joined(path, "index") : path, search);
  const isFile = files.some((file) => folderOf(file) !== path);
  const main = !isFile && packagesOf(search.project).has(path) ? inPackage(path, "", search) : [];
  return main.length > 0 ? main : files;
}

/** Those that include the file, from the nearest folder that has one. If none does, an editor takes the nearest. */
function tsconfigsOf({ path, id }: SourceFile, project: Project): Tsconfig[] {
  return project.once(`tsconfigs of ${id}`, () => {
    const around = tsconfigsAround(folderOf(path), { project, workspace: (name) => packagesNamed(name, project)[0] });
    const including = around
      .map((configs) => configs.filter(({ includes }) => includes(path)))
      .find((some) => some.length > 0);
    return including ?? around.flat();
  });
}

function throughTsconfigs(specifier: string, configs: Tsconfig[], search: Search): string[] {
  const firstOf = (config: Tsconfig) =>
    config
      .mapped(specifier)
      .map((path) => atPath(path, search))
      .find((files) => files.length > 0);
  return [...new Set(configs.flatMap((config) => firstOf(config) ?? []))];
}

/** An alias that only a bundler knows, such as `~/ui/Card`, possibly means each file whose path ends as it does. */
function guessed(specifier: string, search: Search): Value[] {
  const tail = specifier.replace(/^(?:[@~#$]\w*\/|[@~#]|\.\.?\/)+/, "").replace(SCRIPT, "");
  const byStem = search.project.once("scripts by stem", () => {
    const scripts = search.project.sources.files.filter(({ language }) => language.family === FAMILY);
    return Map.groupBy(scripts, ({ path }) => stemOf(stemOf(path) === "index" ? folderOf(path) : path));
  });
  const alike = (byStem.get(stemOf(tail)) ?? []).filter(({ path }) =>
    [path, path.replace(/(?:\/index)?\.\w+$/, "")].some((each) => `/${each}`.endsWith(`/${tail}`)),
  );
  return [...alike.slice(0, 8).map(({ path }) => moduleValue(path)), ...UNKNOWN_VALUE];
}

function bareModule(specifier: string, from: SourceFile, search: Search): Value[] {
  const { project } = search;
  const folder = folderOf(from.path);
  const around = packagesAround(folder, project);
  const [nearest = ""] = around;
  const imported = specifier.startsWith("#") ? targetsOf(packagesOf(project).get(nearest), specifier) : [];
  const aliased = [
    ...sourcesOf(
      nearest,
      imported.filter((target) => target.startsWith(".")),
      search,
    ),
  ];
  if (aliased.length === 0) aliased.push(...throughTsconfigs(specifier, tsconfigsOf(from, project), search));
  const packages = imported
    .filter((target) => !/^[.#]/.test(target))
    .flatMap((target) => bareModule(target, from, search));
  if (aliased.length + packages.length > 0) return [...aliased.map(moduleValue), ...packages];

  const [, name = specifier, subpath = ""] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(specifier) ?? [];
  if (isBuiltin(specifier)) return [external("module", name, true)];
  const { version, home = "" } = dependencyOn(name, folder, project) ?? {};
  const linked = /^(?:file|link|portal):(.*)|^(?:workspace:)?(\..*)/.exec(version ?? "");
  const named = linked
    ? [joined(home, linked[1] ?? linked[2] ?? "")]
    : packagesNamed(/^workspace:(@?[^@]+)@/.exec(version ?? "")?.[1] ?? name, project);
  const isInstalled = version !== undefined && !linked && !version.startsWith("workspace:");
  const members = linked
    ? named
    : [around.find((each) => named.includes(each)) ?? named.filter((each) => isInWorkspace(each, project))].flat();
  if (members.length === 0 && (isInstalled || /^(?:npm|jsr|bun|https?):/.test(specifier))) {
    // An example may ask for the published release of a package that the project itself builds.
    const own = named
      .filter((each) => packagesOf(project).get(each)?.private !== true)
      .flatMap((each) => inPackage(each, subpath, search));
    return [...own.map(moduleValue), external("module", name, false)];
  }
  const files = (members.length > 0 ? members : named).flatMap((each) => inPackage(each, subpath, search));
  return files.length > 0
    ? files.map(moduleValue)
    : ASSET.test(specifier)
      ? [external("module", specifier, true)]
      : guessed(specifier, search);
}

function relativeModule(specifier: string, from: SourceFile, search: Search): Value[] {
  const { project } = search;
  const path = joined(folderOf(from.path), specifier);
  const owner = foldersUp(path).find((each) => packagesOf(project).has(each));
  const inOwner = (each: string) => each.slice(owner ? owner.length + 1 : 0);
  const tries = [
    () => atPath(path, search, /(?:^|\/)\.{0,2}$/.test(specifier)),
    // `rootDirs` are one folder to the compiler.
    () =>
      tsconfigsOf(from, project).flatMap(({ rootDirs = [] }) => {
        const root = rootDirs.find((each) => isInFolder(each, path));
        return root === undefined
          ? []
          : rootDirs.flatMap((other) => atPath(joined(other, path.slice(root ? root.length + 1 : 0)), search));
      }),
    () => (owner !== undefined && OUTPUT_FOLDERS.test(inOwner(path)) ? sourcesOf(owner, [inOwner(path)], search) : []),
  ];
  const replaced = owner === undefined ? undefined : packagesOf(project).get(owner)?.browser;
  for (const attempt of tries) {
    const files = attempt();
    const inBrowser = files
      .map((file) => isRecord(replaced) && replaced[`./${inOwner(file)}`])
      .filter((each) => typeof each === "string");
    if (files.length > 0)
      return [...new Set([...files, ...sourcesOf(owner ?? "", inBrowser, search)])].map(moduleValue);
  }
  return ASSET.test(specifier) ? [external("module", specifier, true)] : UNKNOWN_VALUE;
}

export function resolveModule(given: string, from: SourceFile, project: Project): Value[] {
  if (given === OWN_MODULE) return [moduleValue(from.path)];
  const specifier = given.replace(/\?.*$/, "");
  const declared = tsconfigsOf(from, project).flatMap(({ moduleSuffixes = [] }) => moduleSuffixes);
  const isNative = ["react-native", "expo"].some((name) => dependencyOn(name, folderOf(from.path), project));
  const search = { project, suffixes: [...new Set([...declared, ...(isNative ? PLATFORMS : [""])])] };
  return (/^\.\.?(?:\/|$)/.test(specifier) ? relativeModule : bareModule)(specifier, from, search);
}

const SPECIFIERS = /\b(?:from|import|require)\s*\(?\s*(?:\/\*.*?\*\/\s*)*["'`]([^"'`\n]+)["'`]/g;

/** What a file imports, from its text alone. A few may stand in comments or strings. */
export const specifiersIn = (file: SourceFile, project: Project): string[] =>
  project.once(`specifiers ${file.id}`, () => [
    ...new Set(Array.from(file.text.matchAll(SPECIFIERS), (match) => match[1] as string)),
  ]);

/** Whether a relative specifier can lead to a file at all, which is quicker to tell than where it leads. */
export function mayLeadTo(specifier: string, path: string): boolean {
  const last = stemOf(specifier.replace(/\/$/, ""));
  return (
    !specifier.startsWith(".") ||
    last.startsWith(".") ||
    path.includes(last) ||
    OUTPUT_FOLDERS.test(`${fileNameOf(specifier)}/`)
  );
}
