// Tests on names, for the tables that each language keeps.

export const wordSet = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
export const isCapitalised = (name: string) => /^_*\p{Lu}/u.test(name);
/** Such as `MAX_SIZE`. */
export const isUpperCase = (name: string) => /^_*\p{Lu}[\p{Lu}\d_]+$/u.test(name);
/** A name as a part of a regular expression. */
export const escaped = (name: string) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The key that each word is listed under. */
export function wordTable<Key extends string>(lists: Partial<Record<Key, string>>): ReadonlyMap<string, Key> {
  const entries = Object.entries(lists) as [Key, string][];
  return new Map(entries.flatMap(([key, words]) => [...wordSet(words)].map((word) => [word, key] as const)));
}
