// The lines that tell an agent which files an answer from the graph does not cover.

import type { Status } from "../../machines/status.ts";
import { mendable, staleCount } from "../hud/words.ts";

const NAMED_UNPARSED = 5;

export const DOUBT_NOTE = "Note: the code graph may not match the files on disk. Confirm this answer by reading them.";

/** Quoted, so that a file's name stays a name. */
function namesOf(files: { path: string }[], count: number): string {
  const more = count > files.length ? ` and ${count - files.length} more` : "";
  return files.map(({ path }) => JSON.stringify(path)).join(", ") + more;
}

export function changesNote(files: { path: string }[], count: number): string {
  if (count === 0) return DOUBT_NOTE;
  return `Note: changes to these files are not in the code graph yet, so read them directly: ${namesOf(files, count)}.`;
}

/** Undefined while the graph is not known to be behind. */
export function staleNote(status: Status): string | undefined {
  const count = staleCount(status);
  const behind = status.state === "drift" || (status.state === "busy" && count > 0);
  return behind ? changesNote(status.staleFiles, count) : undefined;
}

export function unparsedNote(status: Status): string | undefined {
  const { files: unparsed, count: unparsedCount } = mendable(status);
  if (unparsedCount === 0) return undefined;
  const names = namesOf(unparsed.slice(0, NAMED_UNPARSED), unparsedCount);
  return `Note: the code graph lacks what is in these files, which could not be parsed: ${names}.`;
}
