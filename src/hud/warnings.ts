// The conditions that deserve a warning. Showing each only once is the business of hud.ts.
import type { Status } from "../../machines/status.ts";
import { adviseOnUserServer, explain } from "./explain.ts";
import { stateWord } from "./words.ts";

export interface Warning {
  /** Names the condition, whatever its details. */
  key: string;
  text: string;
}

const UNINDEXED_SETTINGS =
  "In /cgc config, lifecycle.autoCreate indexes without asking, and hud.warnUnindexed turns this warning off.";

/** The key of the warning about the state itself, if it needs the user. */
function stateCondition({ state, reason, blocker, activity, commandPending, lastAction }: Status): string | undefined {
  // Work that is under way may still resolve it.
  if (activity || commandPending || state === "clean" || reason === "unchecked") return undefined;
  if (state !== "drift") return state === "unavailable" ? `unavailable:${reason}` : state;
  return blocker === "budget" || (blocker === "failed" && lastAction?.by === "automatic")
    ? `drift:${blocker}`
    : undefined;
}

/** The key of the warning that would only repeat the notice of a command that has just ended. */
export function explainedByCommand(status: Status, before: Status): string | undefined {
  const { lastAction } = status;
  if (lastAction?.by !== "command" || lastAction.id === before.lastAction?.id) return undefined;
  return lastAction.failure ? `unavailable:${lastAction.failure.reason}` : stateCondition(status);
}

export function warningsOf(status: Status): Warning[] {
  const key = stateCondition(status);
  const optOut = status.reason === "never-built" ? ` ${UNINDEXED_SETTINGS}` : "";
  const server = adviseOnUserServer(status);
  return [
    ...(key ? [{ key, text: `cgc ${stateWord(status)}: ${explain(status)}${optOut}` }] : []),
    ...(server ? [{ key: "user-server", text: `cgc: ${server.cause} ${server.next}` }] : []),
  ];
}
