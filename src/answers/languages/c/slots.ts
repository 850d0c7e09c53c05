// Fields that hold functions, as in `.read = disk_read` and `ops->read = disk_read`. A call of such a field may run
// any function that is put there. The lowering records each such assignment as a slot: a field with no range, in an
// extension of the struct. A field whose name stands in too many files is not followed.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf, isCallable, keyOf } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import type { Value } from "../../binding/values.ts";
import { escaped } from "../shared/words.ts";
import { codeWithWord } from "./declarers.ts";

const MOST_READ = 400;
const MOST_PARSED = 40;

const isSlot = (entity: Entity) => entity.kind === "field" && !entity.range && holderOf(entity)?.kind === "extension";

/** The files in which a member of this name is followed by `after`. None, if they are too many. */
function filesWithMember(name: string, after: string, { project }: Binder): SourceFile[] {
  return project.once(`c member ${name} ${after}`, () => {
    const candidates = codeWithWord(name, project);
    const pattern = new RegExp(String.raw`(?:\.|->)\s*${escaped(name)}\s*${after}`);
    const files = candidates.length > MOST_READ ? [] : candidates.filter((file) => file.has(name, pattern));
    return files.length > MOST_PARSED ? [] : files;
  });
}

const assigners = (name: string, binder: Binder) => filesWithMember(name, "=(?!=)", binder);

/** The files that may call what a slot holds. Undefined for any other entity. */
export function callersOfSlot(entity: Entity, binder: Binder): SourceFile[] | undefined {
  if (!isSlot(entity)) return undefined;
  return assigners(entity.name, binder).length > 0 ? filesWithMember(entity.name, String.raw`\)?\s*\(`, binder) : [];
}

/** The functions that are put into a field. `held` is what its type says. */
export function functionsIn(field: Entity, held: Value[], binder: Binder): Value[] {
  const { hierarchy, project } = binder;
  if (!held.some((type) => type.is === "external" && type.name === "function")) return [];
  return project.once(`c stored ${keyOf(field)}`, () =>
    assigners(field.name, binder)
      .flatMap((file) => file.entitiesNamed(field.name).filter(isSlot))
      .filter((slot) => [undefined, hierarchy.ownerOf(field)].includes(hierarchy.ownerOf(slot)))
      .flatMap((slot) => binder.held(slot))
      .filter((value) => value.is === "declared" && isCallable(value.entity) && !value.entity.overload),
  );
}
