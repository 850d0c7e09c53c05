import { setTimeout as pause } from "node:timers/promises";

interface Options {
  /** Only ends a test that is failing anyway, so it is generous. */
  timeoutMs?: number;
  everyMs?: number;
  /** What to show when the condition never holds. */
  explain?: () => unknown;
}

/** Resolves with the first truthy value of `condition`. */
export async function until<T>(condition: () => T | Promise<T>, options: Options = {}) {
  const { timeoutMs = 120_000, everyMs = 40, explain } = options;
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Never held: ${condition}\n${(await explain?.()) ?? ""}`);
    await pause(everyMs);
  }
}
