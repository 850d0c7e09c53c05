// A scratch HOME with the pinned real cgc on its PATH, and scratch projects beside it.
import { createHash, randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { cacheFolder, PINNED_CGC } from "../../scripts/tools.mjs";
import { type Graph, graphLines, type LineOptions } from "./graph.ts";
import { processesUnder } from "./processes.ts";
import { type Env, run } from "./run.ts";
import { treeKey } from "./tree-key.ts";
import { until } from "./until.ts";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const venv = process.env.PI_CGC_VENV ?? join(cacheFolder, `cgc-${PINNED_CGC}`);
const DUMP = join(repository, "test/support/dump.py");

export const BACKENDS = ["falkordb", "kuzudb", "ladybugdb"] as const;
export type Backend = (typeof BACKENDS)[number];
export type Sandbox = ReturnType<typeof createSandbox>;

/** Writes files with their folders; null removes one. */
export function writeFiles(root: string, files: Record<string, string | Buffer | null>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    if (content === null) fs.rmSync(path, { recursive: true, force: true });
    else {
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, content);
    }
  }
}

/** With no `backend`, cgc is left to choose, as it is for a new user, and is expected to choose FalkorDB. */
export function createSandbox(options: { backend?: Backend; env?: Env; folder?: string } = {}) {
  if (options.folder) {
    fs.rmSync(options.folder, { recursive: true, force: true });
    fs.mkdirSync(options.folder);
  }
  // A long socket path makes FalkorDB fall back to Kuzu.
  const folder = fs.realpathSync(options.folder ?? fs.mkdtempSync("/tmp/cgc-"));
  const home = join(folder, "h");
  const agentDir = join(home, ".pi", "agent");
  fs.mkdirSync(agentDir, { recursive: true });

  const env: Env = {
    PATH: [join(venv, "bin"), dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin"].join(delimiter),
    HOME: home,
    XDG_CACHE_HOME: join(home, ".cache"),
    PI_CODING_AGENT_DIR: agentDir,
    LANG: "C.UTF-8",
    PI_OFFLINE: "1",
    PI_SKIP_VERSION_CHECK: "1",
    PI_TELEMETRY: "0",
    ...(options.backend && { DEFAULT_DATABASE: options.backend }),
    ...options.env,
  };
  const backend = env.DEFAULT_DATABASE ?? "falkordb";
  const cleanUps: (() => unknown)[] = [];

  const exec = (program: string, args: string[], cwd: string, extra?: Env) =>
    run(program, args, { cwd, env: { ...env, ...extra } });
  const piCgc = (args: string[], cwd: string, extra?: Env) =>
    exec(process.execPath, [join(repository, "dist/cli.js"), ...args], cwd, extra);

  async function readGraph(root: string, ...flags: string[]): Promise<Graph> {
    const out = join(folder, `${randomUUID()}.json`);
    const python = join(venv, "bin/python");
    // Ladybug can fail to open, in place of saying that it is locked, while a session is closing it.
    const leased = join(home, ".codegraphcontext/global/db");
    const queue = backend === "ladybugdb" && fs.existsSync(leased) ? ["flock", leased] : ["env"];
    const [program, ...args] = [...queue, python, DUMP, out, backend, ...flags];
    const ran = await exec(program, args, root, { PYTHONSAFEPATH: "1" });
    if (ran.code !== 0) throw new Error(`The dump failed:\n${ran.stdout}${ran.stderr}`);
    return JSON.parse(fs.readFileSync(out, "utf8"));
  }

  /** What a fresh index depends on. Names that begin with CGC_ are our own settings, or move the database. */
  function cgcOptions(): Env {
    const shapesGraph = ([name]: [string, unknown]) => !/^(CGC_|PI_|XDG_|NEO4J_|PATH$|HOME$)/.test(name);
    return Object.fromEntries(Object.entries(env).filter(shapesGraph).sort());
  }

  return {
    folder,
    home,
    agentDir,
    env,
    backend,
    exec,
    piCgc,
    readGraph,

    /** Makes a project from a folder of test/samples, or from files, and returns its root. */
    project(name: string, content: string | Record<string, string | Buffer>): string {
      const root = join(folder, name);
      fs.mkdirSync(root, { recursive: true });
      if (typeof content !== "string") writeFiles(root, content);
      else fs.cpSync(join(repository, "test/samples", content), root, { recursive: true });
      return root;
    },

    cgc: (args: string[], cwd: string, extra?: Env) =>
      exec(join(venv, "bin/cgc"), args, cwd, { COLUMNS: "10000", TTY_COMPATIBLE: "0", ...extra }),

    async status(cwd: string, extra?: Env) {
      const { stdout, stderr } = await piCgc(["status", "--json"], cwd, extra);
      if (!stdout.startsWith("{")) throw new Error(`pi-cgc status printed no JSON:\n${stdout}${stderr}`);
      return JSON.parse(stdout);
    },

    /** `pi-cgc` as a user whom file modes bind, which root is not, and optionally with a largest file size. */
    restricted(args: string[], cwd: string, { fileBytes = "unlimited" as number | string, env: extra = {} } = {}) {
      const bound = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
      const cli = [process.execPath, join(repository, "dist/cli.js"), ...args];
      return exec("prlimit", [`--fsize=${fileBytes}`, ...bound, ...cli], cwd, extra);
    },

    /** Returns the function that brings this HOME, and so its databases and caches, back to what it is now. */
    snapshot(part = ""): () => void {
      const [original, copy] = [join(home, part), join(folder, randomUUID())];
      fs.cpSync(original, copy, { recursive: true, preserveTimestamps: true });
      return () => {
        fs.rmSync(original, { recursive: true, force: true });
        fs.cpSync(copy, original, { recursive: true, preserveTimestamps: true });
      };
    },

    /** This HOME's whole database, with paths relative to `root`. Fails where there is none. */
    dump: async (root: string, lines?: LineOptions) => graphLines(await readGraph(root), root, lines),

    /** What plain `cgc index` makes of the folder in a fresh HOME. Takes seconds, so it is kept in the user's cache. */
    async freshDump(root: string, lines?: LineOptions): Promise<string[]> {
      const inputs = [basename(venv), backend, cgcOptions(), treeKey(root), fs.readFileSync(DUMP, "utf8")];
      const key = createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
      const file = join(cacheFolder, "fresh-dumps", `${key}.json`);
      if (!fs.existsSync(file)) {
        const fresh = createSandbox({ env: cgcOptions() });
        const graph = await fresh.readGraph(root, "--index-first").finally(fresh.dispose);
        const partial = `${randomUUID()}.partial`;
        writeFiles(dirname(file), { [partial]: JSON.stringify({ root, graph }) });
        fs.renameSync(join(dirname(file), partial), file);
      }
      const kept = JSON.parse(fs.readFileSync(file, "utf8"));
      return graphLines(kept.graph, kept.root, lines);
    },

    processes: () => processesUnder(folder),

    onDispose: (cleanUp: () => unknown) => void cleanUps.push(cleanUp),

    /** Ends whatever was started in the sandbox, and removes it. */
    async dispose(): Promise<void> {
      for (const cleanUp of cleanUps.splice(0)) await cleanUp();
      await until(() => {
        const left = processesUnder(folder);
        for (const { pid } of left) {
          try {
            process.kill(pid, "SIGKILL");
          } catch {
            // It has just ended by itself.
          }
        }
        return left.length === 0;
      });
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}
