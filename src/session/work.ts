// What the machine's actors need done. The composition root takes it as a whole, so that tests can hold it still.
import type { Event } from "../../machines/context.ts";
import type { RebuildPlan } from "../../machines/parts.ts";
import type { Holder, Progress, Report, ScanReport, StaleFile, Via } from "../../machines/report.ts";
import type { EngineWork } from "../answers/host/messages.ts";
import type { Operations, ToolAnswer } from "../cgc/protocol.ts";
import type { Rules } from "../workspace/rules.ts";

export interface Control {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export type Hint = Extract<Event, { type: "EDIT" | "LOOK" | "GRAPH_CHANGED" }>;

/** A project that has a graph in the database, or a cache for it. */
export interface ProjectListing {
  root: string;
  /** "gone": its folder no longer exists. "unindexed": only its cache is left. */
  state: "clean" | "drift" | "unindexed" | "gone";
  exists: boolean;
  files: number;
  symbols: number;
  /** Milliseconds since the epoch. */
  syncedAt: number | null;
  cacheBytes: number;
}

export type CgcToolCall = Omit<Operations["callTool"]["fields"], "timeLimitMs">;

export interface Work {
  engine: EngineWork;
  /** With `mayCreate`, it gets ready for an index meanwhile. */
  check(via: Via, control: Control, mayCreate?: boolean): Promise<Report>;
  scan(holder: Holder | undefined, control: Control): Promise<ScanReport>;
  index(via: Via, control: Control): Promise<Report>;
  sync(options: { retryRefused: boolean }, control: Control): Promise<Report>;
  rebuild(plan: RebuildPlan, via: Via, control: Control): Promise<Report>;
  remove(roots: string[], control: Control): Promise<void>;
  projects(control: Pick<Control, "signal">): Promise<ProjectListing[]>;
  /** The files that the graph lacks at this moment, which a run that is under way does not report. */
  staleNow(signal: AbortSignal): Promise<{ files: StaleFile[]; count: number } | undefined>;
  /** Returns the function that stops watching. */
  watch(onHint: (hint: Hint) => void): () => void;
  /** The root-relative form of a path whose change would matter to the graph, else undefined. */
  concerns(path: string): string | undefined;
  /** The root and the rules, once they are known. */
  layout?(): { root: string; rules: Rules } | undefined;
  /** The definitions of cgc's own MCP tools. */
  listTools(signal: AbortSignal): Promise<Record<string, unknown>[]>;
  callTool(call: CgcToolCall, signal: AbortSignal): Promise<ToolAnswer>;
  /** Ends every process. Safe to call twice. */
  close(): Promise<void>;
}
