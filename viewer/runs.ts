// The simulations and traces that have been opened in this tab. They are kept across a reload.
import type { Policy } from "../machines/context.ts";
import type { Recording } from "./read-trace.ts";
import { type Frame, type Move, simulate } from "./simulation/simulate.ts";

export interface Simulation {
  policy: Policy;
  moves: Move[];
  /** A story's, one for each move. */
  captions?: (string | undefined)[];
}

export type Run = { name: string; position: number } & (Simulation | Recording);

export const framesOf = async (run: Run): Promise<Frame[]> =>
  "moves" in run ? simulate(run.policy, run.moves) : run.steps.map((step) => ({ step }));

/** `base`, numbered if a run has that name already. */
export function unusedName(base: string, runs: Run[]): string {
  let name = base;
  for (let number = 2; runs.some((run) => run.name === name); number++) name = `${base} (${number})`;
  return name;
}

/** `current` and `lastSimulation` are places in `runs`. */
interface Saved {
  runs: Run[];
  current: number;
  lastSimulation: number;
}

/** `key` names the chart, since another one's moves may not play. */
export function saveRuns(
  key: string,
  runs: Run[],
  { current, lastSimulation }: Record<"current" | "lastSimulation", Run>,
): void {
  // The browser's quota is a few megabytes. If that is too little, traces can be loaded again, and simulations cannot.
  for (const kept of [runs, runs.filter((run) => "moves" in run)]) {
    const place = kept.indexOf(kept.includes(current) ? current : lastSimulation);
    const saved: Saved = { runs: kept, current: place, lastSimulation: kept.indexOf(lastSimulation) };
    try {
      sessionStorage.setItem(key, JSON.stringify(saved));
      return;
    } catch {}
  }
}

/** Undefined in a new tab, where storage is turned off, and if a saved move no longer plays. */
export async function restoreRuns(key: string): Promise<Saved | undefined> {
  try {
    const saved: Saved = JSON.parse(sessionStorage.getItem(key) ?? "");
    await Promise.all(saved.runs.map(framesOf));
    return saved;
  } catch {
    return undefined;
  }
}
