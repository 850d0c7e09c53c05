// Everything that can happen to the machine from outside, with sample data: the viewer's buttons, the model's events.
import { getNextTransitions } from "xstate";
import type { Command, Event } from "../../machines/context.ts";
import { EngineFailure, type EngineReason } from "../../machines/engine-report.ts";
import { type Drift, type Finding, NoBridge, Outdated, type ScanReport, WorkFailure } from "../../machines/report.ts";
import type { Snapshot } from "../../machines/status.ts";
import { eventName } from "../../src/trace/chart.ts";

export const ENGINE_ACTORS = ["answer", "warmUp", "discardCache"] as const;

export type ActorName =
  | ("awaitUserServer" | "check" | "scan" | "index" | "sync" | "confirm" | "rebuild" | "confirmRemoval" | "remove")
  | (typeof ENGINE_ACTORS)[number];

/** `type` is the stimulus's name. */
export type Stimulus = { type: string } & (
  | { kind: "event"; event: Event }
  | { kind: "done"; actor: ActorName; output: ScanReport | { broken?: number } | boolean | undefined }
  | { kind: "failed"; actor: ActorName; error: unknown }
  | { kind: "after"; delay: string }
);

const readings = { root: "/code/shop", backend: "kuzudb", files: 12, functions: 40, syncBlocked: null };
const holder = { pid: 4242, command: "cgc mcp start" };
const repair = { scope: "database" as const, files: ["/db/kuzudb"], affects: [] };

function staleFile(diskKey: string): Drift {
  const files = [{ path: "cart.py", change: "modified" as const }];
  return { added: 0, modified: 1, removed: 0, files, pathsKey: "cart.py", diskKey };
}

const stale: Finding = { state: "drift", reason: "files" };

const REPORTS = {
  clean: { finding: { state: "clean", reason: null } },
  stale: { finding: stale, drift: staleFile("first") },
  "stale, edited again": { finding: stale, drift: staleFile("second") },
  "stale, no bridge": {
    finding: stale,
    drift: staleFile("first"),
    readings: { ...readings, syncBlocked: "no-bridge" },
  },
  unverified: { finding: { state: "drift", reason: "unverified" } },
  "never built": { finding: { state: "unindexed", reason: "never-built" } },
  vanished: { finding: { state: "unindexed", reason: "vanished" } },
  locked: { finding: { state: "busy", reason: "locked", holder }, drift: staleFile("first") },
  "locked, holder unknown": { finding: { state: "busy", reason: "locked" }, drift: staleFile("first") },
  corrupt: { finding: { state: "corrupt", reason: "will-not-open", repair } },
  "stale, holder ended": { finding: stale, drift: staleFile("first"), holderEnded: true },
  "edited again, holder ended": { finding: stale, drift: staleFile("second"), holderEnded: true },
} satisfies Record<string, ScanReport>;

const FAILURES = {
  fails: new WorkFailure("timeout", "No answer in time."),
  "cgc missing": Object.assign(new WorkFailure("missing", "cgc is not on PATH"), { readings }),
  "disk full": new WorkFailure("disk-full", "No space left on device"),
  "another window got in first": new Outdated("another process has synced meanwhile"),
  "bridge cannot run": new NoBridge("cgc.bridge is off"),
};

const event = (type: string, event: Event): Stimulus => ({ type, kind: "event", event });
const command = (command: Command) => event(`/cgc ${command}`, { type: "COMMAND", command });
const after = (delay: string): Stimulus => ({ type: `after ${delay}`, kind: "after", delay });

function failure(actor: ActorName, name: keyof typeof FAILURES = "fails"): Stimulus {
  return { type: `${actor}: ${name}`, kind: "failed", actor, error: FAILURES[name] };
}

function answers(actor: ActorName): Stimulus[] {
  const answer = (output: boolean): Stimulus => ({
    type: `${actor}: ${output ? "yes" : "no"}`,
    kind: "done",
    actor,
    output,
  });
  return [answer(false), answer(true), failure(actor)];
}

function outcomes(actor: ActorName, ...names: (keyof typeof REPORTS)[]): Stimulus[] {
  // A scan asks cgc nothing, so it learns no readings.
  const written = actor === "sync" ? 1 : readings.files;
  const common = actor === "scan" ? {} : actor === "check" ? { readings } : { readings, written };
  const done = (name: keyof typeof REPORTS): Stimulus => {
    return { type: `${actor}: ${name}`, kind: "done", actor, output: { ...common, ...REPORTS[name] } };
  };
  return [...names.map(done), failure(actor)];
}

function engineFailure(actor: ActorName, name: string, reason: EngineReason, detail: string): Stimulus {
  return { type: `${actor}: ${name}`, kind: "failed", actor, error: new EngineFailure(reason, detail) };
}

