// A live session on a bench, with the rules watching every step.
import type { Policy } from "../../machines/context.ts";
import { DELAYS } from "../../machines/limits.ts";
import { type createBench, isEngineJob } from "../../viewer/simulation/bench.ts";
import { isForEngine, type Stimulus } from "../../viewer/simulation/stimuli.ts";
import { watchEngine } from "./engine-rules.ts";
import { begin, type Sight, witness } from "./rules.ts";

export function watched(bench: ReturnType<typeof createBench>, policy: Policy) {
  let jobsSeen = 0;

  /** The graph's rules see the graph's work alone. */
  function look(): Sight {
    const started = bench.jobs
      .slice(jobsSeen)
      .filter((job) => !isEngineJob(job))
      .map(({ actor }) => actor);
    jobsSeen = bench.jobs.length;
    const running = bench
      .running()
      .filter((job) => !isEngineJob(job))
      .map(({ actor }) => actor);
    return {
      status: bench.session().status(),
      running,
      started,
      timers: [...bench.timers].filter(({ ms }) => ms !== DELAYS.longestQuestion).length,
    };
  }

  const checkEngine = watchEngine(bench);
  let history = begin(policy, look());
  return {
    history: () => history,
    async play(stimulus: Stimulus, deliver?: () => unknown): Promise<Sight> {
      await bench.play(stimulus, deliver);
      checkEngine(stimulus);
      history = isForEngine(stimulus) ? { ...history, sight: look() } : witness(history, stimulus, look());
      return history.sight;
    },
  };
}
