// The HUD's three figures, from the real machine and display on real time. The work only reports progress.
import { setTimeout as pause } from "node:timers/promises";
import type { Progress, Report } from "../../machines/report.ts";
import { attachHud, type Surface } from "../../src/hud/hud.ts";
import { DEFAULT_LOOK } from "../../src/hud/look.ts";
import { startSession } from "../../src/session/session.ts";
import type { Control, Work } from "../../src/session/work.ts";

const IDLE_SECONDS = 30;
const PHASES: Progress["phase"][] = ["parsing", "resolving", "comparing", "writing", "linking", "saving"];
const FILES = 600;
const SIZE = { width: 80, rows: 40 };

const files = Array.from({ length: 20 }, (_, index) => ({ path: `src/part${index}.py`, change: "modified" as const }));
const facts = { root: "/code/shop", backend: "falkordb", files: FILES, symbols: 15_120, syncedAt: Date.now() };
const STALE: Report = {
  finding: { state: "drift", reason: "files" },
  facts,
  drift: { added: 0, modified: FILES, removed: 0, files, pathsKey: "paths", diskKey: "disk" },
};

/** About 500 events a second, which is more than cgc can give. */
async function sync(_: unknown, { onProgress }: Control): Promise<Report> {
  for (const phase of PHASES) {
    for (let done = 1; done <= FILES; done++) {
      onProgress({ phase, done, total: FILES });
      await pause(2);
    }
  }
  return { finding: { state: "clean", reason: null }, written: FILES };
}

const unasked = () => Promise.reject(new Error("The benchmark does not ask for this."));
const work: Work = {
  ...{ check: async () => STALE, sync, scan: unasked, index: unasked, rebuild: unasked, callTool: unasked },
  ...{ watch: () => () => undefined, concerns: () => undefined, close: async () => undefined },
};

export async function benchHud(): Promise<{ measure: string; result: string }[]> {
  const policy = { autoCreate: false, syncOnStart: true, autoSync: true, maxSyncsPerSession: 1 };
  const session = startSession({ work, policy, watch: false, confirm: unasked });
  const renders: { at: number; took: number }[] = [];
  let touches = 0;
  const surface: Surface = {
    paint: (_, text) => `\x1b[38;5;109m${text}\x1b[39m`,
    setChip: () => touches++,
    setPanel(draw) {
      touches++;
      draw?.(SIZE);
    },
    warn: () => touches++,
  };
  // Pi draws chip and panel in one frame, so a status that touches either is one render.
  const timed: typeof session.subscribe = (listener) =>
    session.subscribe((status) => {
      const [before, at] = [touches, performance.now()];
      listener(status);
      if (touches > before) renders.push({ at, took: performance.now() - at });
    });
  attachHud({ subscribe: timed }, surface, { ...DEFAULT_LOOK, preset: "full" });

  await session.until(({ state, outcomeOnShow }) => state === "clean" && !outcomeOnShow);
  const whenSettled = touches;
  await pause(IDLE_SECONDS * 1000);
  const idle = touches - whenSettled;
  await session.stop();

  const busiest = Math.max(
    ...renders.map((from) => renders.filter(({ at }) => at >= from.at && at < from.at + 1000).length),
  );
  const times = renders.map(({ took }) => took).sort((a, b) => a - b);
  const time = (share: number) => `${times[Math.floor((times.length - 1) * share)]?.toFixed(2)} ms`;
  return [
    { measure: `HUD renders in ${IDLE_SECONDS} idle seconds`, result: String(idle) },
    { measure: "HUD renders in the busiest second of a sync", result: String(busiest) },
    {
      measure: "one render of chip and panel",
      result: `median ${time(0.5)}, 90th percentile ${time(0.9)}, slowest ${time(1)}`,
    },
  ];
}
