// The region that answers questions: its queue, its second tries and its warm-up.
import { expect, test } from "@jest/globals";
import { isEngineJob } from "../../viewer/simulation/bench.ts";
import { after } from "./scenario.ts";

const ASK = "ask a question";
const SERVE = "serve the tools";
const [DAMAGED, CRASHED, DISCARDED] = ["answer: cache damaged", "answer: thread crashed", "discardCache: done"];

const workOf = ({ bench }) => bench.running().find(isEngineJob)?.actor;

test.each([
  [["answer: done"], "answered", [true], undefined],
  [[CRASHED, "answer: done"], "answered", [true, true], undefined],
  [[CRASHED, CRASHED], "refused", [true, true], "crashed"],
  [[DAMAGED, DISCARDED, "answer: done"], "answered", [true, true], undefined],
  [[DAMAGED, DISCARDED, DAMAGED, "answer: done"], "answered", [true, true, false], undefined],
  [[DAMAGED, "discardCache: fails", "answer: done"], "answered", [true, false], undefined],
  [["answer: cache full", "answer: cache full"], "refused", [true, false], "cache-unusable"],
  [["answer: project too large"], "refused", [true], "too-large"],
  [["answer: name too common"], "refused", [true], undefined],
  [["after longestQuestion"], "refused", [true], "timeout"],
  [["withdraw the first question"], "withdrawn", [true], undefined],
])("with no cgc, after %j a question is %s", async (moves, outcome, threadsWithCache, trouble) => {
  const { bench, status } = await after({}, "check: cgc missing", ASK, ...moves);
  expect(bench.askers.map((asker) => asker.outcome)).toEqual([outcome]);
  expect(bench.threads.map(({ usesCache }) => usesCache)).toEqual(threadsWithCache);
  expect([status().questions.waiting, status().questions.trouble?.reason]).toEqual([0, trouble]);
});

test.each([
  ["answer: done", ["answered", "waiting"]],
  ["withdraw the first question", ["withdrawn", "waiting"]],
  ["withdraw the second question", ["refused", "withdrawn"]],
])("a second try is each question's own, also after %s", async (move, outcomes) => {
  const { bench } = await after({}, ASK, ASK, CRASHED, move, CRASHED);
  expect(bench.askers.map(({ outcome }) => outcome)).toEqual(outcomes);
});

test.each([
  [[SERVE, "check: clean"], "warmUp"],
  [[SERVE, "check: locked"], "warmUp"],
  [["check: clean"], undefined],
  [[SERVE, "check: never built"], undefined],
  [[SERVE, "check: never built", ASK, "answer: done"], "warmUp"],
  [["check: clean", "look", "scan: stale", SERVE], undefined],
  [["check: clean", "look", "scan: stale", SERVE, "sync: clean"], "warmUp"],
  [[SERVE, "check: clean", ASK], "answer"],
  [[SERVE, "check: clean", ASK, "answer: done"], "warmUp"],
  [[SERVE, "check: clean", ASK, "answer: project too large"], undefined],
  [[SERVE, "check: clean", ASK, "answer: cache full", "answer: done"], undefined],
  [[SERVE, "check: clean", "warmUp: done"], undefined],
  [[SERVE, "check: clean", "warmUp: fails"], undefined],
])("after %j the engine's work is %s", async (moves, work) => {
  expect(workOf(await after({}, ...moves))).toBe(work);
});

test("only a review changes the count of broken uses", async () => {
  const session = await after({});
  const counts = [];
  for (const answer of ["2 uses are broken", "done", "nothing is broken"]) {
    counts.push((await session.play(ASK, `answer: ${answer}`)).questions.broken);
  }
  expect(counts).toEqual([2, 2, 0]);
});
