// Whether a graph that many syncs have changed is still that of a fresh index. A difference fails the benchmark.
import { globSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { createSandbox, type Sandbox } from "../../test/support/sandbox.ts";
import { succeeding } from "./corpus.ts";
import { spread, timed } from "./measure.ts";
import { peakMemory } from "./memory.ts";

const SOURCE_ORDER = { PYTHONPATH: join(import.meta.dirname, "source-order") };
/** On FalkorDB plain cgc doubles a module whose name begins or ends with a space, and loses edges to it. */
const PADDED_MODULE = /Module (?:\s|.*\s(?: #\w+)?$)/;

/** On Ladybug plain cgc cuts line numbers to eight bits, so there the reference is its index on Kuzu. */
export async function comparedWithCgc(sandbox: Sandbox, root: string): Promise<string> {
  // cgc parses these, and we only list them.
  for (const file of globSync(join(root, "**/*.min.js"))) rmSync(file);
  await succeeding(sandbox.piCgc(["sync"], root));
  const backend = sandbox.backend === "falkordb" ? "falkordb" : "kuzudb";
  const comparable = (lines: string[]) => lines.filter((line) => backend !== "falkordb" || !PADDED_MODULE.test(line));
  const ours = comparable(await sandbox.dump(root, { onlyRoot: true }));
  const reference = createSandbox({ backend, env: SOURCE_ORDER });
  const fresh = comparable(await reference.freshDump(root, { onlyRoot: true }).finally(reference.dispose));
  if (isDeepStrictEqual(ours, fresh)) return `equal to \`cgc index\` in all ${ours.length} nodes and edges`;
  const onlyIn = (lines: string[], others: string[]) => [...new Set(lines).difference(new Set(others))];
  console.error({ onlyOurs: onlyIn(ours, fresh), onlyFresh: onlyIn(fresh, ours) });
  process.exitCode = 1;
  return "DIFFERENT from `cgc index`";
}

/** With the caches gone, a status parses and resolves everything again, and compares that with the graph. */
export async function audited(sandbox: Sandbox, root: string): Promise<string> {
  for (const file of globSync(join(sandbox.home, ".cache/**/{baseline.jsonl,parses.sqlite*}"))) rmSync(file);
  let state = "";
  let time = 0;
  const memory = await peakMemory(sandbox, async () => {
    time = await timed(async () => ({ state } = await sandbox.status(root)));
  });
  if (state !== "clean") process.exitCode = 1;
  return `${state}, in ${spread([time])} and ${memory}`;
}
