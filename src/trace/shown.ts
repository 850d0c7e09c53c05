// When this process last showed each notice. A trace words its notices again from redacted snapshots, which do not
// say that a warning was muted, or that a run was asked for by an agent and so ended in no notice.
import type { LastAction } from "../../machines/context.ts";

const shownAt = new Map<string, number>();

/** The key of the notice that ends a run. A warning has its own. */
export const outcomeKey = ({ id }: LastAction): string => `outcome:${id}`;

export function noteShown(key: string): void {
  shownAt.set(key, Date.now());
}

export function shownSince(time: number): (key: string) => boolean {
  return (key) => (shownAt.get(key) ?? Number.NEGATIVE_INFINITY) >= time;
}
