// The versions of MCP, with the protocol's own clients.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { commitAll, TINY } from "../support/edits.ts";
import { jsonLines } from "../support/pi.ts";
import { start } from "../support/run.ts";
import { createSandbox, repository, type Sandbox } from "../support/sandbox.ts";

const SERVER = [join(repository, "dist/cli.js"), "mcp", "--tools", "core"];
let sandbox: Sandbox;
let root: string;
beforeEach(() => {
  sandbox = createSandbox();
  root = sandbox.project("app", TINY);
  commitAll(root);
});
afterEach(() => sandbox.dispose());

async function replies(...requests: [method: string, params: object][]) {
  const { child, ended } = start(process.execPath, SERVER, { cwd: root, env: sandbox.env });
  child.stdin.end(
    requests.map(([method, params], id) => JSON.stringify({ jsonrpc: "2.0", id, method, params })).join("\n"),
  );
  return jsonLines((await ended).stdout).sort((a, b) => a.id - b.id);
}

test("a handshake gets the version that it asks for, or else the latest", async () => {
  const asked = ["2025-11-25", "2025-06-18", "2024-11-05", "2031-01-01"];
  const got = await replies(...asked.map((protocolVersion) => ["initialize", { protocolVersion }] as [string, object]));
  expect(got.map(({ result }) => result.protocolVersion)).toEqual([...asked.slice(0, 3), "2025-11-25"]);
});

test("a stateless request of an unknown version is told which there are", async () => {
  const [{ error }] = await replies([
    "tools/list",
    { _meta: { "io.modelcontextprotocol/protocolVersion": "2031-01-01" } },
  ]);
  expect(error).toMatchObject({ code: -32022, data: { supported: expect.arrayContaining(["2026-07-28"]) } });
});

test("a stateless client is answered, and outside a project is asked for its roots", async () => {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: { roots: {} }, versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: SERVER, cwd: sandbox.home, env: sandbox.env }),
  );
  sandbox.onDispose(() => client.close());
  expect((await client.listTools()).tools).toHaveLength(12);
  expect(await client.callTool({ name: "callers", arguments: { symbol: "greet" } })).toMatchObject({
    structuredContent: { uses: [{ file: "app.py", line: 5 }] },
  });
});
