// Which questions are asked, of all that could be.
import { digest } from "./kept.ts";

/** A choice that nobody made and that is the same in every run: the items whose keys have the lowest hashes. */
export function sample<Item>(items: Item[], count: number, keyOf: (item: Item) => string): Item[] {
  const ranked = items.map((item) => ({ item, rank: digest(keyOf(item)) }));
  ranked.sort((a, b) => a.rank.localeCompare(b.rank));
  return ranked.slice(0, count).map(({ item }) => item);
}
