// An answer as short text.
import type { Answer, Page } from "../question.ts";
import { counted } from "../wording.ts";
import { outlineLines, searchLines, showLines, symbolLines } from "./definitions.ts";
import { bytesOf, option, type Surface, within } from "./parts.ts";
import { changeLines, testLines } from "./review.ts";
import { pathLines, useLines } from "./uses.ts";

/** Pi cuts a tool's text at 20 KB, and with it the notes at the end. */
const MCP_BYTES = 19_000;
const IMPACT_BYTES = 4_000;

/** Names and paths come from files, and must neither steer a terminal nor turn its text round. */
export const printable = (line: string) => line.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, "\ufffd");

function bodyLines(answer: Answer, surface: Surface): string[] {
  const { question, definitions } = answer;
  if (question === "search") return searchLines(definitions);
  if (question === "outline") return outlineLines(definitions);
  if (question === "show") return showLines(definitions, surface);
  if (question === "changes") return changeLines(answer);
  if (question === "tests") return testLines(answer);
  if (question === "path") return pathLines(answer);
  return question === "symbol" && definitions.length > 0 ? symbolLines(definitions) : useLines(answer, surface);
}

function cutLines(
  { question, total, nextOffset, totals, broken = [] }: Answer,
  offset: number,
  surface: Surface,
): string[] {
  // The other lists of `changes` say for themselves where they end.
  const all = totals?.broken ?? total;
  if (nextOffset === undefined || (totals && offset + broken.length >= all)) return [];
  const whole = surface === "shell" && question !== "search" ? `, or all with ${option(surface, "limit")} ${all}` : "";
  return [`${all - nextOffset} more of ${all}: get them with ${option(surface, "offset")} ${nextOffset}${whole}.`];
}

/** The rows that `limit` and `offset` count, in that order. */
function pagedRows({ question, definitions, uses, tests = [], broken = [] }: Answer): object[] {
  if (question === "changes") return broken;
  if (["symbol", "search", "outline", "show"].includes(question) && definitions.length > 0) return definitions;
  if (question !== "impact") return [...uses, ...tests];
  const rank = ({ certainty, depth = 0 }: { certainty: string; depth?: number }) =>
    (certainty === "sure" ? 0 : 1e6) + depth;
  return [...uses, ...tests].sort((a, b) => rank(a) - rank(b));
}

function withRows(answer: Answer, rows: object[], offset: number): Answer {
  const [all, kept] = [new Set(pagedRows(answer)), new Set(rows)];
  const lists = (["definitions", "uses", "tests", "broken"] as const).map((list) => [
    list,
    (answer[list] as object[] | undefined)?.filter((row) => kept.has(row) || !all.has(row)),
  ]);
  return { ...answer, ...Object.fromEntries(lists), nextOffset: offset + rows.length };
}

/** Text for a model, and `impact` without a `limit`, stop at the last row that fits their budget. */
export function renderAnswer(answer: Answer, surface: Surface, { limit, offset = 0 }: Page = {}): string {
  const linesOf = (each: Answer) =>
    [...bodyLines(each, surface), ...cutLines(each, offset, surface), ...each.notes].map(printable);
  const isSummary = answer.question === "impact" && limit === undefined;
  const budget = isSummary ? IMPACT_BYTES : surface === "mcp" ? MCP_BYTES : Number.POSITIVE_INFINITY;
  const whole = linesOf(answer);
  if (bytesOf(whole) <= budget) return whole.join("\n");
  const [lines, count] = within(budget, pagedRows(answer), (rows) => linesOf(withRows(answer, rows, offset)));
  if (count > 0 && answer.question !== "show" && answer.question !== "path") return lines.join("\n");
  const [start, kept] = within(budget - 100, whole, (some) => some);
  return [...start, `${counted(whole.length - kept, "more line")} did not fit. Ask for less at a time.`].join("\n");
}
