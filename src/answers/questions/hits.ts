// Every answer starts from the text. A hit is one place where a name stands as a whole word, together with what the
// file's facts say is there.
import type { Binder } from "../binding/binder.ts";
import { type Entity, ownersOf } from "../binding/entity.ts";
import type { BoundUse } from "../binding/ruling.ts";
import { type SourceFile, wordOf } from "../binding/source-file.ts";
import type { Occurrence, Region } from "../facts/facts.ts";

export interface Place {
  file: SourceFile;
  at: number;
  /** Only code that was parsed has a scope. */
  scope?: number;
}

/** With no use, no declaration and no region, it provably names no definition: it is a keyword, or a local variable. */
export interface Hit extends Place {
  word: string;
  uses: BoundUse[];
  declarations: Entity[];
  region?: Region;
}

export const bind = (use: Occurrence, file: SourceFile, binder: Binder): BoundUse => ({
  ...use,
  file,
  values: binder.bindUse(use, file),
});

/** An import that gives a name, such as that of a default export, uses what it stands for. */
function asUse(entity: Entity, binder: Binder): BoundUse {
  const { name, at, scope, file } = entity;
  const values = (["value", "type"] as const).flatMap((space) => binder.scopes.meaningOf(entity, space));
  const known = values.filter(({ is }) => is !== "unknown");
  return { name, at, scope, file, role: "import", values: known.length > 0 ? known : values };
}

function findHits(file: SourceFile, name: string, spellings: string[], binder: Binder): Hit[] {
  const hits = new Map<number, Hit>();
  const hitAt = (at: number, word: string) => {
    const hit = hits.get(at) ?? { file, at, word, uses: [], declarations: [] };
    hits.set(at, hit);
    return hit;
  };
  for (const word of [wordOf(name), ...spellings]) for (const at of file.offsetsOf(word)) hitAt(at, word);
  // A use need not be written as its name: `super()` runs a constructor.
  for (const use of file.occurrences(name)) hitAt(use.at, name).uses.push(bind(use, file, binder));
  for (const entity of file.entitiesNamed(name)) {
    const hit = hits.get(entity.at);
    if (entity.kind !== "import") hit?.declarations.push(entity);
    else if (hit?.uses.length === 0) hit.uses.push(asUse(entity, binder));
  }
  for (const hit of hits.values())
    if (hit.uses.length + hit.declarations.length === 0) hit.region = file.regionAt(hit.at);
  return [...hits.values()];
}

/** `spellings` are the other words that the name may be written as. */
export function hitsIn(file: SourceFile, name: string, spellings: string[], binder: Binder): Hit[] {
  const byFile = binder.project.once(`hits ${name} ${spellings}`, () => new Map<SourceFile, Hit[]>());
  const hits = byFile.get(file) ?? findHits(file, name, spellings, binder);
  byFile.set(file, hits);
  return hits;
}

/** The innermost definition whose text holds an offset. */
function definitionAround(
  file: SourceFile,
  at: number,
  isWanted: (entity: Entity) => boolean = () => true,
): Entity | undefined {
  const around = file.entities.filter(
    (entity) => entity.range && entity.range[0] <= at && at < entity.range[1] && isWanted(entity),
  );
  return around.reduce<Entity | undefined>(
    (inner, entity) => ((inner?.range?.[0] ?? -1) <= (entity.range?.[0] ?? 0) ? entity : inner),
    undefined,
  );
}

/** The function, class or variable whose code holds a place. */
export function userOf({ file, at, scope }: Place): Entity | undefined {
  const isUser = ({ range, kind }: Entity) => range !== undefined && kind !== "module";
  return scope === undefined
    ? definitionAround(file, at, (each) => isUser(each) && each.kind !== "field")
    : ownersOf(file, scope).find(isUser);
}
