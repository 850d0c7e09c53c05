// Stops Pi or its bridge at a seeded point of the work, and checks what is left. Shared by CI and `npm run soak`.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { piFollowed } from "./agent.ts";
import { TINY } from "./edits.ts";
import { graphLines } from "./graph.ts";
import { liveSession } from "./live.ts";
import { type Backend, createSandbox, writeFiles } from "./sandbox.ts";
import { until } from "./until.ts";

const PHASES = { probe: "checking", index: "indexing", sync: "syncing", rebuild: "rebuilding" } as const;
const STOPS = [
  ...(["quit", "/new", "/reload", "/resume", "/cgc cancel"] as const),
  ...(["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL", "SIGKILL of the bridge"] as const),
];
const WAYS_OUT = { drift: "sync", unindexed: "index", corrupt: "rebuild" } as const;

export interface KillPoint {
  phase: keyof typeof PHASES;
  stop: (typeof STOPS)[number];
  /** How far into the phase, by the bridge's CPU time, so that a busy machine stops at the same place. */
  percent: number;
}

/** Every ten in a row use each way to stop, and every forty each pair of way and phase. */
export async function killPoints(seed: number, count: number): Promise<KillPoint[]> {
  const phases = Object.keys(PHASES) as KillPoint["phase"][];
  const percents = await fc.sample(fc.noBias(fc.nat(99)), { seed, numRuns: count });
  return percents.map((percent, at) => ({
    stop: STOPS[at % STOPS.length] ?? "quit",
    phase: phases[(at + Math.floor(at / 20) + seed) % phases.length] ?? "sync",
    percent,
  }));
}

function version(name: string): Record<string, string> {
  const module = (at: number) =>
    `import os\nfrom m${(at + 1) % 12} import ${name}${(at + 1) % 12}, Thing${(at + 1) % 12}\n\n\n` +
    `class Thing${at}(Thing${(at + 1) % 12}):\n    def act(self, how):\n        return ${name}${at}(how)\n\n\n` +
    `def ${name}${at}(value):\n    return ${name}${(at + 1) % 12}(os.fspath(value))\n`;
  return Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`p${at % 3}/m${at}.py`, module(at)]));
}

function ticksOf(pid: number): number {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
    return Number(fields[11]) + Number(fields[12]);
  } catch {
    return 0;
  }
}

export async function killingGround(backend: Backend) {
  const sandbox = createSandbox({ backend });
  const other = sandbox.project("other", TINY);
  const root = sandbox.project("app", { ...version("old"), "gone.py": "import json\n" });
  assert.equal((await sandbox.piCgc(["index"], other)).code, 0);
  const unindexed = sandbox.snapshot();
  assert.equal((await sandbox.piCgc(["index"], root)).code, 0);
  const stale = sandbox.snapshot();
  writeFiles(root, { ...version("new"), "gone.py": null });
  const fresh = await Promise.all([root, other].map((project) => sandbox.freshDump(project, { onlyRoot: true })));

  const reloader = 'export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });';
  const header = { type: "session", version: 3, id: "elsewhere", timestamp: new Date().toISOString(), cwd: other };
  const aids = sandbox.project("aids", { "reloader.mjs": reloader, "session.jsonl": `${JSON.stringify(header)}\n` });
  const bridge = () => sandbox.processes().find(({ command }) => command.endsWith("start.py app.server"))?.pid;
  /** How long each phase takes, in ticks. Too high at first, and corrected by a run that ends before its point. */
  const lengths = { probe: 100, index: 100, sync: 100, rebuild: 100 };

  async function reach({ phase, percent }: KillPoint) {
    (phase === "index" ? unindexed : stale)();
    // With no baseline, the probe has to audit the graph.
    if (phase === "probe") rmSync(join(sandbox.home, ".cache"), { recursive: true });
    const env = { CGC_LIFECYCLE_AUTO_CREATE: "true", CGC_LIFECYCLE_SYNC_ON_START: `${phase === "sync"}` };
    const pi = piFollowed(sandbox, root, { env, args: ["-e", join(aids, "reloader.mjs")] });
    if (phase === "rebuild") {
      await pi.prompt("/cgc rebuild");
      const { id } = await pi.waitFor(({ method }) => method === "confirm");
      pi.send({ type: "extension_ui_response", id, confirmed: true });
    }
    await until(() => pi.heard().some(({ activity }) => activity === PHASES[phase]));
    const pid = (await until(bridge)) as number;
    const start = phase === "probe" ? 0 : ticksOf(pid);
    const over = () => pi.heard().at(-1)?.activity !== PHASES[phase];
    await until(() => over() || ticksOf(pid) - start >= (lengths[phase] * percent) / 100, { everyMs: 5 });
    if (!over()) return { pi, pid };
    lengths[phase] = Math.min(lengths[phase] * 0.9, ticksOf(pid) - start);
    await pi.quit();
    return reach({ phase, percent, stop: "quit" });
  }

  /** Returns how long Pi took to end, where the stop ends it. */
  async function interrupt(point: KillPoint): Promise<number | undefined> {
    const { pi, pid } = await reach(point);
    const [began, heard] = [performance.now(), pi.heard().length];
    switch (point.stop) {
      case "/new":
        await pi.request({ type: "new_session" });
        break;
      case "/reload":
        await pi.prompt("/again");
        break;
      case "/resume":
        await pi.request({ type: "switch_session", sessionPath: join(aids, "session.jsonl") });
        await until(() => pi.heard().at(-1)?.root === other);
        break;
      case "/cgc cancel":
        await pi.prompt("/cgc cancel");
        break;
      case "SIGKILL of the bridge":
        process.kill(pid, "SIGKILL");
        break;
      default:
        if (point.stop === "quit") pi.child.stdin.end();
        else pi.child.kill(point.stop);
        await pi.ended;
        return performance.now() - began;
    }
    const explain = () => JSON.stringify(pi.heard());
    await until(() => pi.heard().length > heard && !pi.heard().at(-1)?.activity, { explain });
    assert.equal((await pi.quit()).code, 0);
    return undefined;
  }

  /** Throws unless nothing is left running, the next start tells the truth, and the step it offers converges. */
  async function survive(point: KillPoint) {
    const endedAfter = await interrupt(point);
    await until(() => sandbox.processes().length === 0, { explain: () => JSON.stringify(sandbox.processes()) });

    const session = liveSession(sandbox, root, { env: { CGC_LIFECYCLE_SYNC_ON_START: "false" } });
    const found = await session.settled();
    assert.ok(found.state !== "unavailable" && found.state !== "busy", JSON.stringify(found));
    // Only a database that was killed in the middle of a write may need more than a sync.
    assert.ok(found.state !== "corrupt" || point.stop === "SIGKILL of the bridge", JSON.stringify(found));
    if (found.state !== "clean") {
      const mended = await session.command(WAYS_OUT[found.state]);
      assert.equal(mended.state, "clean", JSON.stringify(mended));
    }
    await session.stop();

    const graph = await sandbox.readGraph(root);
    assert.deepEqual(
      [root, other].map((project) => graphLines(graph, project, { onlyRoot: true })),
      fresh,
    );
    await until(() => sandbox.processes().length === 0);
    return { found: found.state, endedAfter };
  }

  return { survive, dispose: sandbox.dispose };
}
