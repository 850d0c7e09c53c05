// The two ways to reach cgc, through the bridge or through its CLI, as the session's work sees them.
import type { RebuildPlan } from "../../machines/parts.ts";
import type { Facts, Report } from "../../machines/report.ts";
import type { Runner } from "../cgc/runner.ts";
import type { Settings } from "../config/table.ts";
import type { Files } from "./files.ts";
import type { Control } from "./work.ts";

export interface Surroundings {
  cwd: string;
  settings: Settings;
  runner: Runner;
  files: Files;
  /** Filled in as they are learnt, so that a failure can be reported with what was known by then. */
  facts: Facts;
}

export interface Way {
  check(control: Control): Promise<Report>;
  index(control: Control): Promise<Report>;
  rebuild(plan: RebuildPlan, control: Control): Promise<Report>;
}
