// What the viewer says about a run, as far as that needs no browser.
import { expect, test } from "@jest/globals";
import { decidingGuard } from "../../viewer/deciding-guard.ts";
import { DEFAULT_POLICY, simulate } from "../../viewer/simulation/simulate.ts";
import { STORIES } from "../../viewer/stories.ts";

const ASKED = ["check: corrupt", "/cgc rebuild", "check: corrupt"];
const EDITED = ["check: clean", "edit cart.py", "after quiet", "scan: stale"];

test.each([
  ["autoCreate false", {}, ["check: never built"]],
  ["neverBuilt,autoCreate true", { autoCreate: true }, ["check: never built"]],
  ["withinBudget false", { maxSyncsPerSession: 0 }, EDITED],
  ["syncOnStart true", {}, ["check: stale"]],
  ["autoSync true", {}, EDITED],
  ["syncOnStart,autoSync false", { autoSync: false }, EDITED],
  ["foundBusy true", {}, ["check: locked"]],
  ["rebuildAsked true", {}, ASKED],
  ["rebuildConfirmed false", {}, [...ASKED, "confirm: no"]],
  ["tracksFiles false", {}, ["check: never built", "edit cart.py"]],
])("the guard that decided is %s", async (expected, policy, moves) => {
  const frames = await simulate({ ...DEFAULT_POLICY, ...policy }, ["awaitUserServer: connected", ...moves]);
  const { guards, allowed } = decidingGuard(frames.at(-1).step);
  expect(`${guards} ${allowed}`).toBe(expected);
});

test.each(STORIES)("in the story $title each move is on offer, and the end is ready", async ({ steps }) => {
  const moves = steps.map(([move]) => move);
  const frames = await simulate(DEFAULT_POLICY, moves);
  for (const [index, move] of moves.entries())
    expect(frames[index].live.enabled.map(({ type }) => type)).toContain(move);
  expect(frames.at(-1).step.chip).toMatch(/^cgc ● ready/);
});
