// The text that is no PHP: HTML outside `<?php`, and Blade views.
import type { Builder } from "../../facts/builder.ts";
import type { Region } from "../../facts/facts.ts";
import { blank } from "../../facts/regions.ts";
import type { Node } from "../../syntax/tree.ts";
import { markupRegions } from "../shared/markup.ts";

/** The pieces are read as one page, since a script or a tag may go on after a piece of PHP. */
export function markHtml(pieces: Node[], facts: Builder): void {
  const inOrder = pieces.toSorted((a, b) => a.start - b.start);
  const page = inOrder.map((piece, at) => blank(piece.source.slice(inOrder[at - 1]?.end, piece.start)) + piece.text);
  const regions = markupRegions(page.join(""));
  let next = 0;
  for (const { start, end } of inOrder) {
    facts.claimed.set(start, end);
    while ((regions[next]?.end ?? end) <= start) next++;
    for (let at = next, region = regions[at]; region && region.start < end; region = regions[++at])
      facts.mark([Math.max(start, region.start), Math.min(end, region.end)], region.kind);
  }
}

const BLADE_COMMENT = /\{\{--[\s\S]*?(?:--\}\}|$)/g;
/** What may span lines: a block of PHP, and a directive's arguments. */
const BLADE_CODE = /@php\b(?!\s*\()[\s\S]*?(?:@endphp|$)|(?<![\w.])@\w+\s*\(/g;

function endOfArguments(text: string, from: number): number {
  const piece = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[()]/g;
  piece.lastIndex = from;
  let depth = 1;
  for (let found = piece.exec(text); found; found = piece.exec(text)) {
    depth += found[0] === "(" ? 1 : found[0] === ")" ? -1 : 0;
    if (depth === 0) return piece.lastIndex;
  }
  return text.length;
}

export function bladeRegions(given: string): Region[] {
  // Blade runs what is in an HTML comment too.
  const text = given.replace(BLADE_COMMENT, blank).replaceAll("<!--", "    ");
  let [page, from] = ["", 0];
  for (const { 0: opening, index } of text.matchAll(BLADE_CODE)) {
    if (index < from) continue;
    const end = opening.endsWith("(") ? endOfArguments(text, index + opening.length) : index + opening.length;
    // In place of the code stands an equally long piece that is code in any markup.
    page += `${text.slice(from, index)}<?${" ".repeat(Math.max(0, end - index - 4))}?>`.slice(0, end - from);
    from = end;
  }
  return markupRegions(page + text.slice(from));
}
