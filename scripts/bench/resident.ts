// Syncs in a session that stays open, as in Pi.
import { liveSession } from "../../test/support/live.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { timed } from "./measure.ts";

export async function residentSession(sandbox: Sandbox, root: string) {
  const session = liveSession(sandbox, root);
  await session.until(({ settled }) => settled);
  return {
    stop: session.stop,
    /** From the start of the scan to `clean`. */
    sync: () =>
      timed(async () => {
        session.send({ type: "QUERY" });
        const status = await session.until(({ settled }) => settled);
        if (status.state !== "clean") throw new Error(JSON.stringify(status));
      }),
  };
}
