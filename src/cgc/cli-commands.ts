// Probe, create and rebuild through the cgc CLI. No CLI command is a safe sync, so there is none here.
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createConnection } from "node:net";
import { basename, dirname, join } from "node:path";
import type { Repair, Report } from "../../machines/report.ts";
import type { Child } from "./child.ts";
import { type CliLocation, isBrokenRedisDump } from "./cli-location.ts";
import { rowsIn, troubleIn } from "./cli-output.ts";
import { CONSTANTS } from "./constants.ts";
import { Refusal } from "./refusal.ts";
import type { Output, Run, Runner } from "./runner.ts";

const COMPANIONS: Record<string, string[]> = CONSTANTS.companionSuffixes;
const POSITIONAL_LABELS = "Function Class Trait Interface Macro Variable Struct Enum Union Record Property".split(" ");

export interface CliSetting {
  runner: Runner;
  executable: string;
  env: NodeJS.ProcessEnv;
  location: CliLocation;
  /** An empty folder of ours. cgc takes settings, PYTHONPATH among them, from the files of its working directory. */
  neutralFolder: string;
  timeoutMs: number;
  maintenanceTimeoutMs: number;
  signal: AbortSignal;
  /** The lease's descriptor. */
  holding: number;
}

/** `cgc query` takes no parameters. */
const quoted = (text: string) => `"${text.replaceAll("\\", "\\\\").replaceAll('"', '\\"')}"`;

export function repairFor({ backend, database }: CliLocation, scope: Repair["scope"]): Repair {
  const companions = COMPANIONS[backend] ?? [];
  const suffixes = { project: [], wal: [".wal"], database: ["", ...companions] }[scope];
  return { scope, files: suffixes.map((suffix) => database + suffix).filter((file) => existsSync(file)), affects: [] };
}

export function moveAside({ files }: Repair): Report["movedAside"] {
  const folder = `damaged-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}-${process.pid}`;
  // The WAL goes first: a database without its WAL opens, and the reverse does not.
  return files.toReversed().map((from) => {
    const to = join(dirname(from), folder, basename(from));
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
    return { from, to };
  });
}

export class CliCommands {
  readonly #setting: CliSetting;

  constructor(setting: CliSetting) {
    this.#setting = setting;
  }

