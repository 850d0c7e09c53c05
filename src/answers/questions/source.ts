// Pieces of source text, cut from a file at the offsets that its facts give.
import type { Entity } from "../binding/entity.ts";
import type { Range } from "../syntax/tree.ts";
import type { Place } from "./hits.ts";

const LONGEST_SIGNATURE = 240;
const LONGEST_LINE = 100;

export function signatureOf({ file, header: [from, to] = [0, 0], name }: Entity): string {
  const text = file.text
    .slice(from, Math.min(to, from + 8 * LONGEST_SIGNATURE))
    .replace(/^\s*(?:\/\/|# ).*$|\s\s(?:\/\/|#) .*$|\/\*.*?\*\//gm, "")
    .replace(/\s+/g, " ")
    .replace(/\( /g, "(")
    .replace(/,? \)/g, ")")
    .replace(/\s*(?:=>|[:;={,])?\s*$/, "")
    .trimStart();
  return text.length > LONGEST_SIGNATURE ? `${text.slice(0, LONGEST_SIGNATURE)}…` : text || name;
}

/** The line of a place, trimmed, and cut around the place if it is long. */
export function sourceLine({ file, at }: Place): string {
  const line = file.lineAt(at);
  const column = at - (file.lineStarts[line - 1] ?? 0);
  const text = file.lineText(line).trimEnd();
  const indent = text.length - text.trimStart().length;
  const start = text.length - indent <= LONGEST_LINE ? indent : Math.max(indent, column - LONGEST_LINE / 3) | 0;
  const end = start + LONGEST_LINE;
  return `${start > indent ? "…" : ""}${text.slice(start, end).replaceAll("\t", " ")}${end < text.length ? "…" : ""}`;
}

/** The comments that stand directly above a definition, on lines of their own. */
export function commentAbove({ file, range: [start] = [0, 0] }: Entity): Range | undefined {
  const startOfLine = (offset: number) => file.lineStarts[file.lineAt(offset) - 1] ?? 0;
  let comment: Range | undefined;
  for (let next = startOfLine(start); next > 0; ) {
    const region = file.regionBefore(next - 1);
    if (region?.kind !== "comment" || !/^[ \t]*\r?\n?$/.test(file.text.slice(region.end, next))) break;
    next = startOfLine(region.start);
    if (!/^\s*(?:\/[/*]|#(?![![])|--|;|\{-)/.test(file.text.slice(next, region.start + 3))) break;
    comment = [region.start, comment?.[1] ?? region.end];
  }
  return comment;
}

/** A definition's doc comment, without the marks of a comment. */
export function docOf(entity: Entity): string {
  const [start, end] = entity.doc ?? commentAbove(entity) ?? [0, 0];
  return entity.file.text
    .slice(start, end)
    .replace(/^[rRuU]?(?:"""|'''|["'])|(?:"""|'''|["']|\*+\/)\s*$/g, "")
    .replace(entity.doc ? /^[ \t]+/gm : /^[ \t]*(?:\/\*+!?|\*+|\/\/[/!]?|#+:?|--+(?: [|^])?|;+)?[ \t]*/gm, "")
    .replace(/<\/?summary>/g, "")
    .trim();
}
