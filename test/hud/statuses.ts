// Statuses to draw, and a HUD on a surface that records.
import type { Status } from "../../machines/status.ts";
import { attachHud } from "../../src/hud/hud.ts";
import { DEFAULT_LOOK } from "../../src/hud/look.ts";

export const REPAIR = { scope: "project", files: [], affects: [] };

export const FINDINGS = {
  clean: { state: "clean", reason: null },
  drift: { state: "drift", reason: "files" },
  unindexed: { state: "unindexed", reason: "never-built" },
  busy: { state: "busy", reason: "locked", holder: { pid: 4242, command: "cgc watch ." } },
  corrupt: { state: "corrupt", reason: "damaged", repair: REPAIR },
  unavailable: { state: "unavailable", reason: "missing" },
};

const REASONS = {
  clean: [null],
  drift: ["files", "foreign-write", "interrupted", "unverified", "unscanned"],
  unindexed: ["never-built", "vanished"],
  busy: ["locked"],
  corrupt: ["will-not-open", "damaged", "no-symbols"],
  unavailable: `unchecked missing unsupported-version grammars server-down misconfigured fallback root-refused
    ignore-file outside-link too-large denied disk-full out-of-memory timeout crashed not-understood`.split(/\s+/),
};

export const BLOCKERS = ["no-bridge", "scip", "failed", "cancelled", "budget", "off", "churn"];

export const EVERY_FINDING = Object.entries(REASONS).flatMap(([state, reasons]) =>
  reasons.map((reason) => ({ ...FINDINGS[state], reason })),
);

export function statusWith(...changes: object[]): Status {
  return Object.assign(
    {
      ...FINDINGS.clean,
      root: "/code/shop",
      backend: "falkordb",
      activity: null,
      progress: null,
      drift: { added: 0, modified: 0, removed: 0 },
      staleFiles: [],
      blocker: null,
      lastAction: null,
      outcomeOnShow: false,
      settled: true,
      commandPending: false,
      questions: { waiting: 0, trouble: null, cacheTrouble: null, broken: 0 },
      policy: { autoCreate: false, syncOnStart: true, autoSync: true, maxSyncsPerSession: 500 },
      automaticRuns: 0,
      timestamps: { startedAt: 0, checkedAt: 0, changedAt: 0 },
    },
    ...changes,
  );
}

export const stale = (files: number) => ({
  ...FINDINGS.drift,
  drift: { added: 0, modified: files, removed: 0 },
  staleFiles: Array.from({ length: files }, (_, index) => ({ path: `src/f${index}.py`, change: "modified" })),
});

export const syncing = (progress: object = {}) => ({
  ...FINDINGS.drift,
  activity: "syncing",
  progress: { phase: "parsing", done: 3, total: 12, since: 0, at: 0, frame: 0, ...progress },
});

export const ended = (run: object = {}) => ({
  lastAction: { id: 1, action: "sync", by: "command", outcome: "done", startedAt: 0, endedAt: 1_000, ...run },
});

export const lookWith = (changes: object = {}) => ({ ...DEFAULT_LOOK, ...changes });

export function recordedHud(look: object = {}, surface: object = {}) {
  const seen = { chips: [], panels: [], warnings: [] };
  let listener: ((status: Status) => void) | undefined;
  const source = {
    subscribe(next) {
      listener = next;
      return () => {
        listener = undefined;
      };
    },
  };
  const recorder = {
    paint: (_, text) => text,
    setChip: (text) => seen.chips.push(text),
    setPanel: (draw) => seen.panels.push(draw),
    warn: (text) => seen.warnings.push(text),
  };
  const hud = attachHud(source, { ...recorder, ...surface }, lookWith(look));
  return { ...seen, hud, show: (...changes: object[]) => listener?.(statusWith(...changes)) };
}
