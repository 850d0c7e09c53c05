// The project's source files: those that cgc would index, and those that it skips although git does not ignore them.
import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { WorkFailure } from "../../../machines/report.ts";
import { FILE_RULES, IGNORED_FOLDERS } from "../../cgc/cli-rules.ts";
import { statOf, versionOf } from "../../workspace/fingerprint.ts";
import { GitIgnores } from "../../workspace/git-ignores.ts";
import { foldersUpToGit } from "../../workspace/root.ts";
import type { Rules } from "../../workspace/rules.ts";
import { MOST_FILES } from "../../workspace/scan.ts";
import { selectionFor } from "../../workspace/selection.ts";
import { extensionOf, FILE_TYPES, MANIFEST } from "../languages/table.ts";

const RULES: Rules = {
  ...FILE_RULES,
  parsed: [...FILE_TYPES.keys()],
  ignoredFolders: IGNORED_FOLDERS.split(","),
  contextIgnoreFile: ".cgcignore",
  contextPatterns: [],
  settingsFiles: [],
};
/** Other people's code and caches, also where no `.gitignore` says so. */
const NEVER_SOURCE = /^(?:\.git|node_modules|site-packages|__pycache__|\.?venv)$/;

export interface Listing {
  /** `skipped` if cgc leaves it out. */
  sources: { path: string; skipped: boolean }[];
  manifests: string[];
  unreadable: string[];
  /** The stat key of every folder, ignore file and manifest. While none changes, the listing holds. */
  inputs: Map<string, string>;
  git: GitIgnores;
}

export function isCurrent({ inputs }: Listing): boolean {
  for (const [path, key] of inputs) if (versionOf(path) !== key) return false;
  return true;
}

export function listSources(root: string, earlier?: Listing): Listing {
  const inputs = new Map<string, string>();
  const dependOn = (path: string) => inputs.set(path, versionOf(path));
  for (const folder of foldersUpToGit(root)) {
    for (const name of [".gitignore", ".cgcignore", ".git/index", ".git/info/exclude"]) dependOn(join(folder, name));
  }
  const git = new GitIgnores(root, earlier?.git);
  git.excludeFiles.forEach(dependOn);
  const selection = selectionFor(root, RULES, git);
  const listing: Listing = { sources: [], manifests: [], unreadable: [], inputs, git };

  function entriesOf(folder: string): Dirent[] {
    try {
      dependOn(`${root}/${folder}`);
      return readdirSync(`${root}/${folder}`, { withFileTypes: true });
    } catch (error) {
      if (folder === "") throw new WorkFailure("denied", `${root} cannot be read: ${(error as Error).message}`);
      listing.unreadable.push(folder);
      return [];
    }
  }

  const folders = [{ folder: "", skipped: false }];
  for (const { folder, skipped } of folders) {
    const entries = entriesOf(folder);
    git.listed(folder, entries);
    for (const entry of entries) {
      const path = folder + entry.name;
      if (entry.isDirectory()) {
        if (NEVER_SOURCE.test(entry.name)) continue;
        const isEntered = !skipped && selection.entersFolder(path);
        if (isEntered || !git.ignores(`${path}/`)) folders.push({ folder: `${path}/`, skipped: !isEntered });
      } else if (FILE_TYPES.has(extensionOf(entry.name))) {
        const isTaken = !skipped && selection.kindOf(path, entry.name) !== undefined;
        if (isTaken || !git.ignores(path)) listing.sources.push({ path, skipped: !isTaken });
      } else if (entry.name === ".gitignore" || MANIFEST.test(entry.name)) {
        dependOn(`${root}/${path}`);
        if (entry.name !== ".gitignore" && !skipped && statOf(`${root}/${path}`)?.isFile())
          listing.manifests.push(path);
      }
    }
    if (listing.sources.length > MOST_FILES)
      throw new WorkFailure("too-large", `${root} has more than ${MOST_FILES} source files`);
  }
  return listing;
}
