// What traces, the viewer and the bridge take from the chart.
import { expect, test } from "@jest/globals";
import { BRIDGE_TIMES } from "../../machines/limits.ts";
import { allStates } from "../../src/trace/chart.ts";
import { after } from "./scenario.ts";

test("the verdict region is in the state that the status names, whichever came before", async () => {
  const session = await after({}, "check: clean");
  for (const found of ["cgc missing", "never built", "locked", "corrupt", "stale, no bridge", "clean"]) {
    const { state } = await session.play("/cgc status", `check: ${found}`);
    expect(session.bench.snapshot().value.session.verdict).toBe(state);
  }
});

test("each actor's id is its name, by which a trace tells its outcome", () => {
  const actors = allStates().flatMap(({ invoke }) => invoke);
  expect(actors.map(({ id }) => id)).toEqual(actors.map(({ src }) => src));
});

test("an idle bridge frees the lock before a waiting cgc gives up at 7.5 s, and exits only later", () => {
  expect(BRIDGE_TIMES.release).toBeLessThan(7_500);
  expect(BRIDGE_TIMES.exit).toBeGreaterThan(BRIDGE_TIMES.release);
});
