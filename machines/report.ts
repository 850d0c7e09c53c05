// What the machine's actors tell it. Plain data, so that it can go into JSON, a trace or the viewer.

export type UnavailableReason =
  /** No check has finished yet. */
  | "unchecked"
  | "missing"
  | "unsupported-version"
  | "grammars"
  | "server-down"
  | "misconfigured"
  /** cgc would silently use another database than the one that it is set to. */
  | "fallback"
  | "root-refused"
  | "ignore-file"
  /** cgc's command line would have to build the graph, and would follow a link that must be skipped. */
  | "outside-link"
  | "too-large"
  | "denied"
  | "disk-full"
  | "out-of-memory"
  | "timeout"
  | "crashed"
  | "not-understood";

export type DriftReason =
  | "files"
  /** Something else wrote to this project's graph. */
  | "foreign-write"
  /** A run stopped part-way; the next one resumes it. */
  | "interrupted"
  /** The graph could not be compared with the files. */
  | "unverified"
  /** An edit was reported, and no scan has looked at it yet. */
  | "unscanned";

/** A foreign process that holds the database. */
export interface Holder {
  pid: number;
  command: string;
}

/** What a rebuild must replace: this project's graph alone, the write-ahead log, or all of the database's files. */
export interface Repair {
  scope: "project" | "wal" | "database";
  /** The files that would be moved aside. */
  files: string[];
  /** Roots of the other projects known to live in those files. */
  affects: string[];
}

export type Finding =
  | { state: "unavailable"; reason: UnavailableReason; detail?: string }
  | { state: "unindexed"; reason: "never-built" | "vanished" }
  | { state: "busy"; reason: "locked"; holder?: Holder; detail?: string }
  | { state: "corrupt"; reason: "will-not-open" | "damaged" | "no-symbols"; detail?: string; repair: Repair }
  | { state: "drift"; reason: DriftReason }
  | { state: "clean"; reason: null };

export type Verdict = Finding["state"];

export interface StaleFile {
  path: string;
  change: "added" | "modified" | "removed";
}

export interface Drift {
  added: number;
  modified: number;
  removed: number;
  /** The first few, relative to the root. */
  files: StaleFile[];
  /** Differs whenever the set of stale paths does. */
  pathsKey: string;
  /** Differs whenever anything that cgc would read from the disk does. */
  diskKey: string;
}

/** What drives cgc: our bridge in its interpreter, or its own command line. */
export type Via = "bridge" | "cli";

/** Each stays as last reported until a later report brings it again. */
export interface Readings {
  root?: string;
  /** The backend in use. */
  backend?: string;
  /** The backend that cgc's configuration asks for. */
  backendAsked?: string;
  /** A path, or a server's address without credentials. */
  database?: string;
  /** "global", "per-repo" or "named:<name>". */
  context?: string;
  executable?: string;
  version?: string;
  via?: Via;
  /** The bridge's interpreter, or why there is no bridge. */
  viaDetail?: string;
  /** Why no sync can run here, whoever asks. */
  syncBlocked?: "no-bridge" | "scip" | null;
  files?: number;
  symbols?: number;
  functions?: number;
  /** Milliseconds since the epoch. */
  syncedAt?: number;
  /** The first few files that cgc could not read, parse or store. */
  unparsed?: { path: string; problem: string }[];
  unparsedCount?: number;
  /** The first few links that are not followed, since they lead outside the project or into another. */
  skippedLinks?: { path: string; problem: string }[];
  skippedLinkCount?: number;
  watching?: boolean;
  /** What is wrong with the user's own MCP server, by its name in Pi. */
  userServer?: { name: string; trouble: "fell-back" | "lost-database" | null };
}

export interface Report {
  finding: Finding;
  readings?: Readings;
  drift?: Drift;
  /** How many files a run rewrote. */
  written?: number;
  /** Where a repair put the old files. */
  movedAside?: { from: string; to: string }[];
}

export interface ScanReport extends Report {
  /** The holder that the scan was asked about is no longer running. */
  holderEnded?: boolean;
}

export interface Progress {
  phase: "waiting" | "parsing" | "resolving" | "comparing" | "writing" | "linking" | "saving";
  /** Both are 0 when the phase has no count. */
  done: number;
  total: number;
  /** In the phase "waiting": the process or the work that is waited for. */
  waitingFor?: string;
}

/** Thrown by an actor that could not do its work. The chart decides whether to try again. */
export class WorkFailure extends Error {
  readonly reason: UnavailableReason;
  /** What the actor had learnt by then. */
  readings: Readings | undefined;

  constructor(reason: UnavailableReason, detail: string) {
    super(detail);
    this.reason = reason;
  }
}

/** What the work was based on has changed: another window has synced, or another process's redis has ended. */
export class Outdated extends WorkFailure {
  constructor(detail: string) {
    super("timeout", `it kept changing: ${detail}`);
  }
}

/** The bridge cannot run with this cgc. The message says why. */
export class NoBridge extends WorkFailure {
  constructor(why: string) {
    super("misconfigured", why);
  }
}

export function describeFailure(error: unknown): { reason: UnavailableReason; detail: string } {
  return {
    reason: error instanceof WorkFailure ? error.reason : "not-understood",
    detail: error instanceof Error ? error.message : String(error),
  };
}
