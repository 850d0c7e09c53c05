// The text of the answers that list definitions: `symbol`, `search`, `outline` and `show`.
import type { Definition, Location } from "../question.ts";
import { counted, some } from "../wording.ts";
import { at, grouped, option, type Surface, words } from "./parts.ts";

const MOST_IMPLEMENTATIONS = 10;

const listed = (locations: Location[], most: number) =>
  some(
    locations.map((each) => words(each.name, at(each))),
    most,
  );

function implementationsOf({ overrides, implementations }: Definition, most: number): string[] {
  return [
    ...(overrides ? [`overridden by ${listed(overrides, most)}`] : []),
    ...(implementations ? [`implemented by ${listed(implementations, most)}`] : []),
  ];
}

export function symbolLines(definitions: Definition[]): string[] {
  return grouped(definitions, ({ file }) => file).flatMap(([file, rows]) => [
    file,
    ...rows.flatMap((each) => [
      `  ${each.line} ${each.name}: ${each.signature}`,
      ...implementationsOf(each, MOST_IMPLEMENTATIONS).map((text) => `    ${text}`),
    ]),
  ]);
}

const rangeOf = ({ line, endLine }: Definition) => (endLine > line ? `${line}-${endLine}` : `${line}`);
const described = ({ signature, doc }: Definition) => words(signature, doc && `— ${doc}`);

export const searchLines = (definitions: Definition[]): string[] =>
  definitions.map((each) => `${at(each)} ${each.name.includes(".") ? `${each.name}: ` : ""}${described(each)}`);

/** A member is indented below its class. */
function indented(rows: Definition[]): string[] {
  const isAround = (outer: Definition, inner: Definition) =>
    inner.name.startsWith(`${outer.name}.`) && outer.line <= inner.line && inner.endLine <= outer.endLine;
  return rows.map(
    (each) =>
      `${"  ".repeat(1 + rows.filter((other) => isAround(other, each)).length)}${rangeOf(each)} ${described(each)}`,
  );
}

export const outlineLines = (definitions: Definition[]): string[] =>
  grouped(definitions, ({ file }) => file).flatMap(([file, rows]) => [file, ...indented(rows)]);

function usageLine(definition: Definition): string[] {
  const { sure = 0, possible = 0, first = [] } = definition.callers ?? {};
  const counts = [sure > 0 && `${sure} sure`, possible > 0 && `${possible} possible`].filter(Boolean).join(", ");
  const callers = !definition.callers
    ? "its name is common: the callers question lists its uses"
    : counts
      ? `callers: ${counts}${sure + possible > first.length ? ", such as" : ":"} ${listed(first, 3)}`
      : "no caller was found";
  return definition.kind === "lines" ? [] : [[callers, ...implementationsOf(definition, 3)].join("; ")];
}

function restLines(definition: Definition, shownTo: number, surface: Surface): string[] {
  const { members, memberCount = 0, nextOffset, endLine } = definition;
  if (members) {
    const unlisted = memberCount > members.length ? `; outline lists ${memberCount - members.length} more` : "";
    const rows = members.some(({ file }) => file !== definition.file) ? outlineLines(members) : indented(members);
    return [`Too long to show whole. Its members, each of which show can take${unlisted}:`, ...rows];
  }
  return nextOffset === undefined
    ? []
    : [
        `${counted(endLine - shownTo, "more line")}: show ${at(definition)} with ${option(surface, "offset")} ${nextOffset}.`,
      ];
}

export function showLines(definitions: Definition[], surface: Surface): string[] {
  return definitions.flatMap((each, index) => {
    const { source = "", sourceLine = each.line } = each;
    const lines = source === "" ? [] : source.split("\n").map((text, nth) => `${sourceLine + nth}\t${text}`.trimEnd());
    return [
      ...(index > 0 ? [""] : []),
      words(each.name, `${each.file}:${rangeOf(each)}`),
      ...lines,
      ...restLines(each, sourceLine + lines.length - 1, surface),
      ...usageLine(each),
    ];
  });
}
