// /cgc setup: one question, then everything up to an agent that can ask the graph.

import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { Status } from "../../machines/status.ts";
import { agentToolsOf } from "../commands/configuration.ts";
import { causeOf } from "../commands/failure.ts";
import {
  installFor,
  planSetup,
  replacesUserServer,
  SETUP_TITLE,
  type SetupPlan,
  saveSetup,
} from "../commands/setup.ts";
import { adviseOnTools } from "../hud/explain.ts";
import { joined } from "../hud/text.ts";
import type { Session } from "../session/session.ts";
import { keptAcrossReloads } from "./across-reloads.ts";
import { type Call, freshStatus } from "./call.ts";
import { askYesNo } from "./confirm.ts";
import { modeOf } from "./mode.ts";
import { cancellable, run } from "./runs.ts";

const underWay = new WeakSet<Session>();

function closingWords({ active: { agentTools } }: Call, status: Status): string {
  const done = status.state === "clean" && "Setup is complete.";
  return joined([done, adviseOnTools({ ...status, agentTools })?.cause], " ");
}

/** The last step, in a session that has the new settings. */
export function finishSetup(call: Call): Promise<void> {
  return run(call, "index", (status) => closingWords(call, status));
}

/** False if it was stopped. */
async function install(call: Call, plan: SetupPlan, first = ""): Promise<boolean> {
  if (!plan.installer) return true;
  call.say(`${first}Installing cgc with ${plan.installer.name}. You can go on working; /cgc cancel stops it.`);
  return cancellable(call, "setup", (signal) => installFor(plan, call.active.configuration, signal));
}

/** The agent gets the questions at once, and the graph when cgc is there. */
async function questionsThenGraph(call: Call, plan: SetupPlan): Promise<void> {
  const serving = await call.restart();
  if (!serving) return;
  if (plan.obstacle)
    return serving.say(`The agent has the questions, which need no graph. ${plan.obstacle}`, "warning");
  if (!plan.installer) return finishSetup(serving);
  underWay.add(serving.active.session);
  const isInstalled = await install(serving, plan, "The agent has the questions now. ")
    .catch((error) =>
      serving.say(`/cgc setup failed: ${causeOf(error, "/cgc")} The questions work without cgc.`, "warning"),
    )
    .finally(() => underWay.delete(serving.active.session));
  const withCgc = isInstalled && serving.current() && (await serving.restart());
  if (withCgc) await finishSetup(withCgc);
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

  if (!call.current()) return;
  if (replacesUserServer(plan)) {
    if (!(await install(call, plan)) || !call.current()) return;
    saveSetup(plan, configuration);
    // Only a reload makes Pi stop the user's server, and Pi reloads only while the agent is idle.
    const commandContext = ctx as ExtensionCommandContext;
    await commandContext.waitForIdle();
    if (!call.current()) return;
    keptAcrossReloads().setupPendingIn = active.cwd;
    return commandContext.reload();
  }
  const unchanged = !steps && active.agentTools === agentToolsOf(configuration, active.canServe);
  if (unchanged) return say(`cgc: there is nothing to do. ${closingWords(call, status)}`);
  saveSetup(plan, configuration);
  await questionsThenGraph(call, plan);
}

export async function runSetup(call: Call): Promise<void> {
  const { session } = call.active;
  if (underWay.has(session)) return call.say("cgc: setup is already running. Wait for it, or run /cgc cancel.");
  underWay.add(session);
  await askAndApply(call).finally(() => underWay.delete(session));
}
