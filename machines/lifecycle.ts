// The product's whole policy. `verdict` is what is known about the graph; `work` is what is being done about it;
// `engine`, in engine.ts, answers the questions.
import { and, or } from "xstate";
import { type Context, initialContext } from "./context.ts";
import { engine } from "./engine.ts";
import { parts, type RebuildPlan } from "./parts.ts";
import { describeFailure, type Report, type Via, WorkFailure } from "./report.ts";

const output = <T>({ event }: { event: { output: T } }) => event.output;
const error = ({ event }: { event: { error: unknown } }) => ({ error: event.error });

/** A failure that lasts, as the report of a cgc that is unavailable. */
function trouble({ event: { error } }: { event: { error: unknown } }): Report {
  const readings = error instanceof WorkFailure ? error.readings : undefined;
  return { finding: { state: "unavailable", ...describeFailure(error) }, readings };
}

const checker = ({ readings }: Context): Via => readings.via ?? "bridge";
/** SCIP is a pipeline of cgc's that only its CLI runs. */
const builder = (context: Context): Via => (context.readings.syncBlocked === "scip" ? "cli" : checker(context));
/** Whether an index is likely to follow a check that finds no graph. */
const mayCreate = ({ request, policy }: Context): boolean => request === "index" || policy.autoCreate;
/** A file that the database refused is tried again by a command, and by the first sync of a session. */
const retryRefused = ({ run, lastAction }: Context) => run?.by === "command" || lastAction === null;

function rebuildPlan({ context: { finding, readings } }: { context: Context }): RebuildPlan {
  const repair = finding.state === "corrupt" ? finding.repair : { scope: "project" as const, files: [], affects: [] };
  return { root: readings.root, repair };
}

/** Hints and commands that come during a piece of work are kept for when it ends. */
const keepForLater = {
  EDIT: { description: "Look at the edit when this work ends.", actions: "noteEdit" },
  LOOK: { description: "Scan when this work ends.", actions: "noteEdit" },
  QUERY: { description: "Scan when this work ends.", actions: ["noteEdit", "noteQuery"] },
  GRAPH_CHANGED: { description: "Check when this work ends.", actions: "noteGraphChange" },
  COMMAND: { description: "Serve the command when this work ends.", actions: "queueCommand" },
} as const;

const whileWorking = {
  ...keepForLater,
  PROGRESS: { description: "Show how far it is.", actions: "noteProgress" },
  CANCEL: { description: "Stop. A cancelled run is no verdict.", target: "resting", actions: "cancelWork" },
} as const;

const runDone = {
  description: "Take the result as the verdict.",
  target: "deciding",
  actions: [
    { type: "finishRun", params: output<Report> },
    { type: "judge", params: output<Report> },
  ],
} as const;

const runFailed = {
  description: "Find out what the failed run has left.",
  target: "checking",
  actions: { type: "failRun", params: error },
} as const;

const runRetried = {
  description: "Automatic work gets one retry a session.",
  guard: "mayRetry",
  target: "checking",
  actions: [runFailed.actions, "spendRetry", "forgetTries"],
} as const;

const troubleFound = {
  description: "Trying again would not help: report the cause.",
  guard: { type: "failureLasts", params: error },
  target: "deciding",
  actions: { type: "judge", params: trouble },
} as const;

const runFoundTrouble = {
  ...troubleFound,
  actions: [{ type: "finishRun", params: trouble }, troubleFound.actions],
} as const;

const startOver = <State extends string>(target: State) =>
  ({
    description: "Another process got in first: start over, 20 times at most.",
    guard: { type: "mayStartOver", params: error },
    target,
    reenter: true,
    actions: "countRestart",
  }) as const;

const declined = (description: string) => ({ description, target: "deciding", actions: "decline" }) as const;

const whileAsking = {
  ...keepForLater,
  COMMAND: { description: "One question at a time." },
  CANCEL: declined("Cancelling is a no."),
} as const;

const checkIsComing = { description: "A check is coming anyway." } as const;

const decideAgain = { DECIDE: { description: "The settings now allow more.", target: "deciding" } } as const;

