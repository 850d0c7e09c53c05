// cgc's MCP server, hosted by the bridge: always fresh or labelled, and shared with everybody.
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { callersQuery, piFollowed, rename } from "../support/agent.ts";
import { replaceIn, TINY } from "../support/edits.ts";
import { databaseOf, listing, ownServer } from "../support/holders.ts";
import { mcpClient } from "../support/mcp.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

const TOOL = "mcp__codegraph__analyze_code_relationships";
const SERVE = { CGC_MCP_SERVE: "true", CGC_MCP_EXPOSURE: "direct" };
const direct = (target: string) => ({ tool: TOOL, input: callersQuery(target) });
const scripted = (target: string) => ({
  tool: "codemode",
  input: { code: `return await tools.${TOOL}(${JSON.stringify(callersQuery(target))});` },
});

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

/** Renames the function again and again, asking for its callers in the very next tool call. */
function renames(count: number, ask: (target: string) => object, from = "greet", stem = "name") {
  const name = (at: number) => (at === 0 ? from : `${stem}${at}`);
  return [
    ...Array.from({ length: count }, (_, at) => [rename(name(at), name(at + 1)), ask(name(at + 1))]).flat(),
    "done",
  ];
}

function expectFresh(results: string[], count: number): void {
  expect(results).toHaveLength(count);
  for (const result of results) expect(result).toMatch(/^(?!.*Note:).*caller_function.{1,12}main/);
}

const connect = (cwd: string, which: "ours" | "cgc", env = {}) => mcpClient(sandbox, cwd, { which, env });

describe.each(["falkordb", "kuzudb"] as const)("on %s", (backend) => {
  test.each([
    ["direct", direct, TOOL],
    ["codemode", scripted, "codemode"],
  ])("the call after a rename is right 10 times of 10 under %s exposure", async (exposure, ask, tool) => {
    sandbox = createSandbox({ backend });
    const root = sandbox.project("app", TINY);
    await sandbox.piCgc(["index"], root);
    const pi = piFollowed(sandbox, root, { script: renames(10, ask), env: { ...SERVE, CGC_MCP_EXPOSURE: exposure } });
    await pi.prompt("go");
    expectFresh(pi.resultsOf(tool), 10);
    const toolChanges = pi
      .requests()
      .at(-1)
      .messages.filter(({ role }) => role === "system");
    expect(toolChanges).toHaveLength(1);
    await pi.quit();
    await until(() => sandbox.processes().length === 0, { explain: () => JSON.stringify(sandbox.processes()) });
  });

  test("three Pi processes and the cgc CLI share the database", async () => {
    sandbox = createSandbox({ backend });
    const [app, app2] = [sandbox.project("app", TINY), sandbox.project("app2", TINY)];
    for (const root of [app, app2]) await sandbox.piCgc(["index"], root);
    const appends = Array.from({ length: 4 }, (_, at) => [
      {
        tool: "write",
        input: { path: `own${at}.py`, content: `def own${at}():\n    pass\n\n\ndef main():\n    own${at}()\n` },
      },
      direct(`own${at}`),
    ]);
    const windows = [
      piFollowed(sandbox, app, { script: renames(4, direct), env: SERVE }),
      piFollowed(sandbox, app, { script: [...appends.flat(), "done"], env: SERVE }),
      piFollowed(sandbox, app2, { script: renames(4, direct, "greet", "other"), env: SERVE }),
    ];
    async function queryNowAndThen() {
      for (const pi of windows) {
        await until(() => pi.toolResults().length > 1);
        const { code, stdout } = await sandbox.cgc(["query", "MATCH (r:Repository) RETURN count(r) AS projects"], app);
        expect({ code, stdout }).toMatchObject({ code: 0, stdout: expect.stringContaining('"projects": 2') });
      }
    }
    const queried = queryNowAndThen();
    const work = windows.map(async (pi) => {
      await pi.prompt("go");
      await queried;
      await pi.rests("clean");
      expect((await pi.quit()).code).toBe(0);
    });
    await Promise.all(work);

    for (const pi of windows) {
      expect(pi.toolResults().filter(({ isError }) => isError)).toEqual([]);
      expect(pi.resultsOf(TOOL)).toEqual(Array(4).fill(expect.stringMatching(/caller_function.{1,12}main|Note:/)));
      expect(
        pi.heard().filter(({ state, reason }) => !["clean", "drift"].includes(state) && reason !== "unchecked"),
      ).toEqual([]);
    }
    await until(() => sandbox.processes().length === 0, { explain: () => JSON.stringify(sandbox.processes()) });
    expect(listing(join(databaseOf(sandbox), "..")).map((line) => line.split(" ")[0])).toEqual([backend]);
    for (const root of [app, app2]) {
      expect(await sandbox.dump(root, { onlyRoot: true })).toEqual(await sandbox.freshDump(root, { onlyRoot: true }));
    }
  });

  test("the MCP SDK's client gets the same tools and answers as from cgc mcp start", async () => {
    sandbox = createSandbox({ backend });
    const root = sandbox.project("app", {
      ...TINY,
      "lib.py": 'def greet(name):\n    """Says hello."""\n    return name\n',
    });
    await sandbox.piCgc(["index"], root);
    async function everything(which: "ours" | "cgc") {
      const client = await connect(root, which);
      const all = [
        await client.listTools(),
        await client.json("analyze_code_relationships", callersQuery("greet")),
        await client.json("analyze_code_relationships", { query_type: "find_callees", target: "main" }),
        await client.text("find_code", { query: "greet" }),
        await client.json("find_dead_code"),
        await client.text("list_indexed_repositories"),
        await client.text("calculate_cyclomatic_complexity", { function_name: "main" }),
        await client.text("execute_cypher_query", { cypher_query: "MATCH (f:File) RETURN f.name ORDER BY f.name" }),
      ];
      await client.close();
      await until(() => sandbox.processes().length === 0);
      return all;
    }
    const [{ tools }, callers, callees, ...ours] = await everything("ours");
    expect(ours[0]).toContain("main");
    const [theirs, ...rest] = await everything("cgc");
    // All that we add: five tools, what is said about each tool, and how sure each call is.
    expect(tools.slice(11).map(({ annotations, outputSchema, ...tool }) => tool)).toEqual(theirs.tools);
    for (const row of [...callers.results.results, ...callees.results.results]) {
      expect(row).toMatchObject({ certainty: "sure", kind: "call" });
      delete row.certainty;
      delete row.kind;
    }
    expect([callers, callees, ...ours]).toEqual(rest);
  });
});

