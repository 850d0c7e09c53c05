// A graph as sorted lines, one for each node and edge, that two folders with the same files have in common.
import { createHash } from "node:crypto";

type Properties = Record<string, unknown>;
type Id = string | number;
interface GraphNode {
  id: Id;
  label: string;
  properties: Properties;
}

export interface Graph {
  nodes: GraphNode[];
  edges: { from: Id; to: Id; type: string; properties: Properties }[];
}

export interface LineOptions {
  /** Keep only the root's own nodes, their edges, and the nodes at the other end of those. */
  onlyRoot?: boolean;
  /** Spell the properties out in place of their digest, to see why two lines differ. */
  verbose?: boolean;
}

/** All projects share these by name, so their properties depend on who wrote last. */
const SHARED = ["Module", "ExternalClass", "ExternalFunction"];
const VOLATILE = ["indexed_at", "commit_hash"];
const IDENTITY = [
  ...["path", "name", "group_id", "artifact_id"],
  ...["line_number", "function_line_number", "occurrence_index"],
];

function ownedPart({ nodes, edges }: Graph, root: string): Graph {
  const inside = (path: unknown) => typeof path === "string" && `${path}/`.startsWith(`${root}/`);
  const owns = ({ label, properties }: GraphNode) =>
    !SHARED.includes(label) && (inside(properties.path) || inside(properties.repo_path));
  const own = new Set(nodes.filter(owns).map(({ id }) => id));
  const touching = edges.filter(({ from, to }) => own.has(from) || own.has(to));
  const reached = new Set([...own, ...touching.flatMap(({ from, to }) => [from, to])]);
  return {
    nodes: nodes.filter(({ id }) => reached.has(id)),
    edges: edges.filter(({ from, to }) => reached.has(from) && reached.has(to)),
  };
}

/** Doubled nodes and edges give doubled lines. */
export function graphLines(graph: Graph, root: string, { onlyRoot, verbose }: LineOptions = {}): string[] {
  const { nodes, edges } = onlyRoot ? ownedPart(graph, root) : graph;
  const relative = (text: string) => (text === root ? "." : text.replaceAll(`${root}/`, ""));

  function digest(properties: Properties): string {
    const kept = Object.entries(properties)
      .filter(([key, value]) => value !== null && !VOLATILE.includes(key))
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const text = JSON.stringify(kept, (_, value) => (typeof value === "string" ? relative(value) : value));
    return verbose ? text : createHash("sha1").update(text).digest("hex").slice(0, 10);
  }

  function name({ label, properties }: GraphNode): string {
    const values = (SHARED.includes(label) ? ["name"] : IDENTITY).map((key) => properties[key] ?? "");
    return [label, ...values.map((value) => relative(String(value)))].filter(Boolean).join(" ");
  }

  const names = new Map(nodes.map((node) => [node.id, name(node)]));
  return [
    ...nodes.map((node) => `N ${name(node)}${SHARED.includes(node.label) ? "" : ` #${digest(node.properties)}`}`),
    ...edges.map(
      (edge) => `E ${edge.type} ${names.get(edge.from)} -> ${names.get(edge.to)} #${digest(edge.properties)}`,
    ),
  ].sort();
}
