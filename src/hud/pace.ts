// Thins out progress without a timer, by the times that the events themselves carry.
import type { TimedProgress } from "../../machines/context.ts";
import type { Look } from "./look.ts";

const FRAME_GAP: Record<Look["motion"], number> = { full: 250, reduced: 2_000, off: Number.POSITIVE_INFINITY };

/** The progress to show now. A new phase always gets through, as no later event may come to bring it. */
export function paced(shown: TimedProgress | null, latest: TimedProgress | null, look: Look): TimedProgress | null {
  if (!latest) return null;
  const samePhase = shown?.phase === latest.phase && shown.since === latest.since && shown.total === latest.total;
  if (samePhase && Math.abs(latest.at - shown.at) < FRAME_GAP[look.motion]) return shown;
  // One step of the spinner for each frame that is drawn, however many events were passed over.
  return { ...latest, frame: (shown?.frame ?? 0) + 1 };
}
