// Every delay and cap of the lifecycle, in milliseconds where it is a time.
import type { Churn } from "./context.ts";

export const MAX_RETRIES = 1;

export const DELAYS = {
  /** How long Pi's own cgc server may take to connect before the bridge looks at the process itself. */
  userServerWait: 15_000,
  /** Edits closer together than this are one burst. */
  quiet: 120,
  /** A burst that never ends is cut here. */
  longestBurst: 2_000,
  /** How long an outcome stays on show. */
  rest: 4_000,
};

/** Starting a process takes 15 ms, which Pi should not have to spend before it is ready for a prompt. */
export const PI_HEAD_START = 100;

/** How long a served query waits for a sync before it is answered with a note. */
export const QUERY_WAIT = 10_000;

/** When the resident bridge lets go. It keeps these times itself, so that an idle Pi has no timer. */
export const BRIDGE_IDLE = {
  /** Gives up the lease, and Kuzu's or Ladybug's lock. */
  release: 1_000,
  /** Closes FalkorDB too, which shuts nobody out while it runs, and exits. */
  exit: 60_000,
};

const FREE_OVERRUNS = 1;
const FREE_REPEATS = 20;
const FIRST_BACKOFF = 1_000;
const LONGEST_BACKOFF = 300_000;

/** How long files that keep changing wait for their next sync; 0 while they are not a nuisance. */
export function backoff({ overruns, repeats }: Churn): number {
  const level = Math.max(overruns - FREE_OVERRUNS, repeats - FREE_REPEATS);
  return level > 0 ? Math.min(FIRST_BACKOFF * 2 ** (level - 1), LONGEST_BACKOFF) : 0;
}
