// Lists what a settings file says under dotted names, whether its keys are dotted, nested or both.
import { closest, distance } from "fastest-levenshtein";
import { isObject } from "./json-file.ts";
import { FOREIGN_KEYS, isKey, KEYS, type Key } from "./table.ts";

interface Entry {
  name: string;
  /** The keys as the file spells them. */
  path: string[];
  raw: unknown;
}

/** "$schema", and the keys that people use for comments. */
const REMARK = /^(\$|_|#|\/\/)/;

export function entriesOf(object: Record<string, unknown>, parents: string[] = []): Entry[] {
  return Object.entries(object).flatMap(([key, raw]) => {
    if (REMARK.test(key)) return [];
    const path = [...parents, key];
    const name = path.join(".");
    return isObject(raw) && !isKey(name) ? entriesOf(raw, path) : [{ name, path, raw }];
  });
}

export function isForeign(name: string): boolean {
  return FOREIGN_KEYS.some((key) => (key.endsWith("*") ? `${name}.`.startsWith(key.slice(0, -1)) : name === key));
}

const letters = (name: string) => name.toLowerCase().replace(/[^a-z]/g, "");
const leaf = (name: string) => letters(name.slice(name.lastIndexOf(".") + 1));

export function nearestKey(name: string): Key {
  // The right word under a wrong or missing section is nearer than its letters make it look.
  const misplaced = KEYS.filter((key) => distance(leaf(key), leaf(name)) <= 1);
  const candidates = misplaced.length > 0 ? misplaced : KEYS;
  const spellings = candidates.map(letters);
  return candidates[spellings.indexOf(closest(letters(name), spellings))] as Key;
}