  at(location: CliLocation): CliCommands {
    return new CliCommands({ ...this.#setting, location });
  }

  async #cgc(args: string[], more: Partial<Run> = {}): Promise<Output> {
    const { runner, executable, env, location, neutralFolder, timeoutMs, signal, holding } = this.#setting;
    // Or per-repo mode would copy the user's passwords into a new one.
    mkdirSync(join(neutralFolder, ".codegraphcontext"), { recursive: true });
    const pinned = {
      ...location.shaping,
      CGC_IGNORE_PROJECT_ENV: "1",
      CGC_RUNTIME_DB_TYPE: location.backend,
      ...(location.embedded && { CGC_RUNTIME_DB_PATH: location.database }),
    };
    const run = {
      command: executable,
      args,
      cwd: neutralFolder,
      env: { ...env, ...pinned },
      timeoutMs,
      signal,
      holding,
    };
    const output = await runner.run({ ...run, ...more });
    const trouble = troubleIn(output);
    if (trouble)
      throw new Refusal({ ...trouble, repair: "scope" in trouble ? repairFor(location, trouble.scope) : undefined });
    return output;
  }

  /** The first of these roots that is indexed. */
  async findRoot(candidates: string[]): Promise<{ root: string; indexedAt: string } | undefined> {
    const { location } = this.#setting;
    const { backend, database } = location;
    const broken = (detail: string) =>
      new Refusal({ reason: "will-not-open", detail, repair: repairFor(location, "database") });
    if (location.embedded && !existsSync(database)) {
      if (existsSync(`${database}.wal`)) throw broken(`${database}.wal is there without its database`);
      return undefined;
    }
    if (backend === "falkordb" && isBrokenRedisDump(database)) throw broken(`${database} is cut short or overwritten`);

    // Paths come back as numbers, since rich would eat a `[id]` in them.
    const cases = candidates.map((root, at) => `WHEN ${quoted(root.replaceAll("\\", "/"))} THEN ${at}`).join(" ");
    const columns = `CASE r.path ${cases} ELSE -1 END AS at, r.indexed_at AS indexedAt, substring("ab", 1, 1) AS dialect`;
    const rows = rowsIn(await this.#cgc(["query", `OPTIONAL MATCH (r:Repository) RETURN ${columns}`]));
    if (backend === "falkordb" && rows[0]?.dialect === "a") {
      throw new Refusal({ reason: "fallback", detail: "FalkorDB does not start, so cgc silently uses Kuzu" });
    }
    const [found] = rows
      .filter(({ at, indexedAt }) => indexedAt && at !== -1)
      .sort((a, b) => Number(a.at) - Number(b.at));
    const root = found && candidates[Number(found.at)];
    return root ? { root, indexedAt: String(found.indexedAt) } : undefined;
  }

  async count(root: string): Promise<{ functions: number; cutOff: number }> {
    const prefix = quoted(`${root.replaceAll("\\", "/")}/`);
    const query = `MATCH (n:Function) WHERE n.path STARTS WITH ${prefix} OPTIONAL MATCH (f:File)-[:CONTAINS]->(n)`;
    const [row] = rowsIn(await this.#cgc(["query", `${query} RETURN count(n) AS functions, count(f) AS attached`]));
    return { functions: Number(row?.functions ?? 0), cutOff: Number(row?.functions ?? 0) - Number(row?.attached ?? 0) };
  }

  /** The bridge's remedy for FalkorDB's lost writes. `cgc query` refuses it, so it goes to the redis of an idle server. */
  async #dropBrokenIndexes({ process: server }: Child): Promise<void> {
    const { location, env, signal } = this.#setting;
    server.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    for (let said = ""; !said.includes('"jsonrpc"'); ) said += await once(server.stdout, "data", { signal });
    const redis = createConnection(join(dirname(location.database), "falkordb.sock"));
    try {
      for (const label of POSITIONAL_LABELS) {
        const query = `DROP INDEX FOR (n:${label}) ON (n.occurrence_index)`;
        redis.write(`GRAPH.QUERY ${quoted(env.FALKORDB_GRAPH_NAME ?? "codegraph")} ${quoted(query)}\r\n`);
        await once(redis, "data", { signal });
      }
    } finally {
      redis.destroy();
    }
  }

  async index(root: string, { force }: { force: boolean }): Promise<void> {
    const { location, maintenanceTimeoutMs } = this.#setting;
    if (location.backend === "falkordb" && existsSync(location.database)) {
      await this.#cgc(["mcp", "start"], { writes: true, converse: (child) => this.#dropBrokenIndexes(child) });
    }
    const context = location.context.startsWith("named:") ? ["--context", location.context.slice("named:".length)] : [];
    const ignoreFile = join(root, ".cgcignore");
    const hadIgnoreFile = existsSync(ignoreFile);
    try {
      await this.#cgc(["index", root, ...context, ...(force ? ["--force"] : [])], {
        writes: true,
        timeoutMs: maintenanceTimeoutMs,
      });
    } finally {
      // cgc has left one there that holds only its defaults.
      const made = !hadIgnoreFile && existsSync(ignoreFile);
      if (made && readFileSync(ignoreFile, "utf8").startsWith("# Auto-generated")) rmSync(ignoreFile);
    }
  }
}

/** What cgc does at its first command in per-repo mode, less copying the user's passwords there. */
export function createLocalContext({ context, folder, backendAsked }: CliLocation): void {
  if (context !== "per-repo" || existsSync(join(folder, "config.yaml"))) return;
  mkdirSync(join(folder, "db"), { recursive: true });
  writeFileSync(join(folder, "config.yaml"), `database: ${backendAsked}\n`);
}
