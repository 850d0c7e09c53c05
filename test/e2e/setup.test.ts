// From an empty HOME to an agent that can ask the graph, in Pi and in a shell.
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { commitAll, TINY } from "../support/edits.ts";
import { piTerminal } from "../support/pi.ts";
import { createSandbox, type Sandbox, venv, writeFiles } from "../support/sandbox.ts";

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

const settingsFile = () => join(sandbox.agentDir, "cgc.json");
const saved = () => JSON.parse(readFileSync(settingsFile(), "utf8"));

/** A real install takes minutes, so test/long/install does that. This uv links the real cgc into a folder off PATH. */
const LINKING_UV = `#!/bin/sh
if [ "$2" = install ]; then while [ -e ~/held ]; do sleep 0.1; done; mkdir -p ~/.local/bin && ln -s ${venv}/bin/cgc ~/.local/bin/cgc; else echo ~/.local/bin; fi`;

function withoutCgc(uv?: string): string {
  sandbox = createSandbox();
  const bin = join(sandbox.folder, "bin");
  writeFiles(bin, { uv: uv ?? null });
  if (uv) chmodSync(join(bin, "uv"), 0o755);
  const hasNone = (folder: string) => !["cgc", "uv", "pipx"].some((name) => existsSync(join(folder, name)));
  sandbox.env.PATH = [bin, ...sandbox.env.PATH.split(delimiter).filter(hasNone)].join(delimiter);
  const root = sandbox.project("app", TINY);
  commitAll(root);
  return root;
}

test("/cgc setup asks once, and the model's call of callers is answered while cgc still installs", async () => {
  const root = withoutCgc(LINKING_UV);
  const script = [{ tool: "mcp__codegraph__callers", input: { symbol: "greet" } }, "asked"];
  const pi = piTerminal(sandbox, root, { script, columns: 200 });
  await pi.waitFor(/cgc unavailable: .*\/cgc setup/);

  await pi.submit("/cgc setup");
  await pi.waitFor(/1\. Give Pi's agent[\s\S]*2\. Install codegraphcontext==0\.6\.13.*\n.*3\. Index .*app/);
  expect([existsSync(settingsFile()), existsSync(join(sandbox.home, ".local"))]).toEqual([false, false]);
  writeFiles(sandbox.home, { held: "" });
  pi.press("Down", "Enter");
  await pi.waitFor("The agent has the questions now. Installing cgc");

  await pi.submit("who calls greet?");
  await pi.waitFor("asked");
  expect(pi.toolResults()).toMatchObject([
    { isError: false, content: [{ text: expect.stringMatching(/app\.py\s+5 main/) }] },
  ]);
  const request = JSON.stringify(pi.requests()[0]);
  expect(request).toContain("After your edits, ask `changes`");
  expect(new Set(request.match(/mcp__codegraph__\w+/g)).size).toBe(12);
  writeFiles(sandbox.home, { held: null });
  await pi.waitFor(/cgc indexed 2 files.*Setup is complete\. The agent has the graph's tools/);

  await pi.submit("/cgc callees main");
  await pi.waitFor(/5 greet lib\.py:1/);
  await pi.submit("/cgc setup");
  await pi.waitFor("there is nothing to do");
});

test("pi-cgc setup changes nothing unasked, and with --yes prints an entry that another client can start", async () => {
  const root = withoutCgc(LINKING_UV);
  expect(await sandbox.piCgc(["setup"], root)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/2\. Install.*--yes/s),
  });
  expect(readdirSync(sandbox.agentDir)).toEqual([]);

  const { code, stdout } = await sandbox.piCgc(["-C", root, "setup", "--yes"], sandbox.home);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^cgc indexed 2 files/)]);
  expect(stdout).not.toContain("/cgc ");
  expect(saved()).toEqual({
    cgc: { executable: join(sandbox.home, ".local/bin/cgc") },
    mcp: { serve: true, tools: "core", exposure: "direct" },
    agent: { guidance: true, editNotes: true, searchNotes: true },
  });

  const entry = JSON.parse(stdout.slice(stdout.indexOf("{"))).mcpServers.codegraph;
  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StdioClientTransport({ ...entry, cwd: root, env: sandbox.env }));
  sandbox.onDispose(() => client.close());
  expect((await client.listTools()).tools.filter((tool) => tool.outputSchema)).toEqual([]);
  expect(await client.callTool({ name: "callers", arguments: { symbol: "greet" } })).toEqual({
    content: [{ type: "text", text: expect.stringMatching(/sure:\napp\.py\n {2}5/) }],
  });
});

test("where the settings name a cgc that is not there, setup says so and installs no other", async () => {
  const root = withoutCgc(LINKING_UV);
  const ran = await sandbox.piCgc(["setup", "--yes"], root, { CGC_EXECUTABLE: "/nowhere/cgc" });
  expect([ran.code, ran.stderr]).toEqual([1, expect.stringMatching(/\/nowhere\/cgc.*unset them/)]);
  expect(existsSync(join(sandbox.home, ".local"))).toBe(false);
});

test.each([
  [
    "neither uv nor pipx, it prints the commands",
    undefined,
    "pipx install codegraphcontext==0.6.13 && pipx runpip codegraphcontext install tree-sitter-language-pack==0.13.0",
  ],
  ["neither uv nor pipx, it says where to get them", undefined, "uv (https://docs.astral.sh/uv/) or pipx (https://"],
  ["an installer that fails, it gives the cause", "#!/bin/sh\necho no route to the index >&2; exit 2", "no route"],
])("with %s, and the agent gets the questions all the same", async (_, uv, text) => {
  const root = withoutCgc(uv);
  const ran = await sandbox.piCgc(["setup", "--yes"], root);
  expect([ran.code, ran.stderr, saved().mcp.serve, saved().cgc]).toEqual([
    1,
    expect.stringContaining(text),
    true,
    undefined,
  ]);
});
