import { describe, expect, test } from "@jest/globals";
import { backoff } from "../../machines/limits.ts";
import { after, ends, MANUAL, sets, staleFiles } from "./scenario.ts";

const UNSCANNED = { state: "drift", reason: "unscanned", activity: "checking", blocker: null };

test("an edit ends ready at once, and is scanned when the burst is over", async () => {
  const session = await after({}, "check: clean", "edit cart.py");
  expect(session.status()).toMatchObject(UNSCANNED);
  const [longest, quiet] = session.bench.timers;
  expect(session.timers()).toEqual([2_000, 120]);
  await session.play("edit prices.py", "look");
  expect([longest, quiet].map((timer) => session.bench.timers.has(timer))).toEqual([true, false]);
  expect(session.timers()).toEqual([2_000, 120]);
  expect(await session.play("after quiet")).toMatchObject(UNSCANNED);
  expect(await session.play("scan: stale")).toMatchObject({ activity: "syncing" });
  expect(await session.play("sync: clean")).toMatchObject({ state: "clean", lastAction: { action: "sync" } });
});

test.each(["after longestBurst", "query"])("a burst is cut short by %s", async (cut) => {
  expect((await after({}, "check: clean", "edit cart.py", cut)).running()).toBe("scan");
});

test.each(["look", "query"])("a %s scans without a flicker, and starts again on another", async (hint) => {
  const session = await after({}, "check: clean", hint, hint);
  expect(session.bench.jobs.slice(2).map(({ actor, signal }) => [actor, signal.aborted])).toEqual([
    ["scan", true],
    ["scan", false],
  ]);
  expect(session.status()).toMatchObject({ state: "clean", activity: null, settled: false });
  expect(await session.play("scan: clean")).toMatchObject({ state: "clean", settled: true });
});

test.each(["never built", "corrupt"])("hints start nothing on %s", async (found) => {
  const session = await after({}, "look", `check: ${found}`, "after rest", "edit cart.py", "look");
  expect([session.running(), session.timers()]).toEqual([undefined, []]);
});

test.each([
  ["check", "look", []],
  ["check", "query", []],
  ["scan", "edit cart.py", ["check: clean", "look"]],
  ["sync", "edit cart.py", ["check: stale"]],
  ["index", "edit cart.py", ["check: never built"]],
])("a clean %s that a %s overtook is scanned again", async (actor, hint, before) => {
  const session = await after({ autoCreate: true }, ...before, hint);
  const scans = session.bench.jobs.length;
  expect(await session.play(`${actor}: clean`)).toMatchObject(UNSCANNED);
  expect(session.bench.jobs).toHaveLength(scans);
  expect(await session.play("after quiet", "scan: clean")).toMatchObject({ state: "clean" });
});

test.each([
  ["sync", "stale"],
  ["index", "never built"],
])("a %s sees for itself the edits made before it began", async (run, found) => {
  const session = await after({ autoCreate: true }, "edit cart.py", `check: ${found}`, `${run}: clean`);
  expect(session.status().state).toBe("clean");
});

test("a check sees for itself the edits made before it began", async () => {
  const session = await after({}, "check: stale", "edit cart.py", "sync: fails", "check: clean");
  expect(session.status().state).toBe("clean");
});

test("an edit during a sync means another scan, and another sync if that finds drift", async () => {
  const session = await after({}, "check: stale", "edit cart.py", "sync: clean", "after quiet", "scan: stale");
  expect(session.running()).toBe("sync");
});

test("drift that comes back after the graph was ready is synced", async () => {
  const moves = ["check: stale", "/cgc cancel", "look", "scan: clean", "look", "scan: stale"];
  expect((await after({}, ...moves)).running()).toBe("sync");
});

test("a spent budget stops automatic syncs, and the status says so", async () => {
  const session = await after({ maxSyncsPerSession: 1 }, "check: stale", "sync: stale, edited again");
  expect(session.status()).toMatchObject({ activity: null, blocker: "budget", automaticRuns: 1 });
});

test("turning autoSync on lets drift be synced that was passed over", async () => {
  const session = await after(MANUAL, "check: stale", sets({}));
  expect(session.running()).toBe("sync");
});

