// The nodes of the run graph: one for each file's top-level code, one for each definition, and junctions by name.
import { type Entity, isCallable, isTopLevel, isType, isVariable, qualifiedName } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { ALWAYS, type Cost, type NodeLabel, RunGraph } from "./graph.ts";

const entityKey = ({ file, index }: Entity) => `${index} ${file.path}`;

/** A graph and its nodes by key. A key is the same for every project in which the file has the same content. */
export class Runs {
  readonly graph = new RunGraph();
  readonly #nodes = new Map<string, number>();

  #node(key: string, label: () => NodeLabel): number {
    const node = this.#nodes.get(key) ?? this.graph.add(label());
    this.#nodes.set(key, node);
    return node;
  }

  ofFile({ path }: SourceFile): number {
    return this.#node(`file ${path}`, () => ({ name: path, file: path }));
  }

  of(entity: Entity): number {
    return this.#node(entityKey(entity), () => ({ name: qualifiedName(entity), file: entity.file.path }));
  }

  /** Stands for a value of a type. The type's own node is reached by merely naming it. */
  made(type: Entity): number {
    return this.#node(`made ${entityKey(type)}`, () => ({ name: qualifiedName(type), file: type.file.path }));
  }

  /** Stands for whatever has something in common, such as a name. With a label, it is a reason to widen a list. */
  junction(key: string, label = ""): number {
    return this.#node(`junction ${key}`, () => ({ name: label }));
  }

  hasJunction(key: string): boolean {
    return this.#nodes.has(`junction ${key}`);
  }

  /** These two add no node, and so can be asked of a closed graph. */
  find(entity: Entity): number[] {
    return [this.#nodes.get(entityKey(entity)) ?? []].flat();
  }

  findFile(path: string): number[] {
    return [this.#nodes.get(`file ${path}`) ?? []].flat();
  }
}

/** Adds the edges of one file's code, each once: a function may name another many times. */
export function linker({ graph }: Runs) {
  const cheapest = new Map<number, Map<number, Cost>>();
  return (from: number, to: number, cost: Cost, line = 0): void => {
    const known = cheapest.get(from) ?? new Map<number, Cost>();
    if ((known.get(to) ?? Number.POSITIVE_INFINITY) <= cost) return;
    cheapest.set(from, known.set(to, cost));
    graph.link(from, to, cost, ALWAYS, line);
  };
}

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
