// Generated from src/bridge/core/protocol.py by `npm run protocol`. The comments are there.

export type Progress = {
  phase: "waiting" | "parsing" | "resolving" | "comparing" | "writing" | "linking" | "saving";
  done: number;
  total: number;
  waitingFor?: string;
};

export type Holder = {
  pid: number;
  command: string;
};

export type RepairPlan = {
  scope: "project" | "wal" | "database";
  files: Array<string>;
  affects: Array<string>;
};

export type Refused = {
  reason:
    | "unsupported-version"
    | "grammars"
    | "server-down"
    | "misconfigured"
    | "fallback"
    | "root-refused"
    | "ignore-file"
    | "too-large"
    | "denied"
    | "disk-full"
    | "out-of-memory"
    | "timeout"
    | "not-understood"
    | "never-built"
    | "vanished"
    | "locked"
    | "will-not-open"
    | "damaged"
    | "no-symbols"
    | "outdated"
    | "no-bridge"
    | "cancelled";
  detail: string;
  holder?: Holder;
  repair?: RepairPlan;
};

export type Reply = {
  id?: number;
  progress?: Progress;
  result?: unknown;
  failure?: Refused;
  idle?: boolean;
};

export type Rules = {
  parsed: Array<string>;
  bare: Array<string>;
  bareNames: Array<string>;
  defaultPatterns: Array<string>;
  buildFiles: Array<string>;
  parserInputs: Array<string>;
  ignoredFolders: Array<string>;
  contextIgnoreFile: string;
  contextPatterns: Array<string>;
  settingsFiles: Array<string>;
  followLinks: boolean;
};

export type ProjectInfo = {
  root: string;
  baselineFile: string;
  rules: Rules;
  otherRoots: Array<string> | null;
  key: string;
  backend: string;
  backendAsked: string;
  database: string;
  context: string;
  version: string;
  scip: boolean;
};

export type Done = Record<never, never>;

export type Probed = {
  project: ProjectInfo;
  graph: "known" | "doubtful" | "never-built" | "vanished";
  serverTrouble: "fell-back" | "lost-database" | null;
};

export type Synced = {
  written: number;
  serverTrouble: "fell-back" | "lost-database" | null;
};

export type Move = {
  source: string;
  destination: string;
};

export type Repaired = {
  moves: Array<Move>;
};

export type StoredProject = {
  root: string;
  inDatabase: boolean;
  verified: boolean;
  files: number;
  symbols: number;
  syncedAt: number | null;
  cacheBytes: number;
  layout: ProjectInfo;
};

export type Projects = {
  projects: Array<StoredProject>;
};

export type Tools = {
  tools: Array<Record<string, unknown>>;
};

export type ToolAnswer = {
  text: string;
  failed: boolean;
  notes: Array<string>;
  graph: "recorded" | "unverified" | "replaced" | "unrelated";
};

export type Common = {
  cwd: string;
  cache: string;
  context?: string | null;
  root?: string | null;
  followLinks?: boolean;
  waitMs: number;
};

type LocateFields = Record<never, never>;

type ProbeFields = {
  largestFile: number;
  fileBudgetMs: number;
};

type WarmUpFields = Record<never, never>;

type PrepareFields = Record<never, never>;

type ReleaseFields = Record<never, never>;

type AuditFields = {
  largestFile: number;
  fileBudgetMs: number;
  key: string;
  revision: string | null;
  present: Array<[string, string, string]>;
  absent: Array<string>;
  otherRoots: Array<string>;
};

type SyncFields = {
  largestFile: number;
  fileBudgetMs: number;
  key: string;
  revision: string | null;
  present: Array<[string, string, string]>;
  absent: Array<string>;
  otherRoots: Array<string>;
  mode: "update" | "create" | "rebuild";
  retryRefused: boolean;
};

type RepairFields = {
  scope: "project" | "wal" | "database";
};

type ListProjectsFields = Record<never, never>;

type RemoveFields = {
  target: string;
};

type ListToolsFields = Record<never, never>;

type CallToolFields = {
  name: string;
  arguments: Record<string, unknown>;
  timeLimitMs: number;
  rows?: Array<Record<string, unknown>> | null;
};

export interface Operations {
  locate: { fields: LocateFields; result: ProjectInfo };
  probe: { fields: ProbeFields; result: Probed };
  warmUp: { fields: WarmUpFields; result: Done };
  prepare: { fields: PrepareFields; result: Done };
  release: { fields: ReleaseFields; result: Done };
  audit: { fields: AuditFields; result: Done };
  sync: { fields: SyncFields; result: Synced };
  repair: { fields: RepairFields; result: Repaired };
  listProjects: { fields: ListProjectsFields; result: Projects };
  remove: { fields: RemoveFields; result: Done };
  listTools: { fields: ListToolsFields; result: Tools };
  callTool: { fields: CallToolFields; result: ToolAnswer };
}
