// /cgc index, sync, rebuild and cancel. Each run that is asked for ends in exactly one notice.
import type { Action } from "../../machines/context.ts";
import { outcomeNotice } from "../hud/outcome.ts";
import type { Session } from "../session/session.ts";
import type { Call } from "./call.ts";

/** The run whose notice is still owed. A status holds only the last outcome, so there is one at a time. */
const owed = new WeakMap<Session, Action>();

export async function run({ active: { session }, say }: Call, action: Action): Promise<void> {
  const earlier = owed.get(session);
  if (earlier) return say(`cgc is still at the ${earlier} that you asked for. Wait for it, or run /cgc cancel.`);

  const before = session.status().lastAction?.id;
  owed.set(session, action);
  session.send({ type: "COMMAND", command: action });
  const status = await session.until(
    ({ commandPending, lastAction }) => !commandPending || (lastAction?.id !== before && lastAction?.by === "command"),
  );
  owed.delete(session);

  const { lastAction } = status;
  // Cancelling an automatic run drops the command that waited behind it.
  if (!lastAction || lastAction.id === before || lastAction.by !== "command") return say(`cgc ${action} cancelled.`);
  const { text, level } = outcomeNotice(lastAction, status);
  say(text, level);
}

export function cancel({ active: { session }, say }: Call): void {
  const { activity } = session.status();
  session.send({ type: "CANCEL" });
  const after = session.status();
  if (activity && after.activity === activity) {
    say("cgc is only looking, and has begun nothing that could be cancelled.");
  } else if (!owed.has(session)) {
    say(activity ? `cgc has stopped ${activity}.` : "cgc is doing nothing that could be cancelled.");
  }
}
