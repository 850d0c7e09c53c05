// What the viewer says about a run, as far as that needs no browser.
import { expect, test } from "@jest/globals";
import { conclusionOf } from "../../viewer/conclusion.ts";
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
  ["questionWaiting true", {}, ["ask a question"]],
  ["mayDiscardCache true", {}, ["ask a question", "answer: cache damaged"]],
  ["beingAnswered false", {}, ["ask a question", "ask a question", "withdraw the second question"]],
  ["questionWaiting,warmUpDue false", {}, ["serve the tools"]],
  ["warmUpDue true", {}, ["serve the tools", "check: clean"]],
  ["syncOnStart,autoSync false", { syncOnStart: false }, ["serve the tools", "check: stale"]],
])("the guard that decided is %s", async (expected, policy, moves) => {
  const frames = await simulate({ ...DEFAULT_POLICY, ...policy }, ["awaitUserServer: connected", ...moves]);
  const { guards, allowed } = decidingGuard(frames.at(-1).step);
  expect(`${guards} ${allowed}`).toBe(expected);
});

const RULE = "So a later rule applied.";
const LOOKS_AGAIN = `${RULE} Find out what the failed run has left. It went to checking.`;

test.each([
  [[...EDITED, "sync: fails"], "So it went to checking."],
  [[...EDITED, "sync: fails", "check: stale", "sync: fails"], LOOKS_AGAIN],
  [["/cgc index", "check: never built", "index: fails"], LOOKS_AGAIN],
  [
    ["check: clean", "look", "scan: fails"],
    `${RULE} Files that cannot be read prove no damage. It went to deciding, and on to resting.`,
  ],
  [[...EDITED, "sync: clean"], "Nothing to do until something changes. It went to resting."],
  [["ask a question", "answer: project too large"], "So it did not go to dormant. It went to standingBy."],
])("after %j, the conclusion is: %s", async (moves, expected) => {
  const { step } = (await simulate(DEFAULT_POLICY, ["awaitUserServer: connected", ...moves])).at(-1);
  expect(conclusionOf(step, decidingGuard(step))).toBe(expected);
});

const framesOf = (title: string) =>
  simulate(
    DEFAULT_POLICY,
    STORIES.find((story) => story.title === title).steps.map(([move]) => move),
  );

test.each(STORIES)(
  "in the story $title each move is on offer, and the end has a caption and no cross",
  async ({ title, steps }) => {
    const frames = await framesOf(title);
    for (const [index, [move]] of steps.entries())
      expect(frames[index].live.enabled.map(({ type }) => type)).toContain(move);
    const { step } = frames.at(-1);
    expect([decidingGuard(step), steps.at(-1)[1]]).toEqual([undefined, expect.any(String)]);
    expect(step.chip).toMatch(title === "A first question" ? /^cgc . unavailable/ : /^cgc ● ready/);
  },
);

test("a first question starts the thread and is answered, with no cgc", async () => {
  const steps = (await framesOf("A first question")).slice(2).map(({ step }) => step);
  expect(steps.map(({ active }) => active.at(-1))).toEqual(["dormant", "answering", "standingBy"]);
  expect(steps.at(-1).panel).toMatch(/Questions work without it\.$/);
});

test("the panel counts the uses that an edit broke, until a review finds none", async () => {
  const frames = await framesOf("An edit that breaks a caller");
  const panelAfter = (move: string) => frames.findLast(({ live }) => live.move === move).step.panel;
  const count = "Edits have broken 2 uses. /cgc changes lists them.";
  expect(["answer: 2 uses are broken", "sync: clean", "answer: nothing is broken"].map(panelAfter)).toEqual([
    count,
    count,
    undefined,
  ]);
});

test.each([
  [["confirmRemoval: no"], "cgc: nothing was removed."],
  [["confirmRemoval: yes", "remove: done"], "cgc removed the graph and cache of /code/blog."],
  [["confirmRemoval: yes", "/cgc sync", "remove: done"], "cgc removed the graph and cache of /code/blog."],
])("a removal is asked about, and after %j the notice is: %s", async (moves, notice) => {
  const frames = await simulate(DEFAULT_POLICY, [
    "awaitUserServer: connected",
    "remove a project",
    "check: clean",
    ...moves,
  ]);
  expect(frames[3].step.dialog).toEqual({
    title: "Remove 1 project from cgc?",
    text: expect.stringContaining("/code/blog"),
  });
  expect([frames.at(-1).step.notices, frames.at(-1).step.dialog]).toEqual([[notice], undefined]);
});
