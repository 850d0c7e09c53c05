// What may run when something else runs, as a graph, and which tests reach each of its nodes.
// It is plain data, so it can outlive the project that it was made from, and be cached.

/** How likely an edge is taken, as a cost. The nearest test has the least sum. */
export const Cost = { free: 0, sure: 2, possible: 5, implicit: 6, load: 12, guess: 30 } as const;
export type Cost = (typeof Cost)[keyof typeof Cost];

export interface RunGraph {
  /** By node: a definition's qualified name, a file's path, or what a junction says of a test. Mostly that is empty. */
  names: string[];
  /** By node: an index into `paths`, or -1 for a junction. */
  fileOf: Int32Array;
  paths: string[];
  /** For each path, the node of its top-level code, and then that of each of its declarations. -1 for none. */
  nodesIn: Map<string, Int32Array>;
  /** The node of each test file, and the one that a test reaches by starting a process. */
  tests: number[];
  process: number;
  /** The edges into node n are those from `firstEdge[n]` up to `firstEdge[n + 1]`. */
  firstEdge: Int32Array;
  edges: { from: Int32Array; to: Int32Array; cost: Uint8Array; line: Int32Array };
  /** One row of bits for each node, and one bit for each test. */
  reached: Uint32Array;
}

export interface Edge {
  from: number;
  to: number;
  cost: number;
  /** Where it stands in the source, or 0. */
  line: number;
}

/** How one test gets to what was asked about. */
export interface Route {
  file: string;
  cost: number;
  /** From the test's node on. */
  edges: Edge[];
  /** How many of the test's own functions get there at this cost. */
  ties: number;
}

const FAR = 2 ** 30;

export const wordsFor = (tests: number) => Math.ceil(tests / 32);
export const pathOf = ({ paths, fileOf }: RunGraph, node: number): string | undefined => paths[fileOf[node] ?? -1];

/** A declaration's node, or with no index its file's. Empty if the graph has none. */
export function nodeAt({ nodesIn }: RunGraph, path: string, index = -1): number[] {
  const node = nodesIn.get(path)?.[index + 1] ?? -1;
  return node < 0 ? [] : [node];
}

/** The indexes of the tests that reach one of these nodes. */
export function testsReaching({ tests, reached }: RunGraph, nodes: number[]): number[] {
  const any = new Uint32Array(wordsFor(tests.length));
  for (const node of nodes)
    for (let word = 0; word < any.length; word++)
      any[word] = (any[word] as number) | (reached[node * any.length + word] as number);
  return [...tests.keys()].filter((test) => ((any[test >>> 5] as number) >>> test) & 1);
}

/** Dijkstra's search, backwards. Costs are small whole numbers, so a list for each is the queue. */
function distancesTo({ names, firstEdge, edges }: RunGraph, goals: number[]) {
  const distance = new Int32Array(names.length).fill(FAR);
  const nextEdge = new Int32Array(names.length).fill(-1);
  const queue: number[][] = [[...goals]];
  for (const goal of goals) distance[goal] = 0;
  for (let cost = 0; cost < queue.length; cost++) {
    for (const node of queue[cost] ?? []) {
      if (distance[node] !== cost) continue;
      for (let edge = firstEdge[node] as number, end = firstEdge[node + 1] as number; edge < end; edge++) {
        const from = edges.from[edge] as number;
        const through = cost + (edges.cost[edge] as number);
        if (through >= (distance[from] as number)) continue;
        distance[from] = through;
        nextEdge[from] = edge;
        if (!queue[through]?.push(from)) queue[through] = [from];
      }
    }
  }
  return { distance, nextEdge };
}

/** For each test that reaches one of the goals. A route is the shortest in the graph, whichever classes the test makes. */
export function routesTo(graph: RunGraph, goals: number[]): Route[] {
  const { distance, nextEdge } = distancesTo(graph, goals);
  const { from, to, cost, line } = graph.edges;
  return testsReaching(graph, goals).map((test) => {
    const node = graph.tests[test] as number;
    const file = pathOf(graph, node) as string;
    const edges: Edge[] = [];
    for (let edge = nextEdge[node] as number; edge >= 0; edge = nextEdge[to[edge] as number] as number)
      edges.push({ from: from[edge], to: to[edge], cost: cost[edge], line: line[edge] } as Edge);
    const ties = graph.nodesIn.get(file)?.reduce((sum, own) => sum + Number(distance[own] === distance[node]), 1) ?? 1;
    return { file, cost: distance[node] as number, edges, ties };
  });
}
