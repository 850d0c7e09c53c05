// `show`: the source of definitions, with a line on who calls each.
import type { Binder } from "../binding/binder.ts";
import { type Entity, isCallable, isType, qualifiedName } from "../binding/entity.ts";
import type { SourceFile } from "../binding/source-file.ts";
import type { About, Answer, Definition } from "../question.ts";
import { some } from "../wording.ts";
import { atLine, filesAt, findDefinitions } from "./definitions.ts";
import { userOf } from "./hits.ts";
import { notesOf } from "./notes.ts";
import { membersOf, outlineBytes } from "./outline.ts";
import { listedIn } from "./ranking/file-terms.ts";
import { isCaller, ordered, references } from "./references.ts";
import { documented, fitting, locationOf } from "./rows.ts";
import { commentAbove } from "./source.ts";
import { withImplementations } from "./symbol.ts";
import { isInTest } from "./test-files.ts";

/** Unless a `limit` is given: the most lines of one definition, and the most bytes of one answer. */
const [MOST_LINES, MOST_BYTES] = [150, 12_000];
const LONGEST_LINE = 400;
const MOST_NAMESAKES = 3;
const LINES_AROUND = 10;
/** The callers of a name in more files than this are not searched for, since that would take seconds. */
const MOST_FILES = 400;

function callersOf(entity: Entity, binder: Binder): Pick<Definition, "callers"> {
  const name = entity.kind === "constructor" ? (binder.hierarchy.ownerOf(entity) ?? entity).name : entity.name;
  if (binder.project.candidates(name).length > MOST_FILES) return {};
  const links = binder.project.once(`shown ${entity.file.id} ${entity.index}`, () =>
    ordered(references([entity], binder).links.filter(isCaller)),
  );
  const sure = links.filter(({ reason }) => !reason);
  const first = (sure.length > 0 ? sure : links)
    .toSorted((a, b) => Number(isInTest(a)) - Number(isInTest(b)))
    .slice(0, 3)
    .map((link) => ({
      name: qualifiedName(userOf(link) ?? { ...entity, name: "", scope: 0 }),
      file: link.file.path,
      line: link.file.lineAt(link.at),
    }));
  return { callers: { sure: sure.length, possible: links.length - sure.length, first } };
}

/** The lines from `first` to `last` that fit. */
function linesOf(
  file: SourceFile,
  first: number,
  last: number,
  bytes: number,
): Pick<Definition, "source" | "sourceLine"> {
  const lines: string[] = [];
  for (let line = first, left = bytes; line <= last && left > 0; line++) {
    const text = file.lineText(line);
    lines.push(text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text);
    left -= Buffer.byteLength(lines.at(-1) as string) + 6;
  }
  return { source: lines.join("\n"), sourceLine: first };
}

function shown(entity: Entity, { limit, offset = 0 }: About<"show">, bytes: number, binder: Binder): Definition {
  const { file, range: [start] = [0, 0] } = entity;
  const definition = { ...withImplementations(entity, binder), ...callersOf(entity, binder) };
  const top = file.lineAt(commentAbove(entity)?.[0] ?? start);
  const members = isType(entity) ? membersOf(entity, binder) : [];
  const isLong = definition.endLine - top >= MOST_LINES || (entity.range?.[1] ?? 0) - start > bytes;
  const firstMethod = members.find((each) => each.file === file && each.at > entity.at && isCallable(each));
  if (isLong && firstMethod && limit === undefined && offset === 0) {
    const head = Math.min(
      top + MOST_LINES / 5,
      file.lineAt(commentAbove(firstMethod)?.[0] ?? firstMethod.range?.[0] ?? 0) - 1,
    );
    const listed = fitting(members.map(documented), (bytes * 2) / 3, outlineBytes);
    return {
      ...definition,
      ...linesOf(file, top, Math.max(top, head), bytes / 3),
      members: listed,
      memberCount: members.length,
    };
  }
  const last = Math.min(definition.endLine, top + offset + (limit ?? MOST_LINES) - 1);
  const lines = linesOf(file, top + offset, last, limit ? Number.POSITIVE_INFINITY : bytes);
  const count = offset + (lines.source?.split("\n").length ?? 0);
  return { ...definition, ...lines, ...(top + count <= definition.endLine && { nextOffset: count }) };
}

/** What one operand names: definitions, or else some lines of a file, or else why there is nothing. */
function lookUp(operand: string, question: About<"show">, binder: Binder): Entity[] | Definition | string[] {
  const [, path, number] = /^(.*[^:]):(\d+)(?::\d+)?$/.exec(operand) ?? [];
  if (path === undefined) {
    const { entities, notes } = findDefinitions({ ...question, symbol: operand }, binder);
    return entities.length > 0 ? entities : notes;
  }
  const [[file, other], line] = [filesAt(path, binder.project), Number(number)];
  if (!file || other)
    return [
      file
        ? `Several files match ${path}: give more of its path.`
        : `There is no ${path} in this project, or git ignores it.`,
    ];
  const count = file.lineAt(file.text.length - 1);
  if (line < 1 || line > count) return [`${file.path} has ${count} lines.`];
  // A line that assigns a field is shown in its method.
  const isWhole = (entity: Entity) => entity.kind !== "field" || !atLine(file.entities.filter(isCallable), line).length;
  const around = file.content.isParsed ? atLine(listedIn(file).filter(isWhole), line).slice(0, 1) : [];
  if (around.length > 0) return around;
  const endLine = Math.min(count, line + LINES_AROUND);
  const lines = linesOf(file, Math.max(1, line - LINES_AROUND), endLine, MOST_BYTES);
  return { name: "", file: file.path, line, endLine, kind: "lines", signature: "", ...lines };
}

const isText = (found: Entity[] | string[]): found is string[] => typeof found[0] === "string";

export function show(question: About<"show">, binder: Binder): Answer {
  const whole = question.symbol.trim();
  const isOnePlace = /:\d+$/.test(whole) && filesAt(whole.replace(/:\d+$/, ""), binder.project).length === 1;
  const operands = question.operands ?? (isOnePlace ? [whole] : whole.split(/[\s,]+/).filter(Boolean));
  const notes: string[] = [];
  let known = true;
  const wanted = operands.flatMap((operand): (Entity | Definition)[] => {
    const found = lookUp(operand, question, binder);
    if (!Array.isArray(found)) return [found];
    if (isText(found)) {
      known = false;
      notes.push(...found);
      return [];
    }
    const ranked = found.toSorted((a, b) => Number(isInTest(a)) - Number(isInTest(b)));
    const rest = ranked
      .slice(MOST_NAMESAKES)
      .map(locationOf)
      .map(({ name, file, line }) => `${name} ${file}:${line}`);
    notes.push(...notesOf(rest.length > 0 && `Not shown: ${some(rest, 8)}. Give a class, or FILE:LINE, to pick one.`));
    return ranked.slice(0, MOST_NAMESAKES);
  });
  const distinct = [...new Set(wanted)];
  let left = MOST_BYTES;
  const definitions = distinct.map((each, at) => {
    const definition =
      "index" in each ? shown(each, question, Math.max(1, left / (distinct.length - at)), binder) : each;
    left -= Buffer.byteLength(definition.source ?? "") + 80 * (definition.members?.length ?? 3);
    return definition;
  });
  return { question: "show", symbol: question.symbol, known, definitions, uses: [], total: definitions.length, notes };
}
