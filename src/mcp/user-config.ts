// Finds a `cgc mcp start` among the servers that the user has given Pi.
import { join } from "node:path";
import { readJsonFile } from "../config/json-file.ts";
import { agentDirectory } from "../config/load.ts";

interface Entry {
  command?: unknown;
  args?: unknown;
  url?: unknown;
  enabled?: unknown;
  exposure?: unknown;
}

export interface UserServer {
  name: string;
  /** The file that has the last word on it. */
  file: string;
  exposure?: string;
}

function entriesIn(file: string): [string, Entry][] {
  try {
    const servers = (readJsonFile(file) as { mcpServers?: Record<string, Entry | null> } | undefined)?.mcpServers;
    return Object.entries(servers ?? {}).map(([name, entry]) => [name, entry ?? {}]);
  } catch {
    return []; // Pi reports that itself, and starts none of them.
  }
}

function startsCgc({ command, args }: Entry): boolean {
  const line = [command, ...(Array.isArray(args) ? args : [])].join(" ");
  return /(?<!pi-)\b(cgc|codegraphcontext)\b.*\bmcp start\b/i.test(line);
}

export function findUserServer(options: {
  cwd: string;
  env: NodeJS.ProcessEnv;
  trusted: boolean;
}): UserServer | undefined {
  const files = [
    join(agentDirectory(options.env), "mcp.json"),
    ...(options.trusted ? [join(options.cwd, ".pi", "mcp.json")] : []),
  ];
  const servers = new Map<string, { entry: Entry; file: string }>();
  for (const file of files) {
    for (const [name, entry] of entriesIn(file)) {
      // A project's entry with no command only adjusts the user's.
      const base = entry.command === undefined && entry.url === undefined ? servers.get(name)?.entry : {};
      servers.set(name, { entry: { ...base, ...entry }, file });
    }
  }
  for (const [name, { entry, file }] of servers) {
    if (entry.enabled === false || !startsCgc(entry)) continue;
    return { name, file, ...(typeof entry.exposure === "string" && { exposure: entry.exposure }) };
  }
  return undefined;
}

/** How Pi's names for a server's tools begin. */
export function toolPrefix(server: string): string {
  return `mcp__${server.replace(/\W/g, "_")}__`;
}
