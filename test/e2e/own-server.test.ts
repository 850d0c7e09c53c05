// A `cgc mcp start` from the user's mcp.json works as it would without us.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { callersQuery, giveOwnServer, piFollowed, rename } from "../support/agent.ts";
import { replaceIn, TINY } from "../support/edits.ts";
import { ownServer } from "../support/holders.ts";
import { liveSession } from "../support/live.ts";
import { piTerminal } from "../support/pi.ts";
import { createSandbox, type Sandbox, writeFiles } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

const TOOL = "mcp__my_cgc__analyze_code_relationships";
const callersOf = (target: string) => ({ tool: TOOL, input: callersQuery(target) });
let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

async function indexed(backend: "falkordb" | "kuzudb") {
  sandbox = createSandbox({ backend });
  const root = sandbox.project("app", TINY);
  await sandbox.piCgc(["index"], root);
  return root;
}

test("on FalkorDB it answers rightly in 6 of 6 starts, after our sync beside it, and no process is left", async () => {
  const root = await indexed("falkordb");
  giveOwnServer(sandbox);
  for (let start = 1, name = "greet"; start <= 6; start++) {
    replaceIn(root, ["lib.py", "app.py"], name, `greet${start}`);
    name = `greet${start}`;
    // Serving is asked for, and must not start a second server.
    const pi = piFollowed(sandbox, root, { script: [callersOf(name), "done"], env: { CGC_MCP_SERVE: "true" } });
    await pi.rests("clean");
    await pi.prompt("who calls it?");
    expect(pi.resultsOf(TOOL)).toEqual([expect.stringContaining("main")]);
    expect(sandbox.processes().filter(({ command }) => /keeper|relay/.test(command))).toEqual([]);
    await pi.quit();
    await until(() => sandbox.processes().length === 0, { explain: () => JSON.stringify(sandbox.processes()) });
  }
});

test("on Kuzu it makes us busy, and with staleNotes its results name the stale files", async () => {
  const root = await indexed("kuzudb");
  giveOwnServer(sandbox);
  writeFiles(sandbox.agentDir, { "settings.json": '{"defaultTools": ["+codemode"]}' });
  const code = `const { content } = await tools.${TOOL}(${JSON.stringify(callersQuery("greet"))});
    return content.length + " parts: " + content[1].text;`;
  const afterEdit = [callersOf("greet"), { tool: "codemode", input: { code } }, "done"];
  const script = [callersOf("greet"), rename("greet", "hail"), "done", ...afterEdit];
  const pi = piFollowed(sandbox, root, { script, env: { CGC_AGENT_STALE_NOTES: "true" } });
  await pi.rests("busy");
  await pi.prompt("rename it");
  await until(() => pi.heard().at(-1)?.drift.modified === 2);
  await pi.prompt("who calls it?");
  const [fresh, stale] = pi.resultsOf(TOOL);
  expect(fresh).toContain("main");
  expect(fresh).not.toContain("Note:");
  expect(stale).toMatch(/main.*Note: .*app\.py.*lib\.py/);
  expect(pi.resultsOf("codemode")).toEqual([expect.stringMatching(/2 parts: Note: /)]);
});

test("its env chooses the database, before and after setup, and what it hides stays hidden", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", TINY);
  const database = join(sandbox.home, "mine/graph");
  giveOwnServer(sandbox, {
    env: { DEFAULT_DATABASE: "kuzudb", CGC_RUNTIME_DB_PATH: "$HOME/mine/graph" },
    exposure: "hidden",
    toolExposure: { find_code: "direct" },
  });
  expect(await sandbox.piCgc(["setup", "--yes"], root)).toMatchObject({ code: 0 });
  expect(await sandbox.status(root)).toMatchObject({ state: "clean", backend: "kuzudb", database });

  const find = { tool: "mcp__codegraph__find_code", input: { query: "hail" } };
  const pi = piFollowed(sandbox, root, { script: [rename("greet", "hail"), find, "done"] });
  await pi.rests("clean");
  await pi.prompt("rename it and find it");
  expect(pi.resultsOf(find.tool)).toEqual([expect.stringContaining("lib.py")]);
  expect(new Set(JSON.stringify(pi.requests()[0]).match(/mcp__\w+__\w+/g))).toEqual(new Set([find.tool]));
  expect(existsSync(join(sandbox.home, ".codegraphcontext/global/db/falkordb"))).toBe(false);
});

test("a bad value in its env is named as the cause", async () => {
  sandbox = createSandbox();
  giveOwnServer(sandbox, { env: { FALKORDB_PORT: "not-a-port" } });
  expect(await sandbox.status(sandbox.project("app", TINY))).toMatchObject({
    reason: "misconfigured",
    message: expect.stringContaining("FALKORDB_PORT is 'not-a-port'"),
  });
});

test("/cgc setup changes nothing on a no, and after a yes the served tools take over", async () => {
  const root = await indexed("kuzudb");
  giveOwnServer(sandbox, { description: "mine" });
  const config = () => JSON.parse(readFileSync(join(sandbox.agentDir, "mcp.json"), "utf8")).mcpServers["my-cgc"];
  const served = { tool: "mcp__codegraph__analyze_code_relationships", input: callersQuery("greet") };
  const pi = piTerminal(sandbox, root, { script: [served, "asked"], columns: 200 });
  await pi.waitFor(/cgc mcp start[\s\S]*\/cgc setup/);

  await pi.submit("/cgc setup");
  await pi.waitFor('set "enabled": false on the server my-cgc');
  pi.press("Enter");
  await pi.waitFor("nothing was changed");
  expect(config().enabled).toBeUndefined();

  await pi.submit("/cgc setup");
  await pi.waitFor('set "enabled": false');
  pi.press("Down", "Enter");
  await pi.waitFor("Setup is complete");
  expect(config()).toMatchObject({ enabled: false, description: "mine" });

  await pi.submit("who calls it?");
  await pi.waitFor("asked");
  expect(JSON.stringify(pi.toolResults())).toContain("main");
});

test("a redis of ours stays up for a foreign client, past our end, and is saved and stopped when it leaves", async () => {
  const root = await indexed("falkordb");
  const session = liveSession(sandbox, root);
  await session.settled();
  const server = await ownServer(sandbox, root);
  replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
  await session.look();
  await session.stop();

  expect(await server.callersOf("hail")).toContain("main");
  const other = sandbox.project("other", TINY);
  await sandbox.cgc(["index", "."], other);
  await server.stop();
  await until(() => sandbox.processes().length === 0, { explain: () => JSON.stringify(sandbox.processes()) });
  expect(await sandbox.status(other)).toMatchObject({ state: "clean" });
});

test.each([
  // Not in the entry's env, which would apply to us too.
  ["has fallen back to Kuzu", { command: "env", args: ["FALKORDB_PORT=not-a-port", "cgc", "mcp", "start"] }],
  ["has lost its redis", undefined],
])("we say how to reconnect when it %s", async (_, entry) => {
  const root = await indexed("falkordb");
  const first = entry ? undefined : await ownServer(sandbox, root);
  giveOwnServer(sandbox, entry);
  const pi = piTerminal(sandbox, root, { columns: 200 });
  if (first) {
    await pi.waitFor(/cgc \S* ?ready/);
    await first.stop();
    replaceIn(root, "lib.py", "return name", "return 1");
  }
  await pi.waitFor("/mcp reconnect my-cgc");
});