export const lifecycle = parts.createMachine({
  id: "lifecycle",
  context: ({ input }) => initialContext(input),
  initial: "session",
  states: {
    session: {
      description: "From Pi's session_start to its session_shutdown.",
      type: "parallel",
      invoke: [
        { id: "watcher", src: "watcher" },
        { id: "bridge", src: "bridge" },
      ],
      on: {
        POLICY: [
          {
            description: "Start the work that the new settings allow.",
            guard: "settingsAllowMore",
            actions: ["adoptPolicy", "forgetTries", "decide"],
          },
          { description: "Changed settings rule from now on.", actions: ["adoptPolicy", "forgetTries"] },
        ],
        SHUTDOWN: { description: "Stop every actor, and so every process.", target: "stopped" },
      },
      states: {
        verdict: {
          description: "What is known about the graph.",
          initial: "unavailable",
          on: {
            JUDGED: [
              {
                description: "cgc cannot work.",
                guard: "foundUnavailable",
                target: ".unavailable",
                actions: "recordFinding",
              },
              { description: "No graph.", guard: "foundUnindexed", target: ".unindexed", actions: "recordFinding" },
              { description: "A lock is held.", guard: "foundBusy", target: ".busy", actions: "recordFinding" },
              { description: "Damage was seen.", guard: "foundCorrupt", target: ".corrupt", actions: "recordFinding" },
              { description: "Stale, or in doubt.", guard: "foundDrift", target: ".drift", actions: "recordFinding" },
              { description: "Verified, with no edit since.", target: ".clean", actions: "recordFinding" },
            ],
          },
          states: {
            unavailable: { description: "cgc cannot do its job here, or has not been checked yet." },
            unindexed: { description: "There is no graph for this root." },
            busy: { description: "A foreign process holds the database.", entry: "forgetTries" },
            corrupt: { description: "There is positive evidence of damage.", entry: "forgetTries" },
            drift: { description: "The graph is not known to equal the files." },
            clean: {
              description: "The graph equals a fresh index of the files.",
              entry: ["forgetTries", "caughtUp"],
              on: {
                EDIT: { description: "Stop saying ready at once.", actions: { type: "doubt", params: "unscanned" } },
                GRAPH_CHANGED: {
                  description: "Stop saying ready at once.",
                  actions: { type: "doubt", params: "unverified" },
                },
              },
            },
          },
        },

        work: {
          description: "What is being done about it.",
          initial: "waiting",
          on: {
            COMMAND: { description: "Every command looks first.", target: ".checking", actions: "queueCommand" },
            EDIT: [
              { description: "The cause may have gone.", guard: "isUnavailable", target: ".awaitingRecheck" },
              { description: "Wait for the rest of the burst.", guard: "tracksFiles", target: ".gathering" },
            ],
            LOOK: [
              { description: "The cause may have gone.", guard: "isUnavailable", target: ".awaitingRecheck" },
              { description: "Hints can be lost: the scan is the truth.", guard: "tracksFiles", target: ".scanning" },
            ],
            QUERY: [
              {
                description: "Somebody is waiting: no delay applies.",
                guard: "canAnswer",
                target: ".scanning",
                actions: ["resetChurn", "noteQuery"],
              },
              { description: "Look again before the query is refused.", target: ".checking", actions: "noteQuery" },
            ],
            GRAPH_CHANGED: { description: "Only a check can tell what is there now.", target: ".checking" },
          },
          states: {
            waiting: {
              description: "A user's own cgc server opens the database first.",
              invoke: {
                id: "awaitUserServer",
                src: "awaitUserServer",
                onDone: { description: "It has connected, or there is none.", target: "checking" },
                onError: { description: "Not knowing is no reason to stop.", target: "checking" },
              },
              after: { userServerWait: { description: "It may never show in Pi.", target: "checking" } },
              on: {
                COMMAND: keepForLater.COMMAND,
                QUERY: { ...checkIsComing, actions: "noteQuery" },
                EDIT: checkIsComing,
                LOOK: checkIsComing,
                GRAPH_CHANGED: checkIsComing,
              },
            },

            checking: {
              description: "Probe cgc and its database, then scan. Writes nothing to the graph.",
              entry: ["lookAfresh", "beginCheck"],
              exit: "clearProgress",
              invoke: {
                id: "check",
                src: "check",
                input: ({ context }) => ({ via: checker(context), mayCreate: mayCreate(context) }),
                onDone: {
                  description: "Take the result as the verdict.",
                  target: "deciding",
                  actions: { type: "judge", params: output },
                },
                onError: [
                  {
                    description: "Without the bridge, use cgc's command line from now on.",
                    guard: { type: "bridgeCannotRun", params: error },
                    target: "checking",
                    reenter: true,
                    actions: { type: "switchToCli", params: error },
                  },
                  startOver("checking"),
                  troubleFound,
                  {
                    description: "Automatic work gets one retry a session.",
                    guard: "mayRetry",
                    target: "checking",
                    reenter: true,
                    actions: "spendRetry",
                  },
                  {
                    description: "A check that broke down proves no damage.",
                    target: "deciding",
                    actions: { type: "judgeFailure", params: error },
                  },
                ],
              },
              on: whileWorking,
            },

            deciding: {
              description: "Passed through at once: the first rule that holds wins.",
              entry: "decide",
              on: {
                DECIDE: [
                  { description: "A rebuild needs a yes.", guard: "rebuildAsked", target: "confirming" },
                  { description: "So does a removal.", guard: "removalAsked", target: "confirmingRemoval" },
                  {
                    description: "Build the index that was asked for.",
                    guard: "indexAsked",
                    target: "indexing",
                    actions: { type: "startForCommand", params: "index" },
                  },
                  {
                    description: "Sync as asked; it costs no budget.",
                    guard: and(["syncAsked", "canSync"]),
                    target: "syncing",
                    actions: { type: "startForCommand", params: "sync" },
                  },
                  {
                    description: "The verdict is the command's whole answer.",
                    guard: "commandWaiting",
                    actions: ["skipCommand", "decide"],
                  },
                  {
                    description: "The verdict may be about another graph.",
                    guard: "graphChangeUnseen",
                    target: "checking",
                  },
                  {
                    description: "Create an index only with consent, and never one that vanished.",
                    guard: and(["neverBuilt", "autoCreate", "withinBudget", "notYetTried"]),
                    target: "indexing",
                    actions: { type: "startAutomatically", params: "index" },
                  },
                  {
                    description: "A sync that a query waits for costs no budget.",
                    guard: and(["queryWaiting", "canSync", "scanned", or(["syncOnStart", "autoSync"]), "notYetTried"]),
                    target: "syncing",
                    actions: "startForQuery",
                  },
                  {
                    description: "Files that never stop changing wait longer each time.",
                    guard: and(["canSync", "scanned", "autoSync", "withinBudget", "notYetTried", "keepsChanging"]),
                    target: "backingOff",
                  },
                  {
                    description: "Sync by ourselves where the settings allow it.",
                    guard: and(["canSync", "scanned", or(["syncOnStart", "autoSync"]), "withinBudget", "notYetTried"]),
                    target: "syncing",
                    actions: { type: "startAutomatically", params: "sync" },
                  },
                  {
                    description: "Something may have changed meanwhile.",
                    guard: and(["editUnseen", "tracksFiles"]),
                    target: "gathering",
                  },
                  {
                    description: "Nothing will tell us when this trouble ends, so look again later.",
                    guard: or(["holderUnknown", and(["editUnseen", "isUnavailable"])]),
                    target: "awaitingRecheck",
                  },
                  { description: "Nothing to do until something changes.", target: "resting", actions: "passOver" },
                ],
              },
            },

            indexing: {
              description: "Build the first graph.",
              entry: "lookAfresh",
              exit: "clearProgress",
              invoke: {
                id: "index",
                src: "index",
                input: ({ context }) => ({ via: builder(context) }),
                onDone: runDone,
                onError: [startOver("indexing"), runFoundTrouble, runRetried, runFailed],
              },
              on: whileWorking,
            },

            syncing: {
              description: "Rewrite the files where the graph differs.",
              entry: "lookAfresh",
              exit: "clearProgress",
              invoke: {
                id: "sync",
                src: "sync",
                input: ({ context }) => ({ retryRefused: retryRefused(context) }),
                onDone: runDone,
                onError: [startOver("syncing"), runFoundTrouble, runRetried, runFailed],
              },
              on: whileWorking,
            },

            confirming: {
              description: "Say what a rebuild would do, and ask.",
              invoke: {
                id: "confirm",
                src: "confirm",
                input: rebuildPlan,
                onDone: [
                  {
                    description: "Only a yes destroys anything.",
                    guard: { type: "rebuildConfirmed", params: output },
                    target: "rebuilding",
                    actions: { type: "startForCommand", params: "rebuild" },
                  },
                  declined("No."),
                ],
                onError: declined("No answer is a no."),
              },
              on: whileAsking,
            },

            rebuilding: {
              description: "Apply the scope, then build this project's graph anew.",
              entry: ["lookAfresh", { type: "doubt", params: "interrupted" }],
              exit: "clearProgress",
              invoke: {
                id: "rebuild",
                src: "rebuild",
                input: ({ context }) => ({ plan: rebuildPlan({ context }), via: builder(context) }),
                onDone: runDone,
                onError: [startOver("rebuilding"), runFoundTrouble, runFailed],
              },
              on: whileWorking,
            },

            confirmingRemoval: {
              description: "Name the projects that would be removed, and ask.",
              invoke: {
                id: "confirmRemoval",
                src: "confirmRemoval",
                input: ({ context }) => context.roots,
                onDone: [
                  {
                    description: "Only a yes removes anything.",
                    guard: { type: "removalConfirmed", params: output },
                    target: "removing",
                    actions: { type: "startForCommand", params: "remove" },
                  },
                  declined("No."),
                ],
                onError: declined("No answer is a no."),
              },
              on: whileAsking,
            },

            removing: {
              description: "Delete the graphs and caches of those projects.",
              entry: { type: "doubt", params: "unverified" },
              exit: "clearProgress",
              invoke: {
                id: "remove",
                src: "remove",
                input: ({ context }) => context.roots,
                onDone: {
                  description: "This project may have been one.",
                  target: "checking",
                  actions: "finishRemoval",
                },
                onError: runFailed,
              },
              on: whileWorking,
            },

            gathering: {
              description: "Let a burst of edits end.",
              after: { longestBurst: { description: "It may never end.", target: "scanning" } },
              on: { LOOK: { description: "A scan is coming anyway." } },
              initial: "listening",
              states: {
                listening: {
                  description: "Each edit starts the wait anew.",
                  after: { quiet: { description: "The burst is over.", target: "#scanning" } },
                  on: { EDIT: { description: "The burst goes on.", target: "listening", reenter: true } },
                },
              },
            },

            scanning: {
              id: "scanning",
              description: "Compare the files with the baseline. Needs neither cgc nor the database.",
              entry: "lookAfresh",
              invoke: {
                id: "scan",
                src: "scan",
                input: ({ context: { finding } }) => ({
                  holder: finding.state === "busy" ? finding.holder : undefined,
                }),
                onDone: [
                  {
                    description: "The lock is free, and there is something new to write.",
                    guard: { type: "editedAfterHolderEnded", params: output },
                    target: "checking",
                  },
                  {
                    description: "Never try a held lock; only count.",
                    guard: "isBusy",
                    target: "deciding",
                    actions: { type: "countStaleFiles", params: output },
                  },
                  {
                    description: "Take the result as the verdict.",
                    target: "deciding",
                    actions: { type: "judge", params: output },
                  },
                ],
                onError: [
                  { description: "The lock still matters more.", guard: "isBusy", target: "deciding" },
                  {
                    description: "Files that cannot be read prove no damage.",
                    target: "deciding",
                    actions: { type: "judgeFailure", params: error },
                  },
                ],
              },
              on: {
                EDIT: keepForLater.EDIT,
                LOOK: { description: "Start again, to see all that has happened.", target: "scanning", reenter: true },
                QUERY: {
                  description: "Start again, and drop any delay.",
                  guard: "canAnswer",
                  target: "scanning",
                  reenter: true,
                  actions: ["resetChurn", "noteQuery"],
                },
              },
            },

            backingOff: {
              description: "Delay a sync of files that keep changing.",
              after: {
                backoff: [
                  {
                    description: "Their turn has come.",
                    guard: and(["autoSync", "withinBudget"]),
                    target: "syncing",
                    actions: { type: "startAutomatically", params: "sync" },
                  },
                  { description: "The settings have changed meanwhile.", target: "resting" },
                ],
              },
              on: {
                EDIT: [
                  { description: "That file is waiting already.", guard: "editOfStaleFile" },
                  { description: "Other files do not wait for it.", target: "gathering" },
                ],
              },
            },

            awaitingRecheck: {
              description: "Wait before the next check, twice as long each time and a minute at most.",
              entry: ["settle", "takeNext"],
              after: { recheck: { description: "Look again.", target: "checking" } },
            },

            resting: {
              description: "The last outcome is still on show.",
              entry: ["settle", "takeNext"],
              after: { rest: { description: "Take it off show.", target: "idle", actions: "resetChurn" } },
              on: decideAgain,
            },

            idle: { description: "No timer runs, and no actor works.", on: decideAgain },
          },
        },

        engine,
      },
    },
    stopped: { description: "Nothing runs, and nothing will.", type: "final" },
  },
});
