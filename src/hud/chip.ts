// The one line in Pi's footer: "cgc", a glyph, the state word, then detail.
import type { Status } from "../../machines/status.ts";
import { GLYPHS } from "./glyphs.ts";
import { isolated } from "./isolated.ts";
import { DEFAULT_LOOK, type Look, type Paint, UNPAINTED } from "./look.ts";
import { count, joined, number } from "./text.ts";
import * as words from "./words.ts";

function staleFiles(status: Status): string {
  const stale = words.staleCount(status);
  if (stale === 0 || status.activity) return "";
  return status.state === "drift" ? count(stale, "file") : status.state === "busy" ? `${number(stale)} stale` : "";
}

const DETAILS: ((status: Status, look: Look) => string)[] = [
  words.phaseWords,
  staleFiles,
  words.reasonWords,
  words.blockerWords,
  words.outcomeWords,
  (status) => (!status.activity && status.state === "clean" ? words.unparsedWords(status) : ""),
];

export function chipText(status: Status, look: Look = DEFAULT_LOOK, paint: Paint = UNPAINTED): string {
  const detailed = look.preset !== "minimal";
  const fraction = detailed && isolated(() => words.fraction(words.countedProgress(status, look)));
  const state = paint(words.stateTone(status), joined([words.headline(status, look), fraction], " "));
  const details = detailed ? DETAILS.map((detail) => isolated(() => detail(status, look))).filter(Boolean) : [];
  const tail = details.map((detail) => GLYPHS[look.glyphs].betweenSegments + detail).join("");
  return `${paint("muted", "cgc")} ${state}${tail && paint("muted", tail)}`;
}
