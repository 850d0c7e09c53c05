// What checks and builds a graph: the bridge, or the cgc CLI.
import type { RebuildPlan } from "../../machines/parts.ts";
import type { Readings, Report } from "../../machines/report.ts";
import type { Runner } from "../cgc/runner.ts";
import type { Settings } from "../config/table.ts";
import type { Files } from "./files.ts";
import type { Control } from "./work.ts";

export interface IndexerOptions {
  cwd: string;
  settings: Settings;
  runner: Runner;
  files: Files;
  /** Filled in as they are learnt, so that a failure can be reported with what was known by then. */
  readings: Readings;
}

export interface Indexer {
  check(control: Control, mayCreate: boolean): Promise<Report>;
  index(control: Control): Promise<Report>;
  rebuild(plan: RebuildPlan, control: Control): Promise<Report>;
}
