// Which definitions an edit added, removed, moved or changed. Comments and blank lines change none.
import { type Entity, holderOf, isCallable, isTopLevel, isType, qualifiedName } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import type { Change } from "../../question.ts";
import type { Range } from "../../syntax/tree.ts";
import type { Edit } from "./comparison.ts";

export interface Changed {
  change: Change;
  before?: Entity;
  after?: Entity;
}

/** What is local to a function is part of that function. */
function isOffered(entity: Entity): boolean {
  const holder = holderOf(entity);
  if (!holder) return isTopLevel(entity) || !entity.file.ownerOf(entity.scope);
  const owner = holder.file.ownerOf(holder.scope);
  return isOffered(holder) || (owner !== undefined && !isCallable(owner) && isOffered(owner));
}

export const definitionsIn = (file: SourceFile | undefined): Entity[] =>
  file?.entities.filter(
    (entity) => entity.range && entity.name && !/^(?:extension|module|object)$/.test(entity.kind) && isOffered(entity),
  ) ?? [];

/** The code in a range, without comments, blank lines, its own indent, and the ranges that are left out. */
export function codeIn(file: SourceFile, [start, end]: Range, leftOut: Range[] = []): string {
  const comments: Range[] = [];
  for (
    let region = file.regionBefore(end - 1);
    region && region.end > start;
    region = file.regionBefore(region.start - 1)
  )
    if (region.kind === "comment" && !/^["'`]/.test(file.text.slice(region.start - 1)))
      comments.push([region.start, region.end]);
  let [text, from] = ["", start];
  for (const [cut, next] of [...comments, ...leftOut].sort((a, b) => a[0] - b[0])) {
    text += file.text.slice(from, Math.max(from, cut));
    from = Math.max(from, next);
  }
  const [indent = ""] = /^[ \t]*/.exec(file.lineText(file.lineAt(start))) ?? [];
  return (text + file.text.slice(from, Math.max(from, end)))
    .split(/\r\n?|\n/)
    .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line).trimEnd())
    .filter((line) => !/^[\s;,]*$/.test(line))
    .join("\n");
}

/** A class's own code is what its members leave. A function keeps the fields that it assigns. */
function bodyOf(entity: Entity, all: Entity[]): string {
  const [start, end] = entity.range as Range;
  const isInside = ({ range: [from, to] = [0, 0] }: Entity) => start <= from && to <= end && to - from < end - start;
  const inner = isCallable(entity) ? [] : all.filter(isInside);
  return codeIn(
    entity.file,
    [start, end],
    inner.map(({ range }) => range as Range),
  );
}

const signatureOf = ({ file, header = [0, 0], static: isStatic, visibility, kind, bases }: Entity) =>
  `${kind} ${isStatic} ${visibility} ${bases?.length} ${codeIn(file, header).replace(/\s+|,(?=\s*[)>])/g, "")}`;

const keyOf = (entity: Entity) => `${isCallable(entity) ? "()" : isType(entity) ? "<>" : "="} ${qualifiedName(entity)}`;

/** A variable's header may hold its value, which is no part of what its users rely on. */
const hasSignature = (entity: Entity) => isCallable(entity) || isType(entity);

function changesIn({ before, after }: Edit): Changed[] {
  const [old, now] = [definitionsIn(before), definitionsIn(after)];
  const [oldByKey, nowByKey] = [Map.groupBy(old, keyOf), Map.groupBy(now, keyOf)];
  const textOf = ({ file, range: [start, end] = [0, 0] }: Entity) => file.text.slice(start, end);

  function compared(was: Entity, is: Entity): Changed[] {
    if (!holderOf(is) && was.file.outline.package !== is.file.outline.package)
      return [{ change: "moved", before: was, after: is }];
    if (textOf(was) === textOf(is)) return [];
    if (hasSignature(is) && signatureOf(was) !== signatureOf(is))
      return [{ change: "signature", before: was, after: is }];
    return bodyOf(was, old) === bodyOf(is, now) ? [] : [{ change: "body", before: was, after: is }];
  }

  return [...new Set([...nowByKey.keys(), ...oldByKey.keys()])].flatMap((key) => {
    const [left, unmatched, changes] = [[...(oldByKey.get(key) ?? [])], [] as Entity[], [] as Changed[]];
    const isOverloaded = left.length > 1 || (nowByKey.get(key) ?? []).length > 1;
    // Among overloads, those with the same signature are the same.
    for (const is of nowByKey.get(key) ?? []) {
      const same = isOverloaded ? left.findIndex((was) => signatureOf(was) === signatureOf(is)) : -1;
      if (same < 0) unmatched.push(is);
      else changes.push(...compared(left.splice(same, 1)[0] as Entity, is));
    }
    for (const is of unmatched) {
      const was = left.shift();
      changes.push(...(was ? compared(was, is) : [{ change: "added", after: is } as const]));
    }
    return [...changes, ...left.map((was): Changed => ({ change: "removed", before: was }))];
  });
}

/** A definition has moved if one file lost it and another gained it, and no third has one of that name. */
export function changedDefinitions(edits: Edit[]): Changed[] {
  const all = edits.flatMap(changesIn);
  const byKey = (change: Change) =>
    Map.groupBy(
      all.filter((each) => each.change === change),
      ({ before, after }) => keyOf((before ?? after) as Entity),
    );
  const [removed, added] = [byKey("removed"), byKey("added")];
  return all.flatMap((each): Changed[] => {
    const key = keyOf((each.before ?? each.after) as Entity);
    const [[from, ...otherFrom] = [], [to, ...otherTo] = []] = [removed.get(key), added.get(key)];
    const hasMoved = from && to && otherFrom.length + otherTo.length === 0 && (each === from || each === to);
    if (!hasMoved) return [each];
    return each === to ? [{ change: "moved", before: from.before, after: to.after }] : [];
  });
}
