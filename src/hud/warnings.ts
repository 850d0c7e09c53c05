// The conditions that deserve a warning. Showing each only once is the business of hud.ts.
import type { Status } from "../../machines/status.ts";
import { adviseOnUserServer, explain } from "./explain.ts";
import { stateWord } from "./words.ts";

export interface Warning {
  /** Names the condition, whatever its details. */
  key: string;
  text: string;
}

/** The key of the warning about the state itself, if it needs the user. */
export function stateCondition({ state, reason, hold, activity, commandPending }: Status): string | undefined {
  // Work that is under way may still cure it.
  if (activity || commandPending || state === "clean" || reason === "unchecked") return undefined;
  if (state === "drift") return hold === "failed" || hold === "budget" ? `drift:${hold}` : undefined;
  return state === "unavailable" ? `unavailable:${reason}` : state;
}

export function warningsOf(status: Status): Warning[] {
  const key = stateCondition(status);
  const server = adviseOnUserServer(status);
  return [
    ...(key ? [{ key, text: `cgc ${stateWord(status)}: ${explain(status)}` }] : []),
    ...(server ? [{ key: "user-server", text: `cgc: ${server.cause} ${server.next}` }] : []),
  ];
}
