// Which file an import of TypeScript or JavaScript means: relative paths, tsconfig's paths, and workspace packages.
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { createPathsMatcher, parseTsconfig } from "get-tsconfig";
import { parse as parseJsonc } from "jsonc-parser";
import { relativeTo } from "../../workspace/root.ts";
import { folderOf, foldersUp, joined, type Project } from "../binding/project.ts";
import { external, moduleValue, UNKNOWN_VALUE, type Value } from "../binding/values.ts";

const EXTENSIONS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte"];
const SCRIPT = /(?:\.d)?\.[cm]?[jt]sx?$/;
const OUTPUT_FOLDERS = /^(?:\.\/)?(?:dist|lib|build|out|esm|cjs|types)\/(?:(?:esm?|cjs|commonjs|types|src|node)\/)?/;
const DEPENDENCY_LISTS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

type Manifest = Record<string, unknown>;

const isRecord = (value: unknown): value is Manifest => typeof value === "object" && value !== null;

function packagesOf(project: Project): Map<string, Manifest> {
  return project.manifestsNamed("package.json", (text) => ({ ...JSON.parse(text) }));
}

function fileAt(path: string, { files }: Project): string | undefined {
  // An import of `./a.js` means `a.ts` where there is one.
  const typed = SCRIPT.test(path)
    ? [path.replace(/\.([cm]?)jsx?$/, ".$1ts"), path.replace(/\.jsx?$/, ".tsx"), path]
    : [path];
  const stem = path.replace(SCRIPT, "");
  const completed = [stem, joined(path, "index")].flatMap((base) => EXTENSIONS.map((extension) => base + extension));
  return [...typed, ...completed].find((candidate) => files.has(candidate));
}

