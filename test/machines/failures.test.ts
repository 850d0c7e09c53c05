import { expect, test } from "@jest/globals";
import { describeFailure, WorkFailure } from "../../machines/report.ts";
import { after, ends, MANUAL, staleFiles } from "./scenario.ts";

const TIMEOUT = { reason: "timeout", detail: "No answer in time." };

test("a check that breaks down is retried once, and proves no damage", async () => {
  const session = await after({}, "check: fails");
  expect(session.running()).toBe("check");
  expect(await session.play("check: fails")).toMatchObject({ state: "unavailable", ...TIMEOUT, settled: true });
});

test("a command's check is not retried", async () => {
  const session = await after({}, "/cgc sync", "check: fails");
  expect(session.status()).toMatchObject({ state: "unavailable", settled: true, commandPending: false });
});

test("a scan that breaks down makes cgc unavailable", async () => {
  expect((await after({}, "check: clean", "look", "scan: fails")).status()).toMatchObject({
    state: "unavailable",
    ...TIMEOUT,
  });
});

test.each([
  ["sync", "check: stale", "failed"],
  ["index", "check: never built", null],
])("an automatic %s that fails is checked, and retried once", async (run, found, blocker) => {
  const session = await after({ autoCreate: true }, found, `${run}: fails`);
  const failed = { action: run, outcome: "failed", failure: TIMEOUT };
  expect(session.status().lastAction).toMatchObject({ id: 1, ...failed });
  await session.play(found);
  expect(session.running()).toBe(run);
  expect(await session.play(`${run}: fails`, found)).toMatchObject({
    settled: true,
    blocker,
    lastAction: { id: 2, ...failed },
  });
});

test("what a failed run left is not synced, but the next edit is", async () => {
  const session = await after({}, "check: fails", "check: stale", "sync: fails", "check: stale, edited again");
  expect(await session.play("look", "scan: stale, edited again")).toMatchObject({ activity: null, blocker: "failed" });
  await session.play("look", "scan: stale");
  expect(session.running()).toBe("sync");
});

test("a command that fails is not retried, and leaves the retry to automatic work", async () => {
  const session = await after({}, "/cgc sync", "check: stale", "sync: fails", "check: stale");
  expect(session.running()).toBeUndefined();
  await session.play("look", "scan: stale, edited again", "sync: fails", "check: stale, edited again");
  expect(session.running()).toBe("sync");
});

test("retrying a check does not retry the run before it", async () => {
  const session = await after({}, "/cgc sync", "check: stale", "sync: fails", "check: fails", "check: stale");
  expect(session.running()).toBeUndefined();
});

test.each(["stale", "unverified"])("a sync that leaves the graph %s as it was is not repeated", async (found) => {
  const session = await after({}, `check: ${found}`, `sync: ${found}`);
  expect(session.status()).toMatchObject({ settled: true, blocker: null, lastAction: { outcome: "done" } });
});

test("drift that names no disk is new after a disk that was passed over", async () => {
  const session = await after({ syncOnStart: false }, "check: stale", "/cgc status", "check: unverified");
  expect(session.running()).toBe("sync");
});

test.each([
  [undefined, ""],
  ["No space left", "No space left"],
])("a run that finds cgc unavailable has failed, with detail %j", async (detail, kept) => {
  const finding = { state: "unavailable", reason: "disk-full", detail } as const;
  const { lastAction } = (await after({}, "check: stale", ends("sync", { finding }))).status();
  expect(lastAction).toMatchObject({ outcome: "failed", failure: { reason: "disk-full", detail: kept } });
});

test("a failure is no reason for drift that came after it", async () => {
  const session = await after(MANUAL, "/cgc sync", "check: stale", "sync: fails", "check: clean", "look");
  expect((await session.play(ends("scan", staleFiles("new", "a.py")))).blocker).toBe("off");
});

test.each([
  [new WorkFailure("denied", "No."), { reason: "denied", detail: "No." }],
  [new TypeError("Odd."), { reason: "not-understood", detail: "Odd." }],
  [7, { reason: "not-understood", detail: "7" }],
])("anything that is thrown gets a reason: %s", (error, described) => {
  expect(describeFailure(error)).toEqual(described);
});
