// The text of the answers that list uses, grouped by file.
import type { Answer, Use } from "../question.ts";
import { counted } from "../wording.ts";
import { at, option, type Surface, sections, words } from "./parts.ts";

const MOST_DEFINITIONS = 10;

function definitionLines({ definitions }: Answer, surface: Surface): string[] {
  const [only] = definitions;
  if (definitions.length <= 1) return only ? [`${only.name} ${at(only)}`] : [];
  const shown = definitions.slice(0, MOST_DEFINITIONS).map((each, index) => `#${index + 1} ${each.name} ${at(each)}`);
  const more = definitions.length > MOST_DEFINITIONS ? `, of which ${MOST_DEFINITIONS} are shown` : "";
  const pick = `${option(surface, "file")} or ${option(surface, "line")} picks one`;
  return [`${definitions.length} definitions${more} (${pick}):`, ...shown];
}

function heading({ certainty, reason, kind }: Use): string {
  if (kind === "comment" || kind === "elsewhere") return `no use (${reason})`;
  return reason ? `${certainty} (${reason})` : certainty;
}

const asReference = ({ kind }: Use) => !["call", "mention", "comment", "elsewhere"].includes(kind) && `(${kind})`;
const withSource = (text: string, { source }: Use) => (source ? `${text}${text && ": "}${source}` : text);

function whichDefinition({ definitions }: Answer, { definition, candidates }: Use): string | false {
  return definitions.length > 1 && definition !== null && !candidates && `#${definition + 1}`;
}

function rowLines(answer: Answer): string[] {
  const { question, uses, tests = [], definitions } = answer;
  if (question === "callees" && definitions.length > 0)
    return sections(uses, heading, (use) => words(use.target?.name, use.target && at(use.target), asReference(use)));
  if (question === "impact" && definitions.length > 0) {
    const describe = (use: Use) => words(use.in, use.depth !== 1 && `-> ${use.target?.name}`, asReference(use));
    return [
      ...sections(uses, (use) => `depth ${use.depth}, ${use.certainty}`, describe),
      ...sections(tests as Use[], (use) => `tests, depth ${use.depth}, ${use.certainty}`, describe),
    ];
  }
  return sections(uses, heading, (use) =>
    withSource(words(use.in, asReference(use), whichDefinition(answer, use)), use),
  );
}

function omittedLines(
  { omitted: { comments, elsewhere } = { comments: 0, elsewhere: 0 } }: Answer,
  surface: Surface,
): string[] {
  const counts = [
    comments > 0 && `${counted(comments, "line")} of comments or prose`,
    elsewhere > 0 && `${counted(elsewhere, "line")} with something else of that name`,
  ].filter(Boolean);
  return counts.length > 0 ? [`Left out: ${counts.join(", and ")}. ${option(surface, "all")} lists them.`] : [];
}

export const useLines = (answer: Answer, surface: Surface): string[] => [
  ...definitionLines(answer, surface),
  ...rowLines(answer),
  ...omittedLines(answer, surface),
];

export function pathLines({ certainty, symbol, total, uses }: Answer): string[] {
  const steps = uses.map((use) =>
    words(at(use), use.in, "->", use.target?.name, asReference(use), use.reason && heading(use)),
  );
  return certainty ? [`${symbol}: ${counted(total, "step")}, ${certainty}`, ...steps] : [];
}
