// Long seeded runs, which mix what the shortest paths keep apart.
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { enabledStimuli, type Stimulus, stimulusNamed, UNINVITED } from "../../viewer/simulation/stimuli.ts";
import { checkConclusions } from "./conclusions.ts";
import { startWired } from "./wired.ts";

const policy = fc.record({
  autoCreate: fc.boolean(),
  syncOnStart: fc.boolean(),
  autoSync: fc.boolean(),
  maxSyncsPerSession: fc.constantFrom(0, 1, 2, 3, 5, 500),
});

const event = fc.constantFrom(...UNINVITED.filter(({ type }) => type !== "shutdown"));
const change = policy.map(
  (policy): Stimulus => ({ type: "settings change", kind: "event", event: { type: "POLICY", policy } }),
);

/** A number picks one of the results or timers that are due at that point. */
const move = fc.oneof(
  { weight: 60, arbitrary: fc.noBias(fc.nat(1_000)) },
  { weight: 36, arbitrary: fc.noBias(event) },
  { weight: 3, arbitrary: change },
  { weight: 1, arbitrary: fc.constant(stimulusNamed("shutdown")) },
);

test("the rules hold for edits, commands, questions, results, settings and shutdown in any order", async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    policy,
    fc.array(move, { maxLength: 100, size: "max" }),
    async (settings, moves) => {
      const { bench, play } = startWired(settings);
      const route = [];
      for (const each of [...moves, stimulusNamed("shutdown")]) {
        const due = enabledStimuli(bench.snapshot()).filter(({ kind }) => kind !== "event");
        const stimulus = typeof each === "number" ? due[each % due.length] : each;
        if (!stimulus) continue;
        route.push(stimulus.type);
        const { status } = await play(stimulus).catch((error) => {
          throw new Error(`${error.message}\nafter ${route.join(" → ")}`);
        });
        for (const name of [status.state, ...bench.running().map(({ actor }) => actor)]) seen.add(name);
      }
      checkConclusions(bench.session().steps());

      // Work that ignored its abort, and ends late.
      const last = JSON.stringify(bench.session().status());
      for (const job of bench.jobs) job.resolve({ finding: { state: "clean", reason: null } });
      await play(stimulusNamed("look"));
      expect(JSON.stringify(bench.session().status())).toBe(last);
    },
  );
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 600) });
  expect([...seen].sort().join(" ")).toBe(
    "answer awaitUserServer busy check clean confirm confirmRemoval corrupt discardCache drift index rebuild remove scan sync unavailable unindexed warmUp",
  );
});
