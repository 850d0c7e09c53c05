// The one notice that ends a run that the user asked for.
import type { LastAction } from "../../machines/context.ts";
import type { Status } from "../../machines/status.ts";
import { adviseOnFailure, type Caller, explain } from "./explain.ts";
import { count, duration, joined, plain } from "./text.ts";
import { DONE, stateWord } from "./words.ts";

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
      const unparsed = status.unparsedCount && `${count(status.unparsedCount, "file")} could not be parsed.`;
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
  const { text, level } = outcome(run, status, cgc);
  const undo = undoLines(run);
  // Pi lets the next info notice replace this one, and the way back must not vanish.
  return { text: [text, ...undo].join("\n"), level: undo.length > 0 ? "warning" : level };
}
