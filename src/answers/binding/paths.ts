// Paths inside a project: relative to its root, with forward slashes, and "" for the root itself.
import { posix } from "node:path";

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export const fileNameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** The file's name up to its first dot. */
export const stemOf = (path: string) => fileNameOf(path).replace(/(?<=.)\..*/s, "");

/** The folder itself, and each above it up to the root. */
export function foldersUp(folder: string): string[] {
  return folder === "" ? [""] : [folder, ...foldersUp(folderOf(folder))];
}

export const isInFolder = (folder: string, path: string) => folder === "" || `${path}/`.startsWith(`${folder}/`);

const NOT_NORMAL = /(?:^|\/)\.\.?(?:\/|$)|\/\/|\/$/;

export function joined(...parts: string[]): string {
  const plain = parts.filter((part) => part !== "").join("/");
  if (!NOT_NORMAL.test(plain)) return plain;
  const path = posix.join(...parts).replace(/\/$/, "");
  return path === "." ? "" : path;
}
