// States that must not stick, and the choices that the chart makes for its actors.
import { describe, expect, test } from "@jest/globals";
import { after, ends, MANUAL, sets } from "./scenario.ts";

const lastInput = ({ bench }) => bench.jobs.at(-1).input;

test("an unavailable cgc is checked again after a hint, each time later, and has no timer without one", async () => {
  const session = await after({}, "check: cgc missing", "after rest");
  expect(session.timers()).toEqual([]);
  await session.play("edit cart.py");
  const waits = [];
  for (let round = 0; round < 8; round++) {
    await session.play("after recheck", "check: cgc missing", "look");
    waits.push(Math.round(session.timers()[0] / 1000));
  }
  expect(waits).toEqual([2, 4, 8, 16, 32, 60, 60, 60]);
  expect(await session.play("after recheck", "check: clean")).toMatchObject({ state: "clean" });
});

test("a lock whose holder is unknown is tried again by itself, and edits do not put that off", async () => {
  const session = await after({}, "check: locked, holder unknown", "after recheck", "check: locked, holder unknown");
  expect(session.status()).toMatchObject({ state: "busy", settled: true });
  const [first] = session.timers();
  await session.play("edit cart.py", "after quiet", "scan: stale, edited again");
  expect(session.timers()[0]).toBeLessThan(first);
  await session.play("after recheck", "check: stale, edited again");
  expect(session.running()).toBe("sync");
});

test.each(["never built", "corrupt", "cgc missing", "locked"])("a query has %s checked at once", async (found) => {
  expect((await after({}, `check: ${found}`, "query")).running()).toBe("check");
});

test("a sync that a query waits for runs when the budget is spent, and is not charged", async () => {
  const session = await after({ maxSyncsPerSession: 1 }, "check: stale", "sync: clean", "look", "scan: stale");
  expect(session.status().blocker).toBe("budget");
  await session.play("query", "scan: stale");
  expect([session.running(), session.status().automaticRuns]).toEqual(["sync", 1]);
});

test("a query starts no sync where autoSync is off", async () => {
  expect((await after(MANUAL, "check: clean", "query", "scan: stale")).running()).toBeUndefined();
});

test("a graph that another window has built is found, also if that happens during the check", async () => {
  const session = await after({}, "graph changed elsewhere", "check: never built");
  expect(await session.play("check: clean")).toMatchObject({ state: "clean", settled: true });
});

test.each([
  [{ autoSync: false, syncOnStart: false }, "check: stale", { autoSync: true }, "sync"],
  [{}, "check: never built", { autoCreate: true }, "index"],
  [{ maxSyncsPerSession: 0 }, "check: stale", { maxSyncsPerSession: 5 }, "sync"],
  [{ syncOnStart: false }, "check: stale", { syncOnStart: false }, undefined],
])("with %j and %s, a change to %j starts %s", async (settings, found, change, run) => {
  expect((await after(settings, found, "after rest", sets(change))).running()).toBe(run);
});

test("work starts over when another window gets in first, and fails after 20 times", async () => {
  const overtaken = "sync: another window got in first";
  const session = await after(MANUAL, "/cgc sync", "check: stale", ...Array(20).fill(overtaken));
  expect([session.running(), session.status().lastAction]).toEqual(["sync", null]);
  expect((await session.play(overtaken)).lastAction).toMatchObject({ outcome: "failed" });
});

test("where the bridge cannot run, the chart turns to the CLI for good, and spends no retry", async () => {
  const session = await after({});
  expect(lastInput(session)).toBe("bridge");
  expect(await session.play("check: bridge cannot run")).toMatchObject({ via: "cli", viaDetail: "cgc.bridge is off" });
  await session.play("check: fails", "/cgc index", "check: never built");
  expect([session.running(), lastInput(session)]).toEqual(["index", "cli"]);
});

test("a SCIP index is built by the CLI, and checked by the bridge", async () => {
  const found = ends("check", {
    finding: { state: "unindexed", reason: "never-built" },
    readings: { syncBlocked: "scip" },
  });
  const session = await after({}, "/cgc index", found);
  expect(lastInput(session)).toBe("cli");
  await session.play("index: fails");
  expect(lastInput(session)).toBe("bridge");
});

test("refused files are tried again by the first sync and by a command, not at every edit", async () => {
  const session = await after({}, "check: stale");
  const asked = [lastInput(session)];
  await session.play("sync: clean", "look", "scan: stale");
  asked.push(lastInput(session));
  await session.play("sync: clean", "/cgc sync", "check: stale");
  expect([...asked, lastInput(session)].map(({ retryRefused }) => retryRefused)).toEqual([true, false, true]);
});

describe("a removal", () => {
  const removes = (root) => ({
    type: "remove",
    kind: "event",
    event: { type: "COMMAND", command: "remove", roots: [root] },
  });

  test("names its projects in the question, and a no changes nothing", async () => {
    const session = await after({}, "remove a project", "check: clean");
    expect(lastInput(session)).toEqual(["/code/blog"]);
    expect(await session.play("confirmRemoval: no")).toMatchObject({
      state: "clean",
      lastAction: { action: "remove", outcome: "declined" },
    });
  });

  test.each([
    ["/code/shop", "check: never built", undefined],
    ["/code/blog", "check: stale", "sync"],
  ])("of %s, with autoCreate, is followed after %s by %s", async (root, found, run) => {
    const moves = [removes(root), "check: stale", "confirmRemoval: yes", "remove: done", found];
    expect((await after({ autoCreate: true }, ...moves)).running()).toBe(run);
  });

  test("of this project is followed by no index, though a command came meanwhile", async () => {
    const session = await after({ autoCreate: true }, removes("/code/shop"), "check: clean", "confirmRemoval: yes");
    const { lastAction } = await session.play("/cgc sync", "remove: done");
    expect(lastAction.roots).toEqual(["/code/shop"]);
    await session.play("check: never built");
    expect(session.running()).toBe(undefined);
  });
});
