// Does this path belong in the graph? cgc's rules decide first. Then what git ignores is left out,
// and last a `!` line of `.cgcignore` can bring a path back.
import type { Dirent } from "node:fs";
import { GitIgnores } from "./git-ignores.ts";
import { ignorePatterns } from "./ignore-files.ts";
import { ignoreTest, literal, negatedPaths } from "./patterns.ts";
import { type FileKind, fileKinds, type Rules } from "./rules.ts";

/** Paths are relative to the root, with forward slashes and none at the end. */
export interface Selection {
  /**
   * Optional: tells what a folder holds, which saves looking for git's files in it.
   * Returns the rules for its entries. While those texts are the same, so is what is selected there.
   */
  listed(folder: string, entries: Dirent[]): string[];
  entersFolder(path: string): boolean;
  kindOf(path: string, name: string): FileKind | undefined;
  /** Absolute paths of the ignore files that do not count, since they are links that lead outside the project. */
  skippedIgnoreFiles: string[];
}

function folderNameTest(names: string[]): (path: string) => boolean {
  const expression = new RegExp(`(?:^|/)(?:${names.map(literal).join("|")})/`, "i");
  return (path) => expression.test(path);
}

export function selectionFor(root: string, rules: Rules, git = new GitIgnores(root)): Selection {
  const { all, project, context, skipped } = ignorePatterns(root, rules);
  const [byAll, byProject, byCgcignore] = [ignoreTest(all), ignoreTest(project), ignoreTest([...project, ...context])];
  const patterns = JSON.stringify([all, project, context]);
  const hasSkippedName = folderNameTest(rules.ignoredFolders);
  const kindByName = fileKinds(rules);
  const cgcSkips = (path: string) => hasSkippedName(path) || byAll(path) === "ignored";
  const inWorktree = (path: string) => !rules.plainCgc && git.inWorktree(path);

  /** Paths that `.cgcignore` names in full. They are reached even inside a folder that is left out. */
  const named = rules.plainCgc ? [] : negatedPaths(project);
  const exceptions = named.filter((path) => cgcSkips(path) || cgcSkips(`${path}/`));

  function takes(path: string): boolean {
    const exception = exceptions.findLast((each) => `${path}/`.startsWith(`${each}/`));
    if (exception) return byProject(path) === "kept" && !hasSkippedName(path.slice(exception.length));
    if (cgcSkips(path)) return false;
    return rules.plainCgc || !git.ignores(path) || byCgcignore(path) === "kept";
  }

  return {
    skippedIgnoreFiles: skipped,
    listed: (folder, entries) => [patterns, ...git.listed(folder && `${folder}/`, entries)],
    entersFolder: (path) => !inWorktree(path) && (takes(`${path}/`) || named.some((to) => to.startsWith(`${path}/`))),
    kindOf(path, name) {
      const kind = kindByName(name);
      if (kind === undefined || inWorktree(path)) return undefined;
      return kind === "build" || kind === "xml" || takes(path) ? kind : undefined;
    },
  };
}
