// An MCP server on stdio, asked one thing at a time.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Sandbox } from "../../../test/support/sandbox.ts";

/** As long as Pi waits. */
const LONGEST_CALL_MS = 60_000;

export class NoAnswer extends Error {}

export async function connect(sandbox: Sandbox, root: string, [program, ...args]: string[], env = {}) {
  const child = spawn(program, args, { cwd: root, env: { ...sandbox.env, ...env } });
  const ended = once(child, "exit");
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  // A server that has ended is reported by `request`.
  child.stdin.on("error", () => undefined);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let id = 0;

  async function request(method: string, params: object) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const reply = line.value.startsWith("{") ? JSON.parse(line.value) : {};
      if (reply.error) throw new Error(line.value);
      if (reply.id === id) return reply.result;
    }
    throw new Error(`${program} ended: ${stderr}`);
  }

  /** A server that is too slow is ended, since it may not heed a cancellation. */
  async function call(name: string, given: object) {
    const deadline = setTimeout(() => child.kill("SIGKILL"), LONGEST_CALL_MS);
    try {
      return await request("tools/call", { name, arguments: given });
    } catch (error) {
      if (!child.killed) throw error;
      throw new NoAnswer(`no answer in ${LONGEST_CALL_MS / 1000} s to ${name} ${JSON.stringify(given)}`);
    } finally {
      clearTimeout(deadline);
    }
  }

  const clientInfo = { name: "bench", version: "1" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  return {
    toolNames: async (): Promise<string[]> => (await request("tools/list", {})).tools.map(({ name }) => name),
    call,
    async close() {
      child.stdin.end();
      await ended;
    },
  };
}
