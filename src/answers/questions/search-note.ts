// What a text search for one identifier cannot know: where it is defined, which hits are something else of that name,
// and where it is used under another name.
import type { Binder } from "../binding/binder.ts";
import { type Entity, lineOf, qualifiedName } from "../binding/entity.ts";
import { some } from "../wording.ts";
import { findDefinitions } from "./definitions.ts";
import type { Place } from "./hits.ts";
import { notesOf } from "./notes.ts";
import { byPosition, isCaller, lineKeyOf, references } from "./references.ts";

/** A name in more files than this would keep the next question waiting. */
const MOST_FILES = 200;

/** Such as `a.py:3,9, b.py:4`. */
function places(all: Place[]): string {
  const byFile = Map.groupBy(all.toSorted(byPosition), ({ file }) => file);
  const lines = (within: Place[]) =>
    some(
      within.map(({ file, at }) => `${file.lineAt(at)}`),
      4,
    ).replaceAll(", ", ",");
  return some(
    Array.from(byFile, ([file, within]) => `${file.path}:${lines(within)}`),
    3,
  );
}

const located = (entity: Entity) => `${qualifiedName(entity)} at ${entity.file.path}:${lineOf(entity)}`;

/** Sentences, the most telling first. None if the search has said it all. */
export function searchNote(word: string, binder: Binder): string[] {
  const { project } = binder;
  if (project.candidates(word).length > MOST_FILES || project.definitions(word).length === 0) return [];
  const { entities } = findDefinitions({ symbol: word }, binder);
  const { links, elsewhere } = references(entities, binder);
  const isHit = ({ file, at }: Place) => file.lineText(file.lineAt(at)).includes(word);
  const renamed = links.filter((link) => isCaller(link) && link.use && !link.reason && !isHit(link));
  const used = new Set([...links, ...entities].map(lineKeyOf));
  const others = elsewhere.filter((hit) => !used.has(lineKeyOf(hit)));
  const [only] = entities;
  if (!only || links.length + others.length === 0) return [];
  const usesOf = (entity: Entity) => links.filter(({ targets, reason }) => !reason && targets[0] === entity);
  const withUses = (entity: Entity) =>
    `${located(entity)}${usesOf(entity).length > 0 ? ` is meant in ${places(usesOf(entity))}` : ""}.`;
  return notesOf(
    entities.length === 1
      ? `${qualifiedName(only)} is defined at ${only.file.path}:${lineOf(only)}.`
      : `${word} has ${entities.length} definitions.`,
    ...Array.from(
      Map.groupBy(renamed, ({ use }) => use?.name),
      ([name, uses]) => `Also used as ${name}: ${places(uses)}.`,
    ),
    ...(entities.length > 1 ? entities.toSorted((a, b) => usesOf(b).length - usesOf(a).length).map(withUses) : []),
    others.length > 0 && `Something else of that name: ${places(others)}.`,
  );
}
