import { expect, test } from "@jest/globals";
import { createActor, waitFor } from "xstate";
import { lifecycle } from "../../machines/lifecycle.ts";
import { statusOf } from "../../machines/status.ts";
import { createBench } from "../../viewer/simulation/bench.ts";
import { stimulusNamed } from "../../viewer/simulation/stimuli.ts";
import { after, DEFAULTS, ends, MANUAL, opened, staleFiles } from "./scenario.ts";

test("a new session claims nothing, and waits for the user's server", () => {
  const session = opened();
  expect(session.status()).toEqual({
    ...{ state: "unavailable", reason: "unchecked", root: null, backend: null, activity: "checking", progress: null },
    ...{ drift: { added: 0, modified: 0, removed: 0 }, staleFiles: [], blocker: null, lastAction: null },
    ...{ outcomeOnShow: false, settled: false, commandPending: false, policy: DEFAULTS, automaticRuns: 0 },
    questions: { waiting: 0, trouble: null, cacheTrouble: null, broken: 0 },
    timestamps: { startedAt: 0, checkedAt: null, changedAt: 0 },
  });
  expect(session.bench.snapshot().value).toEqual({
    session: { verdict: "unavailable", work: "waiting", engine: "dormant" },
  });
  expect([session.running(), session.timers()]).toEqual(["awaitUserServer", [15_000]]);
});

test.each(["awaitUserServer: connected", "awaitUserServer: fails", "after userServerWait"])(
  "the check begins on %s, and not on a command or a hint",
  async (end) => {
    const session = opened();
    await session.play("/cgc sync", "look", "edit cart.py", "query");
    expect(session.running()).toBe("awaitUserServer");
    expect(await session.play(end)).toMatchObject({ activity: "checking", commandPending: true });
    expect([session.running(), session.timers()]).toEqual(["check", []]);
  },
);

test.each([
  ["clean", "clean", null],
  ["stale", "drift", "files"],
  ["never built", "unindexed", "never-built"],
  ["locked", "busy", "locked"],
  ["corrupt", "corrupt", "will-not-open"],
  ["cgc missing", "unavailable", "missing"],
])("a check that finds %s rests in %s, then is idle", async (found, state, reason) => {
  const session = await after(MANUAL, `check: ${found}`);
  const status = { state, reason, activity: null, settled: true, root: "/code/shop", backend: "kuzudb" };
  expect(session.status()).toMatchObject({ ...status, outcomeOnShow: false });
  expect(session.timers()).toEqual([4_000]);
  expect(await session.play("after rest")).toMatchObject(status);
  expect(session.bench.snapshot().value).toEqual({ session: { verdict: state, work: "idle", engine: "dormant" } });
});

test("autoCreate builds an index that was never built", async () => {
  const session = await after({ autoCreate: true }, "check: never built");
  expect(session.status()).toMatchObject({ activity: "indexing", automaticRuns: 1, commandPending: false });
  expect(await session.play("index: clean")).toMatchObject({
    state: "clean",
    lastAction: { id: 1, action: "index", by: "automatic", outcome: "done", written: 12, startedAt: 2, endedAt: 3 },
  });
});

test.each([
  ["has vanished", "check: vanished", 500],
  ["has no budget", "check: never built", 0],
])("autoCreate leaves alone an index that %s", async (_, found, maxSyncsPerSession) => {
  expect((await after({ autoCreate: true, maxSyncsPerSession }, found)).running()).toBeUndefined();
});

test("files that changed during the first index are synced after it", async () => {
  expect((await after({ autoCreate: true }, "check: never built", "index: stale")).running()).toBe("sync");
});

test("syncOnStart syncs once, and later edits are left to autoSync", async () => {
  const session = await after({ autoSync: false }, "check: stale");
  expect(session.status()).toMatchObject({ activity: "syncing", blocker: null });
  expect(await session.play("sync: stale, edited again")).toMatchObject({
    state: "drift",
    activity: null,
    blocker: "off",
  });
});

test("autoSync without syncOnStart leaves old drift alone until a file changes", async () => {
  const session = await after({ syncOnStart: false }, "check: stale", "look", "scan: stale");
  expect(session.status()).toMatchObject({ activity: null, blocker: "off" });
  expect(await session.play("look", "scan: stale, edited again")).toMatchObject({ activity: "syncing" });
  expect(await session.play("sync: stale, edited again")).toMatchObject({ activity: null, blocker: null });
});

test.each(["no-bridge", "scip"] as const)("with %s nobody can sync, and the status says why", async (syncBlocked) => {
  const blocked = ends("check", { ...staleFiles("disk", "a.py"), readings: { syncBlocked } });
  const session = await after({}, blocked, "/cgc sync", blocked);
  expect(session.status()).toMatchObject({ activity: null, blocker: syncBlocked, lastAction: { outcome: "skipped" } });
});

test("a command given at the start is served after the first check", async () => {
  const bench = createBench();
  const { status } = bench.start({ policy: DEFAULTS, request: "index" });
  await bench.play(stimulusNamed("awaitUserServer: connected"));
  await bench.play(stimulusNamed("check: never built"));
  expect(status()).toMatchObject({ activity: "indexing", commandPending: true });
});

test("shutdown ends the run, the watcher and the bridge", async () => {
  const session = await after({}, "/cgc sync", "check: stale");
  expect(session.bench.world).toMatchObject({ closed: false, onHint: expect.any(Function) });
  expect(Object.keys(session.bench.snapshot().children)).toEqual(["watcher", "bridge", "sync"]);
  expect(await session.play("shutdown")).toMatchObject({ settled: true, activity: null, commandPending: false });
  expect(session.bench.world).toMatchObject({ closed: true, onHint: undefined });
  expect(session.bench.snapshot().status).toBe("done");
});

test("an actor that was not provided makes cgc unavailable, and says so", async () => {
  const actor = createActor(lifecycle, { input: { policy: DEFAULTS, now: () => 0 } });
  // With no observer, an error of the machine would end the test process and not just this test.
  actor.subscribe({ error: () => undefined });
  actor.start();
  const status = statusOf(await waitFor(actor, (snapshot) => statusOf(snapshot).settled, { timeout: 1_000 }));
  actor.stop();
  expect(status).toMatchObject({ state: "unavailable", detail: "This actor was not provided." });
});
