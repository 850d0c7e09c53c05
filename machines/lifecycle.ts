// The product's whole policy. `verdict` is what is known about the graph; `work` is what is being done about it.
import { and, or } from "xstate";
import { type Context, initialContext } from "./context.ts";
import { parts, type RebuildPlan } from "./parts.ts";
import type { Report } from "./report.ts";

const output = <T>({ event }: { event: { output: T } }) => event.output;
const error = ({ event }: { event: { error: unknown } }) => ({ error: event.error });

function rebuildPlan({ context: { finding, facts } }: { context: Context }): RebuildPlan {
  const repair = finding.state === "corrupt" ? finding.repair : { cure: "project" as const, files: [], affects: [] };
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

/** How index, sync and rebuild end. */
const runEndings = {
  onDone: {
    description: "Take the result as the verdict.",
    target: "deciding",
    actions: [
      { type: "finishRun", params: output<Report> },
      { type: "judge", params: output<Report> },
    ],
  },
  onError: [
    {
      description: "Automatic work gets one retry a session.",
      guard: "mayRetry",
      target: "checking",
      actions: [{ type: "failRun", params: error }, "spendRetry"],
    },
    {
      description: "Find out what the failed run has left.",
      target: "checking",
      actions: { type: "failRun", params: error },
    },
  ],
} as const;

export const lifecycle = parts.createMachine({
  id: "lifecycle",
  context: ({ input }) => initialContext(input),
  initial: "session",
  states: {
    session: {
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
          initial: "unavailable",
          on: {
            JUDGED: [
              { guard: "foundUnavailable", target: ".unavailable", actions: "recordFinding" },
              { guard: "foundUnindexed", target: ".unindexed", actions: "recordFinding" },
              { guard: "foundBusy", target: ".busy", actions: "recordFinding" },
              { guard: "foundCorrupt", target: ".corrupt", actions: "recordFinding" },
              { guard: "foundDrift", target: ".drift", actions: "recordFinding" },
              { target: ".clean", actions: "recordFinding" },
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
              actions: "calmDown",
            },
          },
          states: {
            waiting: {
              description: "A user's own cgc server opens the database first.",
              invoke: { id: "awaitUserServer", src: "awaitUserServer", onDone: "checking", onError: "checking" },
              after: { userServerWait: { description: "It may never show in Pi.", target: "checking" } },
              on: keepForLater,
            },

            checking: {
              description: "Probe cgc and its database, then scan. Writes nothing to the graph.",
              entry: "lookAfresh",
              exit: "clearProgress",
              invoke: {
                id: "check",
                src: "check",
                onDone: { target: "deciding", actions: { type: "judge", params: output } },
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
                    guard: and(["canSync", "scanned", "autoSync", "withinBudget", "notYetTried", "restless"]),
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
              invoke: { id: "index", src: "index", ...runEndings },
              on: whileWorking,
            },

            syncing: {
              description: "Rewrite the files where the graph differs.",
              entry: "lookAfresh",
              exit: "clearProgress",
              invoke: { id: "sync", src: "sync", ...runEndings },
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
              description: "Apply the cure, then build this project's graph anew.",
              entry: ["lookAfresh", { type: "doubt", params: "interrupted" }],
              exit: "clearProgress",
              invoke: { id: "rebuild", src: "rebuild", input: rebuildPlan, ...runEndings },
              on: whileWorking,
            },

            gathering: {
              description: "Let a burst of edits end.",
              after: { longestBurst: { description: "It may never end.", target: "scanning" } },
              on: { LOOK: { description: "A scan is coming anyway." } },
              initial: "listening",
              states: {
                listening: {
                  after: { quiet: { target: "#scanning" } },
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
                  { target: "deciding", actions: { type: "judge", params: output } },
                ],
                onError: { target: "deciding", actions: { type: "judgeFailure", params: error } },
              },
              on: {
                EDIT: keepForLater.EDIT,
                LOOK: { description: "Start again, to see all that has happened.", target: "scanning", reenter: true },
                QUERY: { target: "scanning", reenter: true, actions: "calmDown" },
              },
            },

            backingOff: {
              description: "Hold back a sync of files that keep changing.",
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
              after: { rest: { target: "idle", actions: "calmDown" } },
            },

            idle: { description: "No timer runs, and no actor works." },
          },
        },
      },
    },
    stopped: { type: "final" },
  },
});
