// A live session on a bench, with the rules watching every step.
import type { Policy } from "../../machines/context.ts";
import type { createBench } from "../../viewer/simulation/bench.ts";
import type { Stimulus } from "../../viewer/simulation/stimuli.ts";
import { begin, type Sight, witness } from "./rules.ts";

export function watched(bench: ReturnType<typeof createBench>, policy: Policy) {
  let jobsSeen = 0;

  function look(): Sight {
    const started = bench.jobs.slice(jobsSeen).map(({ actor }) => actor);
    jobsSeen = bench.jobs.length;
    const running = bench.running().map(({ actor }) => actor);
    return { status: bench.session().status(), running, started, timers: bench.timers.size };
  }

  let history = begin(policy, look());
  return {
    history: () => history,
    async play(stimulus: Stimulus, deliver?: () => unknown): Promise<Sight> {
      await bench.play(stimulus, deliver);
      history = witness(history, stimulus, look());
      return history.sight;
    },
  };
}
