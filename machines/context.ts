// What the lifecycle machine remembers, and the events that it takes.
import type { EngineTrouble } from "./engine-report.ts";
import type { Drift, Finding, Progress, Readings, Report, UnavailableReason } from "./report.ts";

/** The settings that guards read. */
export interface Policy {
  autoCreate: boolean;
  syncOnStart: boolean;
  autoSync: boolean;
  maxSyncsPerSession: number;
}

export type Action = "index" | "sync" | "rebuild" | "remove";
export type Command = Action | "status";

export interface Run {
  action: Action;
  by: "command" | "automatic";
  /** The projects of a removal. */
  roots?: string[];
  startedAt: number;
}

export interface LastAction extends Run, Pick<Report, "written" | "movedAside"> {
  /** Counts up within a session. */
  id: number;
  /** "skipped": the state left nothing to do, or no way to do it. */
  outcome: "done" | "skipped" | "failed" | "cancelled" | "declined";
  failure?: { reason: UnavailableReason; detail: string };
  endedAt: number;
}

export interface TimedProgress extends Progress {
  /** When this phase began, and when this count came. */
  since: number;
  at: number;
  /** Counts the progress events of this piece of work. */
  frame: number;
}

/** How often the same files have caused one automatic sync after another. */
export interface Churn {
  pathsKey: string | null;
  /** Automatic syncs of those files with no rest in between. */
  repeats: number;
  /** The latest of them that were overtaken by a further edit. */
  overruns: number;
}

/** What the region that answers questions remembers. */
export interface EngineContext {
  /** How many questions wait, with the one that is being answered. */
  waiting: number;
  /** The oldest of them has had its second try. */
  retried: boolean;
  /** An agent has the tools, and one question has been asked. */
  served: boolean;
  asked: boolean;
  warmed: boolean;
  /** Why the last question could not be answered, unless that was its own fault. */
  trouble: EngineTrouble | null;
  /** Why questions are answered without a cache. */
  cacheTrouble: EngineTrouble | null;
  /** How many uses the session's edits have surely broken, at the last review. */
  broken: number;
}

export interface Context {
  now: () => number;
  policy: Policy;
  finding: Finding;
  readings: Readings;
  drift: Drift | null;
  /** A command that waits for the current work to end. */
  request: Command | null;
  /** The projects that the command "remove" is about. */
  roots: string[];
  run: Run | null;
  progress: TimedProgress | null;
  lastAction: LastAction | null;
  /** Until the work of start-up is over, `syncOnStart` rules; after that, `autoSync`. */
  starting: boolean;
  /** A hint came after the current work began, so its result may be out of date. */
  unseenEdit: boolean;
  /** Another process changed the graph after the current work began. */
  unseenGraphChange: boolean;
  /** A query waits for a fresh graph, and no run has been started for it yet. */
  queryWaiting: boolean;
  /** Checksum of the files at the last automatic attempt, or ANY_DISK. We do not try again until it changes. */
  handledDisk: string | null;
  automaticRuns: number;
  retries: number;
  /** How often the current work has started over because another process changed what it was based on. */
  restarts: number;
  /** How many checks there have been since the graph was last clean, and when the latest began. */
  checks: { count: number; at: number };
  churn: Churn;
  engine: EngineContext;
  startedAt: number;
  checkedAt: number | null;
  changedAt: number;
}

/** Stands for the disk as the next report will show it. */
export const ANY_DISK = "*";

export interface Input {
  policy: Policy;
  now: () => number;
  /** A command to serve after the first check. */
  request?: Command;
}

export type Event =
  | { type: "COMMAND"; command: Command; roots?: string[] }
  | { type: "CANCEL" }
  /** This file or folder, relative to the root, has probably changed. */
  | { type: "EDIT"; path: string }
  /** Anything may have changed: a prompt was sent, or a tool has run. */
  | { type: "LOOK" }
  /** A query waits for a fresh graph. */
  | { type: "QUERY" }
  /** Another process has created, deleted or replaced the graph. */
  | { type: "GRAPH_CHANGED" }
  | { type: "PROGRESS"; progress: Progress }
  | { type: "POLICY"; policy: Policy }
  | { type: "SHUTDOWN" }
  /** A question joins the queue. */
  | { type: "ASK" }
  /** The question at this place in the queue, from 0, is no longer wanted. */
  | { type: "WITHDRAW"; place: number }
  /** The questions are being served to an agent. */
  | { type: "SERVE" }
  // The machine raises these three itself.
  | { type: "NEXT" }
  | { type: "JUDGED"; finding: Finding }
  | { type: "DECIDE" };

/** The oldest question has left the queue: with its answer, or refused because of this trouble. */
export type Emitted = { type: "questionEnded"; trouble?: EngineTrouble };

export const NO_CHURN: Churn = { pathsKey: null, repeats: 0, overruns: 0 };

export function initialContext({ policy, now, request }: Input): Context {
  return {
    now,
    policy,
    finding: { state: "unavailable", reason: "unchecked" },
    readings: {},
    drift: null,
    request: request ?? null,
    roots: [],
    run: null,
    progress: null,
    lastAction: null,
    starting: true,
    unseenEdit: false,
    unseenGraphChange: false,
    queryWaiting: false,
    handledDisk: null,
    automaticRuns: 0,
    retries: 0,
    restarts: 0,
    checks: { count: 0, at: now() },
    churn: NO_CHURN,
    engine: {
      waiting: 0,
      retried: false,
      served: false,
      asked: false,
      warmed: false,
      trouble: null,
      cacheTrouble: null,
      broken: 0,
    },
    startedAt: now(),
    checkedAt: null,
    changedAt: now(),
  };
}
