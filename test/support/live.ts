// The real machine and the real work, in this process, for tests that drive a resident session.
import { loadSettings, policyOf } from "../../src/config/load.ts";
import { createWork } from "../../src/session/real-work.ts";
import { startSession } from "../../src/session/session.ts";
import type { Env } from "./run.ts";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

export function liveSession(sandbox: Sandbox, cwd: string, { env: extra = {} as Env, watch = false } = {}) {
  const env = { ...sandbox.env, ...extra };
  const { values } = loadSettings({ cwd, env });
  const work = createWork({ cwd, env, settings: values });
  const session = startSession({ work, policy: policyOf(values), watch, confirm: async () => true });
  sandbox.onDispose(session.stop);
  const explain = () => JSON.stringify(session.status());

  /** Resolves with the status once it has settled, and satisfies `wanted`. */
  async function settled(wanted: (status: ReturnType<typeof session.status>) => unknown = () => true) {
    await until(() => session.status().settled && wanted(session.status()), { explain });
    return session.status();
  }

  return {
    ...session,
    settled,
    /** As after a prompt. */
    look() {
      session.send({ type: "LOOK" });
      return settled();
    },
  };
}
