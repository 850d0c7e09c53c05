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
  "cgc.timeoutMs": { ...milliseconds, default: 30_000, about: "How long a probe of the database may take." },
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
    about: "Whether to work inside cgc's own interpreter. Without that there is no per-file sync.",
  },
  "cgc.python": {
    kind: "program",
    default: undefined,
    otherwise: "found from cgc",
    userOnly: true,
    about: "The Python interpreter that cgc is installed in.",
  },
  "cgc.context": { kind: "name", default: undefined, otherwise: "none", about: "The named cgc context to use." },
  "lifecycle.autoCreate": {
    kind: "switch",
    default: false,
    userOnly: true,
    live: true,
    about: "Index a workspace that has no graph yet, without being asked.",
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
    about: "Sync when files change during a session.",
  },
  "freshness.maxSyncsPerSession": {
    kind: "number",
    min: 0,
    max: 1_000_000_000,
    default: 500,
    live: true,
    about: "The budget of automatic runs. Commands do not count against it.",
  },
  "mcp.serve": {
    kind: "switch",
    default: false,
    userOnly: true,
    about: "Give Pi cgc's MCP server, hosted so that it shares the database with syncs.",
  },
  "mcp.exposure": {
    kind: "choice",
    choices: ["codemode", "direct", "deferred"],
    default: "codemode",
    about: "How the served tools reach the model, as in Pi's mcp.json.",
  },
  "agent.staleNotes": {
    kind: "switch",
    default: false,
    about: "Add a line to the results of your own cgc server while the graph is stale.",
  },
  "agent.guidance": {
    kind: "switch",
    default: false,
    about: "Tell the agent when the graph beats grep, and how to query it.",
  },
  "hud.preset": {
    kind: "choice",
    choices: ["off", "minimal", "compact", "full"],
    default: "compact",
    live: true,
    about: "No chip, the state alone, the state with detail, or that and a panel above the editor.",
  },
  "hud.motion": {
    kind: "choice",
    choices: ["auto", "full", "reduced", "off"],
    default: "auto",
    live: true,
    about: "How much moves during work: spinner and counts, slow counts alone, or only the name of the phase.",
  },
  "hud.glyphs": {
    kind: "choice",
    choices: ["auto", "unicode", "ascii"],
    default: "auto",
    live: true,
    about: "The characters of glyphs, separators and the progress bar.",
  },
  "hud.screenReader": {
    kind: "switch",
    default: false,
    live: true,
    about: "Words only: where motion and glyphs are auto, nothing moves and no glyph or bar is drawn.",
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
