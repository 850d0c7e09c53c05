// The paths that a caller gives to a tool.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Session } from "../session/session.ts";

/** As the graph would spell it. */
export function realPathIn(root: string, given: string): string {
  const path = resolve(root, given);
  return existsSync(path) ? realpathSync.native(path) : path;
}

/** False for a path outside the root, and for one that the project ignores. */
export function isPartOfProject({ work }: Session, root: string, path: string): boolean {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return path === root || work.concerns(isFolder ? join(path, "a.py") : path) !== undefined;
}
