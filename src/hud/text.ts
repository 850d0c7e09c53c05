// Makes foreign text safe for a terminal, and writes numbers and times. Intl is avoided: it costs 10 ms to load.

/* biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what is being removed */
const COMMAND_STRING = /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)/g;
const ESCAPE_SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
const LINE_BREAKS = /[\t-\r\x85\u2028\u2029]+/g;
/** C0, C1, and the marks that reorder the text around them. */
const CONTROLS = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
/* biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above */

/** One line, with no escape sequence and no control character. */
export function plain(text: string): string {
  const line = text.replace(COMMAND_STRING, "").replace(ESCAPE_SEQUENCE, "").replace(LINE_BREAKS, " ");
  return line.replace(CONTROLS, "").toWellFormed().trim();
}

/** Plain, and short enough for a notice. */
export function excerpt(text: string, longest = 400): string {
  const line = plain(text).replace(/ {2,}/g, " ");
  return line.length > longest ? `${line.slice(0, longest).toWellFormed()}...` : line;
}

export function number(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 950) return `${Math.max(0.1, milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 100) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 100 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
}

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** Local day and time. "5 minutes ago" or "today" would need a timer to stay true. */
export function moment(epochMilliseconds: number): string {
  const date = new Date(epochMilliseconds);
  const time = [date.getHours(), date.getMinutes()].map((part) => String(part).padStart(2, "0")).join(":");
  return `${date.getDate()} ${MONTHS[date.getMonth()]} ${time}`;
}

/** Joins the parts that are there, so that separators collapse around the others. */
export function joined(parts: (string | false | null | undefined | 0)[], separator: string): string {
  return parts.filter(Boolean).join(separator);
}

/** JSON whose paths stay exact, and still cannot steer a terminal: JSON.stringify leaves C1 and direction marks as they are. */
export function printable(value: unknown): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escaped);
}
