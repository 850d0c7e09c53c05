// The named guards, actions, delays and actor slots that lifecycle.ts is written in.
import { assertEvent, assign, enqueueActions, fromCallback, fromPromise, raise, setup } from "xstate";
import {
  type Action,
  ANY_DISK,
  type Context,
  type Emitted,
  type EngineContext,
  type Event,
  type Input,
  type LastAction,
  NO_CHURN,
  type Run,
} from "./context.ts";
import { type EngineTrouble, troubleOf } from "./engine-report.ts";
import { type Budgets, backoff, DELAYS, MAX_RESTARTS, MAX_RETRIES, recheckDelay, TRANSIENT } from "./limits.ts";
import {
  describeFailure,
  type Finding,
  type Holder,
  NoBridge,
  Outdated,
  type Repair,
  type Report,
  type ScanReport,
  type Verdict,
  type Via,
} from "./report.ts";

export interface RebuildPlan {
  root: string | undefined;
  repair: Repair;
}

/** A slot that the composition root fills through `provide`. */
const slot = <Output, In = undefined>() =>
  fromPromise<Output, In>(() => Promise.reject(new Error("This actor was not provided.")));

type Known = { context: Context };
type Failed = { error: unknown };
type Heard = Known & { event: Event };

const is = (context: Context, ...verdicts: Verdict[]) => verdicts.includes(context.finding.state);
const hasBudget = ({ automaticRuns, policy }: Context) => automaticRuns < policy.maxSyncsPerSession;
const found =
  (verdict: Verdict) =>
  ({ event }: Heard) =>
    event.type === "JUDGED" && event.finding.state === verdict;

function ended(context: Context, run: Run, result: Partial<LastAction> & Pick<LastAction, "outcome">): LastAction {
  return { ...run, ...result, id: (context.lastAction?.id ?? 0) + 1, endedAt: context.now() };
}

/** A removal keeps its projects, since the next command replaces those of the context. */
function runOf({ now, roots }: Context, action: Action, by: Run["by"]): Run {
  return { action, by, startedAt: now(), ...(action === "remove" && { roots }) };
}

/** Ends the run if there is one, else the command that was waiting for its turn. */
function endWork(context: Context, result: Partial<LastAction> & Pick<LastAction, "outcome">): Partial<Context> {
  if (context.run) return { run: null, lastAction: ended(context, context.run, result) };
  if (context.request === null || context.request === "status") return { request: null };
  return { request: null, lastAction: ended(context, runOf(context, context.request, "command"), result) };
}

function startRun(context: Context, action: Action, by: Run["by"]): Partial<Context> {
  const handledDisk = context.drift?.diskKey ?? ANY_DISK;
  return { run: runOf(context, action, by), handledDisk, queryWaiting: false, restarts: 0 };
}

const engineWith = ({ engine }: Context, changes: Partial<EngineContext>) => ({ engine: { ...engine, ...changes } });
const withoutOldest = ({ engine }: Context) => ({ waiting: engine.waiting - 1, retried: false });

/** Takes the oldest question from the queue. What is wrong with one question says nothing about the next. */
function refused(context: Context, trouble: EngineTrouble) {
  const isItsOwn = trouble.reason === "too-common" || trouble.reason === "bad-question";
  return engineWith(context, { ...withoutOldest(context), trouble: isItsOwn ? null : trouble });
}

const TOO_SLOW: EngineTrouble = {
  reason: "timeout",
  detail: `it took more than ${DELAYS.longestQuestion / 60_000} minutes`,
};

