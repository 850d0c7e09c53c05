// `symbol`: where a name is defined, and what overrides or implements it.
import type { Binder } from "../binding/binder.ts";
import { isShape, overrides } from "../binding/dispatch.ts";
import { type Entity, holderOf, isCallable } from "../binding/entity.ts";
import type { About, Body, Definition } from "../question.ts";
import { unseenNotes } from "./notes.ts";
import { definitionOf, locationOf, page } from "./rows.ts";

/** With more definitions than this, most of them are each other's overrides anyway. */
const FEW_DEFINITIONS = 10;

/** The methods that override a method, or the types that implement an interface. */
function implementationsOf(entity: Entity, binder: Binder): Entity[] {
  const { project, hierarchy } = binder;
  if (isCallable(entity) && holderOf(entity) && entity.kind !== "constructor")
    return project
      .definitions(entity.name)
      .filter((other) => !other.overload && holderOf(other) && overrides(other, entity, binder));
  if (!isShape(entity)) return [];
  // A type may fit an interface without naming it, and is then found by its rarest method.
  const [rarest] = hierarchy
    .declaredMembers(entity)
    .filter((member) => isCallable(member) && !member.optional)
    .sort((a, b) => project.candidates(a.name).length - project.candidates(b.name).length);
  const fitting = rarest ? implementationsOf(rarest, binder).flatMap((method) => hierarchy.ownerOf(method) ?? []) : [];
  return [...new Set([...hierarchy.family(entity).slice(1), ...fitting])].filter(({ range }) => range);
}

export function withImplementations(entity: Entity, binder: Binder): Definition {
  const found = implementationsOf(entity, binder).map(locationOf);
  return {
    ...definitionOf(entity),
    ...(found.length > 0 && { [isCallable(entity) ? "overrides" : "implementations"]: found }),
  };
}

export function symbol(question: About<"symbol">, entities: Entity[], binder: Binder): Body {
  const { rows, counts } = page(entities, question);
  const definitions = rows.map((entity) =>
    entities.length <= FEW_DEFINITIONS ? withImplementations(entity, binder) : definitionOf(entity),
  );
  return { definitions, uses: [], ...counts, notes: unseenNotes(binder.project, [], [question.symbol]) };
}
