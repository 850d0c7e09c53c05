// Collects the run graph: a node for each file's top-level code and for each definition, and junctions by name.
import { type Entity, qualifiedName } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { type Cost, type RunGraph, wordsFor } from "./graph.ts";

export const ALWAYS = -1;

/** The indexes of the items, in the order of their keys, and where each key's begin. */
function sortedBy(keys: number[], count: number): { order: Int32Array; first: Int32Array } {
  const first = new Int32Array(count + 1);
  for (const key of keys) if (key >= 0) first[key + 1] = (first[key + 1] as number) + 1;
  for (let key = 0; key < count; key++) first[key + 1] = (first[key + 1] as number) + (first[key] as number);
  const [order, next] = [new Int32Array(first[count] as number), first.slice()];
  for (const [item, key] of keys.entries()) if (key >= 0) order[(next[key] as number)++] = item;
  return { order, first };
}

export class RunBuilder {
  readonly #names: string[] = [];
  readonly #fileOf: number[] = [];
  readonly #files = new Map<SourceFile, { index: number; nodes: Int32Array }>();
  readonly #made = new Map<Entity, number>();
  readonly #junctions = new Map<string, number>();
  readonly #tests: number[] = [];
  readonly #edges = {
    from: [] as number[],
    to: [] as number[],
    cost: [] as number[],
    line: [] as number[],
    condition: [] as number[],
  };

  #file(file: SourceFile) {
    const count = file.content.isParsed ? file.entities.length : 0;
    const known = this.#files.get(file) ?? { index: this.#files.size, nodes: new Int32Array(count + 1).fill(-1) };
    this.#files.set(file, known);
    return known;
  }

  #add(name: string, file?: SourceFile): number {
    this.#fileOf.push(file ? this.#file(file).index : -1);
    return this.#names.push(name) - 1;
  }

  #inFile(file: SourceFile, entity?: Entity): number {
    const [{ nodes }, slot] = [this.#file(file), (entity?.index ?? -1) + 1];
    if (nodes[slot] === -1) nodes[slot] = this.#add(entity ? qualifiedName(entity) : file.path, file);
    return nodes[slot] as number;
  }

  ofFile(file: SourceFile): number {
    return this.#inFile(file);
  }

  of(entity: Entity): number {
    return this.#inFile(entity.file, entity);
  }

  /** Stands for a value of a type. The type's own node is reached by merely naming it. */
  made(type: Entity): number {
    if (!this.#made.has(type)) this.#made.set(type, this.#add(qualifiedName(type), type.file));
    return this.#made.get(type) as number;
  }

  /** Stands for whatever has something in common, such as a name. With a label, it is a reason to widen a list. */
  junction(key: string, label = ""): number {
    const node = this.#junctions.get(key) ?? this.#add(label);
    this.#junctions.set(key, node);
    return node;
  }

  hasJunction(key: string): boolean {
    return this.#junctions.has(key);
  }

  addTest(file: SourceFile): number {
    this.#tests.push(this.#add("", file));
    return this.#names.length - 1;
  }

  /** With a condition, the edge counts only for the tests that reach that node too. */
  link(from: number, to: number, cost: Cost, condition = ALWAYS, line = 0): void {
    if (from === to) return;
    const edges = this.#edges;
    edges.from.push(from);
    edges.to.push(to);
    edges.cost.push(cost);
    edges.line.push(line);
    edges.condition.push(condition);
  }

  /** Spreads each test's bit along the edges, until no node gains one. */
  #spread(): Uint32Array {
    const { from, to, condition } = this.#edges;
    const [count, width] = [this.#names.length, wordsFor(this.#tests.length)];
    const reached = new Uint32Array(width * count);
    const dependent = [sortedBy(from, count), sortedBy(condition, count)];
    for (const [test, node] of this.#tests.entries()) reached[node * width + (test >>> 5)] = 1 << test;
    const waiting = new Set(this.#tests);
    for (const node of waiting) {
      waiting.delete(node);
      for (const { order, first } of dependent) {
        for (let at = first[node] as number; at < (first[node + 1] as number); at++) {
          const edge = order[at] as number;
          const [source, target] = [from[edge] as number, to[edge] as number];
          const other = condition[edge] === ALWAYS ? source : (condition[edge] as number);
          let gained = 0;
          for (let word = 0; word < width; word++) {
            const has = reached[target * width + word] as number;
            const gains = (reached[source * width + word] as number) & (reached[other * width + word] as number) & ~has;
            reached[target * width + word] = has | gains;
            gained |= gains;
          }
          if (gained !== 0) waiting.add(target);
        }
      }
    }
    return reached;
  }

  finish(process: number): RunGraph {
    const { order, first } = sortedBy(this.#edges.to, this.#names.length);
    const inOrder = (name: "from" | "to" | "cost" | "line") => order.map((edge) => this.#edges[name][edge] as number);
    return {
      names: this.#names,
      fileOf: Int32Array.from(this.#fileOf),
      paths: Array.from(this.#files.keys(), ({ path }) => path),
      nodesIn: new Map(Array.from(this.#files, ([{ path }, { nodes }]) => [path, nodes])),
      tests: this.#tests,
      process,
      firstEdge: first,
      edges: {
        from: inOrder("from"),
        to: inOrder("to"),
        cost: Uint8Array.from(inOrder("cost")),
        line: inOrder("line"),
      },
      reached: this.#spread(),
    };
  }
}

/** Adds the edges of one file's code, each once: a function may name another many times. */
export function linker(runs: RunBuilder) {
  const cheapest = new Map<number, Map<number, Cost>>();
  return (from: number, to: number, cost: Cost, line = 0): void => {
    const known = cheapest.get(from) ?? new Map<number, Cost>();
    if ((known.get(to) ?? Number.POSITIVE_INFINITY) <= cost) return;
    cheapest.set(from, known.set(to, cost));
    runs.link(from, to, cost, ALWAYS, line);
  };
}
