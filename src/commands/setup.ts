// Setup: what is missing between this machine and an agent that can ask the graph, said once and then done.
import type { Status } from "../../machines/status.ts";
import { editJsonFile, saveSetting } from "../config/save.ts";
import type { Key, Value } from "../config/table.ts";
import { type Caller, CGC_PACKAGE, explain, pipxCommands } from "../hud/explain.ts";
import { plain } from "../hud/text.ts";
import { projectRoot } from "../workspace/project-root.ts";
import { agentToolsOf, type Configuration } from "./configuration.ts";
import { findInstaller, type Installer, installCgc } from "./install.ts";

export interface SetupPlan {
  installer: Installer | undefined;
  /** The project to index, unless its graph is up to date. */
  index: string | undefined;
  settings: [Key, Value][];
  /** The question, a line for each step. Empty when there is nothing to do. */
  steps: string[];
}

export const SETUP_TITLE = "Set up the code graph?";

/** Only what the user has not chosen already, apart from turning the tools on. */
function settingsToSave(configuration: Configuration, canServe: boolean): [Key, Value][] {
  const { values, sources } = configuration.settings;
  const { userServer, inherited } = configuration;
  const wanted: [Key, Value][] = [];
  const suggest = (key: Key, value: Value) => sources[key] === "default" && wanted.push([key, value]);
  if (canServe && !values["mcp.serve"]) wanted.push(["mcp.serve", true]);
  if (canServe && userServer) {
    // All tools stay, since the user's prompts and scripts may name any of them.
    wanted.push(["mcp.inherit", userServer.name]);
    const { exposure } = userServer;
    if (exposure === "direct" || exposure === "deferred") wanted.push(["mcp.exposure", exposure]);
  } else if (canServe && !values["mcp.serve"] && !inherited) {
    suggest("mcp.tools", "core");
    if (sources["mcp.tools"] === "default" || values["mcp.tools"] === "core") suggest("mcp.exposure", "direct");
  }
  if (agentToolsOf(configuration) !== "hidden") suggest("agent.guidance", true);
  return wanted;
}

function stepsOf(plan: Omit<SetupPlan, "steps">, { settings, userServer }: Configuration, status: Status): string[] {
  const { installer, index } = plan;
  const sets = (key: Key) => plan.settings.some(([each]) => each === key);
  const gains = [
    sets("mcp.serve") && "the graph's tools",
    sets("agent.guidance") && "a short text on when to ask the graph",
  ];
  const purpose = gains.some(Boolean) ? `Give Pi's agent ${gains.filter(Boolean).join(", and ")}` : "Keep your choices";
  const saved = plan.settings.map(([key, value]) => `${key} = ${value}`).join(", ");
  const steps = [
    installer && `Install ${CGC_PACKAGE} from PyPI with ${installer.name}. This can take a few minutes.`,
    index && `${status.state === "drift" ? "Sync the graph of" : "Index"} ${index}. No source file is changed.`,
    saved && `${purpose}: save ${saved} in ${settings.files.user}.`,
    userServer &&
      sets("mcp.inherit") &&
      `Replace your own cgc server: set "enabled": false on the server ${userServer.name} in ${userServer.file}. ` +
        "Keep that entry: its env, cwd and toolExposure go on applying, and what it hides stays hidden.",
  ];
  return steps.filter((step) => typeof step === "string" && step !== "").map((step, at) => plain(`${at + 1}. ${step}`));
}

/** A string says why setup cannot go ahead, and what to do first. */
export function planSetup(
  configuration: Configuration,
  status: Status,
  { caller, canServe }: { caller: Caller; canServe: boolean },
): SetupPlan | string {
  const { settings, cwd, env } = configuration;
  const chosen = settings.sources["cgc.executable"] !== "default" || settings.sources["cgc.python"] !== "default";
  const missing = status.reason === "missing";
  if (missing && chosen) {
    const found = status.state === "unavailable" && status.detail ? ` (${plain(status.detail)})` : "";
    return `Your settings name a cgc or a Python that was not found${found}. Correct cgc.executable and cgc.python, or unset them so that setup can install cgc.`;
  }
  const blocked = status.state === "corrupt" || (status.state === "unavailable" && !status.activity && !missing);
  if (blocked) return `Setup cannot go ahead. ${explain(status, caller)}`;

  const installer = missing ? findInstaller(env) : undefined;
  if (missing && !installer) {
    const installers = "uv (https://docs.astral.sh/uv/) or pipx (https://pipx.pypa.io/)";
    return `cgc is not installed, and setup needs ${installers} to install it. Get one of them and run ${caller} setup again, or run ${pipxCommands()}.`;
  }
  const root = missing ? projectRoot(cwd, env) : (status.root ?? cwd);
  // A graph that only a rebuild can refresh is left to that command, which asks a question of its own.
  const index = status.state === "clean" || (status.state === "drift" && status.syncBlocked) ? undefined : root;
  const plan = { installer, index, settings: settingsToSave(configuration, canServe) };
  return { ...plan, steps: stepsOf(plan, configuration, status) };
}

/** Does every step but the index, which is the machine's work and needs a session with the new settings. */
export async function applySetup(plan: SetupPlan, configuration: Configuration, signal: AbortSignal): Promise<void> {
  const { settings, userServer, env } = configuration;
  const executable = plan.installer && (await installCgc(plan.installer, env, signal));
  if (executable) saveSetting(settings.files, "user", "cgc.executable", executable);
  for (const [key, value] of plan.settings) saveSetting(settings.files, "user", key, value);
  // Last: should an earlier step fail, the user's own server still runs, and no second one starts.
  if (userServer && replacesUserServer(plan)) {
    editJsonFile(userServer.file, ["mcpServers", userServer.name, "enabled"], false);
  }
}

export const replacesUserServer = ({ settings }: SetupPlan): boolean => settings.some(([key]) => key === "mcp.inherit");
