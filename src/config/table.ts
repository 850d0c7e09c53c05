// The one table of settings. Parsing, the menu, the JSON Schema and docs/settings.md all follow from it.

export type Value = boolean | number | string | undefined;

export type Shape =
  | { kind: "switch" }
  | { kind: "number"; min: number; max: number }
  | { kind: "choice"; choices: readonly string[] }
  | { kind: "program" }
  | { kind: "name" };

export type Setting = Shape & {
  default: Value;
  /** What stands in for the default where there is no fixed one. */
  otherwise?: string;
  about: string;
  /** It runs a program or gives consent, so a file that comes with a repository cannot set it, only switch it off. */
  userOnly?: true;
  /** A change applies to the running session. */
  live?: true;
  /** One of the few that most people change. `/cgc config` opens on these. */
  common?: true;
};

/** The upper bound is the longest delay that a Node timer takes. */
const milliseconds = { kind: "number", min: 1, max: 2 ** 31 - 1 } as const;

const TABLE = {
  "cgc.executable": {
    kind: "program",
    default: "cgc",
    userOnly: true,
    about: "The cgc program: a name on PATH, or a path.",
  },
  "cgc.timeoutMs": { ...milliseconds, default: 30_000, about: "How long a check of the database may take." },
  "cgc.versionProbeTimeoutMs": {
    ...milliseconds,
    default: 10_000,
    about: "How long cgc may take to tell its version.",
  },
  "cgc.maintenanceTimeoutMs": {
    ...milliseconds,
    default: 600_000,
    about: "How long an index, sync or rebuild may go without progress.",
  },
  "cgc.bridge": {
    kind: "choice",
    choices: ["auto", "off"],
    default: "auto",
    about: "Whether to run our Python helper, the bridge, inside cgc. Without it a stale graph can only be rebuilt.",
  },
  "cgc.python": {
    kind: "program",
    default: undefined,
    otherwise: "found from cgc",
    userOnly: true,
    about: "The Python interpreter that cgc is installed in.",
  },
  "cgc.context": {
    kind: "name",
    default: undefined,
    otherwise: "none",
    about: "The named cgc context (a separate database; see cgc context list) to use.",
  },
  "index.maxSourceFiles": {
    kind: "number",
    min: 1,
    max: 200_000,
    default: 15_000,
    about: "No first index is made of more source files than this, or of five times as many files in all.",
  },
  "index.maxFileMb": {
    kind: "number",
    min: 1,
    max: 1_000,
    default: 10,
    about: "A source file of more megabytes than this is not parsed, and is listed as unparsed.",
  },
  "index.followLinks": {
    kind: "switch",
    default: false,
    userOnly: true,
    about: "Read files through symbolic links that lead out of the project and its git repository.",
  },
  "lifecycle.autoCreate": {
    kind: "switch",
    default: false,
    userOnly: true,
    live: true,
    common: true,
    about: "Index a project that has no graph yet, without asking.",
  },
  "lifecycle.syncOnStart": {
    kind: "switch",
    default: true,
    live: true,
    about: "Sync a stale graph when a session starts.",
  },
  "freshness.autoSync": {
    kind: "switch",
    default: undefined,
    otherwise: "as lifecycle.syncOnStart",
    live: true,
    common: true,
    about: "Sync when files change during a session.",
  },
  "freshness.maxSyncsPerSession": {
    kind: "number",
    min: 0,
    max: 1_000_000_000,
    default: 500,
    live: true,
    about: "The most automatic syncs in one session. Syncs that you ask for are not counted.",
  },
  "mcp.serve": {
    kind: "switch",
    default: false,
    userOnly: true,
    common: true,
    about: "Give the agent the graph's tools.",
  },
  "mcp.tools": {
    kind: "choice",
    choices: ["all", "core"],
    default: "all",
    about: "Which tools: core is the questions and Cypher, all adds cgc's own.",
  },
  "mcp.exposure": {
    kind: "choice",
    choices: ["codemode", "direct", "deferred"],
    default: "codemode",
    about: "How the tools reach the model: from scripts, listed in every request, or after a tool search.",
  },
  "mcp.queryTimeoutMs": {
    ...milliseconds,
    default: 30_000,
    about: "How long the database may work on one tool call before it is stopped.",
  },
  "mcp.inherit": {
    kind: "name",
    default: undefined,
    otherwise: "none",
    userOnly: true,
    about: "A disabled cgc entry of Pi's mcp.json whose env, cwd and hidden tools still apply. Setup sets it.",
  },
  "agent.staleNotes": {
    kind: "switch",
    default: false,
    about: "If you run cgc's MCP server yourself, name the stale files under its results.",
  },
  "agent.guidance": {
    kind: "switch",
    default: false,
    common: true,
    about: "Tell the agent when to ask the graph rather than grep, and how.",
  },
  "agent.editNotes": {
    kind: "switch",
    default: false,
    userOnly: true,
    common: true,
    about: "When an edit surely breaks uses in other files, name them under its result.",
  },
  "agent.searchNotes": {
    kind: "switch",
    default: false,
    userOnly: true,
    common: true,
    about: "Under a grep for one identifier, say where it is defined, and what the search missed or mixed up.",
  },
  "hud.preset": {
    kind: "choice",
    choices: ["off", "minimal", "compact", "full"],
    default: "compact",
    live: true,
    common: true,
    about: "What to show: nothing, the state, the state with detail, or also a panel.",
  },
  "hud.warnUnindexed": {
    kind: "switch",
    default: true,
    live: true,
    common: true,
    about: "Warn once a session when the project has no graph.",
  },
  "hud.motion": {
    kind: "choice",
    choices: ["auto", "full", "reduced", "off"],
    default: "auto",
    live: true,
    about: "How much moves during work: full is a spinner and counts, reduced is slow counts, off is nothing.",
  },
  "hud.glyphs": {
    kind: "choice",
    choices: ["auto", "unicode", "ascii"],
    default: "auto",
    live: true,
    about: "Which characters draw the symbols, separators and progress bar.",
  },
  "hud.screenReader": {
    kind: "switch",
    default: false,
    live: true,
    about: "Show words only, with no motion, symbol or bar, unless hud.motion or hud.glyphs is set.",
  },
} as const satisfies Record<string, Setting>;

export type Key = keyof typeof TABLE;

type ValueOf<Row extends Setting> = Row extends { kind: "switch" }
  ? boolean
  : Row extends { kind: "number" }
    ? number
    : Row extends { choices: readonly (infer Choice)[] }
      ? Choice
      : string | Row["default"];

export type Settings = { [K in Key]: ValueOf<(typeof TABLE)[K]> };

export const SETTINGS: Record<Key, Setting> = TABLE;
export const KEYS = Object.keys(TABLE) as Key[];
export const PRESETS = TABLE["hud.preset"].choices;

/** Keys of the other extension of this name. A file written for it raises no warning here. */
export const FOREIGN_KEYS = [
  "cgc.api.*",
  "freshness.watch",
  "freshness.watcherLivenessMs",
  "worktree.*",
  "proactive.*",
  "output.*",
  "tools.*",
  "guidance.*",
];

export function isKey(name: string): name is Key {
  return Object.hasOwn(TABLE, name);
}

export function environmentName(key: Key): string {
  const words = key.replace(/^cgc\./, "").replace(/\.|(?=[A-Z])/g, "_");
  return `CGC_${words.toUpperCase()}`;
}
