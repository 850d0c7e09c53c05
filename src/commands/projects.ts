// list, remove and prune: which projects each is about. The machine asks for the yes, and does the removing.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { expandHome } from "../config/load.ts";
import type { Caller } from "../hud/explain.ts";
import { projectTable } from "../hud/projects.ts";
import { printable } from "../hud/text.ts";
import type { ProjectListing } from "../session/work.ts";
import { rootCandidates } from "../workspace/project-root.ts";
import type { Configuration } from "./configuration.ts";

export const PROJECTS_ABOUT = {
  list: "Show every project, with its state and size",
  remove: "Delete one project's graph and cache, after asking",
  prune: "Do that for every project whose folder is gone",
};

export const NOTHING_TO_PRUNE = "Every project's folder still exists, so there is nothing to prune.";

export function listText(projects: ProjectListing[], caller: Caller, json = false): string {
  if (!json) return projectTable(projects, caller);
  const dated = projects.map(({ syncedAt, ...rest }) => ({
    ...rest,
    syncedAt: syncedAt ? new Date(syncedAt).toISOString() : null,
  }));
  return printable({ format: 1, projects: dated });
}

export const goneRoots = (projects: ProjectListing[]): string[] =>
  projects.filter(({ exists }) => !exists).map(({ root }) => root);

/** Resolves the links in as much of the path as exists. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return path === dirname(path) ? path : join(realPath(dirname(path)), basename(path));
}

/**
 * The project that `remove` is about: the one at `folder`, or else the current one. Throws if there is none.
 * A folder inside a project does not stand for it, or `remove --yes vendor` would remove the whole.
 */
export function rootToRemove(
  projects: ProjectListing[],
  folder: string | undefined,
  { cwd, env }: Pick<Configuration, "cwd" | "env">,
  caller: Caller,
): string {
  const given = resolve(cwd, expandHome(folder ?? "", env));
  const candidates = folder === undefined ? rootCandidates(cwd, env) : [given, realPath(given)];
  const root = candidates.find((candidate) => projects.some((project) => project.root === candidate));
  if (root) return root;
  throw new Error(
    `There is no graph or cache for ${given}, so nothing was removed. ${caller} list shows the projects.`,
  );
}
