import { expect, test } from "@jest/globals";
import type { Progress } from "../../machines/report.ts";
import { allStates, allTransitions, transitionName } from "../../src/trace/chart.ts";
import type { Stimulus } from "../../viewer/simulation/stimuli.ts";
import { after, ends, MANUAL } from "./scenario.ts";

function reports(phase: Progress["phase"], done: number): Stimulus {
  return { type: "progress", kind: "event", event: { type: "PROGRESS", progress: { phase, done, total: 3 } } };
}

test("progress knows when its phase began, and counts its frames", async () => {
  const session = await after({}, "check: stale", reports("parsing", 1), reports("parsing", 2));
  expect(session.status().progress).toEqual({ phase: "parsing", done: 2, total: 3, since: 3, at: 4, frame: 2 });
  expect((await session.play(reports("writing", 0))).progress).toMatchObject({ since: 5, at: 5, frame: 3 });
});

test.each([
  ["check", []],
  ["index", ["/cgc index", "check: never built"]],
  ["sync", ["check: stale"]],
  ["rebuild", ["/cgc rebuild", "check: clean", "confirm: yes"]],
])("progress ends with its %s", async (actor, before) => {
  const session = await after({}, ...before, "progress");
  expect(session.status().progress).toMatchObject({ done: 1, frame: 1 });
  expect((await session.play(`${actor}: clean`)).progress).toBeNull();
});

test("readings stay until a report brings them again, and drift does not", async () => {
  const files = [{ path: "a.py", change: "added" as const }];
  const drift = { added: 1, modified: 2, removed: 3, files, pathsKey: "", diskKey: "" };
  const stale = ends("scan", { finding: { state: "drift", reason: "files" }, drift, readings: { files: 13 } });
  const session = await after(MANUAL, "check: clean", "look", stale);
  const counts = { added: 1, modified: 2, removed: 3 };
  expect(session.status()).toMatchObject({ files: 13, functions: 40, drift: counts, staleFiles: files });
  expect(await session.play("look", "scan: clean")).toMatchObject({ drift: { modified: 0 }, staleFiles: [] });
});

test("the timestamps tell the latest look from the latest change of state", async () => {
  const session = await after({}, "check: clean", "look", "scan: clean");
  expect(session.status().timestamps).toEqual({ startedAt: 0, changedAt: 2, checkedAt: 4 });
});

test("an outcome is on show for four seconds, and a later scan does not bring it back", async () => {
  const session = await after({}, "check: stale", "sync: clean");
  session.bench.world.time += 3_999;
  expect(session.status().outcomeOnShow).toBe(true);
  session.bench.world.time += 1;
  expect(session.status().outcomeOnShow).toBe(false);
  expect((await session.play("after rest", "look", "scan: clean")).outcomeOnShow).toBe(false);
});

test("an outcome leaves the show when other work begins", async () => {
  expect((await after({}, "check: stale", "sync: clean", "look")).status().outcomeOnShow).toBe(false);
});

test("every state and transition is described, for the table and the viewer", () => {
  const undescribed = ({ description }: { description?: string }) => !description;
  expect(
    allStates()
      .filter(undescribed)
      .map(({ key }) => key),
  ).toEqual([]);
  expect(allTransitions().filter(undescribed).map(transitionName)).toEqual([]);
});

test("an edit that a cancel has left unscanned is stale, and not being checked", async () => {
  const session = await after({}, "check: clean", "edit cart.py", "/cgc status", "/cgc cancel");
  expect(session.status()).toMatchObject({ state: "drift", reason: "unscanned", activity: null });
});

test("a run that is cancelled in the millisecond in which it began is still why the graph is stale", async () => {
  const session = await after({}, "/cgc rebuild", "check: clean", "confirm: yes");
  session.bench.world.time -= 1;
  expect((await session.play("/cgc cancel")).blocker).toBe("cancelled");
});
