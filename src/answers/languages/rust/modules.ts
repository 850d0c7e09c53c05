// Rust's crates, as Cargo's manifests name them, and the tree of modules in each.
import { parse as parseToml } from "smol-toml";
import type { Modules } from "../../binding/language.ts";
import { fileNameOf, folderOf, foldersUp, joined, stemOf } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { declared, external, moduleValue, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { escaped } from "../shared/words.ts";

type Dependency = string | { package?: string; path?: string; workspace?: boolean };
type Dependencies = Partial<
  Record<"dependencies" | "dev-dependencies" | "build-dependencies", Record<string, Dependency>>
>;

interface Cargo extends Dependencies, Partial<Record<"bin" | "test" | "example" | "bench", { path?: string }[]>> {
  package?: { name?: string; build?: string };
  lib?: { name?: string; path?: string };
  target?: Record<string, Dependencies>;
  workspace?: Dependencies;
}

const cargoFiles = (project: Project) => project.manifestsNamed("Cargo.toml", (text) => parseToml(text) as Cargo);
const crateName = (name: unknown) => String(name).replaceAll("-", "_");
const libraryOf = (folder: string, project: Project) =>
  joined(folder, String(cargoFiles(project).get(folder)?.lib?.path ?? "src/lib.rs"));

function dependencyIn(tables: (Dependencies | undefined)[], name: string): Dependency | undefined {
  const entries = tables.flatMap((each) =>
    Object.entries({ ...each?.dependencies, ...each?.["dev-dependencies"], ...each?.["build-dependencies"] }),
  );
  return entries.find(([key]) => crateName(key) === name)?.[1];
}

/** What a crate's name means in the package that lies in `home`. */
function crateNamed(name: string, home: string, project: Project): Value[] {
  const manifests = cargoFiles(project);
  const own = manifests.get(home);
  const given = dependencyIn([own, ...Object.values(own?.target ?? {})], name);
  const workspace = foldersUp(home).find((folder) => manifests.get(folder)?.workspace);
  const isInherited = typeof given === "object" && given.workspace && workspace !== undefined;
  const dependency = isInherited ? dependencyIn([manifests.get(workspace)?.workspace], name) : given;
  const { path, package: renamed = name } = typeof dependency === "object" ? dependency : {};
  const isNamed = ({ lib, package: about }: Cargo) =>
    [lib?.name, about?.name].some((each) => each && crateName(each) === crateName(renamed));
  const named =
    own && !given && isNamed(own)
      ? [home]
      : [...manifests].filter(([, cargo]) => isNamed(cargo)).map(([folder]) => folder);
  const folders = path === undefined ? named : [joined(isInherited ? workspace : home, String(path))];
  const roots = folders.map((folder) => libraryOf(folder, project)).filter((root) => project.files.has(root));
  // With no path it comes from the registry, unless a `[patch]` sends it here.
  const isFromRegistry = given !== undefined && (path === undefined || roots.length === 0);
  return [...roots.map(moduleValue), ...(isFromRegistry ? [external("module", name, false)] : [])];
}

/** A crate's root has its modules beside it, and not in a folder of its own name. */
function isCrateRoot(path: string, project: Project): boolean {
  const listed = project.once("crate roots", () => {
    const paths = [...cargoFiles(project)].flatMap(([folder, cargo]) =>
      [cargo.lib, cargo.bin, cargo.test, cargo.example, cargo.bench]
        .flat()
        .flatMap((target) => (target?.path ? joined(folder, String(target.path)) : [])),
    );
    return new Set(paths);
  });
  return listed.has(path) || /(?:^|\/)(?:lib|main)\.rs$/.test(path);
}

function childModule(inner: string, from: string, project: Project): string | undefined {
  const folders = [from.replace(/\.rs$/, ""), folderOf(from)];
  const bases = (isCrateRoot(from, project) ? folders.reverse() : folders).map((folder) => joined(folder, inner));
  return bases
    .flatMap((base) => [`${base}.rs`, `${base}/mod.rs`])
    .find((path) => path !== from && project.files.has(path));
}

function declaredModule(specifier: string, from: string, project: Project): string | undefined {
  const [, keyword, rest = ""] = /^(mod|path) (.*)$/s.exec(specifier) ?? [];
  return keyword === "mod" ? childModule(rest, from, project) : keyword && joined(folderOf(from), rest);
}

/** The file with the `mod` item for this one. */
function parentModule(path: string, project: Project): string | undefined {
  return project.once(`rust parent ${path}`, () => {
    if (isCrateRoot(path, project)) return undefined;
    const name = stemOf(fileNameOf(path) === "mod.rs" ? folderOf(path) : path);
    const naming = new RegExp(
      String.raw`\bmod\s+(?:r#)?${escaped(name)}\s*;|\bpath\s*=\s*"[^"]*${escaped(fileNameOf(path))}"`,
    );
    const declares = ({ entities, path: from }: SourceFile) =>
      entities.some(
        ({ kind, value }) =>
          kind === "import" && value && value[0] === "import" && declaredModule(value[1], from, project) === path,
      );
    const parents = project.codeWith(name, "rust", naming).filter((file) => file.path !== path && declares(file));
    return (parents.find((file) => isCrateRoot(file.path, project)) ?? parents[0])?.path;
  });
}

function crateRoot(path: string, project: Project): string {
  const seen = new Set([path]);
  for (const each of seen) seen.add(parentModule(each, project) ?? each);
  const top = [...seen].at(-1) as string;
  if (isCrateRoot(top, project) || /(?:^|\/)(?:build|(?:bin|tests|examples|benches)\/[^/]+)\.rs$/.test(top)) return top;
  // Its `mod` item is inside a macro, or is missing.
  const roots = foldersUp(folderOf(top)).flatMap((folder) => [joined(folder, "lib.rs"), joined(folder, "main.rs")]);
  return roots.find((root) => project.files.has(root)) ?? top;
}

const PRELUDE = "prelude ";

/** A module's id is its file. That of a prelude, which has the names of other crates, has the folder of its package. */
export const rustModules: Modules = {
  resolve(specifier, { path }, { project }) {
    if (specifier === "prelude")
      return [
        moduleValue(PRELUDE + (foldersUp(folderOf(path)).find((folder) => cargoFiles(project).has(folder)) ?? "")),
      ];
    const file =
      specifier === "self"
        ? path
        : specifier === "crate"
          ? crateRoot(path, project)
          : declaredModule(specifier, path, project);
    return file && project.files.has(file) ? [moduleValue(file)] : UNKNOWN_VALUE;
  },

  member({ id }, name, space, { project, scopes }) {
    if (id.startsWith(PRELUDE)) {
      if (name.endsWith("!")) {
        const word = name.slice(0, -1);
        const files = project.codeWith(word, "rust", new RegExp(String.raw`macro_rules\s*!\s*${escaped(word)}\b`));
        return files.flatMap((file) => file.entitiesNamed(name)).map(declared);
      }
      if (name === "std" || name === "core" || name === "alloc") return [external("module", name, true)];
      return space === "type"
        ? project.once(`crate ${id} ${name}`, () => crateNamed(name, id.slice(PRELUDE.length), project))
        : [];
    }
    if (name === "super") return [parentModule(id, project)].flatMap((parent) => (parent ? [moduleValue(parent)] : []));
    const file = project.files.get(id);
    const found = file ? scopes.inScope(file, 0, name, space) : [];
    if (found.length > 0 || space !== "type") return found;
    const child = childModule(name, id, project);
    return child && parentModule(child, project) === undefined && !isCrateRoot(child, project)
      ? [moduleValue(child)]
      : [];
  },
};
