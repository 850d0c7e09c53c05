// The product's promises, written without the machine: they see only what was done to it and what it did in turn.
import type { Command, Policy } from "../../machines/context.ts";
import type { ScanReport } from "../../machines/report.ts";
import type { Status } from "../../machines/status.ts";
import type { Stimulus } from "../../viewer/simulation/stimuli.ts";

/** What can be seen from outside between two stimuli. */
export interface Sight {
  status: Status;
  /** The actors at work, and those of them that the last stimulus started. */
  running: string[];
  started: string[];
  timers: number;
}

/** What a witness of all the stimuli so far would know. */
export interface History {
  sight: Sight;
  policy: Policy;
  stopped: boolean;
  startUpOver: boolean;
  /** The command that has not been served yet. */
  asked: Command | null;
  /** The hints since the latest look at the files began. */
  hinted: boolean;
  /** The same, less those that a cancel, a wait for files that keep changing or a verdict about no files has made moot. */
  lookOwed: boolean;
  /** A query has come since the session last settled or began a run. */
  queried: boolean;
  /** Another process has changed the graph since the latest check began. */
  checkOwed: boolean;
  /** How often in a row the work has started over. */
  restarts: number;
  disk: string | undefined;
  /** How the latest run on this disk went. */
  tried: "no" | "yes" | "failed";
  automaticRuns: number;
  retries: number;
}

const RUNS = ["index", "sync", "rebuild"];
const QUESTIONS = ["confirm", "confirmRemoval"];
const LOOKS = [...RUNS, "check", "scan"];
const among = (names: string[], wanted: string[]) => names.some((name) => wanted.includes(name));

export function begin(policy: Policy, sight: Sight): History {
  const nothingYet = {
    stopped: false,
    startUpOver: false,
    asked: null,
    hinted: false,
    lookOwed: false,
    queried: false,
    checkOwed: false,
    restarts: 0,
    disk: undefined,
  };
  return { sight, policy, ...nothingYet, tried: "no", automaticRuns: 0, retries: 0 };
}

/** Takes the stimulus in, before its effects. */
function hear(history: History, stimulus: Stimulus, report: ScanReport | undefined): History {
  const next = { ...history };
  const event = stimulus.kind === "event" ? stimulus.event : undefined;
  const actor = "actor" in stimulus ? stimulus.actor : "";
  if (event?.type === "SHUTDOWN") next.stopped = true;
  if (event?.type === "POLICY") Object.assign(next, { policy: event.policy, tried: "no" });
  if (["EDIT", "LOOK", "QUERY", "GRAPH_CHANGED"].includes(event?.type)) next.hinted = next.lookOwed = true;
  if (event?.type === "QUERY") next.queried = true;
  if (event?.type === "GRAPH_CHANGED") next.checkOwed = true;
  if (event?.type === "CANCEL" || next.stopped) next.lookOwed = next.checkOwed = false;
  if (event?.type === "COMMAND" && !among(history.sight.running, QUESTIONS)) {
    next.asked = event.command === "status" ? (history.asked ?? "status") : event.command;
  }
  if (RUNS.includes(actor) && stimulus.kind === "failed" && !report) next.tried = "failed";
  if (actor === "remove") next.tried = "no";
  if (RUNS.includes(actor) && report) next.startUpOver = true;
  if (report) {
    const movedOn = ["clean", "busy", "corrupt"].includes(report.finding.state);
    const disk = report.drift?.diskKey;
    if (movedOn || disk !== history.disk) next.tried = "no";
    next.disk = disk;
  }
  return next;
}

