// src/commands holds what `/cgc` and `pi-cgc` share.
// This file gathers all that the user has configured: our settings, and a cgc server of their own in Pi's mcp.json.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isPerRepo } from "../cgc/cli-location.ts";
import { readJsonFile } from "../config/json-file.ts";
import { agentDirectory, homeOf, type LoadedSettings, loadSettings } from "../config/load.ts";
import type { AgentTools } from "../hud/words.ts";
import { findUserServer, type UserServer } from "../mcp/user-config.ts";

interface Start {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Whether Pi trusts this project. Undefined where nobody can say: in a shell, and in an older Pi. */
  trusted?: boolean | undefined;
  /** In a shell, a variable given for one command must win over the entry's. In Pi the entry wins, as it does for Pi. */
  environmentWins?: boolean;
}

export interface Configuration {
  settings: LoadedSettings;
  /** The user's own server, if it is enabled. */
  userServer: UserServer | undefined;
  /** That server, or the disabled one that `mcp.inherit` names. We use the database that it would. */
  inherited: UserServer | undefined;
  /** Where, and with which variables, cgc is to be run. */
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** A broken mcp.json would otherwise change the database, and show hidden tools, in silence. */
function whyNotInherited(name: string, env: NodeJS.ProcessEnv): string[] {
  try {
    readJsonFile(join(agentDirectory(env), "mcp.json"));
    return []; // The entry may be another project's.
  } catch (error) {
    return [
      `${(error as Error).message}. Until you correct it, the database and hidden tools of its server ${name} do not apply.`,
    ];
  }
}

export function readConfiguration({ cwd, env, trusted, environmentWins }: Start): Configuration {
  const settings = loadSettings({ cwd, env });
  // An entry of the project's can be named without trust. Its variables could run code, so they need it.
  const userServer = findUserServer({ cwd, env, trusted: trusted !== false });
  const search = { cwd, env, trusted: trusted === true };
  const inherit = settings.values["mcp.inherit"];
  const inherited = findUserServer(search) ?? (inherit ? findUserServer(search, inherit) : undefined);
  if (inherit && !inherited) settings.warnings.push(...whyNotInherited(inherit, env));
  for (const name of inherited?.computed.filter((each) => env[each] === undefined) ?? []) {
    settings.warnings.push(
      `${name} in ${inherited?.file} is a command, which only Pi runs. Set it in the environment or with cgc config set.`,
    );
  }
  const merged = environmentWins ? { ...inherited?.env, ...env } : { ...env, ...inherited?.env };
  // Only in cgc's per-repo mode does the folder choose the database.
  const own = inherited?.cwd;
  const folder = own && existsSync(join(own, ".codegraphcontext")) && isPerRepo(homeOf(merged)) ? own : cwd;
  return { settings, userServer, inherited, cwd: folder, env: merged };
}

function hidesEverything({ exposure, toolExposure = {} }: UserServer): boolean {
  return exposure === "hidden" && Object.values(toolExposure).every((each) => each === "hidden");
}

/** Where Pi's agent gets the graph's tools from. A host that takes no MCP server gets them as its own kind. */
export function agentToolsOf({ settings, userServer, inherited }: Configuration, canServe = true): AgentTools {
  const serves = settings.values["mcp.serve"];
  if (!userServer && !serves) return "none";
  if (inherited && hidesEverything(inherited)) return "hidden";
  return userServer && (canServe || !serves) ? "own-server" : "served";
}
