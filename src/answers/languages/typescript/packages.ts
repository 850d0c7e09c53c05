// The project's npm packages: which are in its workspaces, and which source file each entry of a manifest stands for.
import { posix } from "node:path";
import { type PathConditions, type PathConditionsMap, resolveExports, resolveImports } from "resolve-pkg-maps";
import { parse as parseYaml } from "yaml";
import { foldersUp, joined } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";

export type Manifest = Record<string, unknown>;

const DEPENDENCY_LISTS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

export const isRecord = (value: unknown): value is Manifest => typeof value === "object" && value !== null;

export const packagesOf = (project: Project): Map<string, Manifest> =>
  project.manifestsNamed("package.json", (text) => ({ ...JSON.parse(text) }));

/** The folders of the packages around a folder, nearest first. */
export const packagesAround = (folder: string, project: Project) =>
  foldersUp(folder).filter((each) => packagesOf(project).has(each));

/** A map whose conditions are replaced by the list of all their targets, since we cannot tell which hold. */
function underAnyCondition(map: unknown): unknown {
  const targets = (value: unknown): unknown[] =>
    isRecord(value) ? Object.values(value).flatMap(targets) : value ? [value] : [];
  if (!isRecord(map) || !Object.keys(map).some((key) => /^[.#]/.test(key))) return targets(map);
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, targets(value)]));
}

/** Every target that a manifest's `exports` gives for a subpath, or its `imports` for a `#name`. */
export function targetsOf(manifest: Manifest | undefined, request: string): string[] {
  try {
    return request.startsWith("#")
      ? resolveImports(underAnyCondition(manifest?.imports) as PathConditionsMap, request, [])
      : resolveExports(underAnyCondition(manifest?.exports) as PathConditions, request, []);
  } catch {
    // The map has no such entry.
    return [];
  }
}

function workspaceGlobs(folder: string, project: Project): string[] {
  const listIn = (value: unknown) => [isRecord(value) && !Array.isArray(value) ? value.packages : value].flat();
  const others = ["pnpm-workspace.yaml", "lerna.json"]
    .map((name) => joined(folder, name))
    .filter((path) => project.files.has(path));
  const lists = [
    packagesOf(project).get(folder)?.workspaces,
    ...others.map((path) => project.manifest(path, parseYaml)),
  ];
  return lists.flatMap(listIn).filter((glob) => typeof glob === "string");
}

/** Whether a folder above the package lists it among its workspaces. */
export function isInWorkspace(folder: string, project: Project): boolean {
  return project.once(`workspace ${folder}`, () =>
    foldersUp(folder)
      .slice(1)
      .some((home) => {
        const last = workspaceGlobs(home, project).findLast((glob) =>
          posix.matchesGlob(folder, joined(home, glob.replace(/^!/, ""))),
        );
        return last !== undefined && !last.startsWith("!");
      }),
  );
}

export function packagesNamed(name: string, project: Project): string[] {
  const byName = project.once("packages by name", () =>
    Map.groupBy(packagesOf(project), ([, manifest]) => manifest.name),
  );
  return (byName.get(name) ?? []).map(([folder]) => folder);
}

/** The version or place that the nearest manifest asks for, with that manifest's folder. */
export function dependencyOn(
  name: string,
  folder: string,
  project: Project,
): { version: string; home: string } | undefined {
  for (const home of packagesAround(folder, project)) {
    const lists = DEPENDENCY_LISTS.map((list) => packagesOf(project).get(home)?.[list]);
    const version = lists
      .map((list) => (isRecord(list) ? list[name] : undefined))
      .find((each) => typeof each === "string");
    if (version !== undefined) return { version, home };
  }
  return undefined;
}
