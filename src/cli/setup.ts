// pi-cgc setup.
import { fileURLToPath } from "node:url";
import { findProgram } from "../cgc/launcher.ts";
import { readConfiguration } from "../commands/configuration.ts";
import { installFor, planSetup, replacesUserServer, SETUP_TITLE, saveSetup } from "../commands/setup.ts";
import { isolated } from "../hud/isolated.ts";
import { printable } from "../hud/text.ts";
import { run, whenSettled } from "./graph.ts";
import { type Call, canAsk, complain, confirm, EXIT, print, refuseUnasked } from "./host.ts";

function clientEntry(env: NodeJS.ProcessEnv): object {
  const args = ["mcp", "--tools", "core", "--text"];
  // In the bundle, this module's URL is that of the whole program.
  const codegraph = isolated(() => findProgram("pi-cgc", env))
    ? { command: "pi-cgc", args }
    : { command: process.execPath, args: [fileURLToPath(import.meta.url), ...args] };
  return { mcpServers: { codegraph } };
}

export async function setup(call: Call): Promise<number> {
  const { configuration, stdout, stderr, signal } = call;
  const status = await whenSettled(call, undefined, (settled) => settled.status);
  const plan = planSetup(configuration, status, { caller: "pi-cgc", canServe: true });
  if (typeof plan === "string") {
    complain(call, plan);
    return EXIT.notDone;
  }
  if (plan.steps.length > 0 && !(await confirm(call, { title: SETUP_TITLE, text: plan.steps.join("\n") }, signal))) {
    if (!canAsk(call)) return refuseUnasked(call);
    print(stdout, "Nothing was changed.");
    return EXIT.notDone;
  }
  const entry = `For an MCP client other than Pi, add this to its settings:\n${printable(clientEntry(call.env))}`;
  if (!replacesUserServer(plan)) saveSetup(plan, configuration);
  if (plan.obstacle) {
    print(stdout, `The questions work without a graph. Try: pi-cgc callers NAME\n${entry}`);
    complain(call, plan.obstacle);
    return EXIT.notDone;
  }
  if (plan.installer) print(stderr, `The questions work already. Installing cgc with ${plan.installer.name}...`);
  await installFor(plan, configuration, signal);
  if (replacesUserServer(plan)) saveSetup(plan, configuration);
  const changed = {
    ...call,
    configuration: readConfiguration({ cwd: call.cwd, env: call.env, environmentWins: true }),
  };
  const code = plan.index ? await run(changed, "index") : EXIT.done;
  if (code !== EXIT.done) return code;
  print(stdout, "The code graph is set up. Try: pi-cgc callers NAME");
  print(stdout, entry);
  return EXIT.done;
}
