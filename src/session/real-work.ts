// The machine's work, done with real files and a real cgc: through the bridge where one can run, else through the CLI.
import { setTimeout as pause } from "node:timers/promises";
import { type Facts, type Report, WorkFailure } from "../../machines/report.ts";
import { Bridge, Refusal } from "../cgc/bridge.ts";
import { cgcEnvironment } from "../cgc/environment.ts";
import { findingIn, isRunning } from "../cgc/findings.ts";
import { findInterpreter, findProgram } from "../cgc/launcher.ts";
import { Runner } from "../cgc/runner.ts";
import type { Settings } from "../config/table.ts";
import { cacheFolder } from "../workspace/cache-folder.ts";
import { BridgeIndexer } from "./bridge-indexer.ts";
import { CliIndexer } from "./cli-indexer.ts";
import { Files } from "./files.ts";
import type { Indexer, IndexerOptions } from "./indexer.ts";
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

interface Indexers {
  bridge: BridgeIndexer | undefined;
  cli: CliIndexer;
}

export function createWork({ cwd, env, settings, userServer, headStartMs = 0 }: WorkOptions): Work {
  // Until cgc can tell the root, the directory stands for it.
  const facts: Facts = { root: cwd, ...(userServer && { userServer: { name: userServer, trouble: null } }) };
  const files = new Files();
  const options: IndexerOptions = { cwd, settings, runner: new Runner(), files, facts };
  const lifetime = new AbortController();
  const bridges: BridgeIndexer[] = [];
  let found: Promise<Indexers> | undefined;

  function withoutBridge(why: string): undefined {
    Object.assign(facts, { via: "cli", viaDetail: why } satisfies Facts);
  }

  async function findBridge(
    executable: string,
    cgcEnv: NodeJS.ProcessEnv,
    cache: string,
  ): Promise<BridgeIndexer | undefined> {
    if (settings["cgc.bridge"] === "off") return withoutBridge("cgc.bridge is off");
    const python = settings["cgc.python"];
    const run = { cwd, env: cgcEnv, signal: lifetime.signal, timeoutMs: settings["cgc.versionProbeTimeoutMs"] };
    const interpreter = python
      ? { command: findProgram(python, cgcEnv), args: [], env: cgcEnv }
      : await findInterpreter(executable, options.runner, run);
    if (!interpreter) return withoutBridge(`no Python was found behind ${executable}; set cgc.python if there is one`);
    lifetime.signal.throwIfAborted();
    Object.assign(facts, { via: "bridge", viaDetail: interpreter.command } satisfies Facts);
    const bridge = new BridgeIndexer(new Bridge(interpreter, cache), options);
    bridges.push(bridge);
    return bridge;
  }

  async function findIndexers(): Promise<Indexers> {
    await pause(headStartMs, undefined, { signal: lifetime.signal });
    const cgcEnv = cgcEnvironment(env);
    const executable = findProgram(settings["cgc.executable"], cgcEnv);
    facts.executable = executable;
    const cache = cacheFolder(env);
    return {
      bridge: await findBridge(executable, cgcEnv, cache),
      cli: new CliIndexer(options, { executable, env: cgcEnv }, cache),
    };
  }

  /** Found once a session, but looked for again while that fails: cgc may be installed meanwhile. */
  function indexers(): Promise<Indexers> {
    found ??= findIndexers().catch((error) => {
      found = undefined;
      throw error;
    });
    return found;
  }

  async function reported(control: Control, work: (indexers: Indexers) => Promise<Report>): Promise<Report> {
    try {
      const report = await files.during(async () => work(await indexers()));
      return { ...report, facts: { ...report.facts, ...facts } };
    } catch (error) {
      const finding = findingIn(error);
      // Drift is counted while the database is held, too.
      const scan =
        finding.state === "busy" ? await files.workspace?.scan(control.signal).catch(() => undefined) : undefined;
      return { ...(scan ? files.report(scan, facts) : { facts: { ...facts } }), finding };
    }
  }

  async function check(current: Indexers, control: Control): Promise<Report> {
    try {
      return await (current.bridge ?? current.cli).check(control);
    } catch (error) {
      if (!(error instanceof Refusal && error.reason === "no-bridge")) throw error;
      await current.bridge?.close();
      current.bridge = withoutBridge(error.message);
      return current.cli.check(control);
    }
  }

  /** SCIP is a pipeline of cgc's that only its CLI runs. */
  async function build(
    { bridge, cli }: Indexers,
    control: Control,
    use: (indexer: Indexer) => Promise<Report>,
  ): Promise<Report> {
    if (bridge && facts.syncBlocked !== "scip") return use(bridge);
    await bridge?.letGo(control);
    return use(cli);
  }

  async function theBridge(): Promise<BridgeIndexer> {
    const { bridge } = await indexers();
    if (bridge) return bridge;
    throw new WorkFailure("misconfigured", `this needs the bridge, but ${facts.viaDetail}`);
  }

  return {
    check: (control) => reported(control, (current) => check(current, control)),
    index: (control) => reported(control, (current) => build(current, control, (indexer) => indexer.index(control))),
    rebuild: (plan, control) =>
      reported(control, (current) => build(current, control, (indexer) => indexer.rebuild(plan, control))),
    sync: (control) => reported(control, async () => (await theBridge()).sync(control)),

    async scan(holder, { signal }) {
      const holderEnded = holder !== undefined && !isRunning(holder.pid);
      try {
        if (!files.workspace) throw new WorkFailure("not-understood", "there is no workspace to scan");
        return { ...files.report(await files.workspace.scan(signal), facts), holderEnded };
      } catch (error) {
        return { finding: findingIn(error) };
      }
    },

    layout: () => files.workspace?.layout,
    watch: (onHint) => files.watch(onHint),
    concerns: (path) => files.workspace?.concerns(path),
    askServer: async (method, params, signal) => (await theBridge()).askServer(method, params, signal),

    async close() {
      lifetime.abort();
      await Promise.all([options.runner.close(), ...bridges.map((bridge) => bridge.close())]);
    },
  };
}
