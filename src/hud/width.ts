// All width arithmetic, on plain text. Where terminals disagree it counts high: a line that is too wide ends Pi.
import { eastAsianWidth } from "get-east-asian-width";

/** ASCII, Latin letters and the HUD's own glyphs: one column each, and never part of a cluster. */
const ONE_COLUMN_EACH = /^[ -~\u00ae-\u02ff…→│█░●○◌◐-◓◆▲✕]*$/;

function loadUnicodeRules() {
  const pattern = (source: string) => new RegExp(`^${source}$`, "v");
  return {
    clusters: new Intl.Segmenter(),
    emoji: pattern(String.raw`\p{RGI_Emoji}`),
    flagHalf: pattern(String.raw`\p{Regional_Indicator}`),
    spacingMark: pattern(String.raw`[\p{Spacing_Mark}\u065f\u0f7f\u102b-\u103e]`),
    invisible: pattern(String.raw`[\p{Mark}\p{Format}\p{Default_Ignorable_Code_Point}]`),
  };
}

// Building these takes about 25 ms, so it waits for the first text that needs them.
let rules: ReturnType<typeof loadUnicodeRules> | undefined;

interface Cluster {
  text: string;
  columns: number;
}

function clustersOf(text: string): Cluster[] {
  if (ONE_COLUMN_EACH.test(text)) return Array.from(text, (character) => ({ text: character, columns: 1 }));
  rules ??= loadUnicodeRules();
  const { clusters, emoji, flagHalf, spacingMark, invisible } = rules;
  const characterWidth = (character: string) => {
    if (spacingMark.test(character)) return 1;
    if (invisible.test(character)) return 0;
    return flagHalf.test(character) ? 2 : eastAsianWidth(character.codePointAt(0) ?? 0);
  };
  return Array.from(clusters.segment(text), ({ segment }) => ({
    text: segment,
    // Composed first, as macOS spells a Hangul syllable in a file name with two or three letters.
    columns: emoji.test(segment) ? 2 : sum(Array.from(composeHangul(segment), characterWidth)),
  }));
}

const composeHangul = (cluster: string) => (/^[\u1100-\u11ff]+$/.test(cluster) ? cluster.normalize() : cluster);
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

export function widthOf(text: string): number {
  return ONE_COLUMN_EACH.test(text) ? text.length : sum(clustersOf(text).map(({ columns }) => columns));
}

function take(clusters: Cluster[], width: number): string[] {
  const taken: string[] = [];
  let left = width;
  for (const { text, columns } of clusters) {
    left -= columns;
    if (left < 0) break;
    taken.push(text);
  }
  return taken;
}

/** Keeps the start. */
export function clipEnd(text: string, width: number, ellipsis: string): string {
  if (widthOf(text) <= width) return text;
  const mark = ellipsis.length < width ? ellipsis : "";
  return take(clustersOf(text), width - mark.length).join("") + mark;
}

/** Keeps the end, which is the telling part of a path. */
export function clipStart(text: string, width: number, ellipsis: string): string {
  if (widthOf(text) <= width) return text;
  const mark = ellipsis.length < width ? ellipsis : "";
  const kept = take(clustersOf(text).reverse(), width - mark.length);
  return mark + kept.reverse().join("");
}

/** Breaks at spaces into at most `most` lines. The last of them is clipped. */
export function wrap(text: string, width: number, most: number, ellipsis: string): string[] {
  if (most < 1 || text === "") return [];
  if (most === 1 || widthOf(text) <= width) return [clipEnd(text, width, ellipsis)];
  const fits = clipEnd(text, width, "");
  const space = text.lastIndexOf(" ", fits.length);
  const line = space > 0 ? text.slice(0, space) : fits;
  return [line, ...wrap(text.slice(line.length).trimStart(), width, most - 1, ellipsis)];
}

/** Loses nothing: a word that is wider than `width`, such as a path, stays whole on a line of its own. */
export function wrapAtSpaces(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
