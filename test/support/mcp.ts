// The MCP SDK's own client, on `pi-cgc mcp` or on cgc's server.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { callersQuery } from "./agent.ts";
import type { Env } from "./run.ts";
import { repository, type Sandbox } from "./sandbox.ts";

interface Options {
  which?: "ours" | "cgc";
  env?: Env;
  args?: string[];
  /** Read whenever the server asks. */
  roots?: string[];
}

export async function mcpClient(sandbox: Sandbox, cwd: string, { which, env, args: more = [], roots }: Options = {}) {
  const [command = "", ...args] =
    which === "cgc" ? ["cgc", "mcp", "start"] : [process.execPath, join(repository, "dist/cli.js"), "mcp", ...more];
  const client = new Client(
    { name: "test", version: "1" },
    roots && { capabilities: { roots: { listChanged: true } } },
  );
  if (roots) {
    const named = () => roots.map((root) => ({ uri: pathToFileURL(root).href }));
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: named() }));
  }
  const all = { ...sandbox.env, ...env } as Record<string, string>;
  const transport = new StdioClientTransport({ command, args, cwd, env: all, stderr: "ignore" });
  await client.connect(transport);
  sandbox.onDispose(() => client.close());

  /** The answer, then its notes. Rejects with the cause of a failure. */
  async function parts(name: string, input = {}, signal?: AbortSignal): Promise<string[]> {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 240_000, signal });
    const texts = (result.content as { text: string }[]).map(({ text }) => text);
    if (result.isError) throw new Error(texts.join("\n"));
    return texts;
  }
  const text = async (name: string, input = {}) => (await parts(name, input)).join("\n").replace(/\s+/g, " ");
  const json = async (name: string, input = {}) => JSON.parse((await parts(name, input))[0] ?? "");
  return Object.assign(client, {
    pid: transport.pid,
    parts,
    text,
    json,
    callersOf: (target: string) => text("analyze_code_relationships", callersQuery(target)),
    /** Rows from the graph itself, which find_callers does not read. */
    rows: async (cypher_query: string) => (await json("execute_cypher_query", { cypher_query })).results,
  });
}
