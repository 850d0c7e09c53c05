// /cgc index, sync, rebuild and cancel. Each run that is asked for ends in exactly one notice.
import type { Action, LastAction } from "../../machines/context.ts";
import type { Status } from "../../machines/status.ts";
import { outcomeNotice } from "../hud/outcome.ts";
import { joined } from "../hud/text.ts";
import type { Session } from "../session/session.ts";
import { noteShown, outcomeKey } from "../trace/shown.ts";
import type { Call } from "./call.ts";

/** The run that has not had its notice yet. A status holds only the last outcome, so there is one at a time. */
const pendingRun = new WeakMap<Session, Action>();

/** Work of commands that is not the machine's, such as installing cgc or answering a question. */
const otherWork = new WeakMap<Session, AbortController[]>();

/** Runs work that `/cgc cancel` and the session's end can stop. False if they did. */
export async function cancellable(
  { active: { session, lifetime }, say }: Call,
  name: string,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<boolean> {
  const own = new AbortController();
  const others = () => (otherWork.get(session) ?? []).filter((each) => each !== own);
  const signal = AbortSignal.any([own.signal, lifetime]);
  otherWork.set(session, [...others(), own]);
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    otherWork.set(session, others());
  }
  if (signal.aborted) say(`cgc ${name} cancelled.`);
  return !signal.aborted;
}

/** Asks the machine for a run, and waits for its end. Undefined, after saying why, if it never had its turn. */
export async function outcomeOf(
  { active: { session }, say }: Call,
  action: Action,
  roots?: string[],
): Promise<(Status & { lastAction: LastAction }) | undefined> {
  const earlier = pendingRun.get(session);
  if (earlier) {
    say(`/cgc ${earlier} is still running. Wait for it, or run /cgc cancel.`);
    return undefined;
  }

  const before = session.status().lastAction?.id;
  pendingRun.set(session, action);
  session.send({ type: "COMMAND", command: action, ...(roots && { roots }) });
  const status = await session.until(
    ({ commandPending, lastAction }) => !commandPending || (lastAction?.id !== before && lastAction?.by === "command"),
  );
  pendingRun.delete(session);

  const { lastAction } = status;
  if (lastAction && lastAction.id !== before && lastAction.by === "command") {
    noteShown(outcomeKey(lastAction));
    return { ...status, lastAction };
  }
  // Cancelling an automatic run drops the command that waited behind it.
  say(`cgc ${action} cancelled.`);
  return undefined;
}

/** `closing` adds to the notice. A second one would replace it. */
export async function run(call: Call, action: Action, closing?: (status: Status) => string): Promise<void> {
  const status = await outcomeOf(call, action);
  if (!status) return;
  const { text, level } = outcomeNotice(status.lastAction, status);
  call.say(joined([text, closing?.(status)], " "), level);
}

export function cancel({ active: { session }, say }: Call): void {
  const stopped = otherWork.get(session) ?? [];
  for (const work of stopped) work.abort();
  const { activity } = session.status();
  session.send({ type: "CANCEL" });
  const after = session.status();
  if (stopped.length > 0) return;
  if (activity && after.activity === activity) {
    say("cgc is only checking the graph, which changes nothing and cannot be cancelled.");
  } else if (!pendingRun.has(session)) {
    say(activity ? `cgc has stopped ${activity}.` : "cgc is doing nothing that could be cancelled.");
  }
}
