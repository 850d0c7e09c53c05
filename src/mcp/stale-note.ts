// The line that tells an agent not to trust an answer about some files.
import type { Status } from "../../machines/status.ts";
import { staleCount } from "../hud/words.ts";

/** Undefined while the graph is not known to be behind. */
export function staleNote(status: Status): string | undefined {
  const { state, staleFiles } = status;
  const count = staleCount(status);
  if (state !== "drift" && !(state === "busy" && count > 0)) return undefined;
  if (count === 0) return "Note: the code graph may not match the files on disk. Confirm this answer by reading them.";
  // Quoted, so that a file's name stays a name.
  const names = staleFiles.map(({ path }) => JSON.stringify(path)).join(", ");
  const more = count > staleFiles.length ? ` and ${count - staleFiles.length} more` : "";
  return `Note: changes to these files are not in the code graph yet, so read them directly: ${names}${more}.`;
}