test("answers are about this root alone, stale ones are labelled, and trouble is an error", async () => {
  sandbox = createSandbox({ backend: "kuzudb" });
  const root = sandbox.project("app", TINY);
  const neighbour = sandbox.project("app2", { ...TINY, "app.py": TINY["app.py"].replace("main", "intruder") });
  const client = await connect(root, "ours", { CGC_LIFECYCLE_SYNC_ON_START: "false" });
  expect((await client.listTools()).tools.length).toBeGreaterThan(20);
  await expect(client.callersOf("greet")).rejects.toThrow(/no graph yet/);
  expect(listing(join(sandbox.home, ".codegraphcontext"))).toEqual([]);

  for (const project of [neighbour, root]) await sandbox.piCgc(["index"], project);
  expect(await client.callersOf("greet")).toMatch(/^(?!.*intruder).*main/);
  expect(await client.text("analyze_code_relationships", { ...callersQuery("greet"), repo_path: neighbour })).toContain(
    "intruder",
  );
  expect(await client.text("execute_cypher_query", { cypher_query: "MATCH (f:Function) RETURN f.name" })).toContain(
    "intruder",
  );
  await expect(client.text("watch_directory", { repo_path: root })).rejects.toThrow(/already keeps/);
  await expect(client.text("analyze_code_relationships", { query_type: "nonsense", target: "x" })).rejects.toThrow(
    /nonsense/,
  );

  replaceIn(root, "lib.py", "return name", "return 1");
  expect(await client.callersOf("greet")).toMatch(/main.*Note: .*lib\.py/);

  const server = await ownServer(sandbox, root);
  await expect(client.callersOf("greet")).rejects.toThrow(/lock/);
  await server.stop();
  expect(await client.callersOf("greet")).toContain("main");
});

test("a job of cgc's own keeps the database open until it is done", async () => {
  sandbox = createSandbox({ backend: "kuzudb" });
  const root = sandbox.project("app", TINY);
  const modules = Array.from({ length: 25 }, (_, at) => [`m${at}.py`, `import os\n\n\ndef f${at}(a):\n    pass\n`]);
  const library = sandbox.project("app/vendor", Object.fromEntries(modules));
  sandbox.project("app", { ".gitignore": "vendor/\n" });
  await sandbox.piCgc(["index"], root);
  const client = await connect(root, "ours");
  const [, job_id] = /job_id\W+([\w-]+)/.exec(await client.text("add_code_to_graph", { repo_path: library })) ?? [];
  await until(async () => !/running|pending/.test(await client.text("check_job_status", { job_id })));
  expect(await client.text("check_job_status", { job_id })).toContain("completed");
  expect(await client.callersOf("greet")).toContain("main");
  await client.close();
  expect(await sandbox.status(library)).toMatchObject({ state: "clean", root: library });
});
