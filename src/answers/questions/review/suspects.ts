// Where a change may have broken something: the names whose meaning it touched, and the files that have them.

import type { Binder } from "../../binding/binder.ts";
import { type Entity, isCallable, isTopLevel, isType, qualifiedName } from "../../binding/entity.ts";
import { folderOf, stemOf } from "../../binding/paths.ts";
import { type SourceFile, wordOf } from "../../binding/source-file.ts";
import { entitiesIn } from "../../binding/values.ts";
import { namesOf } from "../aliases.ts";
import type { Changed } from "./changed.ts";
import { type Comparison, codeEdits, type Edit } from "./comparison.ts";
import { shapeOf } from "./review.ts";

export interface Suspect {
  name: string;
  paths: Set<string>;
  /** The definitions of the earlier state that are no longer where they were, and which the name may have meant. */
  gone: Entity[];
  /** Those of the present state whose signature has changed. */
  reshaped: Entity[];
}

/** The word by which other files name a module. */
export const moduleWord = (path: string) =>
  stemOf(/(?:^|\/)(?:__init__|index|mod|lib)\.\w+$/.test(path) ? folderOf(path) : path);

const importsOf = (file: SourceFile | undefined) =>
  file?.entities.filter((entity) => entity.kind === "import" || (!entity.range && isTopLevel(entity))) ?? [];

/** The imports and exports that an edit took away, or pointed elsewhere. */
export function lostImports({ before, after }: Edit): Entity[] {
  const keyOf = ({ name, value, scope, file }: Entity) =>
    shapeOf(name, scope === file.outline.exports, scope === 0, value);
  const kept = new Set(importsOf(after).map(keyOf));
  return importsOf(before).filter((entity) => !kept.has(keyOf(entity)));
}

/** The names that a wildcard import brought in. */
function namesThrough(wildcard: Entity, binder: Binder, seen = new Set<SourceFile>()): string[] {
  return binder.evaluate(wildcard.value, wildcard.file, "type").flatMap((value) => {
    const module = value.is === "module" ? binder.project.files.get(value.id) : undefined;
    if (!module?.content.isParsed || seen.has(module)) return [];
    seen.add(module);
    const offered = module.inScope(module.outline.exports ?? 0);
    return offered.flatMap((entity) => (entity.name === "*" ? namesThrough(entity, binder, seen) : entity.name));
  });
}

export function suspectsOf(changed: Changed[], { before, after, edits }: Comparison): Suspect[] {
  const suspects = new Map<string, Suspect>();
  function suspect(name: string, files: Iterable<SourceFile>): Suspect {
    const found = suspects.get(name) ?? { name, paths: new Set(), gone: [], reshaped: [] };
    suspects.set(name, found);
    for (const { path } of files) found.paths.add(path);
    return found;
  }
  const everywhere = (name: string) => suspect(name, after.project.filesWith(wordOf(name)));
  const underEveryName = (entity: Entity, binder: Binder) => [
    ...namesOf([entity, ...entity.file.entities.filter(({ standsFor }) => standsFor === entity.index)], binder).map(
      ({ name, files }) => suspect(name, files),
    ),
    ...(entity.name === "default" || entity.kind === "constructor" ? [] : [everywhere(entity.name)]),
  ];

  for (const { change, before: was, after: is } of changed) {
    if (was && (change === "removed" || change === "moved"))
      for (const each of underEveryName(was, before)) each.gone.push(was);
    // A new overload or override may take calls that do not fit it.
    const takesCalls =
      change === "signature" || change === "moved" || (change === "added" && is?.kind === "constructor");
    if (is && takesCalls) for (const each of underEveryName(is, after)) if (isCallable(is)) each.reshaped.push(is);
    if (was && is && isType(was) && change === "signature") {
      const kept = new Set(after.hierarchy.ancestorTypes(is).map(qualifiedName));
      const lost = before.hierarchy.ancestorTypes(was).filter((type) => !kept.has(qualifiedName(type)));
      for (const member of lost.flatMap((type) => before.hierarchy.declaredMembers(type))) everywhere(member.name);
    }
  }

  for (const edit of codeEdits(edits)) {
    const own = edit.after ? [edit.after] : [];
    const unlisted =
      edit.before?.outline.wildcardExports ??
      (edit.after?.outline.wildcardExports &&
        importsOf(edit.before)
          .concat(edit.before?.inScope(0) ?? [])
          .map(({ name }) => name));
    for (const name of unlisted ?? [])
      if (edit.after?.outline.wildcardExports?.includes(name) === false) everywhere(name);
    for (const lost of lostImports(edit)) {
      const meant = entitiesIn((["value", "type"] as const).flatMap((space) => before.scopes.meaningOf(lost, space)));
      const isOffered = lost.scope === (lost.file.outline.exports ?? 0);
      if (lost.name === "*") for (const name of namesThrough(lost, before)) everywhere(name);
      else if (!isOffered) suspect(lost.name, own);
      else if (lost.file.outline.exports !== undefined && meant.length > 0)
        for (const each of meant) underEveryName(each, before);
      else {
        // Whoever takes an imported name from this module names the module.
        const naming = new Set(after.project.candidates(moduleWord(edit.path)));
        suspect(lost.name, [...own, ...after.project.candidates(lost.name).filter((file) => naming.has(file))]);
      }
    }
  }
  return [...suspects.values()];
}
