// What the extension costs Pi: at its start, at an edit, while scanning, and when idle.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { BRIDGE_TIMES } from "../../machines/limits.ts";
import { piFollowed } from "../../test/support/agent.ts";
import { commitAll } from "../../test/support/edits.ts";
import { liveSession } from "../../test/support/live.ts";
import { piRpc } from "../../test/support/pi.ts";
import { createSandbox, repository, type Sandbox, writeFiles } from "../../test/support/sandbox.ts";
import { copyPythonPackage, succeeding } from "./corpus.ts";
import { median, type Row, ratio, repeated, spread, timed } from "./measure.ts";

const MANY_FILES = 50_000;

/** From spawning Pi to its first answer. Runs with and without take turns, so that both meet the same machine. */
async function benchStart(sandbox: Sandbox, root: string, report: (row: Row) => void): Promise<void> {
  const empty = join(sandbox.project("empty-extension", { "index.mjs": "export default () => {};\n" }), "index.mjs");
  async function once(extension: boolean | string): Promise<number> {
    const start = performance.now();
    const pi = piRpc(sandbox, root, { extension });
    pi.send({ type: "get_state" });
    await new Promise((resolve) => pi.child.stdout.once("data", resolve));
    const taken = performance.now() - start;
    await pi.quit();
    return taken;
  }
  const samples = { none: [] as number[], empty: [] as number[], ours: [] as number[] };
  for (let round = 0; round < 31; round++) {
    samples.none.push(await once(false));
    samples.empty.push(await once(empty));
    samples.ours.push(await once(true));
  }
  const added = (base: number[]) => median(samples.ours.map((ms, round) => ms - (base[round] ?? 0))).toFixed(0);
  report({ measure: "Pi's start, no extension", result: spread(samples.none) });
  const result = `${spread(samples.ours)}: ${added(samples.none)} ms more, ${added(samples.empty)} ms more than with an empty extension`;
  report({ measure: "Pi's start, with ours", result });
}

/** Importing the bundle and calling its factory, inside Pi, from a fresh copy that no cache has seen. */
async function benchLoad(sandbox: Sandbox, root: string, report: (row: Row) => void): Promise<void> {
  const loader = `export default async (pi) => {
    const start = performance.now();
    (await import("./extension.mjs")).default(pi);
    console.error("loaded in", performance.now() - start);
  };`;
  const bundle = readFileSync(join(repository, "dist/extension.js"));
  const samples = await repeated(11, async (round) => {
    const copy = sandbox.project(`copy${round}`, { "loader.mjs": loader, "extension.mjs": bundle });
    const { stderr } = await piRpc(sandbox, root, { extension: join(copy, "loader.mjs") }).quit();
    return Number(/loaded in (\S+)/.exec(stderr)?.[1]);
  });
  report({ measure: "loading the extension, cold", result: spread(samples) });
}

async function benchQuit(sandbox: Sandbox, root: string, report: (row: Row) => void): Promise<void> {
  const samples = await repeated(5, async () => {
    const pi = piFollowed(sandbox, root);
    await pi.rests("clean");
    return timed(pi.quit);
  });
  report({ measure: "quitting Pi when `ready`, with bridge and redis still up", result: spread(samples) });
}

async function benchEditAndIdle(sandbox: Sandbox, root: string, report: (row: Row) => void): Promise<void> {
  const session = liveSession(sandbox, root, { watch: true });
  const noticed = await repeated(7, async () => {
    await session.settled(({ state }) => state === "clean");
    const left = session.until(({ state }) => state !== "clean");
    return timed(() => {
      appendFileSync(join(root, "panel.py"), "\n");
      return left;
    });
  });
  report({ measure: "from a write to leaving `ready`", result: spread(noticed) });

  await session.settled(({ state }) => state === "clean");
  await pause(BRIDGE_TIMES.exit + 5_000);
  const before = process.cpuUsage();
  await pause(10_000);
  const { user, system } = process.cpuUsage(before);
  const timers = process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
  const result = `${sandbox.processes().length} processes, ${timers} timers, ${((user + system) / 1000).toFixed(1)} ms of CPU in 10 s`;
  report({ measure: "idle, after the bridge's idle time", result });
  await session.stop();
}

async function benchScan(sandbox: Sandbox, report: (row: Row) => void): Promise<void> {
  const root = join(sandbox.folder, "many");
  for (let at = 0; at < MANY_FILES; at++) {
    writeFiles(root, { [`package${at % 40}/module${at % 2_000}/file${at}.ts`]: `export const value = ${at};\n` });
  }
  commitAll(root);
  await pause(1_100); // git reads files again that are as young as its index
  const status = () => timed(() => execFileSync("git", ["status", "--porcelain"], { cwd: root }));
  const git = (await repeated(8, status)).slice(1);

  const script = join(repository, "scripts/bench/scan-process.ts");
  const scanning = (mode: string) =>
    succeeding(sandbox.exec(process.execPath, ["--expose-gc", script, mode, root], root));
  await scanning("prepare");
  const { scans, longestHold, busyBytes, restingBytes, keptBytes } = JSON.parse((await scanning("measure")).stdout);
  const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(0)} MB`;
  report({ measure: "`git status`, 50,000 files", result: spread(git) });
  report({ measure: "scan of 50,000 unchanged files", result: `${spread(scans)}: ${ratio(scans, git)} times as long` });
  report({ measure: "longest hold of the event loop, for each scan", result: spread(longestHold) });
  report({
    measure: "memory added at 50,000 files",
    result: `${megabytes(restingBytes)} resident at rest, ${megabytes(keptBytes)} of it live heap; ${megabytes(busyBytes)} after 8 scans in a row`,
  });
}

export async function benchHost(report: (row: Row) => void): Promise<void> {
  const sandbox = createSandbox();
  try {
    const root = join(sandbox.folder, "rich");
    copyPythonPackage("rich", root);
    await succeeding(sandbox.piCgc(["index"], root));
    await benchStart(sandbox, root, report);
    await benchLoad(sandbox, root, report);
    await benchQuit(sandbox, root, report);
    await benchScan(sandbox, report);
    await benchEditAndIdle(sandbox, root, report);
  } finally {
    await sandbox.dispose();
  }
}
