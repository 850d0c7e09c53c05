// @xstate/test walks the shipped machine for every combination of settings, and each path is replayed for real.
import { strict as assert } from "node:assert";
import { describe, expect, test } from "@jest/globals";
import { allTransitions, transitionName } from "../../src/trace/chart.ts";
import { enabledStimuli, stimulusNamed } from "../../viewer/simulation/stimuli.ts";
import { checkConclusions } from "./conclusions.ts";
import { ENGINE_TRANSITIONS } from "./engine-rules.ts";
import { explore, type Place, POLICIES } from "./model.ts";
import { startWired } from "./wired.ts";

type Model = ReturnType<typeof explore>;

/** A user who asks for the status, answers no, and finds all well. */
function leadsToClean({ walker }: Model, from: Place): boolean {
  const helpful = /: (clean|connected|no|done)$|^after (quiet|longestBurst)$/;
  let place = from;
  for (let moves = 0; moves < 6 && place.history.sight.status.state !== "clean"; moves++) {
    const next = enabledStimuli(place.snapshot).find(({ type }) => helpful.test(type) && type !== "scan: clean");
    place = walker.step(place, next ?? stimulusNamed("/cgc status"));
  }
  return place.history.sight.status.state === "clean";
}

/** Returns the transitions that the live machine took. */
async function replay({ walker }: Model, path: Model["paths"][number]): Promise<string[]> {
  const wired = startWired(walker.start.history.policy);
  const steps = wired.bench.session().steps;
  let place = walker.start;
  for (const { event } of path.steps.slice(1)) {
    place = walker.step(place, event);
    try {
      const { started, running, timers, status } = await wired.play(event);
      const { status: wanted, ...effects } = place.history.sight;
      assert.deepEqual({ started, running, timers }, effects);
      assert.deepEqual([status.state, status.reason], [wanted.state, wanted.reason]);
    } catch (error) {
      throw new Error(`${error.message}\nafter ${place.route.join(" → ")}`);
    }
  }
  checkConclusions(steps());
  // /cgc status also asks the engine whether it works.
  return steps()
    .flatMap(({ taken }) => taken.map(({ transition }) => transition))
    .filter((name) => !ENGINE_TRANSITIONS.includes(name));
}

const outcomes = new Map<object, Promise<{ model: string[]; live: string[]; deadEnds: string[][] }>>();

/** Each combination is walked once, whichever test asks first. Only names are kept: a model is large. */
function walk(policy: (typeof POLICIES)[number]) {
  async function walkAndReplay() {
    const model = explore(policy);
    const live = new Set<string>();
    for (const path of model.paths) for (const name of await replay(model, path)) live.add(name);
    const deadEnds = model.places.filter((place) => !leadsToClean(model, place)).map(({ route }) => route);
    return { model: [...model.taken].sort(), live: [...live].sort(), deadEnds };
  }
  if (!outcomes.has(policy)) outcomes.set(policy, walkAndReplay());
  return outcomes.get(policy);
}

test.each(POLICIES)("with %j the rules hold on every edge, Pi sees the same, and clean is in reach", async (policy) => {
  const { model, live, deadEnds } = await walk(policy);
  expect(live).toEqual(model);
  expect(deadEnds).toEqual([]);
});

describe("apart from the engine, which has a walk of its own,", () => {
  test("the paths take every transition of the chart", async () => {
    const taken = new Set<string>();
    for (const policy of POLICIES) for (const name of (await walk(policy)).live) taken.add(name);
    const neverTaken = allTransitions()
      .map(transitionName)
      .filter((name) => !taken.has(name) && !ENGINE_TRANSITIONS.includes(name));
    expect(neverTaken).toEqual([]);
  });
});
