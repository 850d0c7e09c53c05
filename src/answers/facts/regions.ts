// Works out the regions of a parsed file: all of its text that the lowering has not turned into facts.
import type { Range, Tree } from "../syntax/tree.ts";
import type { Builder, Mark } from "./builder.ts";
import type { Region } from "./facts.ts";

/** The ranges that lie in no other, in the order of the source. */
export function outermost<Piece extends Pick<Mark, "start" | "end">>(pieces: Piece[]): Piece[] {
  let covered = 0;
  return pieces
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < covered || end === start) return false;
      covered = end;
      return true;
    });
}

/** After a syntax error, a lost quote may have turned any later code into a string. Its calls give it away. */
const LOOKS_CALLED = /[\w$]\(/;

/** `broken` are the ranges in which no name can be bound. */
export function regionsOf({ root, leaves, errors }: Tree, { claimed, marks }: Builder, broken: Range[]): Region[] {
  const firstError = errors[0]?.[0] ?? Number.POSITIVE_INFINITY;
  let nextError = 0;
  const left = leaves.flatMap(({ kind, start, end }): Mark[] => {
    if (kind === "comment") return [{ kind, start, end }];
    if ((claimed.get(start) ?? 0) >= end) return [];
    while ((errors[nextError]?.[1] ?? end) <= start) nextError++;
    const isLost =
      (errors[nextError]?.[0] ?? end) < end ||
      (kind === "string" && start > firstError && LOOKS_CALLED.test(root.source.slice(start, end)));
    return [{ kind: isLost ? "broken" : kind === "string" ? kind : "unexplained", start, end }];
  });
  const lost = broken.map(([start, end]): Mark => ({ kind: "broken", start, end }));
  return outermost([...lost, ...marks, ...left]).filter((mark): mark is Region => mark.kind !== undefined);
}

/** The regions of a text that is not parsed: the matches of a pattern are of one kind, and all else of another. */
export function regionsByPattern(
  text: string,
  pattern: RegExp,
  matched: Region["kind"],
  rest: Region["kind"],
): Region[] {
  const regions: Region[] = [];
  let start = 0;
  for (const { 0: match, index } of text.matchAll(pattern)) {
    regions.push({ kind: rest, start, end: index }, { kind: matched, start: index, end: index + match.length });
    start = index + match.length;
  }
  return [...regions, { kind: rest, start, end: text.length }].filter((region) => region.end > region.start);
}

export const whole = (text: string, kind: Region["kind"]): Region[] => [{ kind, start: 0, end: text.length }];

/** The text with a space for every character but line ends, so that each offset stays where it was. */
export const blank = (text: string) => text.replace(/[^\n]/g, " ");
