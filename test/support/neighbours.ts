// Inputs for the tests of projects that share a database.
import type { mcpClient } from "./mcp.ts";

/** A chain of modules, each with a function that calls the next one's. */
export function modules(count: number, stem = "step"): Record<string, string> {
  const module = (at: number, next = (at + 1) % count) =>
    `from m${next} import ${stem}${next}\n\n\ndef ${stem}${at}(value):\n    return ${stem}${next}(value)\n`;
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [`m${at}.py`, module(at)]));
}

const names = Array.from({ length: 12 }, (_, at) => `f${at}`);
/** Functions that all call each other, so that the paths among them cannot be counted. */
export const tangle = {
  "tangle.py": names.map((name) => `def ${name}():\n${names.map((other) => `    ${other}()\n`).join("")}`).join("\n"),
};
export const ENDLESS_QUERY = "MATCH (a:Function {name: 'f1'})-[:CALLS*]-(b:Function) RETURN DISTINCT b.name";

/** The functions that the graph itself has in a project, and the notes under that answer. */
export async function namesIn(client: Awaited<ReturnType<typeof mcpClient>>, root: string) {
  const [text = "", ...notes] = await client.parts("execute_cypher_query", {
    cypher_query: "MATCH (f:Function) WHERE f.path STARTS WITH $root AND f.name <> '<module>' RETURN f.name AS name",
    params: { root: `${root}/` },
  });
  return { names: (JSON.parse(text).results as { name: string }[]).map(({ name }) => name).sort(), notes };
}
