// One served tool call: answered from a fresh graph, or labelled, or refused with the cause.
import { resolve } from "node:path";
import { QUERY_WAIT } from "../../machines/limits.ts";
import type { Status } from "../../machines/status.ts";
import { explain } from "../hud/explain.ts";
import type { Session } from "../session/session.ts";
import type { McpAnswer } from "../session/work.ts";
import { isWithin } from "../workspace/root.ts";
import { staleNote } from "./stale-note.ts";

const WRITING_TOOLS = ["add_code_to_graph", "add_package_to_graph", "delete_repository", "load_bundle"];
const NOT_ABOUT_THE_WORKSPACE = [
  ...WRITING_TOOLS,
  ...["check_job_status", "list_jobs", "list_indexed_repositories", "list_graphs", "search_registry_bundles"],
  ...["watch_directory", "unwatch_directory", "list_watched_paths", "discover_codegraph_contexts", "switch_context"],
];

export interface ToolCall {
  name?: string;
  arguments?: { repo_path?: unknown };
}

export const refusal = (message: string): McpAnswer => ({ error: { code: -32000, message } });

const canAnswer = ({ state }: Status) => state === "clean" || state === "drift";

function isAboutWorkspace({ name = "", arguments: given }: ToolCall, { root }: Status): boolean {
  if (NOT_ABOUT_THE_WORKSPACE.includes(name)) return false;
  const asked = given?.repo_path;
  return typeof asked !== "string" || root === null || isWithin(root, resolve(root, asked));
}

async function freshStatus(session: Session, signal: AbortSignal): Promise<Status> {
  const before = session.status();
  // Only a command leaves the other states, and a question to the graph is one.
  session.send(before.settled && !canAnswer(before) ? { type: "COMMAND", command: "status" } : { type: "QUERY" });
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), QUERY_WAIT);
  try {
    return await session.until(({ settled }) => settled, AbortSignal.any([signal, patience.signal]));
  } finally {
    clearTimeout(timer);
  }
}

/** Whether the graph was true at both times, and was not written in between, by us or by another window. */
function stoodStill(before: Status, after: Status): boolean {
  const same = before.lastAction === after.lastAction && before.syncedAt === after.syncedAt;
  return same && [before, after].every(({ state, settled }) => state === "clean" && settled);
}

export async function answerCall(session: Session, call: ToolCall, signal: AbortSignal): Promise<McpAnswer> {
  const before = session.status();
  const ask = () => session.work.askServer("tools/call", call, signal);
  if (!isAboutWorkspace(call, before)) {
    const answer = await ask();
    if (WRITING_TOOLS.includes(call.name ?? "")) session.send({ type: "COMMAND", command: "status" });
    return answer;
  }
  // Mostly the scan finds nothing, so the query does not wait for it. If it does, the query is asked again.
  const early = stoodStill(before, before) ? ask().catch(() => undefined) : undefined;
  const status = await freshStatus(session, signal);
  const stillChecking = status.reason === "unchecked" && !status.settled;
  if (!canAnswer(status) && !stillChecking) {
    const building = status.activity === "indexing" || status.activity === "rebuilding";
    return refusal(building ? "The code graph is being built. Try again when that has ended." : explain(status));
  }
  const answer = (stoodStill(before, status) && (await early)) || (await ask());
  // A scan that is still going may yet find something.
  const unverified = stillChecking || (status.state === "clean" && !status.settled);
  const note = staleNote(unverified ? { ...status, state: "drift", reason: "unverified" } : status);
  if (!note || !("result" in answer) || !Array.isArray(answer.result.content)) return answer;
  return { result: { ...answer.result, content: [...answer.result.content, { type: "text", text: note }] } };
}
