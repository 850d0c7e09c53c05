// A user's own cgc, running beside us.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { start } from "./run.ts";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

export const databaseOf = (sandbox: Sandbox) => join(sandbox.home, ".codegraphcontext/global/db", sandbox.backend);

/** Resolves once `cgc mcp start` has the database open. */
export async function ownServer(sandbox: Sandbox, cwd: string) {
  const cgc = join(process.env.PI_CGC_VENV ?? "", "bin/cgc");
  const { child, output, ended } = start(cgc, ["mcp", "start"], { cwd, env: sandbox.env });
  let lastId = 0;
  async function ask(method: string, params = {}) {
    const id = ++lastId;
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    const answers = () =>
      output.stdout
        .split("\n")
        .slice(0, -1)
        .filter((line) => line.startsWith("{"));
    return until(
      () =>
        answers()
          .map((line) => JSON.parse(line))
          .find((answer) => answer.id === id),
      { explain: () => output.stderr },
    );
  }
  await ask("initialize");
  return {
    pid: child.pid,
    callersOf: async (target: string) =>
      JSON.stringify(
        await ask("tools/call", {
          name: "analyze_code_relationships",
          arguments: { query_type: "find_callers", target },
        }),
      ),
    stop() {
      child.stdin.end();
      return ended;
    },
  };
}

/** Every file below a folder, with its size and time. */
export function listing(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => [path, statSync(join(folder, path))] as const)
    .map(([path, stats]) => (stats.isFile() ? `${path} ${stats.size} ${stats.mtimeMs}` : path))
    .sort();
}
