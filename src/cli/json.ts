// The public JSON of pi-cgc. Every field is always there, null where unknown; docs/states.md describes them.
import type { Status } from "../../machines/status.ts";
import { advise } from "../hud/explain.ts";
import { hasGraph } from "../hud/words.ts";

export function statusJson(status: Status) {
  const { cause, next } = advise(status, "pi-cgc");
  const graph: Partial<Status> = hasGraph(status) ? status : {};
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
    holder:
      status.state === "busy" && status.holder ? { pid: status.holder.pid, command: status.holder.command } : null,
  };
}

/** Paths stay exact, and still cannot steer a terminal: JSON.stringify leaves C1 and direction marks as they are. */
export function printable(value: unknown): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escaped);
}
