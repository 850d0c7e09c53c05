// The public JSON of pi-cgc. Every field is always there, null where unknown; docs/states.md describes them.
import type { LastAction } from "../../machines/context.ts";
import type { Status } from "../../machines/status.ts";
import { advise } from "../hud/explain.ts";
import { adviseOnQuestions } from "../hud/questions.ts";
import { type HostStatus, hasGraph } from "../hud/words.ts";

export function statusJson(status: HostStatus) {
  const { cause, next } = advise(status, "pi-cgc");
  const graph: Partial<Status> = hasGraph(status) ? status : {};
  const { trouble, cacheTrouble } = status.questions;
  const questions = adviseOnQuestions(status, "pi-cgc");
  return {
    format: 1,
    state: status.state,
    reason: status.reason,
    message: cause,
    nextStep: next || null,
    root: status.root,
    backend: status.backend,
    database: status.database ?? null,
    context: status.context ?? null,
    cgcVersion: status.version ?? null,
    way: status.via ?? null,
    drift: status.drift,
    staleFiles: status.staleFiles.map(({ path, change }) => ({ path, change })),
    files: graph.files ?? null,
    symbols: graph.symbols ?? null,
    syncedAt: graph.syncedAt ? new Date(graph.syncedAt).toISOString() : null,
    unparsed: graph.unparsedCount ?? 0,
    unparsedFiles: (graph.unparsed ?? []).map(({ path, problem }) => ({ path, problem })),
    skipped: graph.skippedLinkCount ?? 0,
    skippedLinks: (graph.skippedLinks ?? []).map(({ path, problem }) => ({ path, problem })),
    holder:
      status.state === "busy" && status.holder ? { pid: status.holder.pid, command: status.holder.command } : null,
    agentTools: status.agentTools ?? null,
    questions: {
      answerable: !trouble,
      cached: !cacheTrouble,
      message: questions?.cause ?? null,
      nextStep: questions?.next ?? null,
    },
  };
}

export function runJson({ action, outcome, written, startedAt, endedAt, failure, movedAside }: LastAction) {
  return {
    action,
    outcome,
    written: written ?? 0,
    durationMs: endedAt - startedAt,
    failure: failure ?? null,
    movedAside: movedAside ?? [],
  };
}
