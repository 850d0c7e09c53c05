// Thins out progress without a timer, by the times that the events themselves carry.
import type { TimedProgress } from "../../machines/context.ts";
import type { Look } from "./look.ts";

const FRAME_GAP: Record<Look["motion"], number> = { full: 250, reduced: 2_000, off: Number.POSITIVE_INFINITY };
const PHASES_A_SECOND = 3;

/** Returns the function that takes each status's progress, and gives the progress to show. */
export function createThrottle(): (latest: TimedProgress | null, look: Look) => TimedProgress | null {
  let shown: TimedProgress | null = null;
  let phasesShownAt: number[] = [];

  function next(latest: TimedProgress, look: Look): TimedProgress | null {
    // One step of the spinner for each frame that is drawn, however many events were passed over.
    const frame = { ...latest, frame: (shown?.frame ?? 0) + 1 };
    const samePhase = shown?.phase === latest.phase && shown.since === latest.since;
    if (shown && samePhase && shown.total === latest.total && shown.waitingFor === latest.waitingFor) {
      return Math.abs(latest.at - shown.at) < FRAME_GAP[look.motion] ? shown : frame;
    }
    phasesShownAt = phasesShownAt.filter((at) => Math.abs(latest.at - at) < 1000);
    // The count of files being written is what a run is about, and comes once.
    const countsWrites = latest.phase === "writing" && latest.total > 0;
    // Phases too quick to read show as none. The old one cannot stay: no later event may come to replace it.
    if (phasesShownAt.length >= PHASES_A_SECOND && !countsWrites) return null;
    phasesShownAt.push(latest.at);
    return frame;
  }

  return (latest, look) => {
    shown = latest && next(latest, look);
    return shown;
  };
}
