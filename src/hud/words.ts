// The short words for a status, which the chip, the panel and the command line share.
import type { Action, TimedProgress } from "../../machines/context.ts";
import type { Finding, Verdict } from "../../machines/report.ts";
import type { Blocker, Status } from "../../machines/status.ts";
import { GLYPHS } from "./glyphs.ts";
import type { Look, Tone } from "./look.ts";
import { count, duration, excerpt, joined, number } from "./text.ts";

/** Where Pi's agent gets the graph's tools from. "hidden": the user's mcp.json hides them all. */
export type AgentTools = "served" | "own-server" | "hidden" | "none";

/** A status, with what only its host knows. */
export type HostStatus = Status & { agentTools?: AgentTools };

const STATES: Record<Verdict, { word: string; tone: Tone }> = {
  clean: { word: "ready", tone: "success" },
  drift: { word: "stale", tone: "warning" },
  unindexed: { word: "unindexed", tone: "warning" },
  busy: { word: "busy", tone: "warning" },
  corrupt: { word: "corrupt", tone: "error" },
  unavailable: { word: "unavailable", tone: "error" },
};

/** Blank where the state word or a count says it all. */
const REASONS: Record<NonNullable<Finding["reason"]>, string> = {
  unchecked: "not checked",
  missing: "not found",
  "unsupported-version": "unsupported version",
  grammars: "no grammars",
  "server-down": "server down",
  misconfigured: "misconfigured",
  fallback: "wrong database",
  "root-refused": "not a project",
  "ignore-file": "bad ignore file",
  "outside-link": "link out of the project",
  "too-large": "too large",
  denied: "permission denied",
  "disk-full": "disk full",
  "out-of-memory": "out of memory",
  timeout: "timed out",
  crashed: "crashed",
  "not-understood": "output not understood",
  "never-built": "",
  vanished: "graph vanished",
  locked: "",
  "will-not-open": "will not open",
  damaged: "graph damaged",
  "no-symbols": "no symbols",
  files: "",
  "foreign-write": "changed by another program",
  interrupted: "interrupted",
  unverified: "not compared yet",
  unscanned: "",
};

const BLOCKERS: Record<Blocker, string> = {
  "no-bridge": "needs a rebuild",
  scip: "SCIP needs a rebuild",
  failed: "sync failed",
  cancelled: "cancelled",
  budget: "sync limit reached",
  off: "auto-sync off",
  churn: "still changing",
};

export const DONE: Record<Action, string> = { index: "indexed", sync: "synced", rebuild: "rebuilt", remove: "removed" };

/** An estimate from less than this much of a phase jumps about. */
const STEADY_AFTER = 2_000;

export const stateWord = (status: Status): string => status.activity ?? STATES[status.state].word;

export const stateTone = (status: Status): Tone => (status.activity ? "accent" : STATES[status.state].tone);

/** The glyph, where there is one, and the state word. */
export function headline(status: Status, look: Look): string {
  const { states, spinner } = GLYPHS[look.glyphs];
  const frame = look.motion === "full" ? (status.progress?.frame ?? 0) : 0;
  return joined([status.activity ? spinner[frame % spinner.length] : states[status.state], stateWord(status)], " ");
}

export const reasonWords = ({ activity, reason }: Status): string => (!activity && reason ? REASONS[reason] : "");

export function blockerWords({ blocker, policy }: Status): string {
  if (blocker === "off" && policy.autoSync) return "sync on start off";
  return blocker ? BLOCKERS[blocker] : "";
}

/** With no cgc that runs, the user's own server has no tools to list. Ours still has the questions. */
export const lacksCgc = ({ reason }: Status): boolean => reason === "missing" || reason === "unsupported-version";

export function toolsWords(status: HostStatus): string {
  const { agentTools } = status;
  if (!agentTools) return "";
  if (agentTools === "none" || (agentTools === "own-server" && lacksCgc(status))) return "agent has no tools";
  return agentTools === "hidden" ? "tools hidden" : "agent has tools";
}

export const staleCount = ({ drift }: Status): number => drift.added + drift.modified + drift.removed;

export function staleKinds({ drift }: Status): string {
  const kinds = ["modified", "added", "removed"] as const;
  return joined(
    kinds.map((kind) => drift[kind] && `${number(drift[kind])} ${kind}`),
    ", ",
  );
}

/** Counts from an earlier probe say nothing about a graph that is gone or cannot be read. */
export const hasGraph = ({ state }: Status): boolean => state === "clean" || state === "drift" || state === "busy";

/** The unparsed files that somebody could mend, and how many they are. Minified ones are listed last, and only by status. */
export function mendable({ unparsed = [], unparsedCount = 0 }: Status): {
  files: NonNullable<Status["unparsed"]>;
  count: number;
} {
  const files = unparsed.filter(({ problem }) => problem !== "it is minified");
  return { files, count: files.length < unparsed.length ? files.length : unparsedCount };
}

export function unparsedWords(status: Status): string {
  const unparsed = hasGraph(status) ? mendable(status).count : 0;
  return unparsed > 0 ? `${number(unparsed)} unparsed` : "";
}

/** What has only just been done. The machine takes it off show after a moment. */
export function outcomeWords({ state, outcomeOnShow, lastAction }: Status, look: Look): string {
  if (!outcomeOnShow || look.motion === "off" || state !== "clean" || lastAction?.outcome !== "done") return "";
  return lastAction.written ? `${DONE[lastAction.action]} ${count(lastAction.written, "file")}` : "";
}

export const phaseWords = ({ activity, progress }: Status): string => (activity && progress ? progress.phase : "");

/** The phase for a reader with no panel to look at: with its count, or with what it waits for. */
export function phaseInFull(progress: TimedProgress): string {
  const { phase, total, waitingFor } = progress;
  return joined([phase, waitingFor && `for ${excerpt(waitingFor, 200)}`, total > 0 && fraction(progress)], " ");
}

/** The progress of a phase that has a count, unless nothing may move. */
export function countedProgress({ activity, progress }: Status, look: Look): TimedProgress | null {
  return activity && progress && progress.total > 0 && look.motion !== "off" ? progress : null;
}

export function fraction(progress: TimedProgress | null): string {
  return progress ? `${number(progress.done)}/${number(progress.total)}` : "";
}

/** Of the current phase, at the rate so far. */
export function timeLeft(progress: TimedProgress | null): string {
  if (!progress || progress.done < 1 || progress.at - progress.since < STEADY_AFTER) return "";
  const left = ((progress.at - progress.since) / progress.done) * (progress.total - progress.done);
  return left >= 1000 ? `${duration(left)} left` : "";
}