export const parts = setup({
  types: {} as { context: Context; events: Event; input: Input; emitted: Emitted },

  actors: {
    awaitUserServer: slot<void>(),
    check: slot<Report, { via: Via; mayCreate: boolean }>(),
    scan: slot<ScanReport, { holder: Holder | undefined }>(),
    index: slot<Report, { via: Via }>(),
    sync: slot<Report, { retryRefused: boolean }>(),
    confirm: slot<boolean, RebuildPlan>(),
    rebuild: slot<Report, { plan: RebuildPlan; via: Via }>(),
    confirmRemoval: slot<boolean, string[]>(),
    remove: slot<void, string[]>(),
    /** Sends EDIT, LOOK and GRAPH_CHANGED for as long as the session lasts. */
    watcher: fromCallback(() => undefined),
    /** Owns the resident cgc process, which the other actors start on demand. */
    bridge: fromCallback(() => undefined),
    /** Owns the worker thread in which the next two work. */
    thread: fromCallback<Event, { usesCache: boolean; budgets: Budgets }>(() => undefined),
    /** Answers the oldest question. After a review of the session's edits, it tells how many uses are broken. */
    answer: slot<{ broken?: number }>(),
    warmUp: slot<unknown>(),
    discardCache: slot<void>(),
  },

  delays: {
    ...DELAYS,
    backoff: ({ context }) => backoff(context.churn),
    recheck: ({ context }) => recheckDelay(context),
  },

  guards: {
    foundUnavailable: found("unavailable"),
    foundUnindexed: found("unindexed"),
    foundBusy: found("busy"),
    foundCorrupt: found("corrupt"),
    foundDrift: found("drift"),

    tracksFiles: ({ context }) => is(context, "clean", "drift", "busy"),
    canAnswer: ({ context }) => is(context, "clean", "drift"),
    neverBuilt: ({ context }) => context.finding.reason === "never-built",
    canSync: ({ context }) => is(context, "drift") && !context.readings.syncBlocked,
    scanned: ({ context }) => context.finding.reason !== "unscanned",
    editUnseen: ({ context }) => context.unseenEdit,
    graphChangeUnseen: ({ context }) => context.unseenGraphChange,
    queryWaiting: ({ context }) => context.queryWaiting,
    notYetTried: ({ context: { handledDisk, drift } }) => handledDisk !== ANY_DISK && handledDisk !== drift?.diskKey,
    keepsChanging: ({ context }) => context.churn.pathsKey === context.drift?.pathsKey && backoff(context.churn) > 0,
    editOfStaleFile: ({ context, event }) =>
      event.type === "EDIT" && context.drift !== null && context.drift.files.some(({ path }) => path === event.path),
    editedAfterHolderEnded: ({ context }: Known, scan: ScanReport) =>
      is(context, "busy") && scan.holderEnded === true && scan.drift?.diskKey !== context.drift?.diskKey,
    isBusy: ({ context }) => is(context, "busy"),
    isUnavailable: ({ context }) => is(context, "unavailable"),
    holderUnknown: ({ context: { finding } }) => finding.state === "busy" && finding.holder === undefined,

    commandWaiting: ({ context }) => context.request !== null,
    indexAsked: ({ context }) => context.request === "index" && is(context, "unindexed"),
    syncAsked: ({ context }) => context.request === "sync" || context.request === "index",
    rebuildAsked: ({ context }) => context.request === "rebuild" && !is(context, "unavailable", "busy"),
    rebuildConfirmed: (_: Known, answer: boolean) => answer,
    removalAsked: ({ context }) => context.request === "remove" && !is(context, "busy"),
    removalConfirmed: (_: Known, answer: boolean) => answer,

    autoCreate: ({ context }) => context.policy.autoCreate,
    syncOnStart: ({ context }) => context.starting && context.policy.syncOnStart,
    autoSync: ({ context }) => !context.starting && context.policy.autoSync,
    withinBudget: ({ context }) => hasBudget(context),
    settingsAllowMore: ({ context: { policy: was }, event }) =>
      event.type === "POLICY" &&
      ((event.policy.autoCreate && !was.autoCreate) ||
        (event.policy.autoSync && !was.autoSync) ||
        event.policy.maxSyncsPerSession > was.maxSyncsPerSession),

    bridgeCannotRun: ({ context }: Known, { error }: Failed) =>
      error instanceof NoBridge && context.readings.via !== "cli",
    mayStartOver: ({ context }: Known, { error }: Failed) =>
      error instanceof Outdated && context.restarts < MAX_RESTARTS,
    failureLasts: (_: Known, { error }: Failed) =>
      !(error instanceof NoBridge || TRANSIENT.includes(describeFailure(error).reason)),
    mayRetry: ({ context }) =>
      context.retries < MAX_RETRIES && (context.run ? context.run.by === "automatic" : context.request === null),

    questionWaiting: ({ context }) => context.engine.waiting > 0,
    beingAnswered: ({ event }) => event.type === "WITHDRAW" && event.place === 0,
    // In a project that has no graph, nothing is read before a first question.
    warmUpDue: ({ context, context: { engine } }) =>
      engine.served &&
      !(engine.warmed || engine.trouble || engine.cacheTrouble || context.run || context.starting) &&
      (engine.asked || is(context, "clean", "drift", "busy")),
    mayDiscardCache: ({ context }: Known, { error }: Failed) =>
      troubleOf(error).reason === "cache-damaged" && !context.engine.retried,
    mayRestartThread: ({ context }: Known, { error }: Failed) =>
      troubleOf(error).reason === "crashed" && !context.engine.retried,
    cacheFailed: ({ context }: Known, { error }: Failed) =>
      troubleOf(error).reason.startsWith("cache-") && !context.engine.cacheTrouble,
    threadLost: (_: Known, { error }: Failed) => troubleOf(error).reason === "crashed",
  },

  actions: {
    decide: raise({ type: "DECIDE" }),
    recordFinding: assign(({ context, event }) => {
      assertEvent(event, "JUDGED");
      const changed = event.finding.state !== context.finding.state;
      return { finding: event.finding, changedAt: changed ? context.now() : context.changedAt };
    }),
    doubt: enqueueActions(({ context, enqueue }, reason: "unscanned" | "interrupted" | "unverified") => {
      if (is(context, "clean")) enqueue.raise({ type: "JUDGED", finding: { state: "drift", reason } });
    }),
    judge: enqueueActions(({ context, enqueue }, { finding, readings, drift }: Report) => {
      enqueue.assign({
        readings: { ...context.readings, ...readings },
        drift: drift ?? null,
        checkedAt: context.now(),
        restarts: 0,
      });
      const overtaken = finding.state === "clean" && context.unseenEdit;
      enqueue.raise({ type: "JUDGED", finding: overtaken ? { state: "drift", reason: "unscanned" } : finding });
    }),
    judgeFailure: enqueueActions(({ enqueue }, { error }: Failed) => {
      enqueue.assign({ restarts: 0 });
      enqueue.raise({ type: "JUDGED", finding: { state: "unavailable", ...describeFailure(error) } satisfies Finding });
    }),
    switchToCli: assign(({ context }, { error }: Failed) => ({
      readings: { ...context.readings, via: "cli" as const, viaDetail: describeFailure(error).detail },
    })),
    countStaleFiles: assign((_, scan: ScanReport) => ({ drift: scan.drift ?? null })),

    noteEdit: assign({ unseenEdit: true }),
    noteQuery: assign({ queryWaiting: true }),
    noteGraphChange: assign({ unseenEdit: true, unseenGraphChange: true }),
    beginCheck: assign(({ context }) => ({
      unseenGraphChange: false,
      checks: { count: context.checks.count + 1, at: context.now() },
    })),
    lookAfresh: assign({ unseenEdit: false }),
    noteProgress: assign(({ context: { progress: last, now }, event }) => {
      assertEvent(event, "PROGRESS");
      const since = last?.phase === event.progress.phase ? last.since : now();
      return { progress: { ...event.progress, since, at: now(), frame: (last?.frame ?? 0) + 1 } };
    }),
    clearProgress: assign({ progress: null }),
    queueCommand: assign(({ context, event }) => {
      assertEvent(event, "COMMAND");
      // Any other command reports the status too.
      if (event.command === "status") return { request: context.request ?? "status" };
      return { request: event.command, roots: event.roots ?? [] };
    }),
    adoptPolicy: assign(({ event }) => {
      assertEvent(event, "POLICY");
      return { policy: event.policy };
    }),

    startForCommand: assign(({ context }, action: Action) => ({
      ...startRun(context, action, "command"),
      request: null,
    })),
    startForQuery: assign(({ context }) => startRun(context, "sync", "automatic")),
    startAutomatically: assign(({ context }, action: Action) => {
      const pathsKey = context.drift?.pathsKey ?? null;
      const { repeats, overruns } = pathsKey === context.churn.pathsKey ? context.churn : NO_CHURN;
      return {
        ...startRun(context, action, "automatic"),
        automaticRuns: context.automaticRuns + 1,
        churn: { pathsKey, repeats: repeats + 1, overruns: overruns + 1 },
      };
    }),
    finishRun: assign(({ context }, { finding, drift, written, movedAside }: Report) => {
      const ran = finding.state === "clean" || finding.state === "drift";
      const failure =
        finding.state === "unavailable" ? { reason: finding.reason, detail: finding.detail ?? "" } : undefined;
      // If the run returned no checksum of the files, keep the old one, or we would retry until the budget is spent.
      const movedOn = finding.state === "clean" || (context.handledDisk === ANY_DISK && drift !== undefined);
      return {
        ...endWork(context, { outcome: ran ? "done" : failure ? "failed" : "skipped", failure, written, movedAside }),
        handledDisk: movedOn ? null : context.handledDisk,
        starting: false,
      };
    }),
    failRun: assign(({ context }, { error }: Failed) => ({
      ...endWork(context, { outcome: "failed", failure: describeFailure(error) }),
      handledDisk: ANY_DISK,
    })),
    finishRemoval: assign(({ context }) => ({
      ...endWork(context, { outcome: "done" }),
      // A project that was just removed is not indexed again unasked.
      handledDisk: context.run?.roots?.some((root) => root === context.readings.root) ? ANY_DISK : null,
    })),
    countRestart: assign(({ context }) => ({ restarts: context.restarts + 1 })),
    spendRetry: assign(({ context }) => ({ retries: context.retries + 1 })),
    skipCommand: assign(({ context }) => endWork(context, { outcome: "skipped" })),
    decline: assign(({ context }) => endWork(context, { outcome: "declined" })),
    cancelWork: assign(({ context }) => ({ ...endWork(context, { outcome: "cancelled" }), request: null })),

    // Files that only the budget kept from a sync stay untried, so that a query can still have them synced.
    passOver: assign(({ context }) => ({
      handledDisk:
        is(context, "drift") && hasBudget(context) && context.drift ? context.drift.diskKey : context.handledDisk,
    })),
    forgetTries: assign({ handledDisk: null }),
    settle: assign({ starting: false, queryWaiting: false }),
    caughtUp: assign(({ context }) => ({
      churn: { ...context.churn, overruns: 0 },
      checks: { ...context.checks, count: 0 },
    })),
    resetChurn: assign({ churn: NO_CHURN }),

    takeNext: raise({ type: "NEXT" }),
    queueQuestion: assign(({ context }) => engineWith(context, { waiting: context.engine.waiting + 1, asked: true })),
    dropQuestion: assign(({ context, context: { engine }, event }) => {
      assertEvent(event, "WITHDRAW");
      if (event.place >= engine.waiting) return {};
      return engineWith(context, { waiting: engine.waiting - 1, retried: engine.retried && event.place > 0 });
    }),
    finishQuestion: enqueueActions(({ context, enqueue }, { broken = context.engine.broken }: { broken?: number }) => {
      enqueue.assign(engineWith(context, { ...withoutOldest(context), trouble: null, broken }));
      enqueue.emit({ type: "questionEnded" });
    }),
    refuseQuestion: enqueueActions(({ context, enqueue }, { error }: Failed) => {
      enqueue.assign(refused(context, troubleOf(error)));
      enqueue.emit({ type: "questionEnded", trouble: troubleOf(error) });
    }),
    timeOutQuestion: enqueueActions(({ context, enqueue }) => {
      enqueue.assign(refused(context, TOO_SLOW));
      enqueue.emit({ type: "questionEnded", trouble: TOO_SLOW });
    }),
    spendTry: assign(({ context }) => engineWith(context, { retried: true })),
    giveUpCache: assign(({ context }, { error }: Failed) => engineWith(context, { cacheTrouble: troubleOf(error) })),
    noteServing: assign(({ context }) => engineWith(context, { served: true })),
    endWarmUp: assign(({ context }) => engineWith(context, { warmed: true })),
  },
});
