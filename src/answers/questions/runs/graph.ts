// What may run when something else runs, as a graph, and which tests reach each of its nodes.
// It holds numbers and names alone, so it can outlive the project that it was made from.

/** How likely an edge is taken, as a cost. The nearest test has the least sum. */
export const Cost = { free: 0, sure: 2, possible: 5, implicit: 6, load: 12, guess: 30 } as const;
export type Cost = (typeof Cost)[keyof typeof Cost];

export const ALWAYS = -1;

export interface NodeLabel {
  /** A definition's qualified name, or what else the node stands for. Empty for a mere junction. */
  name: string;
  file?: string;
}

interface Edge {
  from: number;
  to: number;
  cost: Cost;
  /** The edge counts only for the tests that also reach this node. */
  condition: number;
  /** Where it stands in the source, or 0. */
  line: number;
}

/** How one test gets to what was asked about. */
export interface Route {
  test: number;
  cost: number;
  /** From the test's node on. */
  edges: Edge[];
  /** How many of the test's own functions get there at this cost. */
  ties: number;
}

const FAR = 2 ** 30;

export class RunGraph {
  readonly labels: NodeLabel[] = [];
  /** The node of each test file. */
  readonly tests: number[] = [];
  readonly #outgoing: Edge[][] = [];
  readonly #incoming: Edge[][] = [];
  /** One row of bits for each node, and one bit for each test. */
  #reached = new Uint32Array();
  #width = 0;

  add(label: NodeLabel): number {
    this.#outgoing.push([]);
    this.#incoming.push([]);
    return this.labels.push(label) - 1;
  }

  link(from: number, to: number, cost: Cost, condition = ALWAYS, line = 0): void {
    if (from === to) return;
    const edge = { from, to, cost, condition, line };
    this.#outgoing[from]?.push(edge);
    this.#incoming[to]?.push(edge);
    if (condition !== ALWAYS && condition !== from) this.#outgoing[condition]?.push(edge);
  }

  /** Works out which tests reach each node. No edge may be added afterwards. */
  close(): void {
    const width = Math.ceil(this.tests.length / 32);
    const reached = new Uint32Array(width * this.labels.length);
    for (const [test, node] of this.tests.entries()) reached[node * width + (test >>> 5)] = 1 << test;
    const waiting = new Set(this.tests);
    for (const node of waiting) {
      waiting.delete(node);
      for (const { from, to, condition } of this.#outgoing[node] as Edge[]) {
        const other = condition === ALWAYS ? from : condition;
        for (let word = 0; word < width; word++) {
          const has = reached[to * width + word] as number;
          const gains = (reached[from * width + word] as number) & (reached[other * width + word] as number) & ~has;
          if (gains === 0) continue;
          reached[to * width + word] = has | gains;
          waiting.add(to);
        }
      }
    }
    [this.#reached, this.#width] = [reached, width];
    this.#outgoing.length = 0;
  }

  reaches(test: number, node: number): boolean {
    return (((this.#reached[node * this.#width + (test >>> 5)] as number) >>> test) & 1) === 1;
  }

  isReached(node: number): boolean {
    return this.#reached.subarray(node * this.#width, (node + 1) * this.#width).some(Boolean);
  }

  /** Dijkstra's search, backwards. Costs are small whole numbers, so a list for each is the queue. */
  #distancesTo(goals: number[]): { distance: Int32Array; next: (Edge | undefined)[] } {
    const distance = new Int32Array(this.labels.length).fill(FAR);
    const next = new Array<Edge | undefined>(this.labels.length);
    const queue: number[][] = [[...goals]];
    for (const goal of goals) distance[goal] = 0;
    for (let cost = 0; cost < queue.length; cost++) {
      for (const node of queue[cost] ?? []) {
        if (distance[node] !== cost) continue;
        for (const edge of this.#incoming[node] as Edge[]) {
          const through = cost + edge.cost;
          if (through >= (distance[edge.from] as number)) continue;
          distance[edge.from] = through;
          next[edge.from] = edge;
          if (!queue[through]?.push(edge.from)) queue[through] = [edge.from];
        }
      }
    }
    return { distance, next };
  }

  /** For each test that reaches one of the goals. A route is the shortest in the graph, and ignores conditions. */
  routesTo(goals: number[]): Route[] {
    const { distance, next } = this.#distancesTo(goals);
    const ties = new Map<string | undefined, number>();
    const costOf = new Map(this.tests.map((node) => [this.labels[node]?.file, distance[node]]));
    for (const [node, { file }] of this.labels.entries())
      if (costOf.get(file) === distance[node]) ties.set(file, (ties.get(file) ?? 0) + 1);
    return this.tests.flatMap((node, test) => {
      if (!goals.some((goal) => this.reaches(test, goal))) return [];
      const edges: Edge[] = [];
      for (let edge = next[node]; edge; edge = next[edge.to]) edges.push(edge);
      return { test, cost: distance[node] as number, edges, ties: ties.get(this.labels[node]?.file) ?? 0 };
    });
  }
}
