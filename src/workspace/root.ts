// The folders that can be a workspace's root.
import { existsSync } from "node:fs";
import path from "node:path";

/** From the folder up to the nearest `.git`, or the folder alone outside a repository. */
export function foldersUpToGit(start: string): string[] {
  const folders: string[] = [];
  for (let folder = start; ; folder = path.dirname(folder)) {
    folders.push(folder);
    if (existsSync(path.join(folder, ".git"))) return folders;
    if (folder === path.dirname(folder)) return [start];
  }
}

/** `paths` is there for the rules of another platform. */
export function isWithin(folder: string, file: string, paths = path): boolean {
  const relative = paths.relative(folder, file);
  return relative !== ".." && !relative.startsWith(`..${paths.sep}`) && !paths.isAbsolute(relative);
}

/** As the graph and the baseline spell it: with forward slashes. */
export function relativeTo(root: string, file: string, paths = path): string | undefined {
  return isWithin(root, file, paths) ? paths.relative(root, file).split(paths.sep).join("/") : undefined;
}

/** A home folder, one above it, or the root of a disk. */
export function isRefused(folder: string, home: string, paths = path): boolean {
  return folder === paths.dirname(folder) || isWithin(folder, home, paths);
}
