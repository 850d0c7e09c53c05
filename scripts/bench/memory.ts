// The peak memory of all the processes in a sandbox together.
import { readFileSync } from "node:fs";
import type { Sandbox } from "../../test/support/sandbox.ts";

const SAMPLE_MS = 500;

/** Proportional set size, by which a page that two processes share counts once. */
function kilobytesOf(pid: number): number {
  try {
    return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1] ?? 0);
  } catch {
    return 0; // It has ended.
  }
}

/** Resolves with a text such as "0.41 GB". */
export async function peakMemory(sandbox: Sandbox, work: () => Promise<unknown>): Promise<string> {
  let peak = 0;
  const sampling = setInterval(() => {
    const now = sandbox.processes().reduce((sum, { pid }) => sum + kilobytesOf(pid), 0);
    peak = Math.max(peak, now);
  }, SAMPLE_MS);
  await work().finally(() => clearInterval(sampling));
  return `${((peak * 1024) / 1e9).toFixed(2)} GB`;
}
