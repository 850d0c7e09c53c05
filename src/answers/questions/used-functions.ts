// The functions that have, or may have, a use. cgc's list of dead code must leave them out.
import type { Binder } from "../binding/binder.ts";
import { type Entity, isCallable, lineOf } from "../binding/entity.ts";
import { entitiesIn } from "../binding/values.ts";
import type { UsedFunction } from "../question.ts";
import { isCaller, references } from "./references.ts";

/** Undefined for a project that is too large to be parsed whole. */
export function usedFunctions(binder: Binder): UsedFunction[] | undefined {
  const { sources, budgets } = binder.project;
  const code = sources.files.filter(({ content }) => content.isParsed);
  if (code.reduce((sum, { content }) => sum + content.size, 0) > budgets.wholeProjectBytes) return undefined;
  // One pass settles most functions. The rest are asked about, those of one name together.
  const used = new Set<Entity>();
  for (const file of code) {
    for (const use of file.allOccurrences())
      if (use.role === "call" || use.role === "reference")
        for (const each of entitiesIn(binder.bindUse(use, file))) used.add(each);
  }
  const all = code.flatMap(({ entities }) =>
    entities.filter((entity) => entity.range && entity.name && isCallable(entity)),
  );
  for (const namesakes of Map.groupBy(
    all.filter((entity) => !used.has(entity)),
    ({ name }) => name,
  ).values()) {
    const links = references(namesakes, binder).links.filter((link) => isCaller(link) || link.role === "mention");
    for (const target of new Set(links.map(({ targets }) => targets))) for (const each of target) used.add(each);
  }
  return all
    .filter((entity) => used.has(entity) || used.has(binder.hierarchy.canonical(entity)))
    .map((entity) => {
      const { file, name, range: [start] = [0, 0] } = entity;
      return { name, file: file.path, firstLine: file.lineAt(start), line: lineOf(entity) };
    });
}