function stepOf(history: History, stimulus: Stimulus, after: Sight) {
  const lasting = /: (cgc missing|disk full)$/.test(stimulus.type) ? { finding: { state: "unavailable" } } : undefined;
  const report = stimulus.kind === "done" && typeof stimulus.output === "object" ? stimulus.output : lasting;
  const restart = stimulus.type.endsWith("got in first") && after.started.includes(stimulus.actor);
  if (restart) {
    return { ...history, before: history.sight, restarts: history.restarts + 1, after, stimulus, restart };
  }
  const known = hear(history, stimulus, report);
  const run = after.started.find((name) => RUNS.includes(name));
  const commanded = run === "rebuild" || run === known.asked || (run === "sync" && known.asked === "index");
  const automatic = run !== undefined && !commanded;
  const charged = automatic && !(run === "sync" && known.queried);
  const switched = stimulus.type === "check: bridge cannot run" && history.sight.status.via !== "cli";
  const retry =
    (automatic && known.tried !== "no") ||
    (stimulus.actor === "check" &&
      stimulus.kind === "failed" &&
      !lasting &&
      !switched &&
      !known.checkOwed &&
      after.started.includes("check"));
  const moot = after.status.blocker === "churn" || !["clean", "drift", "busy"].includes(after.status.state);
  return {
    ...known,
    lookOwed: known.lookOwed && !among(after.started, LOOKS) && !(moot && after.status.settled),
    ...{ stimulus, report, run, automatic, charged, retry, restart, before: history.sight, after },
    event: stimulus.kind === "event" ? stimulus.event.type : undefined,
    checkGaveUp: stimulus.actor === "check" && stimulus.kind === "failed" && !switched && !retry,
    wasCheckOwed: known.checkOwed,
    diskChanged: known.disk !== history.disk,
    automaticRuns: known.automaticRuns + Number(charged),
    checkOwed: known.checkOwed && !after.started.includes("check"),
    retries: known.retries + Number(retry),
  };
}

type Step = ReturnType<typeof stepOf>;

const RULES: Record<string, (step: Step) => unknown> = {
  "a rebuild is entered only by a yes": ({ run, stimulus }) =>
    (run === "rebuild") === (stimulus.type === "confirm: yes"),

  "projects are removed only by a yes": ({ after, stimulus }) =>
    after.started.includes("remove") === (stimulus.type === "confirmRemoval: yes"),

  "the removal question is put only to somebody who asked for one": ({ after, asked }) =>
    !after.started.includes("confirmRemoval") || asked === "remove",

  "the question is put only to somebody who asked for a rebuild": ({ after, asked }) =>
    !after.started.includes("confirm") || asked === "rebuild",

  "no index is created without autoCreate or a command": ({ run, automatic, policy }) =>
    run !== "index" || !automatic || policy.autoCreate,

  "an index that vanished is not created again unasked": ({ run, automatic, after }) =>
    run !== "index" || !automatic || after.status.reason === "never-built",

  "no automatic sync runs with its setting off": ({ run, automatic, policy, startUpOver }) =>
    run !== "sync" || !automatic || (startUpOver ? policy.autoSync : policy.syncOnStart),

  "only a stale graph is synced, and only where a sync can run": ({ run, after: { status } }) =>
    run !== "sync" || (status.state === "drift" && !status.syncBlocked),

  "a lock whose holder is known starts nothing by time alone": ({ before, after, stimulus, hinted }) =>
    !before.status.holder || stimulus.kind !== "after" || after.started.every((name) => name === "scan" && hinted),

  "the wait for a recheck counts as settled, and ends in a check": ({ before, after, stimulus }) =>
    stimulus.type !== "after recheck" || (before.status.settled && after.started.includes("check")),

  "a hint makes an unavailable cgc be looked at again": ({ event, after, stopped }) =>
    !["EDIT", "LOOK"].includes(event) ||
    stopped ||
    after.status.state !== "unavailable" ||
    after.running.length + after.timers > 0,

  "a session does not settle on a graph that another process has changed": ({ checkOwed, after }) =>
    !checkOwed || !after.status.settled,

  "a held lock is tried again only on command, or for an edit after its holder has ended": (step) =>
    !step.before.status.holder ||
    !step.after.started.includes("check") ||
    ["COMMAND", "QUERY", "GRAPH_CHANGED"].includes(step.event) ||
    step.wasCheckOwed ||
    step.stimulus.type === "check: bridge cannot run" ||
    step.retry ||
    (step.report?.holderEnded && step.diskChanged),

  "a scan alone never ends busy": ({ before, after }) =>
    before.status.state !== "busy" || !before.running.includes("scan") || after.status.state === "busy",

  "nothing is written while busy or unavailable": ({ run, after }) =>
    !run || !["busy", "unavailable"].includes(after.status.state),

  "there is at most one automatic retry": ({ retries }) => retries <= 1,

  "only work that failed is retried": ({ automatic, tried }) => !automatic || tried !== "yes",

  "the budget holds": ({ charged, automaticRuns, policy }) => !charged || automaticRuns <= policy.maxSyncsPerSession,

  "the budget is charged for automatic runs that no query waits for, and for nothing else": ({
    after,
    automaticRuns,
  }) => after.status.automaticRuns === automaticRuns,

  "there are never two runs at once": ({ after }) => after.running.length <= 1,

  "clean is entered only on a verified result with no edit since": ({ before, after, report, hinted }) =>
    after.status.state !== "clean" ||
    (report ? report.finding.state === "clean" && !hinted : before.status.state === "clean"),

  "an edit ends clean at once": ({ event, after, stopped }) =>
    event !== "EDIT" || stopped || after.status.state !== "clean",

  "a session does not settle before it has looked at every hint": ({ lookOwed, after }) =>
    !lookOwed || !after.status.settled,

  "corrupt is entered only on positive evidence": ({ before, after, report }) =>
    after.status.state !== "corrupt" || before.status.state === "corrupt" || report?.finding.state === "corrupt",

  "a cancelled run changes no verdict": ({ event, before, after }) =>
    event !== "CANCEL" || (after.status.state === before.status.state && after.status.reason === before.status.reason),

  "cancelling stops the run": ({ event, before, after }) =>
    event !== "CANCEL" || !among(before.running, [...RUNS, "check"]) || after.running.length === 0,

  "shutdown stops everything from every state": ({ stopped, after }) =>
    !stopped || (after.running.length === 0 && after.timers === 0 && !after.status.commandPending),

  "once work has settled nothing runs, and time alone leaves no timer": ({ before, after, stimulus }) =>
    !after.status.settled ||
    (after.running.length === 0 && after.timers <= (stimulus.type === "after rest" && before.status.settled ? 0 : 1)),

  "an unsettled session is waiting for something": ({ after }) =>
    after.status.settled || after.running.length + after.timers > 0,

  "a command is never left waiting": ({ after }) => !after.status.commandPending || after.running.length > 0,
};

