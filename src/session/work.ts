// What the machine's actors need done. The composition root takes it as a whole, so that tests can hold it still.
import type { Event } from "../../machines/context.ts";
import type { RebuildPlan } from "../../machines/parts.ts";
import type { Holder, Progress, Report, ScanReport } from "../../machines/report.ts";
import type { Layout } from "../workspace/workspace.ts";

export interface Control {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export type Hint = Extract<Event, { type: "EDIT" | "LOOK" }>;

/** A JSON-RPC response of cgc's MCP server, without its envelope. */
export type McpAnswer =
  { result: Record<string, unknown> } | { error: { code: number; message: string; data?: unknown } };

export interface Work {
  check(control: Control): Promise<Report>;
  scan(holder: Holder | undefined, control: Control): Promise<ScanReport>;
  index(control: Control): Promise<Report>;
  sync(control: Control): Promise<Report>;
  rebuild(plan: RebuildPlan, control: Control): Promise<Report>;
  /** The root and cgc's rules for it, once a check has found them. */
  layout?(): Layout | undefined;
  /** Returns the function that stops watching. */
  watch(onHint: (hint: Hint) => void): () => void;
  /** The root-relative form of a path whose change would matter to the graph, else undefined. */
  concerns(path: string): string | undefined;
  askServer(method: string, params: unknown, signal: AbortSignal): Promise<McpAnswer>;
  /** Ends every process. Safe to call twice. */
  close(): Promise<void>;
}