/** Every path that an `exports` or `imports` map gives for a key, under any condition. */
function mapped(map: unknown, key: string): string[] {
  const leaves = (value: unknown): string[] =>
    typeof value === "string" ? [value] : isRecord(value) ? Object.values(value).flatMap(leaves) : [];
  if (!isRecord(map) || !Object.keys(map).some((each) => /^[.#]/.test(each))) return key === "." ? leaves(map) : [];
  if (Object.hasOwn(map, key)) return leaves(map[key]);
  return Object.entries(map).flatMap(([pattern, value]) => {
    const [before = "", after] = pattern.split("*");
    if (after === undefined || !key.startsWith(before) || !key.endsWith(after)) return [];
    return leaves(value).map((leaf) => leaf.replaceAll("*", key.slice(before.length, key.length - after.length)));
  });
}

/** A manifest names built files. Their source is what we are after. */
function sourceOf(folder: string, targets: string[], project: Project): string | undefined {
  const sources = targets.flatMap((target) => {
    const bare = target.replace(OUTPUT_FOLDERS, "").replace(/\.d\.[cm]?ts$/, "");
    return [joined("src", bare), target, bare];
  });
  const files = sources.flatMap((source) => fileAt(joined(folder, source), project) ?? []);
  return files.find((file) => !file.endsWith(".d.ts") && !project.files.get(file)?.unparsed) ?? files[0];
}

function inPackage(folder: string, subpath: string, project: Project): string | undefined {
  const manifest = packagesOf(project).get(folder) ?? {};
  const exported = mapped(manifest.exports, subpath ? `./${subpath}` : ".");
  const entries = ["source", "types", "module", "main"].flatMap((field) =>
    typeof manifest[field] === "string" ? manifest[field] : [],
  );
  return sourceOf(folder, exported, project) ?? sourceOf(folder, subpath ? [subpath] : [...entries, "index"], project);
}

/** Nearest first. A folder may have several, such as tsconfig.json and tsconfig.app.json. */
function pathMatchers(folder: string, project: Project): ((specifier: string) => string[])[] {
  const configs = project.once("tsconfigs", () =>
    Map.groupBy(
      project.manifests.filter((path) => /(?:^|\/)[jt]sconfig[^/]*$/.test(path)),
      folderOf,
    ),
  );
  return foldersUp(folder).flatMap((each) =>
    project.once(`tsconfig ${each}`, () =>
      (configs.get(each) ?? [])
        .toSorted((a, b) => a.length - b.length)
        .flatMap((file) => {
          try {
            const path = join(project.root, file);
            return createPathsMatcher({ path, config: parseTsconfig(path) }) ?? [];
          } catch {
            // Such as one that extends a package which is not installed.
            return ownPaths(file, project);
          }
        }),
    ),
  );
}

/** A tsconfig's own `paths`, without what it extends. */
function ownPaths(file: string, project: Project): ((specifier: string) => string[])[] {
  const config = project.manifestsNamed(posix.basename(file), (text) => parseJsonc(text)).get(folderOf(file));
  try {
    const baseUrl = config.compilerOptions.baseUrl ?? ".";
    const matcher = createPathsMatcher({
      path: join(project.root, file),
      config: { compilerOptions: { ...config.compilerOptions, baseUrl } },
    });
    return matcher ? [matcher] : [];
  } catch {
    return [];
  }
}

function throughTsconfig(specifier: string, folder: string, project: Project): string | undefined {
  for (const match of pathMatchers(folder, project)) {
    for (const candidate of match(specifier)) {
      const path = relativeTo(project.root, candidate);
      const file = path === undefined ? undefined : atPath(path, project);
      if (file) return file;
    }
  }
  return undefined;
}

function atPath(path: string, project: Project): string | undefined {
  return fileAt(path, project) ?? (packagesOf(project).has(path) ? inPackage(path, "", project) : undefined);
}

function bareModule(specifier: string, folder: string, project: Project): Value[] {
  const packages = packagesOf(project);
  const around = foldersUp(folder).filter((each) => packages.has(each));
  const [, name = specifier, subpath = ""] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(specifier) ?? [];
  const [nearest = ""] = around;
  const aliased =
    (specifier.startsWith("#")
      ? sourceOf(nearest, mapped(packages.get(nearest)?.imports, specifier), project)
      : undefined) ?? throughTsconfig(specifier, folder, project);
  if (aliased) return [moduleValue(aliased)];
  if (isBuiltin(specifier)) return [external("module", name, true)];

  const named = [...packages].filter(([, manifest]) => manifest.name === name).map(([each]) => each);
  const own = around.find((each) => named.includes(each));
  const files = (own === undefined ? named : [own]).flatMap((each) => inPackage(each, subpath, project) ?? []);
  if (named.length > 0) return files.length > 0 ? files.map(moduleValue) : UNKNOWN_VALUE;

  const versions = around.flatMap((each) =>
    DEPENDENCY_LISTS.map((list) => packages.get(each)?.[list]).map((list) => (isRecord(list) ? list[name] : undefined)),
  );
  const isInstalled = versions.some(
    (version) => typeof version === "string" && !/^(?:workspace|file|link|portal):/.test(version),
  );
  // Anything else may be an alias that only a bundler knows.
  return isInstalled || /^(?:npm|jsr|bun|https?):/.test(specifier) ? [external("module", name, false)] : UNKNOWN_VALUE;
}

export function resolveModule(given: string, folder: string, project: Project): Value[] {
  const specifier = given.replace(/\?.*$/, "");
  if (!/^\.\.?(?:\/|$)/.test(specifier)) return bareModule(specifier, folder, project);
  const path = joined(folder, specifier);
  const owner = foldersUp(path).find((each) => packagesOf(project).has(each));
  const inOwner = path.slice(owner ? owner.length + 1 : 0);
  const file =
    atPath(path, project) ??
    (owner !== undefined && OUTPUT_FOLDERS.test(inOwner) ? sourceOf(owner, [inOwner], project) : undefined);
  if (file) return [moduleValue(file)];
  return /\.(?:json|s?css|less|svg|png|jpe?g|wasm|node)$/.test(specifier)
    ? [external("module", specifier, true)]
    : UNKNOWN_VALUE;
}