/** Work that starts over is the same piece of work, so nothing but these two rules has anything to see. */
const RESTART_RULES: typeof RULES = {
  "work starts over 20 times at most": ({ restarts }) => restarts <= 20,

  "starting over changes no verdict, and costs no budget": ({ before, after }) =>
    after.status.state === before.status.state && after.status.automaticRuns === before.status.automaticRuns,
};

/** Returns the history with this step in it. Throws the name of each rule that the step breaks. */
export function witness(history: History, stimulus: Stimulus, after: Sight): History {
  const step = stepOf(history, stimulus, after);
  const rules = step.restart ? RESTART_RULES : RULES;
  const broken = Object.keys(rules).filter((name) => !rules[name](step));
  if (broken.length > 0) throw new Error(`Broken: ${broken.join("; ")}`);

  if (step.restart) {
    const checkOwed = history.checkOwed && !after.started.includes("check");
    return { ...history, sight: after, restarts: step.restarts, hinted: false, lookOwed: false, checkOwed };
  }

  const decided = step.run || step.report || !among(after.running, [...RUNS, "check", "awaitUserServer", "remove"]);
  // A check that breaks down answers the command too, even if another check follows at once.
  const served = decided || step.checkGaveUp || after.started.includes("remove");
  return {
    sight: after,
    policy: step.policy,
    stopped: step.stopped,
    startUpOver: step.startUpOver || after.status.settled,
    asked: served ? null : step.asked,
    hinted: step.hinted && !among(after.started, LOOKS),
    lookOwed: step.lookOwed,
    queried:
      step.queried &&
      !step.run &&
      !after.started.includes("remove") &&
      !(after.status.settled && after.status.blocker !== "churn"),
    checkOwed: step.checkOwed,
    restarts: after.started.length > 0 && !step.retry ? 0 : step.restarts,
    // The edit that frees a check of the lock stays new until a check has seen it.
    disk: step.report?.holderEnded && after.started.includes("check") ? history.disk : step.disk,
    tried: step.run ? "yes" : step.tried,
    automaticRuns: step.automaticRuns,
    retries: step.retries,
  };
}
