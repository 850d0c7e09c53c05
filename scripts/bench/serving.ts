// A served query against the same from `cgc mcp start`.
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { BRIDGE_TIMES } from "../../machines/limits.ts";
import { start } from "../../test/support/run.ts";
import { repository, type Sandbox, venv } from "../../test/support/sandbox.ts";
import { crowdedSandbox, succeeding } from "./corpus.ts";
import { type Row, ratio, repeated, spread, timed } from "./measure.ts";
import { DJANGO } from "./projects.ts";

const CALL = { name: "analyze_code_relationships", arguments: { query_type: "find_callers", target: "capfirst" } };

async function withServer<T>(
  sandbox: Sandbox,
  root: string,
  argv: string[],
  use: (ask: () => Promise<number>) => Promise<T>,
) {
  const [program = "", ...args] = argv;
  const { child, ended } = start(program, args, { cwd: root, env: sandbox.env });
  const lines = createInterface({ input: child.stdout });
  const params = { ...CALL, arguments: { ...CALL.arguments, repo_path: root } };
  const ask = () =>
    timed(async () => {
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`);
      const [line] = await once(lines, "line");
      if (!line.includes("caller_function") || /Note: (?!the code graph lacks what is in these files)/.test(line))
        throw new Error(line);
    });
  await ask();
  const result = await use(ask);
  child.stdin.end();
  await ended;
  return result;
}

async function compareServers(sandbox: Sandbox, root: string, report: (row: Row) => void): Promise<void> {
  const theirs = await withServer(sandbox, root, [join(venv, "bin/cgc"), "mcp", "start"], (ask) => repeated(21, ask));
  const ours = [process.execPath, join(repository, "dist/cli.js"), "mcp"];
  const say = (what: string, result: string) => report({ measure: `a query on ${sandbox.backend}: ${what}`, result });
  say("from `cgc mcp start`", spread(theirs));
  await withServer(sandbox, root, ours, async (ask) => {
    const open = await repeated(21, ask);
    say("served, database open", `${spread(open)}: ${ratio(open, theirs)} times as long`);
    say("served, after letting go", spread(await repeated(5, () => pause(BRIDGE_TIMES.release + 700).then(ask))));
    say("served, after the bridge has exited", spread([await pause(BRIDGE_TIMES.exit + 5_000).then(ask)]));
  });
}

export async function benchServing(report: (row: Row) => void): Promise<void> {
  const sandbox = await crowdedSandbox("falkordb");
  try {
    const root = join(sandbox.folder, "app");
    await DJANGO.copyTo(root);
    await succeeding(sandbox.piCgc(["index"], root));
    await compareServers(sandbox, root, report);
  } finally {
    await sandbox.dispose();
  }
}
