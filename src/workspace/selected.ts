// Which entries of one folder count. Every scan lists the folder, but applies the rules only if they or it have changed.
import type { Dirent } from "node:fs";
import type { FileKind } from "./rules.ts";
import type { Selection } from "./selection.ts";
import type { Slices } from "./slices.ts";

export interface Selected {
  /** For each entry, in their order. Undefined for one that is left out. */
  kinds: (FileKind | "folder" | undefined)[];
  /** All that these depend on. */
  inputs: string[];
}

export const pathIn = (folder: string, { name }: Dirent) => (folder === "" ? name : `${folder}/${name}`);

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
  const kinds: Selected["kinds"] = new Array(entries.length);
  for (const [at, entry] of entries.entries()) {
    if (time.due()) await time.rest();
    const path = pathIn(folder, entry);
    if (!entry.isDirectory()) kinds[at] = selection.kindOf(path, entry.name);
    else if (selection.entersFolder(path)) kinds[at] = "folder";
  }
  return { kinds, inputs };
}
