// /cgc: its subcommands, their completion, and the rule that none of them holds Pi or throws into it.
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { PRESETS } from "../config/table.ts";
import { statusReport } from "../hud/status-report.ts";
import { excerpt } from "../hud/text.ts";
import type { Active } from "./active.ts";
import { type Call, callOf, freshStatus } from "./call.ts";
import { choosePreset, configure } from "./config-menu.ts";
import { doctor } from "./doctor.ts";
import { modeOf } from "./mode.ts";
import { cancel, run } from "./runs.ts";
import { runSetup } from "./setup.ts";

interface Subcommand {
  name: string;
  about: string;
  options?: readonly string[];
  serve(call: Call, option: string | undefined): void | Promise<void>;
}

const SUBCOMMANDS: Subcommand[] = [
  {
    name: "status",
    about: "Check the graph against the files",
    serve: async (call) => call.say(statusReport(await freshStatus(call))),
  },
  { name: "index", about: "Build this workspace's graph", serve: (call) => run(call, "index") },
  { name: "sync", about: "Bring the graph up to date", serve: (call) => run(call, "sync") },
  { name: "rebuild", about: "Build the graph anew, after asking", serve: (call) => run(call, "rebuild") },
  { name: "cancel", about: "Stop the running work", serve: cancel },
  { name: "doctor", about: "Check the set-up, with a fix for each fault", options: ["--trace"], serve: doctor },
  { name: "config", about: "Show and change settings", serve: configure },
  { name: "setup", about: "Serve cgc's MCP tools from here", serve: runSetup },
  { name: "hud", about: "Toggle the panel, or choose a preset", options: PRESETS, serve: choosePreset },
];

const USAGE = SUBCOMMANDS.map(({ name, options }) => (options ? `${name} [${options.join("|")}]` : name)).join(" | ");

function complete(typed: string) {
  const prefix = typed.trimStart().replace(/\s+/g, " ").toLowerCase();
  const items = SUBCOMMANDS.flatMap(({ name, about, options = [] }) =>
    prefix.includes(" ")
      ? options.map((option) => ({ value: `${name} ${option}`, label: option }))
      : [{ value: name, label: name, description: about }],
  ).filter(({ value }) => value.startsWith(prefix));
  // While a popup is open, Enter accepts its item instead of running the command.
  return items.length === 0 || items.some(({ value }) => value === prefix) ? null : items;
}

async function serve(call: Call, typed: string): Promise<void> {
  const [name = "status", option, ...extra] = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const subcommand = SUBCOMMANDS.find((each) => each.name === name);
  if (!subcommand || extra.length > 0 || (option !== undefined && !subcommand.options?.includes(option))) {
    return call.say(`/cgc does not know "${excerpt(typed, 60)}". Use /cgc ${USAGE}`, "warning");
  }
  try {
    await subcommand.serve(call, option);
  } catch (error) {
    call.say(`/cgc ${name} failed: ${excerpt(error instanceof Error ? error.message : String(error))}`, "warning");
  }
}

export function registerCommands(pi: ExtensionAPI, getActive: () => Active | undefined): void {
  pi.registerCommand("cgc", {
    description: "Show, sync or repair the CodeGraphContext graph",
    getArgumentCompletions: complete,
    async handler(typed, ctx) {
      const active = getActive();
      if (!active) return ctx.ui.notify("cgc has not started in this session. Run /reload.", "warning");
      const headless = modeOf(ctx) === "headless";
      const served = serve(callOf(ctx, active, getActive), typed);
      // Without a UI, Pi exits as soon as the handler returns.
      if (headless) await served;
    },
  });
}
