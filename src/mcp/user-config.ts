// Finds a `cgc mcp start` among the servers that the user has given Pi, and how Pi would start it.
import { join, resolve } from "node:path";
import { isObject, readJsonFile } from "../config/json-file.ts";
import { agentDirectory, expandHome } from "../config/load.ts";

interface Entry {
  command?: unknown;
  args?: unknown;
  url?: unknown;
  env?: unknown;
  cwd?: unknown;
  enabled?: unknown;
  exposure?: unknown;
  toolExposure?: unknown;
}

export interface UserServer {
  name: string;
  /** The file that has the last word on it. */
  file: string;
  exposure?: string;
  toolExposure?: Record<string, unknown>;
  /** What the entry adds to Pi's environment, with `--database` and `--path` as the variables that cgc makes of them. */
  env: Record<string, string>;
  /** Variables whose value is a command that Pi runs. We run none, so they are not in `env`. */
  computed: string[];
  cwd?: string;
}

interface Search {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Whether to read the project's `.pi/mcp.json` too. */
  trusted: boolean;
}

const FLAG_VARIABLES = {
  CGC_RUNTIME_DB_TYPE: /^(?:--database|--db|-db|-d)(?:=(.*))?$/,
  CGC_RUNTIME_DB_PATH: /^(?:--path|--db-path)(?:=(.*))?$/,
};

function entriesIn(file: string): [string, Entry][] {
  try {
    const servers = (readJsonFile(file) as { mcpServers?: Record<string, Entry | null> } | undefined)?.mcpServers;
    return Object.entries(servers ?? {}).map(([name, entry]) => [name, entry ?? {}]);
  } catch {
    return []; // Pi reports that itself, and starts none of them.
  }
}

const argumentsOf = ({ args }: Entry) => (Array.isArray(args) ? args.map(String) : []);

function startsCgc(entry: Entry): boolean {
  const line = [entry.command, ...argumentsOf(entry)].join(" ");
  return /(?<!pi-)\b(cgc|codegraphcontext)\b.*\bmcp start\b/i.test(line);
}

/** `$NAME` and `${NAME}` as Pi expands them; `$$` and `$!` stand for their second character. */
function expanded(value: string, env: NodeJS.ProcessEnv): string {
  return value.replace(
    /\$(?:([$!])|\{(\w+)\}|([A-Za-z_]\w*))/g,
    (_, escaped, braced, bare) => escaped ?? env[braced ?? bare] ?? "",
  );
}

function launchOf(entry: Entry, search: Search): Pick<UserServer, "env" | "computed" | "cwd"> {
  const given = Object.entries(isObject(entry.env) ? entry.env : {}).map(([name, value]) => ({
    name,
    value: `${value}`,
  }));
  const computed = given.filter(({ value }) => value.startsWith("!")).map(({ name }) => name);
  const env = Object.fromEntries(
    given.filter(({ name }) => !computed.includes(name)).map(({ name, value }) => [name, expanded(value, search.env)]),
  );
  const args = argumentsOf(entry);
  for (const [name, flag] of Object.entries(FLAG_VARIABLES)) {
    const at = args.findLastIndex((argument) => flag.test(argument));
    const value = at >= 0 && (flag.exec(args[at] ?? "")?.[1] ?? args[at + 1]);
    if (value) env[name] = expandHome(value, search.env);
  }
  const cwd = typeof entry.cwd === "string" ? resolve(search.cwd, expandHome(entry.cwd, search.env)) : undefined;
  if (env.CGC_RUNTIME_DB_PATH) env.CGC_RUNTIME_DB_PATH = resolve(cwd ?? search.cwd, env.CGC_RUNTIME_DB_PATH);
  return { env, computed, ...(cwd && { cwd }) };
}

/** The first cgc server that is enabled or, given a name, the one of that name, enabled or not. */
export function findUserServer(search: Search, named?: string): UserServer | undefined {
  const userFile = join(agentDirectory(search.env), "mcp.json");
  const servers = new Map<string, { entry: Entry; file: string }>();
  for (const file of [userFile, ...(search.trusted ? [join(search.cwd, ".pi", "mcp.json")] : [])]) {
    for (const [name, entry] of entriesIn(file)) {
      // A project's entry with no command only adjusts the user's, and not how that is started.
      const base = entry.command === undefined && entry.url === undefined ? servers.get(name)?.entry : undefined;
      const merged = base ? { ...base, ...entry, args: base.args, env: base.env, cwd: base.cwd } : entry;
      servers.set(name, { entry: merged, file });
    }
  }
  for (const [name, { entry, file }] of servers) {
    if ((named === undefined ? entry.enabled === false : name !== named) || !startsCgc(entry)) continue;
    return {
      name,
      file,
      ...launchOf(entry, search),
      ...(typeof entry.exposure === "string" && { exposure: entry.exposure }),
      ...(isObject(entry.toolExposure) && { toolExposure: entry.toolExposure }),
    };
  }
  return undefined;
}

/** How Pi's names for a server's tools begin. */
export function toolPrefix(server: string): string {
  return `mcp__${server.replace(/\W/g, "_")}__`;
}
