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
  /** Why there can be no graph, and what to do about it. The questions need none. */
  obstacle: string | undefined;
}

export const SETUP_TITLE = "Set up the code graph?";

/** Only what the user has not chosen already, apart from turning the tools on. */
function settingsToSave(configuration: Configuration, canServe: boolean): [Key, Value][] {
  const { values, sources } = configuration.settings;
  const { userServer, inherited } = configuration;
  const wanted: [Key, Value][] = [];
  const suggest = (key: Key, value: Value) => sources[key] === "default" && wanted.push([key, value]);
  if (!values["mcp.serve"]) wanted.push(["mcp.serve", true]);
  if (canServe && userServer) {
    // All tools stay, since the user's prompts and scripts may name any of them.
    wanted.push(["mcp.inherit", userServer.name]);
    const { exposure } = userServer;
    if (exposure === "direct" || exposure === "deferred") wanted.push(["mcp.exposure", exposure]);
  } else if (canServe && !values["mcp.serve"] && !inherited) {
    suggest("mcp.tools", "core");
    if (sources["mcp.tools"] === "default" || values["mcp.tools"] === "core") suggest("mcp.exposure", "direct");
  }
  const isHidden = agentToolsOf(configuration) === "hidden";
  for (const key of ["agent.guidance", "agent.editNotes", "agent.searchNotes"] as const)
    if (!isHidden) suggest(key, true);
  return wanted;
}

function stepsOf(plan: Omit<SetupPlan, "steps">, { settings, userServer }: Configuration, status: Status): string[] {
  const { installer, index } = plan;
  const sets = (key: Key) => plan.settings.some(([each]) => each === key);
  const gains = [
    sets("mcp.serve") && "the graph's tools",
    sets("agent.guidance") && "a short text on when to ask them",
    (sets("agent.editNotes") || sets("agent.searchNotes")) && "brief notes under its edits and searches",
  ];
  const purpose = gains.some(Boolean)
    ? `Give Pi's agent ${new Intl.ListFormat("en").format(gains.filter((gain) => gain !== false))}`
    : "Keep your choices";
  const saved = plan.settings.map(([key, value]) => `${key} = ${value}`).join(", ");
  const steps = [
    saved && `${purpose}: save ${saved} in ${settings.files.user}.`,
    installer && `Install ${CGC_PACKAGE} from PyPI with ${installer.name}. This can take a few minutes.`,
    index && `${status.state === "drift" ? "Sync the graph of" : "Index"} ${index}. No source file is changed.`,

    userServer &&
      sets("mcp.inherit") &&
      `Replace your own cgc server: set "enabled": false on the server ${userServer.name} in ${userServer.file}. ` +
        "Keep that entry: its env, cwd and toolExposure go on applying, and what it hides stays hidden.",
  ];
  return steps.filter((step) => typeof step === "string" && step !== "").map((step, at) => plain(`${at + 1}. ${step}`));
}

function obstacleTo({ settings, env }: Configuration, status: Status, caller: Caller): string | undefined {
  const chosen = settings.sources["cgc.executable"] !== "default" || settings.sources["cgc.python"] !== "default";
  const missing = status.reason === "missing";
  if (missing && chosen) {
    const found = status.state === "unavailable" && status.detail ? ` (${plain(status.detail)})` : "";
    return `Your settings name a cgc or a Python that was not found${found}. Correct cgc.executable and cgc.python, or unset them so that setup can install cgc.`;
  }
  const blocked = status.state === "corrupt" || (status.state === "unavailable" && !status.activity && !missing);
  if (blocked) return `The graph cannot be set up. ${explain(status, caller)}`;
  if (!missing || findInstaller(env)) return undefined;
  const installers = "uv (https://docs.astral.sh/uv/) or pipx (https://pipx.pypa.io/)";
  return `cgc is not installed, and setup needs ${installers} to install it. Get one of them and run ${caller} setup again, or run ${pipxCommands()}.`;
}

/** A string says why nothing can be done, and what to do first. */
export function planSetup(
  configuration: Configuration,
  status: Status,
  { caller, canServe }: { caller: Caller; canServe: boolean },
): SetupPlan | string {
  const { cwd, env, userServer } = configuration;
  const obstacle = obstacleTo(configuration, status, caller);
  const settings = settingsToSave(configuration, canServe);
  // The user's own server is not replaced by one that has no graph.
  if (obstacle && (settings.length === 0 || userServer || status.reason === "root-refused")) return obstacle;
  const missing = status.reason === "missing";
  const installer = missing && !obstacle ? findInstaller(env) : undefined;
  const root = missing ? projectRoot(cwd, env) : (status.root ?? cwd);
  // A graph that only a rebuild can refresh is left to that command, which asks a question of its own.
  const isIndexed = status.state === "clean" || (status.state === "drift" && status.syncBlocked);
  const plan = { installer, index: isIndexed || obstacle ? undefined : root, settings, obstacle };
  return { ...plan, steps: stepsOf(plan, configuration, status) };
}

/** The step that takes no time, and so comes first. */
export function saveSetup(plan: SetupPlan, { settings, userServer }: Configuration): void {
  for (const [key, value] of plan.settings) saveSetting(settings.files, "user", key, value);
  // Last: should an earlier step fail, the user's own server still runs, and no second one starts.
  if (userServer && replacesUserServer(plan)) {
    editJsonFile(userServer.file, ["mcpServers", userServer.name, "enabled"], false);
  }
}

export async function installFor(
  { installer }: SetupPlan,
  { settings, env }: Configuration,
  signal: AbortSignal,
): Promise<void> {
  const executable = installer && (await installCgc(installer, env, signal));
  if (executable) saveSetting(settings.files, "user", "cgc.executable", executable);
}

export const replacesUserServer = ({ settings }: SetupPlan): boolean => settings.some(([key]) => key === "mcp.inherit");
