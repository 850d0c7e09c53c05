// Plays named stimuli against the live machine, under the model's rules.
import type { Policy } from "../../machines/context.ts";
import type { ScanReport } from "../../machines/report.ts";
import { createBench } from "../../viewer/simulation/bench.ts";
import { type ActorName, type Stimulus, stimulusNamed } from "../../viewer/simulation/stimuli.ts";
import { watched } from "../model/watched.ts";

type Move = string | Stimulus;

export const DEFAULTS: Policy = { autoCreate: false, syncOnStart: true, autoSync: true, maxSyncsPerSession: 500 };
export const MANUAL = { syncOnStart: false, autoSync: false };

export const ends = (actor: ActorName, output: ScanReport): Stimulus => ({
  type: `${actor}: ends`,
  kind: "done",
  actor,
  output,
});

export function staleFiles(diskKey: string, ...paths: string[]): ScanReport {
  const files = paths.map((path) => ({ path, change: "modified" as const }));
  const drift = { added: 0, modified: paths.length, removed: 0, files, pathsKey: paths.join(), diskKey };
  return { finding: { state: "drift", reason: "files" }, drift };
}

export function sets(changes: Partial<Policy>): Stimulus {
  return { type: "settings change", kind: "event", event: { type: "POLICY", policy: { ...DEFAULTS, ...changes } } };
}

/** A session that still waits for the user's server. */
export function opened(settings: Partial<Policy> = {}) {
  const policy = { ...DEFAULTS, ...settings };
  const bench = createBench();
  const { status } = bench.start({ policy });
  const { play } = watched(bench, policy);
  return {
    bench,
    status,
    running: () => bench.running()[0]?.actor,
    timers: () => [...bench.timers].map(({ ms }) => ms),
    async play(...moves: Move[]) {
      for (const move of moves) await play(typeof move === "string" ? stimulusNamed(move) : move);
      return status();
    },
  };
}

/** A session whose first check has begun, after these moves. */
export async function after(settings: Partial<Policy>, ...moves: Move[]) {
  const scenario = opened(settings);
  await scenario.play("awaitUserServer: connected", ...moves);
  return scenario;
}
