// The terms of a search: the parts of names and the words of sentences, in lower case and without their endings.
import { stemmer } from "stemmer";
import { wordSet } from "../../languages/shared/words.ts";

const PARTS = /\p{Lu}+\d*(?!\p{Ll})|\p{Lu}?\p{Ll}+\d*|\d+|\p{L}+/gu;
const FILLERS = wordSet(
  "a an and are as at be by for from if in is it its of on or that the this to when which will with",
);
const MOST_REMEMBERED = 200_000;

/** `parseHTTPHeader` and `parse_http_header` both give parse, http and header. */
export const partsIn = (text: string): string[] => text.match(PARTS)?.map((part) => part.toLowerCase()) ?? [];

const stems = new Map<string, string>();

function stemOf(part: string): string {
  if (stems.size > MOST_REMEMBERED) stems.clear();
  const stem = stems.get(part) ?? stemmer(part);
  stems.set(part, stem);
  return stem;
}

export const termsIn = (text: string): string[] => text.match(PARTS)?.map(stemOf) ?? [];

/** A filler counts only in a name, as in `to_string`. */
export const isFiller = (term: string) => FILLERS.has(term) || term === "thi" || term === "ar";
