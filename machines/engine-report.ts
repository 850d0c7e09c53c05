// What the engine that answers questions tells the machine when it cannot.
import { WorkFailure } from "./report.ts";

export type EngineReason =
  /** These three are about the cache, without which a question can still be answered. */
  | "cache-damaged"
  | "cache-busy"
  | "cache-unusable"
  /** The thread ended, or ran out of memory. */
  | "crashed"
  | "timeout"
  /** The package lacks what it parses with. */
  | "grammars"
  | "root-refused"
  | "ignore-file"
  | "denied"
  | "too-large"
  /** These two are about one question, and say nothing of the next. */
  | "too-common"
  | "bad-question"
  /** A fault of ours. */
  | "not-understood";

export interface EngineTrouble {
  reason: EngineReason;
  detail: string;
}

export class EngineFailure extends Error {
  readonly reason: EngineReason;

  constructor(reason: EngineReason, detail: string) {
    super(detail);
    this.reason = reason;
  }
}

export function troubleOf(error: unknown): EngineTrouble {
  const detail = error instanceof Error ? error.message : String(error);
  if (error instanceof EngineFailure) return { reason: error.reason, detail };
  // The engine finds a project's root and reads its ignore files with the graph's code.
  const shared = ["root-refused", "ignore-file", "denied"] as const;
  return {
    reason: shared.find((each) => error instanceof WorkFailure && error.reason === each) ?? "not-understood",
    detail,
  };
}
