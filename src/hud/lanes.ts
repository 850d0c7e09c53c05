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
  /** Under pressure the lowest gives way first. */
  worth: number;
  tone: Tone;
  /** From the longest to the shortest. */
  forms: string[];
}

type Recipe = Omit<Segment, "forms" | "tone"> & {
  tone?: Tone;
  forms(status: Status, look: Look): (string | false | null | undefined | 0)[];
};

/** The state word is worth this, and is never dropped. */
const ESSENTIAL = 100;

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
  { lane: "identity", worth: 95, tone: "muted", forms: () => ["cgc"] },
  { lane: "identity", worth: 50, tone: "text", forms: workspace },
  { lane: "identity", worth: 30, tone: "muted", forms: ({ backend }) => [backend && plain(backend)] },
  { lane: "activity", worth: ESSENTIAL, forms: (s, look) => [words.headline(s, look), words.stateWord(s)] },
  { lane: "activity", worth: 80, tone: "text", forms: (s) => [words.reasonWords(s)] },
  { lane: "activity", worth: 60, tone: "muted", forms: (s) => [words.holdWords(s)] },
  { lane: "activity", worth: 45, tone: "muted", forms: (s, look) => [words.outcomeWords(s, look)] },
  { lane: "activity", worth: 70, tone: "text", forms: (s) => [words.phaseWords(s)] },
  { lane: "activity", worth: 90, tone: "accent", forms: progress },
  { lane: "activity", worth: 55, tone: "muted", forms: (s, look) => [words.timeLeft(words.countedProgress(s, look))] },
  { lane: "context", worth: 35, tone: "muted", forms: (s) => graphCount(s, s.files, "file") },
  { lane: "context", worth: 20, tone: "muted", forms: (s) => graphCount(s, s.symbols, "symbol") },
  { lane: "context", worth: 65, tone: "warning", forms: stale },
  { lane: "context", worth: 40, tone: "warning", forms: (s) => [words.unparsedWords(s)] },
  {
    lane: "context",
    worth: 10,
    tone: "muted",
    forms: (s) => [words.hasGraph(s) && s.syncedAt && `synced ${moment(s.syncedAt)}`],
  },
];

export function segmentsOf(status: Status, look: Look): Segment[] {
  return RECIPES.map(({ lane, worth, tone = words.stateTone(status), forms }) => {
    const made = isolated(() => forms(status, look)) ?? [];
    return { lane, worth, tone, forms: made.flatMap((form) => (form ? [form] : [])) };
  }).filter(({ forms }) => forms.length > 0);
}

function lineOf(segments: Segment[], look: Look, paint: Paint): string {
  const { betweenSegments, betweenLanes } = GLYPHS[look.glyphs];
  const lanes = LANES.map((name) =>
    segments
      .flatMap(({ lane, tone, forms: [form] }) => (lane === name && form ? [paint(tone, form)] : []))
      .join(paint("dim", betweenSegments)),
  );
  return joined(lanes, paint("dim", betweenLanes));
}

export function fitLanes(all: Segment[], width: number, look: Look, paint: Paint): string {
  const segments = all.map((segment) => ({ ...segment, forms: [...segment.forms] }));
  const tooWide = () => widthOf(lineOf(segments, look, UNPAINTED)) > width;
  const byWorth = segments.toSorted((a, b) => a.worth - b.worth);
  const optional = byWorth.filter(({ worth }) => worth < ESSENTIAL);

  for (const { forms } of optional) while (forms.length > 1 && tooWide()) forms.shift();
  for (const segment of optional) if (tooWide()) segment.forms = [];
  const state = byWorth.at(-1);
  if (state && tooWide()) state.forms = [clipEnd(state.forms.at(-1) ?? "", width, "")];
  return lineOf(segments, look, paint);
}
