// Walks the folders that cgc would, and gives each file's fingerprint. Reads only files whose stat key has changed.
import { type Dirent, existsSync, readdirSync, realpathSync } from "node:fs";
import { sep } from "node:path";
import { WorkFailure } from "../../machines/report.ts";
import { CONTENT_UNUSED, hashOf, isTooFresh, statKeyOf, statOf, UNREADABLE } from "./fingerprint.ts";
import type { Known } from "./known-files.ts";
import type { LinkTest } from "./links.ts";
import type { FileKind } from "./rules.ts";
import { type Selected, select } from "./selected.ts";
import type { Selection } from "./selection.ts";
import type { Slices } from "./slices.ts";

/** Where every scan stops. */
export const MOST_FILES = 200_000;
/** A file that cgc only lists, such as JSON, costs a fraction of one that it parses. */
export const FILES_PER_SOURCE = 5;

export interface Walk {
  root: string;
  selection: Selection;
  whySkipped: LinkTest;
  time: Slices;
  /** The most source files. There may be FILES_PER_SOURCE times as many files in all. */
  mostFiles: number;
  /** What is known of a file. It still holds if its stat key does. An empty hash is an XML file that is no mapper. */
  recall(path: string): Known | undefined;
  /** Called before the folder is read, so that a watcher misses nothing. */
  onFolder(path: string): void;
  onFile(path: string, found: Known): void;
  /** A folder that is there, but whose files cannot be listed or looked at. */
  onUnreadable?(folder: string, problem: string): void;
  /** A link that is not followed. Its path ends in a slash if it leads to a folder. */
  onSkippedLink?(path: string, problem: string): void;
}

/** A look at the clock costs a good part of what such a file does. */
const PLAIN_FILES_PER_LOOK = 64;
const BARE: Known = { hash: CONTENT_UNUSED, statKey: "" };

/** Every scan lists every folder: some file systems leave a folder's times alone when a file is added to it. */
function entriesOf({ root, onUnreadable }: Walk, folder: string): Dirent[] {
  try {
    return readdirSync(`${root}/${folder}`, { withFileTypes: true });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const gone = code === "ENOENT" || code === "ENOTDIR";
    // cgc skips a folder that it cannot read. Were that the root, a sync would empty the graph.
    if (folder === "") {
      throw gone
        ? new WorkFailure("root-refused", `${root} no longer exists`)
        : new WorkFailure("denied", `${root} cannot be read: ${message}`);
    }
    if (!gone) onUnreadable?.(folder, `the folder cannot be read (${code})`);
    else if (folder.includes("\ufffd")) onUnreadable?.(folder, "the folder's name is not UTF-8");
    return [];
  }
}

/** Nodes have the path of a link's target, so a link that is pointed elsewhere has changed. */
function targetOf(link: string): string {
  try {
    return `@${realpathSync.native(link).replaceAll(sep, "/")}`;
  } catch {
    return "@";
  }
}

/** Whether the scan goes on to the link's target. It reports a link that `whySkipped` stops. */
function follows({ root, whySkipped, onSkippedLink }: Walk, path: string, kind: FileKind | "link"): boolean {
  const stats = statOf(`${root}/${path}`);
  const counts = stats?.isDirectory() || (stats?.isFile() && kind !== "link");
  const problem = counts ? whySkipped(`${root}/${path}`) : undefined;
  if (problem) onSkippedLink?.(stats?.isDirectory() ? `${path}/` : path, problem);
  return !problem;
}

/** A folder with read permission but no execute permission can be listed, and nothing in it opened. */
const cannotBeEntered = (folder: string) => existsSync(folder) && !existsSync(`${folder}/.`);

function limitedCount(root: string, mostSources: number): (kind: FileKind) => void {
  const refusal = (most: number, what: string) =>
    new WorkFailure("too-large", `${root} has more than ${most.toLocaleString("en")} ${what}`);
  const mostFiles = Math.min(mostSources * FILES_PER_SOURCE, MOST_FILES);
  let [sources, files] = [0, 0];
  return (kind) => {
    if (kind === "content" && ++sources > mostSources) throw refusal(mostSources, "source files");
    if (++files > mostFiles) throw refusal(mostFiles, "files to index");
  };
}

/** Returns what it has selected in each folder, which saves the next walk some work. */
export async function walk(options: Walk, earlier?: Map<string, Selected>): Promise<Map<string, Selected>> {
  const { root, selection, time, mostFiles, recall, onFolder, onFile, onUnreadable } = options;
  const folders = [""];
  const count = limitedCount(root, mostFiles);
  const byFolder = new Map<string, Selected>();
  let plainFiles = 0;
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    if (time.due()) await time.rest();
    onFolder(folder);
    const entries = entriesOf(options, folder);
    const selected = await select(folder, entries, selection, time, earlier?.get(folder));
    byFolder.set(folder, selected);
    for (const { at, path, kind, isPlain } of selected.chosen) {
      if ((!isPlain || ++plainFiles % PLAIN_FILES_PER_LOOK === 0) && time.due()) await time.rest();
      if (kind === "folder") {
        folders.push(path);
        continue;
      }
      const entry = entries[at] as Dirent;
      if (!isPlain && entry.isSymbolicLink() && !follows(options, path, kind)) continue;
      if (kind === "link") continue;
      count(kind);
      if (isPlain) {
        onFile(path, BARE);
        continue;
      }
      const file = `${root}/${path}`;
      const stats = statOf(file);
      // Node cannot spell a name that is not UTF-8, and no database can store it. The bridge names it as unparsed.
      if (!stats && entry.isFile() && entry.name.includes("\ufffd")) onFile(path, { hash: UNREADABLE, statKey: "" });
      if (!stats && cannotBeEntered(`${root}/${folder}`)) onUnreadable?.(folder, "the folder cannot be read (EACCES)");
      if (!stats?.isFile()) continue;
      const target = entry.isSymbolicLink() ? targetOf(file) : "";
      const statKey = statKeyOf(stats) + target;
      const known = recall(path);
      if (known?.statKey === statKey) {
        onFile(path, known);
        continue;
      }
      const trusted = !isTooFresh(stats);
      const hash = kind === "bare" ? CONTENT_UNUSED : await hashOf(file, time, kind === "xml");
      if (hash === UNREADABLE && !statOf(file)) continue;
      onFile(path, { hash: hash === undefined ? "" : hash + target, statKey: trusted ? statKey : "" });
    }
  }
  return byFolder;
}
