// From links and entities to the rows of an answer.
import { type Entity, holderOf, lineOf, qualifiedName } from "../binding/entity.ts";
import { DEFAULT_LIMIT, type Definition, type Location, type Page, type Use } from "../question.ts";
import { callText } from "./details.ts";
import { type Place, userOf } from "./hits.ts";
import type { Link } from "./references.ts";
import { docOf, signatureOf, sourceLine } from "./source.ts";

/** Up to this many rows show their line of source, so that each can be judged without opening its file. */
const SHORT_LIST = 12;
const LONGEST_DOC = 100;

export function page<Row>(rows: Row[], { offset = 0, limit = DEFAULT_LIMIT }: Page) {
  const end = offset + limit;
  return {
    rows: rows.slice(offset, end),
    counts: { total: rows.length, ...(end < rows.length && { nextOffset: end }) },
  };
}

/** The first items whose sizes add up to no more than the budget, and at least one. */
export function fitting<Item>(items: Item[], budget: number, sizeOf: (item: Item) => number): Item[] {
  let sum = 0;
  const end = items.findIndex((item) => {
    sum += sizeOf(item);
    return sum > budget;
  });
  return end < 0 ? items : items.slice(0, Math.max(1, end));
}

export function locationOf(entity: Entity): Location {
  return { name: qualifiedName(entity), file: entity.file.path, line: lineOf(entity) };
}

export function definitionOf(entity: Entity): Definition {
  const { file, range, kind, finerKind, visibility } = entity;
  return {
    ...locationOf(entity),
    kind: finerKind ?? (kind === "function" && holderOf(entity) ? "method" : kind),
    signature: signatureOf(entity),
    endLine: file.lineAt(Math.max(entity.at, (range?.[1] ?? 0) - 1)),
    ...(visibility && { visibility }),
  };
}

/** With the first line of its doc comment. */
export function documented(entity: Entity): Definition {
  const [line = ""] = docOf(entity).split(/\r?\n/, 1);
  const doc = line.length > LONGEST_DOC ? `${line.slice(0, LONGEST_DOC)}…` : line.trim();
  return { ...definitionOf(entity), ...(doc && { doc }) };
}

export function placeOf(place: Place): Pick<Use, "file" | "line" | "column" | "in"> {
  const { file, at } = place;
  const [line, user] = [file.lineAt(at), userOf(place)];
  return {
    file: file.path,
    line,
    column: at - (file.lineStarts[line - 1] ?? 0) + 1,
    in: user ? qualifiedName(user) : null,
  };
}

/** The index of each definition in an answer. */
export const numbered = (asked: Entity[]) => new Map(asked.map((entity, index) => [entity, index]));

export function rowOf(link: Link, asked: Map<Entity, number>, reason = link.reason): Use {
  const indexes = link.targets.flatMap((target) => asked.get(target) ?? []);
  return {
    ...placeOf(link),
    kind: link.role === "call" || link.role === "mention" ? link.role : "reference",
    certainty: reason ? "possible" : "sure",
    definition: indexes[0] ?? null,
    ...(indexes.length > 1 && { candidates: indexes }),
    ...(reason && { reason }),
  };
}

/** What a row gains in a short list, and with `details` the fields that cgc's own tools have. */
export function extrasOf(link: Place & Partial<Link>, total: number, details = false): Partial<Use> {
  const user = details ? userOf(link) : undefined;
  return {
    ...(total <= SHORT_LIST && { source: sourceLine(link) }),
    ...(details && { inLine: user ? lineOf(user) : null, ...callText(link) }),
  };
}
