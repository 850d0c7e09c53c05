// Every delay and cap of the lifecycle, in milliseconds where it is a time.
import type { Churn, Context } from "./context.ts";
import type { UnavailableReason } from "./report.ts";

export const MAX_RETRIES = 1;

/** How often one piece of work may start over because another process got in first. */
export const MAX_RESTARTS = 20;

/** The failures that a second try may not meet. Every other one lasts until somebody removes its cause. */
export const TRANSIENT: UnavailableReason[] = ["timeout", "crashed", "not-understood"];

export const DELAYS = {
  /** How long Pi's own cgc server may take to connect before the bridge looks at the process itself. */
  userServerWait: 15_000,
  /** Edits closer together than this are one burst. */
  quiet: 120,
  /** A burst that never ends is cut here. */
  longestBurst: 2_000,
  /** How long an outcome stays on show. */
  rest: 4_000,
  /** A question that has taken this long is stopped. */
  longestQuestion: 600_000,
};

/** Starting a process takes 15 ms, which Pi should not have to spend before it is ready for a prompt. */
export const PI_HEAD_START = 100;

/** How long a served query waits for a sync before it is answered with a note, and for the database before it fails. */
export const QUERY_WAIT = 10_000;

/** How long the result of an agent's tool waits for a note. The limit is 300, and a timer fires a little late. */
export const NOTE_WAIT = 280;

/** How long a session's first edit waits for the files to be noted as they are. Later, it could not be reviewed. */
export const FIRST_REVIEW_WAIT = 5_000;

/** The CPU time that cgc gets to parse one file, and again to resolve it. Past that, the file is listed as unparsed. */
export const FILE_BUDGET = 20_000;

/** What the engine may spend. The chart hands these to each thread that it starts. */
export const BUDGETS = {
  /** A project with more files or bytes than these is refused before any is read. */
  files: 200_000,
  bytes: 4_000_000_000,
  parseCpuMs: FILE_BUDGET,
  /** The most source that is parsed for one name. */
  parsedBytes: 250_000_000,
  /** The most source that is parsed as a whole: by a warm-up, for a search, or to choose tests. */
  wholeProjectBytes: 100_000_000,
  /** With more text than this in memory after a question, the engine lets go of it all. */
  heldBytes: 150_000_000,
  /** `impact` and `path` stop at the first of these three, which takes a few seconds. */
  weighedHits: 1_000_000,
  followedLinks: 40_000,
  followedFunctions: 4_000,
};
export type Budgets = typeof BUDGETS;

/** The times that the resident bridge keeps by itself, so that an idle Pi has no timer. */
export const BRIDGE_TIMES = {
  /** Unused for this long, it gives up the lease, and Kuzu's or Ladybug's lock. */
  release: 1_000,
  /** Unused for this long, it closes FalkorDB too, which shuts nobody out while it runs, and exits. */
  exit: 60_000,
  /** A run passes the database on to a waiting process once it has had it for this long. */
  turn: 750,
  /** How long FalkorDB may take to load its data. */
  load: 600_000,
  /** A bridge that is still running this long after its stdin has closed ends itself. */
  stuck: 20_000,
};

const FREE_OVERRUNS = 1;
const FREE_REPEATS = 20;
const FIRST_BACKOFF = 1_000;
const LONGEST_BACKOFF = 300_000;
const LONGEST_RECHECK = 60_000;

/** How long files that keep changing wait for their next sync; 0 while they are not a nuisance. */
export function backoff({ overruns, repeats }: Churn): number {
  const level = Math.max(overruns - FREE_OVERRUNS, repeats - FREE_REPEATS);
  return level > 0 ? Math.min(FIRST_BACKOFF * 2 ** (level - 1), LONGEST_BACKOFF) : 0;
}

/** How long until the next check of a cgc that is unavailable or locked. The gap between two checks doubles. */
export function recheckDelay({ checks, now }: Context): number {
  const gap = Math.min(FIRST_BACKOFF * 2 ** Math.max(0, checks.count - 1), LONGEST_RECHECK);
  return Math.max(0, checks.at + gap - now());
}
