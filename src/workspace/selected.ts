// The entries of one folder that count. Every scan lists the folder, but applies the rules only if they or it have changed.
import type { Dirent } from "node:fs";
import type { FileKind } from "./rules.ts";
import type { Selection } from "./selection.ts";
import type { Slices } from "./slices.ts";

/** Paths are relative to the root. */
export interface Selected {
  folders: string[];
  files: { path: string; kind: FileKind; type: "file" | "link" | "other" }[];
  /** All that these depend on. */
  inputs: string[];
}

const typeOf = (entry: Dirent) => (entry.isFile() ? "file" : entry.isSymbolicLink() ? "link" : "other");
/** No name has a slash. */
const textOf = (entry: Dirent) =>
  entry.isFile() ? entry.name : `${entry.name}/${entry.isDirectory() || typeOf(entry)}`;

export async function select(
  folder: string,
  entries: Dirent[],
  selection: Selection,
  time: Slices,
  earlier?: Selected,
): Promise<Selected> {
  const inputs = [entries.map(textOf).join("//"), ...selection.listed(folder, entries)];
  if (earlier?.inputs.every((input, at) => input === inputs[at])) return earlier;
  const selected: Selected = { folders: [], files: [], inputs };
  for (const entry of entries) {
    if (time.due()) await time.rest();
    const path = folder === "" ? entry.name : `${folder}/${entry.name}`;
    if (entry.isDirectory()) {
      if (selection.entersFolder(path)) selected.folders.push(path);
      continue;
    }
    const kind = selection.kindOf(path, entry.name);
    if (kind !== undefined) selected.files.push({ path, kind, type: typeOf(entry) });
  }
  return selected;
}
