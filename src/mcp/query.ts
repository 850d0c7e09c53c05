// One call of a cgc tool: answered from a fresh graph, or labelled, or refused with the cause.
// The machine decides what is done about a stale graph. This only tells it that a query waits.
import { QUERY_WAIT } from "../../machines/limits.ts";
import type { Status } from "../../machines/status.ts";
import { CONSTANTS } from "../cgc/constants.ts";
import type { ToolAnswer } from "../cgc/protocol.ts";
import { type Caller, explain } from "../hud/explain.ts";
import type { Session } from "../session/session.ts";
import type { CgcToolCall } from "../session/work.ts";
import { isWithin } from "../workspace/root.ts";
import { corrected } from "./call-edges.ts";
import { realPathIn } from "./paths.ts";
import { failedResult, type ToolResult, textResult } from "./result.ts";
import { changesNote, DOUBT_NOTE, staleNote, unparsedNote } from "./stale-note.ts";

const canAnswer = ({ state }: Status) => state === "clean" || state === "drift";
const stillChecking = ({ reason, settled }: Status) => reason === "unchecked" && !settled;

function isAboutWorkspace({ name, arguments: { repo_path: asked } }: CgcToolCall, { root }: Status): boolean {
  if ([...CONSTANTS.writingTools, ...CONSTANTS.toolsWithoutProject].includes(name)) return false;
  if (typeof asked !== "string" || root === null) return true;
  return isWithin(root, realPathIn(root, asked)) || isWithin(realPathIn(root, asked), root);
}

/** Whether the graph was true at both times, and was not written in between, by us or by another window. */
function stoodStill(before: Status, after: Status): boolean {
  const same = before.lastAction === after.lastAction && before.syncedAt === after.syncedAt;
  return same && [before, after].every(({ state, settled }) => state === "clean" && settled);
}

function resultOf({ text, failed, notes }: ToolAnswer, ...more: (string | undefined)[]): ToolResult {
  return (failed ? failedResult : textResult)(text, ...notes, ...more.filter((note) => note !== undefined));
}

async function freshnessNote({ work }: Session, status: Status, answer: ToolAnswer, signal: AbortSignal) {
  // The status names the files that a run started with. Others may have been edited since.
  const now = status.settled ? undefined : await work.staleNow(signal).catch(() => undefined);
  if (now && now.count > 0) return changesNote(now.files, now.count);
  const verified = status.settled && answer.graph === "recorded";
  return staleNote(status) ?? (verified ? undefined : DOUBT_NOTE);
}

export async function answerCall(
  session: Session,
  asked: CgcToolCall,
  { signal, caller }: { signal: AbortSignal; caller: Caller },
): Promise<ToolResult> {
  const before = session.status();
  async function ask(): Promise<ToolAnswer> {
    const { call, notes } = await corrected(asked, session, signal);
    const answer = await session.work.callTool(call, signal);
    return { ...answer, notes: [...answer.notes, ...notes] };
  }
  if (!isAboutWorkspace(asked, before)) {
    const answer = await ask();
    if (CONSTANTS.writingTools.includes(asked.name)) session.send({ type: "GRAPH_CHANGED" });
    return resultOf(answer);
  }

  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), QUERY_WAIT);
  async function settledStatus(): Promise<Status> {
    session.send({ type: "QUERY" });
    return session.until(({ settled }) => settled, AbortSignal.any([signal, patience.signal]));
  }

  try {
    // Mostly the scan finds nothing, so the query does not wait for it. If it does, the query is asked again.
    const early = stoodStill(before, before) ? ask().catch(() => undefined) : undefined;
    let status = await settledStatus();
    const askIfUseful = async () => (canAnswer(status) || stillChecking(status) ? ask() : undefined);
    let answer = (stoodStill(before, status) && (await early)) || (await askIfUseful());
    if (answer?.graph === "replaced") {
      session.send({ type: "GRAPH_CHANGED" });
      status = await settledStatus();
      answer = await askIfUseful();
    }
    if (!answer) {
      const building = status.activity === "indexing" || status.activity === "rebuilding";
      return failedResult(
        building ? "The code graph is being built. Try again when that has ended." : explain(status, caller),
      );
    }
    if (answer.failed || answer.graph === "unrelated") return resultOf(answer);
    return resultOf(answer, await freshnessNote(session, status, answer, signal), unparsedNote(status));
  } finally {
    clearTimeout(timer);
  }
}
