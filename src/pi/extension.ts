// The Pi host: starts a session's machine, and passes Pi's events on to it. No hook throws.
//
// Assumed about Pi:
// - `session_start` is awaited, so it starts the machine and returns. `session_shutdown` has no time limit, so ours
//   waits 4 s at most.
// - A `ctx` is stale after `/new`, `/resume` or `/reload`, and touching it ends Pi. So does an unhandled rejection, or
//   a widget that throws or is too wide.
// - Pi never ends an extension's children, and runs no handler at SIGINT or SIGKILL.
// - `ctx.hasUI` is true in RPC mode, so the display goes by `ctx.mode`.
// - A project with only `.pi/cgc.json` counts as trusted, so that file may name no program.
// - No event says that an MCP server has connected; its tools appear in `getAllTools()`. A server in `mcp.json` wins
//   over a registered one of the same name.
// - Nothing fires after a `!` command; the watcher and the next prompt cover it.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { PI_HEAD_START } from "../../machines/limits.ts";
import { agentToolsOf, readConfiguration } from "../commands/configuration.ts";
import { policyOf } from "../config/load.ts";
import { isolated } from "../hud/isolated.ts";
import type { HostStatus } from "../hud/words.ts";
import { toolPrefix } from "../mcp/user-config.ts";
import { createWork, type WorkOptions } from "../session/real-work.ts";
import { startSession } from "../session/session.ts";
import type { Work } from "../session/work.ts";
import { keptAcrossReloads } from "./across-reloads.ts";
import type { Active } from "./active.ts";
import { onPrompt, onToolCall, onToolResult } from "./agent.ts";
import { broadcast } from "./broadcast.ts";
import { callOf } from "./call.ts";
import { registerCommands } from "./commands.ts";
import { confirmRebuild, confirmRemoval } from "./confirm.ts";
import { attachDisplay } from "./display.ts";
import { ANSWER_ENTRY, type AnswerEntry, registerDrawing } from "./drawing.ts";
import { modeOf } from "./mode.ts";
import { registerNativeTools } from "./native-tools.ts";
import { createEditNotes } from "./notes.ts";
import { SERVER_NAME, serve } from "./serving.ts";
import { finishSetup } from "./setup.ts";
import { untilConnected } from "./user-server.ts";

export { type CgcStatusEvent, STATUS_EVENT } from "./broadcast.ts";

type MakeWork = (options: WorkOptions) => Work;

interface Parts {
  makeWork: MakeWork;
  begin: typeof startSession;
  restart: Active["restart"];
  offerTools(): void;
}

function activate(pi: ExtensionAPI, ctx: ExtensionContext, parts: Parts): Active & { end(): Promise<void> } {
  const { cwd } = ctx;
  const start = { cwd, env: process.env, trusted: ctx.isProjectTrusted?.() };
  const configuration = readConfiguration(start);
  const { settings, userServer } = configuration;
  const session = parts.begin({
    work: parts.makeWork({
      cwd: configuration.cwd,
      env: configuration.env,
      settings: settings.values,
      userServer: userServer?.name,
      headStartMs: PI_HEAD_START,
    }),
    policy: policyOf(settings.values),
    watch: true,
    awaitUserServer: userServer && ((signal) => untilConnected(pi, userServer, signal)),
    confirm: (plan, signal) => confirmRebuild(ctx, plan, signal),
    confirmRemoval: (roots, signal) => confirmRemoval(ctx, roots, signal),
  });
  const canServe = "registerMcpServer" in pi;
  const agentTools = agentToolsOf(configuration, canServe);
  const statuses = {
    subscribe: (listener: (status: HostStatus) => void) =>
      session.subscribe((status) => listener({ ...status, agentTools })),
  };
  const display = isolated(() => attachDisplay(ctx, statuses, settings));
  const serves = settings.values["mcp.serve"] && !userServer && canServe;
  const cleanUps = [
    display?.dispose,
    isolated(() => broadcast(pi, session)),
    serves ? isolated(() => serve(pi, session, configuration)) : undefined,
  ];
  const lifetime = new AbortController();
  const hasTranscript = modeOf(ctx) === "tui" && "registerEntryRenderer" in pi;
  if (agentTools === "served" && !canServe) isolated(parts.offerTools);
  if (agentTools === "served" || settings.values["agent.searchNotes"]) session.send({ type: "SERVE" });

  const active = {
    session,
    editNotes: settings.values["agent.editNotes"] ? createEditNotes(session) : undefined,
    keep: hasTranscript ? (entry: AnswerEntry) => pi.appendEntry(ANSWER_ENTRY, entry) : undefined,
    cwd,
    configuration,
    canServe,
    agentTools,
    lifetime: lifetime.signal,
    restart: parts.restart,
    reloadSettings() {
      active.configuration = readConfiguration(start);
      session.send({ type: "POLICY", policy: policyOf(active.configuration.settings.values) });
      session.send({ type: "LOOK" });
      display?.restyle(active.configuration.settings);
    },
    async end() {
      lifetime.abort();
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

    /** The context of the session that is running, also while its machine is being restarted. */
    let running: ExtensionContext | undefined;
    let stopping: Promise<unknown> | undefined;

    let hasOffered = false;
    function offerTools(): void {
      if (!hasOffered) registerNativeTools(pi, () => active);
      hasOffered = true;
    }

    async function stop(): Promise<void> {
      const ending = active;
      active = undefined;
      stopping = Promise.all([stopping, ending?.end()]);
      await stopping;
    }

    function end(): Promise<void> {
      running = undefined;
      return stop();
    }

    async function restart(): Promise<Active | undefined> {
      const ctx = running;
      await stop();
      if (!ctx || ctx !== running) return undefined;
      active = activate(pi, ctx, { makeWork, begin, restart, offerTools });
      return active;
    }

    function start(_: unknown, ctx: ExtensionContext): void {
      void stop();
      running = ctx;
      active = isolated(() => activate(pi, ctx, { makeWork, begin, restart, offerTools }));
      const kept = keptAcrossReloads();
      if (active && kept.setupPendingIn === active.cwd) {
        finishSetup(callOf(ctx, active, () => active)).catch(() => undefined);
      }
      kept.setupPendingIn = undefined;
    }

    pi.on("session_start", start);
    // oh-my-pi keeps the extension across /new, and says only this.
    pi.on("session_switch" as "session_start", start);
    pi.on("session_shutdown", end);
    pi.on("before_agent_start", (event) => isolated(() => active && onPrompt(active, event)));
    pi.on("tool_call", (event) => isolated(() => active && onToolCall(active, event)));
    pi.on("tool_result", (event) => isolated(() => active && onToolResult(active, event)));
    isolated(() => registerDrawing(pi, toolPrefix(SERVER_NAME)));
    registerCommands(pi, () => active);
  };
}

export default createExtension(createWork);
