// Lets other extensions follow the state on `pi.events`.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Verdict } from "../../machines/report.ts";
import type { Activity } from "../../machines/status.ts";
import type { Session } from "../session/session.ts";

export const STATUS_EVENT = "cgc:status";

/** Sent whenever any of it changes. Later releases only add fields. */
export interface CgcStatusEvent {
  state: Verdict;
  reason: string | null;
  activity: Activity | null;
  root: string | null;
  backend: string | null;
  drift: { added: number; modified: number; removed: number };
}

export function broadcast(pi: ExtensionAPI, session: Session): () => void {
  let last = "";
  return session.subscribe(({ state, reason, activity, root, backend, drift }) => {
    const event: CgcStatusEvent = { state, reason, activity, root, backend, drift };
    const text = JSON.stringify(event);
    if (text === last) return;
    last = text;
    pi.events.emit(STATUS_EVENT, event);
  });
}
