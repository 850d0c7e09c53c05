// /cgc setup: one question, then everything up to an agent that can ask the graph.
import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Status } from "../../machines/status.ts";
import { agentToolsOf } from "../commands/configuration.ts";
import { applySetup, planSetup, replacesUserServer, SETUP_TITLE } from "../commands/setup.ts";
import { adviseOnTools } from "../hud/explain.ts";
import { joined } from "../hud/text.ts";
import type { Session } from "../session/session.ts";
import { keptAcrossReloads } from "./across-reloads.ts";
import { type Call, freshStatus } from "./call.ts";
import { askYesNo } from "./confirm.ts";
import { modeOf } from "./mode.ts";
import { cancellable, run } from "./runs.ts";

const underWay = new WeakSet<Session>();

function closingWords({ active: { agentTools, canServe } }: Call, status: Status): string {
  if (!canServe) return "This version of Pi takes no tools from an extension, so add pi-cgc mcp to its MCP client.";
  const done = status.state === "clean" && "Setup is complete.";
  return joined([done, adviseOnTools({ ...status, agentTools })?.cause], " ");
}

/** The last step, in a session that has the new settings. */
export function finishSetup(call: Call): Promise<void> {
  return run(call, "index", (status) => closingWords(call, status));
}

async function askAndApply(call: Call): Promise<void> {
  const { ctx, active, say } = call;
  const status = await freshStatus(call);
  call.current()?.reloadSettings();
  const configuration = call.current()?.configuration;
  if (!configuration) return;
  const plan = planSetup(configuration, status, { caller: "/cgc", canServe: active.canServe });
  if (typeof plan === "string") return say(plan, "warning");

  const steps = plan.steps.join("\n");
  if (steps && modeOf(ctx) === "headless") {
    return say(`${steps}\nThere is nobody to ask, so nothing was changed. To go ahead, run pi-cgc setup --yes.`);
  }
  if (steps && !(await askYesNo(ctx, SETUP_TITLE, steps, active.lifetime))) return say("cgc: nothing was changed.");

  if (plan.installer) say(`Installing cgc with ${plan.installer.name}. You can go on working; /cgc cancel stops it.`);
  if (!(await cancellable(call, "setup", (signal) => applySetup(plan, configuration, signal)))) return;
  if (!call.current()) return;
  if (replacesUserServer(plan)) {
    // Only a reload makes Pi stop the user's server, and Pi reloads only while the agent is idle.
    const commandContext = ctx as ExtensionCommandContext;
    await commandContext.waitForIdle();
    if (!call.current()) return;
    keptAcrossReloads().setupPendingIn = active.cwd;
    return commandContext.reload();
  }
  const unchanged = !steps && active.agentTools === agentToolsOf(configuration, active.canServe);
  if (unchanged) return say(`cgc: there is nothing to do. ${closingWords(call, status)}`);
  const restarted = await call.restart();
  if (restarted) await finishSetup(restarted);
}

export async function runSetup(call: Call): Promise<void> {
  const { session } = call.active;
  if (underWay.has(session)) return call.say("cgc: setup is already running. Wait for it, or run /cgc cancel.");
  underWay.add(session);
  await askAndApply(call).finally(() => underWay.delete(session));
}
