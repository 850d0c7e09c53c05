// The panel's first line: identity, activity and context, in that order, fitted to any width.
import type { Status } from "../../machines/status.ts";
import { GLYPHS } from "./glyphs.ts";
import { isolated } from "./isolated.ts";
import { type Look, type Paint, type Tone, UNPAINTED } from "./look.ts";
import { count, joined, moment, number, plain } from "./text.ts";
import { clipEnd, widthOf } from "./width.ts";
import * as words from "./words.ts";

const LANES = ["identity", "activity", "context"] as const;

export interface Segment {
  lane: (typeof LANES)[number];
  tone: Tone;
  /** From the longest to the shortest. Under pressure, the form on show that is worth least gives way. */
  forms: { text: string; worth: number }[];
}

interface Recipe {
  lane: Segment["lane"];
  /** The state's own where there is none. */
  tone?: Tone;
  /** One for each form. */
  worth: number[];
  forms(status: Status, look: Look): (string | false | null | undefined | 0)[];
}

function workspace({ root }: Status, look: Look): string[] {
  const name = plain(root?.split(/[/\\]/).findLast(Boolean) ?? "");
  return [40, 16].map((width) => clipEnd(name, width, GLYPHS[look.glyphs].ellipsis));
}

function progress(status: Status, look: Look): string[] {
  const counted = words.countedProgress(status, look);
  if (!counted) return [];
  const { done, left } = GLYPHS[look.glyphs].bar;
  return [20, 10, 0].map((cells) => {
    const filled = Math.floor(cells * Math.min(1, counted.done / counted.total));
    return joined([done.repeat(filled) + left.repeat(cells - filled), words.fraction(counted)], " ");
  });
}

function stale(status: Status): string[] {
  const files = words.staleCount(status);
  return files > 0 && words.hasGraph(status) ? [words.staleKinds(status), `${number(files)} stale`] : [];
}

const graphCount = (status: Status, value: number | undefined, noun: string) => [
  words.hasGraph(status) && value && count(value, noun),
];

const RECIPES: Recipe[] = [
  { lane: "identity", worth: [95], tone: "muted", forms: () => ["cgc"] },
  { lane: "identity", worth: [4, 50], tone: "text", forms: workspace },
  { lane: "identity", worth: [30], tone: "muted", forms: ({ backend }) => [backend && plain(backend)] },
  { lane: "activity", worth: [99, 100], forms: (s, look) => [words.headline(s, look), words.stateWord(s)] },
  { lane: "activity", worth: [80], tone: "text", forms: (s) => [words.reasonWords(s)] },
  { lane: "activity", worth: [60], tone: "muted", forms: (s) => [words.blockerWords(s)] },
  { lane: "activity", worth: [45], tone: "muted", forms: (s, look) => [words.outcomeWords(s, look)] },
  { lane: "activity", worth: [70], tone: "text", forms: (s) => [words.phaseWords(s)] },
  { lane: "activity", worth: [2, 58, 90], tone: "accent", forms: progress },
  {
    lane: "activity",
    worth: [55],
    tone: "muted",
    forms: (s, look) => [words.timeLeft(words.countedProgress(s, look))],
  },
  { lane: "context", worth: [35], tone: "muted", forms: (s) => graphCount(s, s.files, "file") },
  { lane: "context", worth: [20], tone: "muted", forms: (s) => graphCount(s, s.symbols, "symbol") },
  { lane: "context", worth: [3, 65], tone: "warning", forms: stale },
  { lane: "context", worth: [40], tone: "warning", forms: (s) => [words.unparsedWords(s)] },
  {
    lane: "context",
    worth: [10],
    tone: "muted",
    forms: (s) => [words.hasGraph(s) && s.syncedAt && `synced ${moment(s.syncedAt)}`],
  },
];

export function segmentsOf(status: Status, look: Look): Segment[] {
  return RECIPES.map(({ lane, worth, tone = words.stateTone(status), forms }) => {
    const made = isolated(() => forms(status, look)) ?? [];
    return { lane, tone, forms: made.flatMap((text, index) => (text ? { text, worth: worth[index] ?? 0 } : [])) };
  }).filter(({ forms }) => forms.length > 0);
}

function lineOf(segments: Segment[], look: Look, paint: Paint): string {
  const { betweenSegments, betweenLanes } = GLYPHS[look.glyphs];
  const lanes = LANES.map((name) =>
    segments
      .flatMap(({ lane, tone, forms: [form] }) => (lane === name && form ? [paint(tone, form.text)] : []))
      .join(paint("dim", betweenSegments)),
  );
  return joined(lanes, paint("dim", betweenLanes));
}

export function fitLanes(all: Segment[], width: number, look: Look, paint: Paint): string {
  const segments = all.map((segment) => ({ ...segment, forms: [...segment.forms] }));
  const turns = segments.flatMap((segment) => segment.forms.map(({ worth }) => ({ segment, worth })));
  turns.sort((a, b) => a.worth - b.worth);
  for (const turn of turns) {
    if (widthOf(lineOf(segments, look, UNPAINTED)) <= width) break;
    const { forms, tone } = turn.segment;
    // Only the state word is left.
    if (turn === turns.at(-1)) return paint(tone, clipEnd(forms[0]?.text ?? "", width, ""));
    forms.shift();
  }
  return lineOf(segments, look, paint);
}
