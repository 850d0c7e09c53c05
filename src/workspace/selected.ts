// Which entries of one folder count. Every scan lists the folder, but applies the rules only if they or it have changed.
import type { Dirent } from "node:fs";
import type { FileKind } from "./rules.ts";
import type { Selection } from "./selection.ts";
import type { Slices } from "./slices.ts";

interface Chosen {
  /** Its place in the listing. */
  at: number;
  path: string;
  /** "link": one whose name is that of no file that counts. If it leads to a folder, that is not entered either. */
  kind: FileKind | "folder" | "link";
  /** The listing says all that counts of it: it is a bare file, no link, and has a name that can be stored. */
  isPlain: boolean;
}

export interface Selected {
  /** The entries that count. */
  chosen: Chosen[];
  /** All that these depend on. */
  inputs: string[];
}

const pathIn = (folder: string, { name }: Dirent) => (folder === "" ? name : `${folder}/${name}`);

/** No name has a NUL or a slash. */
const withType = (entry: Dirent) => (entry.isFile() ? entry.name : `${entry.name}/${entry.isDirectory()}`);

function kindOf(entry: Dirent, path: string, selection: Selection): Chosen["kind"] | undefined {
  if (entry.isDirectory()) return selection.entersFolder(path) ? "folder" : undefined;
  const kind = selection.kindOf(path, entry.name);
  return kind ?? (entry.isSymbolicLink() && selection.entersFolder(path) ? "link" : undefined);
}

export async function select(
  folder: string,
  entries: Dirent[],
  selection: Selection,
  time: Slices,
  earlier?: Selected,
): Promise<Selected> {
  const names = entries.map(withType).join("\0");
  const inputs = [names, ...selection.listed(folder, entries)];
  if (earlier?.inputs.every((input, at) => input === inputs[at])) return earlier;
  const chosen: Chosen[] = [];
  for (const [at, entry] of entries.entries()) {
    if (time.due()) await time.rest();
    const path = pathIn(folder, entry);
    const kind = kindOf(entry, path, selection);
    if (kind) chosen.push({ at, path, kind, isPlain: kind === "bare" && entry.isFile() && !path.includes("\ufffd") });
  }
  return { chosen, inputs };
}
