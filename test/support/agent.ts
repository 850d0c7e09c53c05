// Real Pi over RPC with a scripted model, and what our extension tells other extensions.
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CgcStatusEvent } from "../../src/pi/broadcast.ts";
import { jsonLines, type PiOptions, piRpc } from "./pi.ts";
import { repository, type Sandbox, writeFiles } from "./sandbox.ts";
import { until } from "./until.ts";

export function piFollowed(sandbox: Sandbox, cwd: string, options: PiOptions = {}) {
  const HEARD = join(sandbox.folder, `${randomUUID()}.jsonl`);
  writeFileSync(HEARD, "");
  const args = ["-e", join(repository, "test/support/following.ts"), ...(options.args ?? [])];
  const pi = piRpc(sandbox, cwd, { ...options, args, env: { ...options.env, HEARD } });
  const heard = (): CgcStatusEvent[] => jsonLines(readFileSync(HEARD, "utf8"));

  /** Resolves once the latest event is this state at rest, and there are more events than `after`. */
  const rests = (state: string, after = 0) =>
    until(() => heard().length > after && heard().at(-1)?.state === state && !heard().at(-1)?.activity, {
      explain: () => JSON.stringify(heard().slice(-5)),
    });

  return {
    ...pi,
    heard,
    rests,
    /** Makes a change, and waits until the graph has left `clean` and come back. */
    async afterSync(change: () => unknown) {
      const before = heard().length;
      await change();
      await until(() =>
        heard()
          .slice(before)
          .some(({ activity }) => activity === "syncing"),
      );
      await rests("clean", before);
    },
    resultsOf: (tool: string) =>
      pi
        .toolResults()
        .filter(({ toolName }) => toolName === tool)
        .map(({ content }) => JSON.stringify(content)),
  };
}

export const rename = (from: string, to: string) => ({
  tool: "bash",
  input: { command: `sed -i 's/\\b${from}\\b/${to}/g' lib.py app.py` },
});

export const callersQuery = (target: string) => ({ query_type: "find_callers", target });

export function giveOwnServer(sandbox: Sandbox, more = {}): void {
  const entry = { command: "cgc", args: ["mcp", "start"], exposure: "direct", ...more };
  writeFiles(sandbox.agentDir, { "mcp.json": JSON.stringify({ mcpServers: { "my-cgc": entry } }) });
}
