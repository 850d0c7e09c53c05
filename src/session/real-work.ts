// The machine's work, done with real files and a real cgc. The machine says whether through the bridge or the CLI.
import { setTimeout as pause } from "node:timers/promises";
import { NoBridge, type Readings, type Report, type Via, WorkFailure } from "../../machines/report.ts";
import { createEngineWork } from "../answers/host/client.ts";
import { removeOtherStores } from "../answers/store/folder.ts";
import { Bridge } from "../cgc/bridge.ts";
import { cgcEnvironment } from "../cgc/environment.ts";
import { findInterpreter, findProgram } from "../cgc/launcher.ts";
import { isRunning } from "../cgc/process-group.ts";
import { meaningOf, Refusal } from "../cgc/refusal.ts";
import { Runner } from "../cgc/runner.ts";
import type { Settings } from "../config/table.ts";
import { cacheFolder } from "../workspace/cache-folder.ts";
import { projectRoot } from "../workspace/project-root.ts";
import { doChore, projectOptions } from "./answers.ts";
import { BridgeIndexer } from "./bridge-indexer.ts";
import { CliIndexer } from "./cli-indexer.ts";
import { Files } from "./files.ts";
import type { Indexer, IndexerOptions } from "./indexer.ts";
import { listingOf } from "./projects.ts";
import type { Control, Work } from "./work.ts";

export interface WorkOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  settings: Settings;
  /** The name, in Pi, of a `cgc mcp start` of the user's own. */
  userServer?: string;
  /** How long the host may have the machine to itself before the first process is started. */
  headStartMs?: number;
}

/** Makes a value once, but tries again after a failure: cgc may be installed meanwhile. */
function untilFound<T>(find: () => Promise<T>): () => Promise<T> {
  let found: Promise<T> | undefined;
  return () => {
    found ??= find().catch((error) => {
      found = undefined;
      throw error;
    });
    return found;
  };
}

/** A removal has no verdict of its own, so whatever refuses it is a failure. */
function failRemoval(error: unknown): never {
  if (!(error instanceof Refusal)) throw error;
  const meaning = meaningOf(error);
  if (meaning instanceof WorkFailure) throw meaning;
  throw new WorkFailure(meaning.state === "busy" ? "timeout" : "not-understood", error.message);
}

export function createWork({ cwd, env, settings, userServer, headStartMs = 0 }: WorkOptions): Work {
  // Until cgc can tell the root, the directory stands for it.
  const readings: Readings = { root: cwd, ...(userServer && { userServer: { name: userServer, trouble: null } }) };
  const files = new Files(settings["index.maxSourceFiles"]);
  const options: IndexerOptions = { cwd, settings, runner: new Runner(), files, readings };
  const lifetime = new AbortController();
  let started: BridgeIndexer | undefined;

  const program = untilFound(async () => {
    await pause(headStartMs, undefined, { signal: lifetime.signal });
    const cgcEnv = cgcEnvironment(env);
    readings.executable = findProgram(settings["cgc.executable"], cgcEnv);
    return { executable: readings.executable, env: cgcEnv };
  });

  const cli = untilFound(async () => new CliIndexer(options, await program(), cacheFolder(env)));

  /** Resolves with the reason if there can be none. */
  const bridgeOrReason = untilFound(async () => {
    const { executable, env: cgcEnv } = await program();
    if (settings["cgc.bridge"] === "off") return "cgc.bridge is off";
    const python = settings["cgc.python"];
    const run = { cwd, env: cgcEnv, signal: lifetime.signal, timeoutMs: settings["cgc.versionProbeTimeoutMs"] };
    const interpreter = python
      ? { command: findProgram(python, cgcEnv), args: [], env: cgcEnv }
      : await findInterpreter(executable, options.runner, run);
    if (!interpreter) return `no Python was found behind ${executable}; set cgc.python if there is one`;
    lifetime.signal.throwIfAborted();
    Object.assign(readings, { via: "bridge", viaDetail: interpreter.command } satisfies Readings);
    started = new BridgeIndexer(new Bridge(interpreter, cacheFolder(env)), options);
    return started;
  });

  async function bridge(): Promise<BridgeIndexer> {
    const found = await bridgeOrReason();
    if (typeof found === "string") throw new NoBridge(found);
    return found;
  }

  async function indexer(via: Via, control: Control): Promise<Indexer> {
    if (via === "bridge") return bridge();
    if (readings.via === "bridge") await started?.release(control);
    return cli();
  }

  async function reported(control: Control, work: () => Promise<Report>): Promise<Report> {
    const began = Date.now();
    const report = await files.during(work).catch(async (error): Promise<Report> => {
      const meaning = error instanceof Refusal ? meaningOf(error) : error;
      if (meaning instanceof NoBridge) {
        // The machine keeps these two from here on.
        delete readings.via;
        delete readings.viaDetail;
      }
      if (meaning instanceof WorkFailure) meaning.readings = { ...readings };
      if (meaning instanceof WorkFailure || !(error instanceof Refusal)) throw meaning;
      // Drift is counted while the database is locked, too.
      const scan = meaning.state === "busy" && (await files.workspace?.scan(control.signal).catch(() => undefined));
      return { ...(scan && files.report(scan, readings)), finding: meaning };
    });
    if (report.finding.state === "unindexed") files.awaitGraph(began);
    return { ...report, readings: { ...report.readings, ...readings } };
  }

  // Until cgc has named the root, it is worked out from the files.
  const engine = createEngineWork(() =>
    projectOptions((readings.backend && readings.root) || projectRoot(cwd, env), env, settings),
  );

  return {
    engine,
    check: (via, control, mayCreate = false) =>
      reported(control, async () => (await indexer(via, control)).check(control, mayCreate)),
    index: (via, control) => reported(control, async () => (await indexer(via, control)).index(control)),
    rebuild: (plan, via, control) =>
      reported(control, async () => (await indexer(via, control)).rebuild(plan, control)),
    sync: ({ retryRefused }, control) =>
      reported(control, async () => {
        removeOtherStores(cacheFolder(env));
        return (await bridge()).sync(retryRefused, control);
      }),

    async scan(holder, { signal }) {
      const holderEnded = holder !== undefined && !isRunning(holder.pid);
      if (!files.workspace) throw new WorkFailure("not-understood", "there is no workspace to scan");
      return { ...files.report(await files.workspace.scan(signal), readings), holderEnded };
    },

    async staleNow(signal) {
      const drift = (await files.workspace?.scan(signal))?.drift;
      return drift && { files: drift.files, count: drift.added + drift.modified + drift.removed };
    },

    async remove(roots, control) {
      for (const root of roots) {
        await files.during(async () => (await bridge()).remove(root, control)).catch(failRemoval);
        await doChore("forget", projectOptions(root, env, settings));
      }
    },

    projects: async (control) => {
      const stored = await (await bridge()).projects(control);
      return listingOf(stored, await doChore("roots", projectOptions(cwd, env, settings)), control.signal);
    },
    watch: (onHint) => files.watch(onHint),
    concerns: (path) => files.workspace?.concerns(path),
    layout: () => files.workspace?.layout,
    listTools: async (signal) => (await bridge()).listTools(signal),
    callTool: async (call, signal) => (await bridge()).callTool(call, signal),

    async close() {
      lifetime.abort();
      await Promise.all([options.runner.close(), started?.close(), engine.ended()]);
    },
  };
}