const ENGINE_STIMULI: Stimulus[] = [
  { type: "answer: done", kind: "done", actor: "answer", output: {} },
  { type: "answer: 2 uses are broken", kind: "done", actor: "answer", output: { broken: 2 } },
  { type: "answer: nothing is broken", kind: "done", actor: "answer", output: { broken: 0 } },
  engineFailure("answer", "cache damaged", "cache-damaged", "database disk image is malformed"),
  engineFailure("answer", "cache full", "cache-unusable", "database or disk is full"),
  engineFailure("answer", "thread crashed", "crashed", "it ran out of memory"),
  engineFailure("answer", "project too large", "too-large", "/code/shop has more than 200,000 files"),
  engineFailure("answer", "name too common", "too-common", "int stands in about 50,000 files"),
  { type: "warmUp: done", kind: "done", actor: "warmUp", output: undefined },
  engineFailure("warmUp", "fails", "crashed", "it ran out of memory"),
  { type: "discardCache: done", kind: "done", actor: "discardCache", output: undefined },
  engineFailure("discardCache", "fails", "cache-unusable", "permission denied"),
  after("longestQuestion"),
  event("ask a question", { type: "ASK" }),
  event("withdraw the first question", { type: "WITHDRAW", place: 0 }),
  event("withdraw the second question", { type: "WITHDRAW", place: 1 }),
  event("serve the tools", { type: "SERVE" }),
];

const STIMULI: Stimulus[] = [
  { type: "awaitUserServer: connected", kind: "done", actor: "awaitUserServer", output: undefined },
  failure("awaitUserServer"),
  ...outcomes(
    "check",
    ...(["clean", "stale", "stale, edited again", "stale, no bridge", "unverified"] as const),
    ...(["never built", "vanished", "locked", "locked, holder unknown", "corrupt"] as const),
  ),
  ...outcomes("scan", "clean", "stale", "stale, edited again", "stale, holder ended", "edited again, holder ended"),
  ...outcomes("index", "clean", "stale", "locked"),
  ...outcomes("sync", "clean", "stale", "stale, edited again", "unverified", "locked", "corrupt"),
  ...outcomes("rebuild", "clean", "stale", "locked"),
  failure("check", "cgc missing"),
  failure("check", "bridge cannot run"),
  ...(["index", "sync", "rebuild"] as const).map((actor) => failure(actor, "disk full")),
  ...(["check", "index", "sync", "rebuild"] as const).map((actor) => failure(actor, "another window got in first")),
  ...answers("confirm"),
  ...answers("confirmRemoval"),
  { type: "remove: done", kind: "done", actor: "remove", output: undefined },
  failure("remove"),
  ...["userServerWait", "quiet", "longestBurst", "backoff", "recheck", "rest"].map(after),
  event("edit cart.py", { type: "EDIT", path: "cart.py" }),
  event("edit prices.py", { type: "EDIT", path: "prices.py" }),
  event("look", { type: "LOOK" }),
  event("query", { type: "QUERY" }),
  event("graph changed elsewhere", { type: "GRAPH_CHANGED" }),
  event("progress", { type: "PROGRESS", progress: { phase: "writing", done: 1, total: 3 } }),
  ...(["status", "index", "sync", "rebuild"] as const).map(command),
  event("remove a project", { type: "COMMAND", command: "remove", roots: ["/code/blog"] }),
  event("/cgc cancel", { type: "CANCEL" }),
  ...ENGINE_STIMULI,
  event("shutdown", { type: "SHUTDOWN" }),
];

export function stimulusNamed(name: string): Stimulus {
  const found = STIMULI.find(({ type }) => type === name);
  if (!found) throw new Error(`There is no stimulus named "${name}".`);
  return found;
}

/** The name that the chart has for the event that a stimulus causes. */
export function triggerOf(stimulus: Stimulus): string {
  if (stimulus.kind === "event") return stimulus.event.type;
  return stimulus.kind === "after" ? stimulus.type : `${stimulus.actor} ${stimulus.kind}`;
}

/** What an active state has a transition for. */
export function enabledStimuli(snapshot: Snapshot): Stimulus[] {
  const triggers = new Set(getNextTransitions(snapshot).map(({ eventType }) => eventName(eventType)));
  const { waiting, served } = snapshot.context.engine;
  const isPointless = (given: Event) =>
    (given.type === "WITHDRAW" && given.place >= waiting) || (given.type === "SERVE" && served);
  return STIMULI.filter(
    (stimulus) => triggers.has(triggerOf(stimulus)) && !(stimulus.kind === "event" && isPointless(stimulus.event)),
  );
}

/** Whether it is for the region that answers questions, and not for those of the graph. */
export const isForEngine = (stimulus: Stimulus) => ENGINE_STIMULI.includes(stimulus);

/** What users, files and Pi can do at any moment, whether or not the machine listens. */
export const UNINVITED = STIMULI.filter(({ kind }) => kind === "event");
