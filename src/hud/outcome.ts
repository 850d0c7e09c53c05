// The one notice that ends a run that the user asked for.

import type { LastAction } from "../../machines/context.ts";
import type { Status } from "../../machines/status.ts";
import { adviseOnFailure, type Caller, explain, lockedBy } from "./explain.ts";
import { count, duration, excerpt, joined, plain } from "./text.ts";
import { DONE, mendable, stateWord } from "./words.ts";

export interface Notice {
  text: string;
  level: "info" | "warning";
}

function summary({ action, written, startedAt, endedAt }: LastAction, status: Status): string {
  const time = `in ${duration(endedAt - startedAt)}`;
  if (action === "sync") {
    return written ? `synced ${count(written, "file")} ${time}.` : `checked the graph ${time}; it was up to date.`;
  }
  const counts = [count(status.files ?? written ?? 0, "file"), status.functions && count(status.functions, "function")];
  return `${DONE[action]} ${joined(counts, ", ")} ${time}.`;
}

function undoLines({ movedAside = [] }: LastAction): string[] {
  if (movedAside.length === 0) return [];
  return [
    "The old files were moved aside. To undo, stop everything that uses cgc and move them back:",
    ...movedAside.map(({ from, to }) => `  ${plain(to)} -> ${plain(from)}`),
  ];
}

function outcome(run: LastAction, status: Status, cgc: Caller): Notice {
  const clean = status.state === "clean";
  const state = `cgc ${stateWord(status)}: ${explain(status, cgc)}`;
  const rest = !clean && !status.activity && explain(status, cgc);
  switch (run.outcome) {
    case "done": {
      const unparsed =
        mendable(status).count &&
        `${count(mendable(status).count, "file")} could not be parsed; ${cgc} status says why.`;
      return { text: joined([`cgc ${summary(run, status)}`, unparsed, rest], " "), level: rest ? "warning" : "info" };
    }
    case "skipped":
      return clean ? { text: `${state} Nothing to do.`, level: "info" } : { text: state, level: "warning" };
    case "failed": {
      const { cause, next } = adviseOnFailure(run.failure ?? { reason: "not-understood" }, cgc);
      return { text: `cgc ${run.action} failed: ${cause} ${next}`, level: "warning" };
    }
    case "cancelled":
      return { text: joined([`cgc ${run.action} cancelled.`, rest], " "), level: "info" };
    case "declined":
      return { text: joined(["cgc rebuild declined; nothing was changed.", rest], " "), level: "info" };
  }
}

export function outcomeNotice(run: LastAction, status: Status, cgc: Caller = "/cgc"): Notice {
  if (run.action === "remove") return removalNotice(run.roots ?? [], run, status, cgc);
  const { text, level } = outcome(run, status, cgc);
  const undo = undoLines(run);
  // Pi lets the next info notice replace this one, and the steps to undo must not vanish.
  return { text: [text, ...undo].join("\n"), level: undo.length > 0 ? "warning" : level };
}

export function removalNotice(roots: string[], run: LastAction, status: Status, cgc: Caller = "/cgc"): Notice {
  const what = roots.length === 1 ? `the graph and cache of ${plain(roots.join())}` : count(roots.length, "project");
  const again = `Part of it may be gone; ${cgc} list shows what is left, which can be removed again.`;
  switch (run.outcome) {
    case "done":
      return { text: `cgc removed ${what}.`, level: "info" };
    case "declined":
      return { text: "cgc: nothing was removed.", level: "info" };
    case "cancelled":
      return { text: `cgc remove cancelled. ${again}`, level: "info" };
    case "failed": {
      const detail = excerpt(run.failure?.detail ?? "");
      return { text: `cgc could not remove ${what}${detail && ` (${detail})`}. ${again}`, level: "warning" };
    }
    case "skipped": {
      const why =
        status.state === "busy" ? `${lockedBy(status)}. Try again when it has finished.` : explain(status, cgc);
      return { text: `cgc: nothing was removed. ${why}`, level: "warning" };
    }
  }
}
