// Which project a folder belongs to, worked out from files alone: no cgc and no database.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { WorkFailure } from "../../machines/report.ts";
import { readHeader } from "./baseline.ts";
import { cacheFolder } from "./cache-folder.ts";
import { foldersUpToGit, isRefused } from "./root.ts";

/** Files and folders that only the top of a project has. */
const MARKERS = [
  ...[".git", ".hg", ".jj", ".svn", ".cgcignore", "package.json", "pyproject.toml", "setup.py", "requirements.txt"],
  ...["go.mod", "Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "CMakeLists.txt", "Makefile", "Gemfile"],
  ...["composer.json", "mix.exs", "pubspec.yaml", "Package.swift"],
];

/** False for a folder such as Downloads, which nobody needs to be told has no graph. */
export const looksLikeProject = (root: string): boolean => MARKERS.some((name) => existsSync(join(root, name)));

function indexedRoots(env: NodeJS.ProcessEnv): (string | undefined)[] {
  const cache = cacheFolder(env);
  return readdirSync(cache).flatMap((folder) =>
    ["baseline.jsonl", "cli-baseline.jsonl"].map((name) => readHeader(join(cache, folder, name))?.root),
  );
}

/** `cwd` and the folders above it that could be its project's root. Never passes a `.git`. Throws if there is none. */
export function rootCandidates(cwd: string, env: NodeJS.ProcessEnv): string[] {
  if (!existsSync(cwd)) throw new WorkFailure("root-refused", `${cwd} no longer exists`);
  const start = realpathSync.native(cwd);
  const given = env.HOME ?? homedir();
  const home = existsSync(given) ? realpathSync.native(given) : given;
  const candidates: string[] = [];
  for (let folder = start; !isRefused(folder, home); folder = join(folder, "..")) {
    candidates.push(folder);
    if (existsSync(join(folder, ".git"))) break;
  }
  if (candidates.length === 0) {
    throw new WorkFailure("root-refused", `${cwd} is a home folder, one above it, or the root of a disk`);
  }
  return candidates;
}

/** The deepest folder around `cwd` that we have indexed, else the git root, else `cwd`. */
export function projectRoot(cwd: string, env: NodeJS.ProcessEnv): string {
  const candidates = rootCandidates(cwd, env);
  const [start = cwd] = candidates;
  const indexed = candidates.length > 1 ? indexedRoots(env) : [];
  const top = foldersUpToGit(start).at(-1) ?? start;
  return candidates.find((folder) => indexed.includes(folder)) ?? (candidates.includes(top) ? top : start);
}

/** False in a home folder, and in a folder that has neither the marks of a project nor a graph of ours. */
export function isInProject(cwd: string, env: NodeJS.ProcessEnv): boolean {
  try {
    const root = projectRoot(cwd, env);
    return looksLikeProject(root) || indexedRoots(env).includes(root);
  } catch (error) {
    if (error instanceof WorkFailure) return false;
    throw error;
  }
}
