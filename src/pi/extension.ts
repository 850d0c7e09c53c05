// The Pi host: starts a session's machine, and passes Pi's events on to it. No hook blocks or throws.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { PI_HEAD_START } from "../../machines/limits.ts";
import { loadSettings, policyOf } from "../config/load.ts";
import { isolated } from "../hud/isolated.ts";
import { createWork, type WorkOptions } from "../session/real-work.ts";
import { startSession } from "../session/session.ts";
import type { Work } from "../session/work.ts";
import type { Active } from "./active.ts";
import { onPrompt, onToolResult } from "./agent.ts";
import { broadcast } from "./broadcast.ts";
import { registerCommands } from "./commands.ts";
import { confirmRebuild } from "./confirm.ts";
import { attachDisplay } from "./display.ts";
import { serve } from "./serving.ts";
import { untilConnected, userServerOf } from "./user-server.ts";

export { type CgcStatusEvent, STATUS_EVENT } from "./broadcast.ts";

type MakeWork = (options: WorkOptions) => Work;

function activate(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  makeWork: MakeWork,
  begin: typeof startSession,
): Active & { end(): Promise<void> } {
  const { cwd } = ctx;
  const { env } = process;
  const settings = loadSettings({ cwd, env });
  const { values } = settings;
  const userServer = userServerOf(ctx);
  const session = begin({
    work: makeWork({ cwd, env, settings: values, userServer: userServer?.name, headStartMs: PI_HEAD_START }),
    policy: policyOf(values),
    watch: true,
    awaitUserServer: userServer && ((signal) => untilConnected(pi, userServer, signal)),
    confirm: (plan, signal) => confirmRebuild(ctx, plan, signal),
  });
  const display = isolated(() => attachDisplay(ctx, session, settings));
  const canServe = "registerMcpServer" in pi;
  const serves = values["mcp.serve"] && !userServer && canServe;
  const cleanUps = [
    display?.dispose,
    isolated(() => broadcast(pi, session)),
    serves ? isolated(() => serve(pi, session, values["mcp.exposure"])) : undefined,
  ];

  const active = {
    session,
    cwd,
    settings,
    canServe,
    reloadSettings() {
      active.settings = loadSettings({ cwd, env });
      session.send({ type: "POLICY", policy: policyOf(active.settings.values) });
      session.send({ type: "LOOK" });
      display?.restyle(active.settings);
    },
    async end() {
      for (const cleanUp of cleanUps) isolated(() => cleanUp?.());
      await session.stop().catch(() => undefined);
    },
  };
  return active;
}

/** Tests replace `makeWork` to hold the work still, and wrap `begin` to hold the clock. */
export function createExtension(makeWork: MakeWork, begin = startSession): (pi: ExtensionAPI) => void {
  const registered = new WeakSet<ExtensionAPI>();
  return (pi) => {
    if (registered.has(pi)) return;
    registered.add(pi);
    let active: ReturnType<typeof activate> | undefined;

    async function end(): Promise<void> {
      const ending = active;
      active = undefined;
      await ending?.end();
    }

    function start(_: unknown, ctx: ExtensionContext): void {
      void end();
      active = isolated(() => activate(pi, ctx, makeWork, begin));
    }

    pi.on("session_start", start);
    // oh-my-pi keeps the extension across /new, and says only this.
    pi.on("session_switch" as "session_start", start);
    pi.on("session_shutdown", end);
    pi.on("before_agent_start", (event) => isolated(() => active && onPrompt(active, event)));
    pi.on("tool_result", (event) => isolated(() => active && onToolResult(active, event)));
    registerCommands(pi, () => active);
  };
}

export default createExtension(createWork);
