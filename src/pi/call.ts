// One use of /cgc. Its work may outlast the session, and Pi dies when a context of an ended session is touched.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Status } from "../../machines/status.ts";
import { probeQuestions } from "../commands/doctor.ts";
import { isolated } from "../hud/isolated.ts";
import type { Notice } from "../hud/outcome.ts";
import type { Active } from "./active.ts";
import { modeOf } from "./mode.ts";

export interface Call {
  /** After an `await`, only while `current()` gives something. */
  ctx: ExtensionContext;
  active: Active;
  /** The session's latest settings and the like, or undefined once it has ended. */
  current(): Active | undefined;
  /** Restarts the machine, and gives the call that goes on in the new one, unless the session has ended. */
  restart(): Promise<Call | undefined>;
  /** Safe at any time. */
  say(text: string, level?: Notice["level"]): void;
}

export function callOf(ctx: ExtensionContext, active: Active, getActive: () => Active | undefined): Call {
  const headless = modeOf(ctx) === "headless";
  const current = () => (getActive()?.session === active.session ? getActive() : undefined);
  return {
    ctx,
    active,
    current,
    async restart() {
      const next = await active.restart();
      return next && callOf(ctx, next, getActive);
    },
    say(text, level = "info") {
      // Without a UI a notice goes nowhere, and stdout belongs to Pi.
      if (current()) isolated(() => (headless ? process.stderr.write(`${text}\n`) : ctx.ui.notify(text, level)));
    },
  };
}

/** Looks afresh, unless that would mean waiting behind a run or a question. */
export async function freshStatus({ active: { session, lifetime } }: Call): Promise<Status> {
  const status = session.status();
  const occupied = status.activity ? status.activity !== "checking" : status.commandPending;
  if (occupied) return status;
  session.send({ type: "COMMAND", command: "status" });
  await Promise.all([
    session.until(({ commandPending, activity }) => !commandPending || activity !== "checking"),
    probeQuestions(session, lifetime),
  ]);
  return session.status();
}
