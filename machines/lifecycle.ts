// The product's whole policy. `verdict` is what is known about the graph; `work` is what is being done about it.
import { and, or } from "xstate";
import { type Context, initialContext } from "./context.ts";
import { parts, type RebuildPlan } from "./parts.ts";
import type { Report } from "./report.ts";

const output = <T>({ event }: { event: { output: T } }) => event.output;
const error = ({ event }: { event: { error: unknown } }) => ({ error: event.error });

function rebuildPlan({ context: { finding, facts } }: { context: Context }): RebuildPlan {
  const repair = finding.state === "corrupt" ? finding.repair : { scope: "project" as const, files: [], affects: [] };
  return { root: facts.root, repair };
}

/** Hints and commands that come during a piece of work are kept for when it ends. */
const keepForLater = {
  EDIT: { description: "Look at the edit when this work ends.", actions: "noteEdit" },
  LOOK: { description: "Scan when this work ends.", actions: "noteEdit" },
  QUERY: { description: "Scan when this work ends.", actions: "noteEdit" },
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
        POLICY: { description: "Changed settings rule from now on.", actions: ["adoptPolicy", "forgetTries"] },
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
              },
            },
          },
        },

        work: {
          description: "What is being done about it.",
          initial: "waiting",
          on: {
            COMMAND: { description: "Every command looks first.", target: ".checking", actions: "queueCommand" },
            EDIT: { description: "Wait for the rest of the burst.", guard: "tracksFiles", target: ".gathering" },
            LOOK: {
              description: "Hints can be lost: the scan is the truth.",
              guard: "tracksFiles",
              target: ".scanning",
            },
            QUERY: {
              description: "Somebody is waiting: no delay applies.",
              guard: "tracksFiles",
              target: ".scanning",
              actions: "resetChurn",
            },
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
              on: { COMMAND: keepForLater.COMMAND },
            },

            checking: {
              description: "Probe cgc and its database, then scan. Writes nothing to the graph.",
              entry: "lookAfresh",
              exit: "clearProgress",
              invoke: {
                id: "check",
                src: "check",
                onDone: {
                  description: "Take the result as the verdict.",
                  target: "deciding",
                  actions: { type: "judge", params: output },
                },
                onError: [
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
                    description: "Create an index only with consent, and never one that vanished.",
                    guard: and(["neverBuilt", "autoCreate", "withinBudget", "notYetTried"]),
                    target: "indexing",
                    actions: { type: "startAutomatically", params: "index" },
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
                  { description: "Nothing to do until something changes.", target: "resting", actions: "passOver" },
                ],
              },
            },

            indexing: {
              description: "Build the first graph.",
              entry: "lookAfresh",
              exit: "clearProgress",
              invoke: { id: "index", src: "index", onDone: runDone, onError: [runRetried, runFailed] },
              on: whileWorking,
            },

            syncing: {
              description: "Rewrite the files where the graph differs.",
              entry: "lookAfresh",
              exit: "clearProgress",
              invoke: { id: "sync", src: "sync", onDone: runDone, onError: [runRetried, runFailed] },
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
                  { description: "No.", target: "deciding", actions: "declineRebuild" },
                ],
                onError: { description: "No answer is a no.", target: "deciding", actions: "declineRebuild" },
              },
              on: {
                ...keepForLater,
                COMMAND: { description: "One question at a time." },
                CANCEL: { description: "Cancelling is a no.", target: "deciding", actions: "declineRebuild" },
              },
            },

            rebuilding: {
              description: "Apply the scope, then build this project's graph anew.",
              entry: ["lookAfresh", { type: "doubt", params: "interrupted" }],
              exit: "clearProgress",
              invoke: { id: "rebuild", src: "rebuild", input: rebuildPlan, onDone: runDone, onError: runFailed },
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
                  target: "scanning",
                  reenter: true,
                  actions: "resetChurn",
                },
              },
            },

            backingOff: {
              description: "Blocker back a sync of files that keep changing.",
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

            resting: {
              description: "The last outcome is still on show.",
              entry: "endStartUp",
              after: { rest: { description: "Take it off show.", target: "idle", actions: "resetChurn" } },
            },

            idle: { description: "No timer runs, and no actor works." },
          },
        },
      },
    },
    stopped: { description: "Nothing runs, and nothing will.", type: "final" },
  },
});
