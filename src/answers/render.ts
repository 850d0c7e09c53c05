// An answer as short text, grouped by file.
import type { Answer, Definition, Location, Use } from "./question.ts";
import { counted, some } from "./wording.ts";

/** Where the text is read, which decides how it names an option. */
export type Surface = "shell" | "mcp";

const MOST_DEFINITIONS = 10;

const at = ({ file, line }: Location) => `${file}:${line}`;
const option = (surface: Surface, name: string) => (surface === "shell" ? `--${name}` : name);

/** Names and paths come from files, and must neither steer a terminal nor turn its text round. */
const printable = (line: string) => line.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, "\ufffd");

function grouped<Row>(rows: Row[], key: (row: Row) => string): [string, Row[]][] {
  return [...Map.groupBy(rows, key)];
}

function definitionLines({ definitions }: Answer, surface: Surface): string[] {
  const [only] = definitions;
  if (definitions.length <= 1) return only ? [`${only.name} ${at(only)}`] : [];
  const shown = definitions.slice(0, MOST_DEFINITIONS).map((each, index) => `#${index + 1} ${each.name} ${at(each)}`);
  const more = definitions.length > MOST_DEFINITIONS ? `, of which ${MOST_DEFINITIONS} are shown` : "";
  const pick = `${option(surface, "file")} or ${option(surface, "line")} picks one`;
  return [`${definitions.length} definitions${more} (${pick}):`, ...shown];
}

function implementationLines({ overrides, implementations }: Definition): string[] {
  const list = (locations: Location[]) =>
    some(
      locations.map((each) => `${each.name} ${at(each)}`),
      MOST_DEFINITIONS,
    );
  return [
    ...(overrides ? [`overridden by ${list(overrides)}`] : []),
    ...(implementations ? [`implemented by ${list(implementations)}`] : []),
  ];
}

function symbolLines(definitions: Definition[]): string[] {
  return grouped(definitions, ({ file }) => file).flatMap(([file, rows]) => [
    file,
    ...rows.flatMap((each) => [
      `  ${each.line} ${each.name}: ${each.signature}`,
      ...implementationLines(each).map((text) => `    ${text}`),
    ]),
  ]);
}

function heading({ certainty, reason, kind }: Use): string {
  if (kind === "comment" || kind === "elsewhere") return `no use (${reason})`;
  return reason ? `${certainty} (${reason})` : certainty;
}

/** Rows that read the same share a line: `7,9 morning`. */
function byFile(uses: Use[], describe: (use: Use) => string, fileOf = (use: Use) => use.file): string[] {
  return grouped(uses, fileOf).flatMap(([file, rows]) => [
    file,
    ...grouped(rows, describe).map(([text, same]) => `  ${same.map(({ line }) => line).join(",")} ${text}`.trimEnd()),
  ]);
}

const words = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(" ");
const asReference = ({ kind }: Use) => !["call", "mention", "comment", "elsewhere"].includes(kind) && `(${kind})`;
const withSource = (text: string, { source }: Use) => (source ? `${text}${text && ": "}${source}` : text);

function whichDefinition({ definitions }: Answer, { definition, candidates }: Use): string | false {
  return definitions.length > 1 && definition !== null && !candidates && `#${definition + 1}`;
}

function sections(uses: Use[], title: (use: Use) => string, describe: (use: Use) => string): string[] {
  return grouped(uses, title).flatMap(([text, rows]) => [`${text}:`, ...byFile(rows, describe)]);
}

function useLines(answer: Answer): string[] {
  const { uses, tests = [] } = answer;
  switch (answer.question) {
    case "callees":
      return grouped(uses, heading).flatMap(([text, rows]) => [
        `${text}:`,
        ...byFile(rows, (use) => words(use.target?.name, use.target && at(use.target), asReference(use))),
      ]);
    case "impact": {
      const describe = (use: Use) => words(use.in, use.depth !== 1 && `-> ${use.target?.name}`, asReference(use));
      return [
        ...sections(uses, (use) => `depth ${use.depth}, ${use.certainty}`, describe),
        ...sections(tests, (use) => `tests, depth ${use.depth}, ${use.certainty}`, describe),
      ];
    }
    case "path":
      return uses.map((use) =>
        words(`${use.file}:${use.line}`, use.in, "->", use.target?.name, asReference(use), use.reason && heading(use)),
      );
    default:
      return sections(uses, heading, (use) =>
        withSource(words(use.in, asReference(use), whichDefinition(answer, use)), use),
      );
  }
}

function bodyLines(answer: Answer, surface: Surface): string[] {
  if (answer.definitions.length === 0)
    return sections(answer.uses, heading, (use) => withSource(words(use.in, asReference(use)), use));
  if (answer.question === "symbol") return symbolLines(answer.definitions);
  if (answer.question !== "path") return [...definitionLines(answer, surface), ...useLines(answer)];
  if (!answer.certainty) return [];
  return [`${answer.symbol}: ${counted(answer.total, "step")}, ${answer.certainty}`, ...useLines(answer)];
}

function omittedLines(
  { omitted: { comments, elsewhere } = { comments: 0, elsewhere: 0 } }: Answer,
  surface: Surface,
): string[] {
  const counts = [
    comments > 0 && `${counted(comments, "line")} of comments or prose`,
    elsewhere > 0 && `${counted(elsewhere, "line")} with something else of that name`,
  ];
  return comments + elsewhere > 0
    ? [`Left out: ${counts.filter(Boolean).join(", and ")}. ${option(surface, "all")} lists them.`]
    : [];
}

export function renderAnswer(answer: Answer, surface: Surface): string {
  const { total, nextOffset, notes } = answer;
  const rest = `${option(surface, "offset")} ${nextOffset}, or all with ${option(surface, "limit")} ${total}`;
  const cut = nextOffset === undefined ? [] : [`${total - nextOffset} more of ${total}: get them with ${rest}.`];
  return [...bodyLines(answer, surface), ...cut, ...omittedLines(answer, surface), ...notes].map(printable).join("\n");
}
