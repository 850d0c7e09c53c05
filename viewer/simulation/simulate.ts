// Runs the real machine through a list of moves.
import type { Policy } from "../../machines/context.ts";
import type { TraceStep } from "../../src/trace/format.ts";
import { narrate } from "../../src/trace/narrate.ts";
import { createBench } from "./bench.ts";
import { enabledStimuli, type Stimulus, stimulusNamed } from "./stimuli.ts";

export const DEFAULT_POLICY: Policy = { autoCreate: false, syncOnStart: true, autoSync: true, maxSyncsPerSession: 500 };

/** The name of a stimulus, or a change of a setting. */
export type Move = string | { setting: keyof Policy; value: boolean | number };

export interface Frame {
  step: TraceStep;
  /** What only a simulation has. */
  live?: {
    /** The name of the move that led here. */
    move: string;
    policy: Policy;
    enabled: Stimulus[];
  };
}

function stimulusOf(move: Move, current: Policy): Stimulus {
  if (typeof move === "string") return stimulusNamed(move);
  const policy = { ...current, [move.setting]: move.value };
  return { type: `set ${move.setting} to ${move.value}`, kind: "event", event: { type: "POLICY", policy } };
}

/** Returns a frame for the start, and one for each move. */
export async function simulate(policy: Policy, moves: Move[]): Promise<Frame[]> {
  const bench = createBench();
  const session = bench.start({ policy });
  function look(move: string) {
    const live = { move, policy: session.status().policy, enabled: enabledStimuli(bench.snapshot()) };
    return { recorded: session.steps().slice(-1), live };
  }
  const looks = [look("start")];
  for (const move of moves) {
    const stimulus = stimulusOf(move, session.status().policy);
    await bench.play(stimulus);
    looks.push(look(stimulus.type));
  }
  return narrate(looks.flatMap(({ recorded }) => recorded)).map((step, index) => ({ step, live: looks[index]?.live }));
}
