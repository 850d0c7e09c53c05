// Counts and short lists in the sentences of an answer.

const MOST_NAMED = 5;

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function some(items: string[], most = MOST_NAMED): string {
  const all = [...new Set(items)];
  return all.slice(0, most).join(", ") + (all.length > most ? ` and ${all.length - most} more` : "");
}
