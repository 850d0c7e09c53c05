import type { Policy } from "../../machines/context.ts";
import type { TraceStep } from "../../src/trace/format.ts";
import { narrate } from "../../src/trace/narrate.ts";
import { createBench } from "./bench.ts";
import { enabledStimuli, type Stimulus } from "./stimuli.ts";

export interface Frame {
  step: TraceStep;
  /** What a simulation can do next; a trace has none. */
  live?: { policy: Policy; enabled: Stimulus[] };
}

/** Runs the real machine from its start. Returns a frame for the start, and one for each stimulus. */
export async function simulate(policy: Policy, script: Stimulus[]): Promise<Frame[]> {
  const bench = createBench();
  const session = bench.start({ policy });
  const look = (event: string) => ({
    recorded: session
      .steps()
      .slice(-1)
      .map((step) => ({ ...step, event })),
    live: { policy: session.status().policy, enabled: enabledStimuli(bench.snapshot()) },
  });
  const looks = [look("start")];
  for (const stimulus of script) {
    await bench.play(stimulus);
    looks.push(look(stimulus.type));
  }
  return narrate(looks.flatMap(({ recorded }) => recorded)).map((step, index) => ({ step, live: looks[index]?.live }));
}
