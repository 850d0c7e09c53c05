// Scans and watches a large tree in a process of its own, so that its memory and event loop can be measured.
// "prepare" writes the baseline that an index would; "measure" prints the figures as JSON.
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as pause } from "node:timers/promises";
import { FILE_RULES, IGNORED_FOLDERS } from "../../src/cgc/cli-rules.ts";
import { Files } from "../../src/session/files.ts";
import { writeBaseline } from "../../src/workspace/baseline.ts";
import { repeated, timed } from "./measure.ts";

/** V8 gives the room for garbage back after a while without work. */
const REST_MS = 40_000;

const [mode, root = ""] = process.argv.slice(2);
const baselineFile = join(root, "../many-baseline.jsonl");
const rules = {
  ...FILE_RULES,
  ignoredFolders: IGNORED_FOLDERS.split(","),
  contextIgnoreFile: "none",
  contextPatterns: [],
  settingsFiles: [],
};

function memory(): NodeJS.MemoryUsage {
  globalThis.gc?.();
  return process.memoryUsage();
}

// So that the heap has the size that it has in Pi.
await import("@earendil-works/pi-coding-agent");
await pause(mode === "measure" ? REST_MS : 0);
const before = memory();
const files = new Files();
files.watch(() => undefined);
const scan = () => files.moveTo({ root, baselineFile, rules }).scan(new AbortController().signal);

if (mode === "prepare") {
  const header = { revision: "1", root, database: "", tie: "", indexedAt: null, doubt: null, summary: {} };
  writeBaseline(baselineFile, { ...header, files: (await scan()).present });
} else {
  const longestHold: number[] = [];
  const scans = await repeated(8, async () => {
    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    const taken = await timed(async () => {
      if ((await scan()).finding.state !== "clean") throw new Error("The tree should be clean.");
    });
    delays.disable();
    longestHold.push(delays.max / 1e6);
    return taken;
  });
  const busyBytes = process.memoryUsage().rss - before.rss;
  await pause(REST_MS);
  const restingBytes = process.memoryUsage().rss - before.rss;
  const keptBytes = memory().heapUsed - before.heapUsed;
  console.log(JSON.stringify({ scans: scans.slice(1), longestHold, busyBytes, restingBytes, keptBytes }));
}
