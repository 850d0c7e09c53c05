// Which entries of one folder count. Every scan lists the folder, but applies the rules only if they or it have changed.
import type { Dirent } from "node:fs";
import type { FileKind } from "./rules.ts";
import type { Selection } from "./selection.ts";
import type { Slices } from "./slices.ts";

export interface Selected {
  /** The entries that count: each one's place in the listing, its path and its kind. */
  chosen: { at: number; path: string; kind: FileKind | "folder" }[];
  /** All that these depend on. */
  inputs: string[];
}

const pathIn = (folder: string, { name }: Dirent) => (folder === "" ? name : `${folder}/${name}`);

export async function select(
  folder: string,
  entries: Dirent[],
  selection: Selection,
  time: Slices,
  earlier?: Selected,
): Promise<Selected> {
  // No name has a NUL or a slash.
  const names = entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name)).join("\0");
  const inputs = [names, ...selection.listed(folder, entries)];
  if (earlier?.inputs.every((input, at) => input === inputs[at])) return earlier;
  const chosen: Selected["chosen"] = [];
  for (const [at, entry] of entries.entries()) {
    if (time.due()) await time.rest();
    const path = pathIn(folder, entry);
    const kind = entry.isDirectory() ? selection.entersFolder(path) && "folder" : selection.kindOf(path, entry.name);
    if (kind) chosen.push({ at, path, kind });
  }
  return { chosen, inputs };
}
