// How long a query in a small, ready project takes while another project in the same database gets its first index.
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { TINY } from "../../test/support/edits.ts";
import { mcpClient } from "../../test/support/mcp.ts";
import { namesIn } from "../../test/support/neighbours.ts";
import { type Backend, createSandbox } from "../../test/support/sandbox.ts";
import { succeeding } from "./corpus.ts";
import { type Row, repeated, spread, timed } from "./measure.ts";
import type { Tree } from "./projects.ts";

/** Longer than a bridge keeps Kuzu open, so that each query has to get the database back. */
const BETWEEN_QUERIES_MS = 1_200;

async function benchOn(tree: Tree, backend: Backend, report: (row: Row) => void): Promise<void> {
  const sandbox = createSandbox({ backend });
  try {
    const [small, large] = [sandbox.project("small", TINY), join(sandbox.folder, "large")];
    await tree.copyTo(large);
    await succeeding(sandbox.piCgc(["index"], small));
    const client = await mcpClient(sandbox, small);
    async function query(): Promise<number> {
      await pause(BETWEEN_QUERIES_MS);
      return timed(async () => {
        const answer = await namesIn(client, small);
        if (answer.names.length !== 2 || answer.notes.length > 0) throw new Error(JSON.stringify(answer));
      });
    }
    await query();
    const alone = await repeated(7, query);

    let indexing = true;
    const indexed = succeeding(sandbox.piCgc(["index"], large)).finally(() => {
      indexing = false;
    });
    const beside = [];
    while (indexing) beside.push(await query());
    await indexed;
    const measure = `a neighbour's query on ${backend}, all through a first index of ${tree.name}`;
    report({ measure, result: `${spread(beside)}; alone ${spread(alone)}` });
  } finally {
    await sandbox.dispose();
  }
}

export async function benchNeighbour(tree: Tree, report: (row: Row) => void): Promise<void> {
  for (const backend of ["falkordb", "kuzudb"] as const) await benchOn(tree, backend, report);
}
