// @xstate/test walks the engine's region beside a few states of the graph, and every edge is replayed for real.
import { expect, test } from "@jest/globals";
import { TestModel } from "@xstate/test";
import { initialTransition, transition } from "xstate";
import { lifecycle } from "../../machines/lifecycle.ts";
import { createBench } from "../../viewer/simulation/bench.ts";
import { enabledStimuli, isForEngine } from "../../viewer/simulation/stimuli.ts";
import { checkConclusions } from "./conclusions.ts";
import { ENGINE_TRANSITIONS } from "./engine-rules.ts";
import { eventOf } from "./model.ts";
import { watched } from "./watched.ts";

const policy = { autoCreate: false, syncOnStart: true, autoSync: true, maxSyncsPerSession: 500 };
const OF_THE_GRAPH = ["awaitUserServer: connected", "check: clean", "check: never built", "shutdown"];
const MOST_WAITING = 2;

function keyOf({ value, context: { engine, finding } }) {
  const { trouble, cacheTrouble, broken: _, ...counts } = engine;
  return JSON.stringify([value, finding.state, counts, !trouble, !cacheTrouble]);
}

test("the engine's rules hold on every edge, which between them take all its transitions", async () => {
  const input = { policy, now: () => 0 };
  const logic = {
    // The library takes an empty key for no state, and would drop the first step of each path.
    getInitialSnapshot: () => ({ snapshot: initialTransition(lifecycle, input)[0], edge: "start" }),
    transition: ({ snapshot }, stimulus) => ({
      snapshot: transition(lifecycle, snapshot, eventOf(stimulus, snapshot))[0],
      edge: `${keyOf(snapshot)} ${stimulus.type}`,
    }),
  };
  const expanded = new Set<string>();
  const model = new TestModel(logic, {
    // Each edge ends in a state of its own, so that the shortest paths walk them all.
    serializeState: ({ edge }) => edge,
    serializeEvent: ({ type }) => type,
    events({ snapshot }) {
      if (snapshot.status === "done" || expanded.has(keyOf(snapshot))) return [];
      expanded.add(keyOf(snapshot));
      const isFull = snapshot.context.engine.waiting >= MOST_WAITING;
      return enabledStimuli(snapshot).filter((each) =>
        isForEngine(each) ? !(isFull && each.type === "ask a question") : OF_THE_GRAPH.includes(each.type),
      );
    },
  });

  const taken = new Set<string>();
  for (const { steps, state } of model.getShortestPaths()) {
    const bench = createBench();
    const session = bench.start({ policy });
    const { play } = watched(bench, policy);
    const route = steps.slice(1).map(({ event }) => event);
    for (const stimulus of route) {
      await play(stimulus).catch((error) => {
        throw new Error(`${error.message}\nafter ${route.map(({ type }) => type).join(" → ")}`);
      });
    }
    expect(keyOf(bench.snapshot())).toBe(keyOf(state.snapshot));
    checkConclusions(session.steps());
    for (const step of session.steps()) for (const { transition: name } of step.taken) taken.add(name);
  }
  expect(ENGINE_TRANSITIONS.filter((name) => !taken.has(name))).toEqual([]);
});
