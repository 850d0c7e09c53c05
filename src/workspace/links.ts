// Decides which symbolic links may be followed. A repository can hold a link to any file of the user's, such as
// `c.py -> ../outside/secrets`, and whatever is read through it ends up in answers, caches and the database.
// src/bridge/core/links.py has the same rules for the bridge.
import { lstatSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { foldersUpToGit, isRefused, isWithin, relativeTo } from "./root.ts";

/** The path with every link in it resolved. Undefined if it is missing, or a link that dangles or loops. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}

/**
 * The folder that a project's links may lead into: the top of its git repository, or the root if there is none.
 * A repository of dotfiles in the home folder does not count, since it would let in all of the user's files.
 */
export function linkBoundary(root: string, env: NodeJS.ProcessEnv = process.env): string {
  const realRoot = realPathOf(root) ?? root;
  const top = foldersUpToGit(realRoot).at(-1) ?? realRoot;
  const home = env.HOME ?? homedir();
  return isRefused(top, realPathOf(home) ?? home) ? realRoot : top;
}

/**
 * Whether an absolute path ends up outside the boundary, through any chain of links to files or folders.
 * A `.git` folder is outside, since its `config` can hold credentials. A path that leads nowhere is not.
 *
 *     const isSkipped = !settings["index.followLinks"] && leadsOutside(linkBoundary(root), join(root, "c.py"));
 */
export function leadsOutside(boundary: string, path: string): boolean {
  const target = realPathOf(path);
  if (target === undefined) return false;
  const inside = relativeTo(boundary, target);
  return inside === undefined || inside.split("/").includes(".git");
}

export const LEADS_OUTSIDE = "it is a link that leads outside the project";

/** Why the graph does not follow the link at this absolute path, or undefined if it does. */
export type LinkTest = (link: string) => string | undefined;

/**
 * `otherRoots` are the other projects in the database. A file's nodes have the path of the link's target, so a link
 * into one of those would write that project's nodes. It is never followed, unless both projects contain both its ends.
 */
export function linkTest(root: string, followLinks: boolean, otherRoots: string[] = []): LinkTest {
  let boundary: string | undefined;
  return (link) => {
    boundary ??= linkBoundary(root);
    if (!followLinks && leadsOutside(boundary, link)) return LEADS_OUTSIDE;
    const target = realPathOf(link);
    if (target === undefined) return undefined;
    const isShared = (other: string) => isWithin(other, link) && isWithin(root, target);
    const owner = otherRoots.find((other) => isWithin(other, target) && !isShared(other));
    return owner && `it is a link into another project, ${owner}`;
  };
}
