// Reading what a traced test has left behind.
import { existsSync, readFileSync, rmSync } from "node:fs";

/** Removes the log, so that the next test starts with none. */
export function takeLines(log: string): string[] {
  const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n").filter(Boolean) : [];
  rmSync(log, { force: true });
  return lines;
}

/** The number that the pattern captures in a runner's closing summary. */
export const countIn = (printed: string, pattern: RegExp) => Number([...printed.matchAll(pattern)].at(-1)?.[1] ?? 0);
