// The panel's first line: identity, activity and context, in that order, fitted to any width.
import type { Status } from "../../machines/status.ts";
import { GLYPHS } from "./glyphs.ts";
import { isolated } from "./isolated.ts";
import { type Look, type Paint, type Tone, UNPAINTED } from "./look.ts";
import { count, joined, moment, number, plain } from "./text.ts";
import { clipEnd, widthOf } from "./width.ts";
import * as words from "./words.ts";

const LANES = ["identity", "activity", "context"] as const;

/** Holds the longest usual activity: "◐ rebuilding · comparing · ██████████ 1,234/5,678 · 99 s left". */
const WORK_COLUMNS = 61;
const NARROWEST_WITH_IDENTITY = 18;
const PHASE_COLUMNS = "resolving".length;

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
  return [40, 16, 9].map((width) => clipEnd(name, width, GLYPHS[look.glyphs].ellipsis));
}

function progress(status: Status, look: Look): string[] {
  const counted = words.countedProgress(status, look);
  if (!counted) return [];
  const { done, left } = GLYPHS[look.glyphs].bar;
  const fraction = words.fraction(counted).padStart(2 * number(counted.total).length + 1);
  return [10, 0].map((cells) => {
    const filled = Math.floor(cells * Math.min(1, counted.done / counted.total));
    return joined([done.repeat(filled) + left.repeat(cells - filled), fraction], " ");
  });
}

function phase(status: Status, look: Look): string[] {
  return [words.phaseWords(status).padEnd(words.countedProgress(status, look) ? PHASE_COLUMNS : 0)];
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
  { lane: "identity", worth: [4, 40, 50], tone: "text", forms: workspace },
  { lane: "identity", worth: [30], tone: "muted", forms: ({ backend }) => [backend && plain(backend)] },
  { lane: "activity", worth: [99, 100], forms: (s, look) => [words.headline(s, look), words.stateWord(s)] },
  { lane: "activity", worth: [80], tone: "text", forms: (s) => [words.reasonWords(s)] },
  { lane: "activity", worth: [60], tone: "muted", forms: (s) => [words.blockerWords(s)] },
  { lane: "activity", worth: [45], tone: "muted", forms: (s, look) => [words.outcomeWords(s, look)] },
  { lane: "activity", worth: [70], tone: "text", forms: phase },
  { lane: "activity", worth: [58, 90], tone: "accent", forms: progress },
  {
    lane: "activity",
    worth: [55],
    tone: "muted",
    forms: (s, look) => [words.timeLeft(words.countedProgress(s, look))],
  },
  { lane: "context", worth: [38], tone: "muted", forms: (s) => [words.toolsWords(s)] },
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

/** Shortens and drops segments, the least valuable first, until the line fits or only the best one is left. */
function fitted(all: Segment[], width: number, look: Look): Segment[] {
  const segments = all.map((segment) => ({ ...segment, forms: [...segment.forms] }));
  const turns = segments.flatMap((segment) => segment.forms.map(({ worth }) => ({ segment, worth })));
  turns.sort((a, b) => a.worth - b.worth);
  for (const { segment } of turns.slice(0, -1)) {
    if (widthOf(lineOf(segments, look, UNPAINTED)) <= width) break;
    segment.forms.shift();
  }
  return segments.filter(({ forms }) => forms.length > 0);
}

/** Whether the activity lane changes from moment to moment. */
export const isWorking = ({ activity, progress }: Status): boolean =>
  activity !== null && (activity !== "checking" || progress !== null);

/**
 * Nothing moves sideways during a run: the identity depends on the width alone,
 * and the activity gets a fixed number of columns, whatever it holds.
 */
export function fitLanes(all: Segment[], width: number, look: Look, paint: Paint, working: boolean): string {
  const gap = GLYPHS[look.glyphs].betweenLanes.length;
  const lane = (name: Segment["lane"]) => all.filter((segment) => segment.lane === name);
  const columns = (segments: Segment[]) => widthOf(lineOf(segments, look, UNPAINTED));
  const identity = width < NARROWEST_WITH_IDENTITY ? [] : fitted(lane("identity"), width - gap - WORK_COLUMNS, look);
  const room = width - (identity.length > 0 ? columns(identity) + gap : 0);
  const rest = working
    ? fitted(lane("activity"), Math.min(room, WORK_COLUMNS), look)
    : fitted([...lane("activity"), ...lane("context")], room, look);
  // Only the state word is left.
  if (columns(rest) > room) return paint(rest[0]?.tone ?? "text", clipEnd(lineOf(rest, look, UNPAINTED), width, ""));

  const line = lineOf([...identity, ...rest], look, paint);
  const context = working ? fitted(lane("context"), room - WORK_COLUMNS - gap, look) : [];
  if (context.length === 0 || columns(context) > room - WORK_COLUMNS - gap) return line;
  const padding = " ".repeat(WORK_COLUMNS - columns(rest));
  return line + padding + paint("dim", GLYPHS[look.glyphs].betweenLanes) + lineOf(context, look, paint);
}
