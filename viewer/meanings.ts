// What the chart's events, delays, actors and guards mean. tsc fails here when the chart gains one that is missing.
import type { Event } from "../machines/context.ts";
import type { lifecycle } from "../machines/lifecycle.ts";

type Parts = Required<Parameters<typeof lifecycle.provide>[0]>;

interface Meanings {
  events: Record<Event["type"], string>;
  delays: Record<keyof Parts["delays"], string>;
  actors: Record<keyof Parts["actors"], string>;
  guards: Record<keyof Parts["guards"], [whenTrue: string, whenFalse: string]>;
}

export const MEANINGS: Meanings = {
  events: {
    EDIT: "A file has probably changed.",
    LOOK: "Anything may have changed: a prompt was sent, or a tool has run.",
    QUERY: "The agent has called one of cgc's own tools, which waits for a fresh graph.",
    GRAPH_CHANGED: "Another process has created, deleted or replaced the graph.",
    COMMAND: "The user has typed a /cgc command.",
    CANCEL: "The user has typed /cgc cancel.",
    PROGRESS: "The running work has said how far it is.",
    POLICY: "A setting has changed.",
    SHUTDOWN: "Pi's session has ended.",
    ASK: "Somebody has asked about the code, such as who calls a function or what an edit broke.",
    WITHDRAW: "The asker of a question no longer wants its answer.",
    SERVE: "The questions have been given to an agent as tools.",
    NEXT: "The machine asks itself whether the engine has work.",
    JUDGED: "The machine tells itself what it has found out about the graph.",
    DECIDE: "The machine asks itself what to do next.",
  },

  delays: {
    userServerWait: "The user's own cgc server has had long enough to connect.",
    quiet: "No edit has come for a moment.",
    longestBurst: "Edits have kept coming for too long to wait for their end.",
    backoff: "Files that keep changing have waited for their turn.",
    recheck: "It is time to look again at a cgc that was unavailable or locked.",
    rest: "The last outcome has been on show for long enough.",
    longestQuestion: "A question has taken ten minutes.",
  },

  actors: {
    awaitUserServer: "Waits for the user's own cgc server, if there is one, to open the database.",
    check: "Finds cgc, opens its database, and compares the graph with the files.",
    scan: "Compares the files with what was last indexed, without starting cgc.",
    index: "Builds the project's first graph.",
    sync: "Rewrites the part of the graph that is out of date.",
    confirm: "Asks the user for a yes or a no.",
    rebuild: "Discards the project's graph and builds it again.",
    confirmRemoval: "Asks the user whether to remove the named projects.",
    remove: "Deletes the graphs and caches of those projects.",
    watcher: "Reports changes to files for as long as the session lasts.",
    bridge: "Owns the Python process that runs cgc's code.",
    thread: "Owns the thread in which files are parsed and questions answered.",
    answer: "Answers the oldest question from the files as they are now.",
    warmUp: "Parses the whole project into the cache, so that later questions are quick.",
    discardCache: "Deletes the cache of the questions.",
  },

  guards: {
    foundUnavailable: ["cgc cannot work here.", "cgc can work here."],
    foundUnindexed: ["This project has no graph.", "The graph was not found missing."],
    foundBusy: ["Another process has locked the database.", "No lock was found."],
    foundCorrupt: ["The database is damaged.", "No damage was found."],
    foundDrift: ["The graph differs from the files, or may.", "No difference was found."],

    tracksFiles: ["There is a graph to keep up to date.", "There is no usable graph to keep up to date."],
    canAnswer: ["There is a graph that can be asked.", "The last check found no graph that can be asked."],
    neverBuilt: ["This project has never been indexed.", "This project is not waiting for its first index."],
    canSync: ["The graph is stale, and a sync can fix it.", "There is nothing that a sync could fix."],
    scanned: ["It is known which files changed.", "No scan has looked at the latest edit yet."],
    editUnseen: ["A file may have changed during the last piece of work.", "Nothing changed during the work."],
    graphChangeUnseen: ["Another process changed the graph during the last work.", "Nobody else changed the graph."],
    queryWaiting: ["A query is waiting for a fresh graph.", "No query is waiting."],
    notYetTried: [
      "The files have changed since the last automatic attempt.",
      "The files are as they were at the last automatic attempt.",
    ],
    keepsChanging: ["The same files change again after every sync.", "These files do not keep changing."],
    editOfStaleFile: ["The edited file is already waiting for its sync.", "The edited file was not stale before."],
    editedAfterHolderEnded: [
      "The process that had the lock has ended, and a file has changed.",
      "No lock has come free with a new edit to write.",
    ],
    isBusy: ["Another process had the database locked when last checked.", "The database is not locked."],

    isUnavailable: ["cgc could not work when last checked.", "cgc could work when last checked."],
    holderUnknown: ["The database is locked, and it is not known by whom.", "There is no lock of an unknown process."],

    commandWaiting: ["A command is waiting, and there is no work that it could start.", "No command is waiting."],
    indexAsked: ["The user asked for an index, and there is none yet.", "No first index was asked for."],
    syncAsked: ["The user asked for a sync or an index.", "No sync was asked for."],
    rebuildAsked: ["The user asked for a rebuild, and one is possible.", "No rebuild was asked for, or none can run."],
    rebuildConfirmed: ["The user said yes.", "The user said no."],

    removalAsked: ["The user asked to remove projects.", "No removal was asked for, or the database is locked."],
    removalConfirmed: ["The user said yes.", "The user said no."],

    autoCreate: [
      "The settings allow a first index without asking.",
      "That setting is off, so a first index needs /cgc index.",
    ],
    syncOnStart: ["Pi is starting, and the settings allow a sync then.", "That setting is off, or start-up is over."],
    autoSync: ["The settings allow a sync after each edit.", "That setting is off, or Pi is still starting."],
    withinBudget: ["This session has automatic runs left.", "This session has used up maxSyncsPerSession."],
    settingsAllowMore: ["The change allows automatic work that was off.", "The change allows no further work."],
    bridgeCannotRun: ["The bridge cannot run with this cgc.", "The bridge is not what failed."],
    mayStartOver: ["Another process changed what the work was based on.", "Starting over would not help."],
    failureLasts: ["The cause stays until somebody removes it.", "A second try might succeed."],
    mayRetry: ["The work was automatic, and a retry is left.", "The user started the work, or no retry is left."],

    questionWaiting: ["A question is waiting.", "No question is waiting."],
    beingAnswered: ["It is the question that is being answered.", "Its turn has not come yet."],
    warmUpDue: [
      "An agent has the tools, the project is in use, and it has not been parsed ahead yet.",
      "Parsing ahead is done, or is not wanted now.",
    ],
    mayDiscardCache: [
      "The cache is damaged, and this question has not been tried again yet.",
      "Making the cache again would not help.",
    ],
    cacheFailed: ["The cache is what failed.", "The cache is not what failed, or is out of use already."],
    mayRestartThread: [
      "The thread has ended, and this question has not been tried again yet.",
      "A new thread would not help.",
    ],
    threadLost: ["The thread has ended.", "The thread still runs."],
  },
};

/** Names come from traces too, so they may be anything. */
const lookUp = <Meaning>(table: Record<string, Meaning>, name = "") =>
  Object.hasOwn(table, name) ? table[name] : undefined;

export const guardMeaning = (name: string, answer: boolean): string =>
  lookUp(MEANINGS.guards, name)?.[answer ? 0 : 1] ?? "";

/** Takes an event as traces name it, such as "EDIT", "COMMAND sync", "after quiet" or "scan done". */
export function eventMeaning(event: string): string {
  const [first, second] = event.split(" ");
  if (first === "after") return lookUp(MEANINGS.delays, second) ?? "";
  const actor = lookUp(MEANINGS.actors, first);
  return actor ? `${first}: ${actor}` : (lookUp(MEANINGS.events, first) ?? "");
}