describe("a held lock", () => {
  test("is not tried while its holder lives, but edits are counted", async () => {
    const session = await after({}, "check: locked", "edit cart.py", "after quiet");
    expect(session.bench.running()[0].input).toEqual({ pid: 4242, command: "cgc mcp start" });
    const status = await session.play(ends("scan", staleFiles("new", "a.py", "b.py")));
    expect(status).toMatchObject({ state: "busy", settled: true, drift: { modified: 2 }, blocker: null });
    expect(await session.play("look", "scan: clean")).toMatchObject({ state: "busy", drift: { modified: 0 } });
  });

  test("is tried again after its holder has ended, once there is something new", async () => {
    const session = await after({}, "check: locked", "look", "scan: stale, holder ended");
    expect(session.running()).toBeUndefined();
    await session.play("look", "scan: edited again, holder ended");
    expect(session.running()).toBe("check");
  });

  test("stays the verdict when a scan breaks down", async () => {
    const session = await after({}, "check: locked", "look", "scan: fails");
    expect(session.status()).toMatchObject({ state: "busy", settled: true });
  });

  test("is not tried again for files that equal the baseline", async () => {
    const locked = ends("check", { finding: { state: "busy", reason: "locked" } });
    const nothingNew = ends("scan", { finding: { state: "clean", reason: null }, holderEnded: true });
    expect((await after({}, locked, "look", nothingNew)).status()).toMatchObject({ state: "busy", settled: true });
  });

  test.each(["locked", "corrupt"])("like %s does not use up the sync that met it", async (found) => {
    const session = await after({}, "check: stale", `sync: ${found}`);
    expect(session.status().lastAction).toMatchObject({ outcome: "skipped", failure: undefined });
    await session.play("/cgc status", "check: stale");
    expect(session.running()).toBe("sync");
  });
});

describe("files that never stop changing", () => {
  const overtaken = (disk: string) => ends("sync", staleFiles(disk, "cart.py", "log.py"));
  const churning = (settings = {}) =>
    after(settings, ends("check", staleFiles("1", "cart.py", "log.py")), overtaken("2"), overtaken("3"));

  test("wait longer each time", async () => {
    const session = await churning();
    expect(session.status()).toMatchObject({ activity: null, blocker: "churn", settled: true });
    expect(session.timers()).toEqual([1_000]);
    const status = await session.play("after backoff", overtaken("4"));
    expect(status.lastAction).toMatchObject({ id: 3, action: "sync", by: "automatic", outcome: "done" });
    expect(session.timers()).toEqual([2_000]);
  });

  test("keep their place when edited again, and hold up no other file", async () => {
    const session = await churning();
    const [timer] = session.bench.timers;
    await session.play("edit cart.py");
    expect([...session.bench.timers]).toEqual([timer]);
    await session.play("edit prices.py", "after quiet", ends("scan", staleFiles("4", "cart.py", "prices.py")));
    expect(session.running()).toBe("sync");
    await session.play(ends("sync", staleFiles("5", "cart.py", "prices.py")));
    expect(session.running()).toBe("sync");
  });

  test.each([[["query"]], [["look", "query"]]])("do not keep a query waiting: %s", async (hints) => {
    const session = await churning();
    await session.play(...hints, ends("scan", staleFiles("4", "cart.py", "log.py")));
    expect(session.running()).toBe("sync");
  });

  test.each([
    [{ autoSync: false }, "off"],
    [{ maxSyncsPerSession: 2 }, "budget"],
  ])("are not synced after a change to %j", async (change, blocker) => {
    const session = await churning();
    expect(await session.play(sets(change), "after backoff")).toMatchObject({ activity: null, blocker });
  });

  test("are forgiven when a sync catches up, but not 21 times without a rest", async () => {
    const session = await after({}, "check: clean");
    for (let round = 0; round < 21; round++) await session.play("look", "scan: stale", "sync: clean");
    expect(await session.play("look", "scan: stale")).toMatchObject({ blocker: "churn" });
    await session.play("after backoff", "sync: clean", "after rest", "look", "scan: stale");
    expect(session.running()).toBe("sync");
  });

  test("never wait more than five minutes", () => {
    const waits = [1, 2, 4, 10, 11, 5_000].map((overruns) => backoff({ pathsKey: "", repeats: 0, overruns }));
    expect(waits).toEqual([0, 1_000, 4_000, 256_000, 300_000, 300_000]);
  });
});
