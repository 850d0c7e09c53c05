// The peak memory of the processes in a sandbox together.
import { readFileSync } from "node:fs";
import type { Sandbox } from "../../test/support/sandbox.ts";

const SAMPLE_MS = 500;
/** By what share the resident sizes must have changed for the proportional ones to be read again. */
const LEAST_CHANGE = 0.02;

function kilobytesOf(pids: number[], file: string, field: string): number {
  const sizes = pids.map((pid) => {
    try {
      return Number(
        new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/${file}`, "utf8"))?.[1] ?? 0,
      );
    } catch {
      return 0; // It has ended.
    }
  });
  return sizes.reduce((sum, size) => sum + size, 0);
}

/**
 * Resolves with a text such as "0.41 GB": the proportional set size, by which a page that two processes share counts
 * once. Reading that holds up the work that is being timed, so it is read only when it may have grown.
 */
export async function peakMemory(
  sandbox: Sandbox,
  work: () => Promise<unknown>,
  counts = (_command: string) => true,
): Promise<string> {
  let [peak, lastResident] = [0, 0];
  const sampling = setInterval(() => {
    const pids = sandbox
      .processes()
      .filter(({ command }) => counts(command))
      .map(({ pid }) => pid);
    const resident = kilobytesOf(pids, "status", "VmRSS");
    if (resident < peak || Math.abs(resident - lastResident) < LEAST_CHANGE * resident) return;
    lastResident = resident;
    peak = Math.max(peak, kilobytesOf(pids, "smaps_rollup", "Pss"));
  }, SAMPLE_MS);
  await work().finally(() => clearInterval(sampling));
  return `${((peak * 1024) / 1e9).toFixed(2)} GB`;
}
