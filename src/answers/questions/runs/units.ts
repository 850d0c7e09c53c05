// The definitions of a file that hold code, and which of them an offset lies in.
import { type Entity, isCallable, isTopLevel, isType, isVariable } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";

/** A definition that holds code of its own. A field's code is its class's. */
export interface Unit {
  entity: Entity;
  outer: Unit | undefined;
}

const holdsCode = (entity: Entity) =>
  isCallable(entity) ||
  isType(entity) ||
  (isVariable(entity) && isTopLevel(entity) && entity.finerKind !== "component");

/** A file's units in the order of the source, and the innermost one around an offset. */
export function unitsOf(file: SourceFile): { units: Unit[]; around(at: number): Unit | undefined } {
  const startOf = ({ range }: Entity) => range?.[0] ?? 0;
  const endOf = ({ range }: Entity) => range?.[1] ?? 0;
  const sorted = file.entities
    .filter((entity) => entity.range && entity.standsFor === undefined && holdsCode(entity))
    .sort((a, b) => startOf(a) - startOf(b) || endOf(b) - endOf(a));
  const holding = (from: Unit | undefined, at: number) => {
    let unit = from;
    while (unit && at >= endOf(unit.entity)) unit = unit.outer;
    return unit;
  };
  const units: Unit[] = [];
  for (const entity of sorted) units.push({ entity, outer: holding(units.at(-1), startOf(entity)) });
  function around(at: number): Unit | undefined {
    let [low, high] = [0, units.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (startOf((units[middle] as Unit).entity) <= at) low = middle + 1;
      else high = middle;
    }
    return holding(units[low - 1], at);
  }
  return { units, around };
}
