// The served tools as an MCP client meets them: the questions, cgc's tools within one project, and the protocol.
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "@jest/globals";
import { callersQuery } from "../support/agent.ts";
import { commitAll, git, replaceIn, TINY } from "../support/edits.ts";
import { mcpClient } from "../support/mcp.ts";
import { start } from "../support/run.ts";
import { createSandbox, repository, type Sandbox } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

const RELATIONSHIPS = "analyze_code_relationships";
const QUESTIONS = "search outline show symbol callers references callees impact path changes tests".split(" ");

/** Has something for every tool to find, each under a name that holds `word`. */
const sample = (word: string) => ({
  "lib.py": `import os\n\nshared = 1\n\n\nclass Base:\n    def run(self):\n        pass\n\n\nclass Child${word}(Base):\n    def run(self):\n        pass\n\n\ndef greet(name):\n    return name\n`,
  [`${word}.py`]: `import os\nfrom lib import greet\n\n\n@staticmethod\ndef main_${word}(name):\n    shared = 2\n    if name:\n        return greet(name)\n\n\ndef main():\n    main_${word}(1)\n`,
  [`${word}/Api.java`]: `@RestController\n@Service\npublic class Api${word} {\n  @GetMapping("/${word}")\n  public String get${word}() { return ""; }\n}\n`,
  "pom.xml": `<project><groupId>g</groupId><artifactId>${word}</artifactId><version>1</version></project>\n`,
});

const BY_PROJECT: [tool: string, input: object][] = [
  ["find_code", { query: "main" }],
  ["find_dead_code", {}],
  ["find_most_complex_functions", {}],
  ["calculate_cyclomatic_complexity", { function_name: "main" }],
  ["find_java_spring_endpoints", {}],
  ["find_java_spring_beans", {}],
  ["simulate_metrics", {}],
  ["generate_report", {}],
  ...Object.entries({
    find_callers: "greet",
    find_callees: "main",
    find_all_callers: "greet",
    find_all_callees: "main",
    find_importers: "os",
    who_modifies: "shared",
    class_hierarchy: "Base",
    overrides: "run",
    dead_code: "x",
    call_chain: "main->greet",
    module_deps: "os",
    variable_scope: "shared",
    find_complexity: "10",
    find_functions_by_argument: "name",
    find_functions_by_decorator: "@staticmethod",
  }).map(([query_type, target]): [string, object] => [RELATIONSHIPS, { query_type, target }]),
];
const MAY_FIND_NOTHING: [tool: string, input: object][] = [
  ["find_datasource_nodes", {}],
  ["get_repository_stats", {}],
  ["analyze_architectural_evolution", {}],
  ["simulate_architectural_change", { changes: [{ type: "remove_node", node_id: "greet" }] }],
];

/** cgc's own queries for these are not valid there. */
const BROKEN_ON_KUZU = /find_java_spring_beans|find_datasource_nodes/;

describe.each(["falkordb", "kuzudb"] as const)("beside another project on %s", (backend) => {
  let sandbox: Sandbox;
  let [root, neighbour] = ["", ""];
  let client: Awaited<ReturnType<typeof mcpClient>>;

  beforeAll(async () => {
    sandbox = createSandbox({ backend });
    root = sandbox.project("app", sample("ours"));
    neighbour = sandbox.project("app2", sample("theirs"));
    commitAll(root);
    git(root, "worktree", "add", "-q", ".worktrees/x");
    const worktree = sandbox.project("app/.worktrees/x", { ...sample("theirs") });
    for (const project of [neighbour, worktree, root]) await sandbox.piCgc(["index"], project);
    client = await mcpClient(sandbox, root);
  });
  afterAll(() => sandbox.dispose());

  test("every tool answers about this project alone", async () => {
    for (const [tool, input] of [...BY_PROJECT, ...MAY_FIND_NOTHING]) {
      if (backend === "kuzudb" && BROKEN_ON_KUZU.test(JSON.stringify([tool, input]))) {
        await expect(client.text(tool, input)).rejects.toThrow(/(Binder|Parser) exception/);
        continue;
      }
      let text = await client.text(tool, input);
      if (tool === "generate_report") text = readFileSync(join(root, "CGC_REPORT.md"), "utf8");
      const [ours, others] = [/ours/.test(text), /.{0,80}(theirs|app2|worktrees).{0,80}/.exec(text)?.[0]];
      const mustFind = BY_PROJECT.some((each) => each[1] === input);
      expect({ tool, input, others, found: ours || !mustFind }).toEqual({
        tool,
        input,
        others: undefined,
        found: true,
      });
    }
  });

  test("a repo_path may be relative or a link, another project's is labelled, and an unknown one is refused", async () => {
    const ask = (repo_path: string) => client.text("find_code", { query: "main", repo_path });
    symlinkSync(root, join(sandbox.folder, "link"));
    for (const path of [".", join(sandbox.folder, "link"), `${root}/`]) {
      expect(await ask(path)).toMatch(/^(?!.*(theirs|not this session)).*main_ours/);
    }
    for (const path of [neighbour, "../app2", ".worktrees/x"]) {
      expect(await ask(path)).toMatch(/main_theirs.*not this session's project, so its graph may be stale/);
    }
    await expect(ask(sandbox.project("new", TINY))).rejects.toThrow(/never been indexed/);
    await expect(ask("nowhere")).rejects.toThrow(/does not exist/);
    const inWorktree = await client.text(RELATIONSHIPS, { ...callersQuery("greet"), repo_path: ".worktrees/x" });
    expect(inWorktree).toMatch(/main_theirs.*may be stale.*call edges are incomplete/);
  });

  test("a mistyped graph_name makes no graph, and is not remembered", async () => {
    const asked = client.text("find_code", { query: "main", graph_name: "typo" });
    if (backend === "falkordb") await expect(asked).rejects.toThrow(/no graph named 'typo'/);
    else expect(await asked).toContain("main_ours");
    expect(await client.text("list_graphs")).not.toContain("typo");
    expect(await client.text("find_code", { query: "main" })).toContain("main_ours");
  });

  test("nodes, edges and paths serialise, and a failure carries its cause", async () => {
    const [row] = await client.rows("MATCH p = (n:Function {name: 'main_ours'})-[e:CALLS]->() RETURN n, e, p LIMIT 1");
    expect(row).toMatchObject({ n: { name: "main_ours" }, e: { line_number: 9 }, p: expect.any(Object) });
    await expect(client.rows("MATCH (n) RETURN nosuchfunction(n)")).rejects.toThrow(/nosuchfunction/i);
  });

  test("a report replaces only an earlier report", async () => {
    const before = readFileSync(join(root, "lib.py"), "utf8");
    for (const output_path of ["lib.py", join(root, "lib.py")]) {
      await expect(client.text("generate_report", { output_path })).rejects.toThrow(/not an earlier report/);
    }
    expect(readFileSync(join(root, "lib.py"), "utf8")).toBe(before);
    for (const _ of [1, 2]) expect(await client.text("generate_report", { output_path: "r.md" })).toContain("r.md");
  });

  test("a graph that cgc has deleted is not answered from, and add_code_to_graph indexes the whole project", async () => {
    await until(
      async () => (await sandbox.cgc(["delete", root, "--yes"], root, { ALLOW_DB_DELETION: "true" })).code === 0,
    );
    await expect(client.text("find_code", { query: "main" })).rejects.toThrow(/graph/);
    const { job_id } = await client.json("add_code_to_graph", { repo_path: join(root, "ours") });
    await until(async () => (await client.json("check_job_status", { job_id })).job.status !== "running");
    expect((await client.json("list_jobs")).jobs).toMatchObject([{ job_id, status: "completed", path: root }]);
    expect(await client.text("find_code", { query: "main" })).toMatch(/^(?!.*Note:).*main_ours/);
    expect(await client.rows("MATCH (r:Repository) WHERE r.path ENDS WITH '/ours' RETURN r.path")).toEqual([]);
    expect([root, join(root, "ours")].filter((folder) => existsSync(join(folder, ".cgcignore")))).toEqual([]);
  });
});

describe("the questions", () => {
  let sandbox: Sandbox;
  afterEach(() => sandbox.dispose());

  test("the core tools fit in 7 KB, and answer with no graph, just after an edit", async () => {
    sandbox = createSandbox();
    const root = sandbox.project("app", TINY);
    const client = await mcpClient(sandbox, root, { args: ["--tools", "core"] });
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual([...QUESTIONS, "execute_cypher_query"]);
    expect(JSON.stringify(tools).length).toBeLessThan(7000);
    expect(tools.filter((tool) => !tool.outputSchema || !tool.annotations?.readOnlyHint)).toEqual([]);
    expect(client.getInstructions()).toMatch(/who uses it/);

    replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
    expect(await client.callTool({ name: "callers", arguments: { symbol: "hail", file: null } })).toMatchObject({
      content: [{ text: "hail lib.py:1\nsure:\napp.py\n  5 main: return hail('you')" }],
      structuredContent: { uses: [{ file: "app.py", line: 5, in: "main", certainty: "sure" }], total: 1 },
    });
    expect(await client.text("symbol", { symbol: "hail", file: join(root, "lib.py") })).toContain("def hail(name)");
    expect(await client.text("callees", { symbol: "main" })).toContain("hail lib.py:1");
    expect(await client.text("impact", { symbol: "hail", depth: 1 })).toContain("5 main");
    expect(await client.text("path", { from: "main", to: "hail" })).toContain("1 step, sure");
    expect(await client.text("callers", { symbol: "main" })).toContain("no use of it was found");

    await expect(client.text("callers", { symbol: "hial" })).rejects.toThrow(/Did you mean: hail/);
    await expect(client.text("callers", { name: "hail" })).rejects.toThrow(/needs symbol.*no argument "name"/);
    await expect(client.text("callers", { symbol: "hail", limit: "9" })).rejects.toThrow(
      /limit must be a whole number/,
    );
    await expect(client.text("find_code", { query: "hail" })).rejects.toThrow(/not one of the core tools/);
    expect(existsSync(join(sandbox.home, ".codegraphcontext"))).toBe(false);
  });

  test("find_callers has the calls that cgc's edges miss, and never those of a namesake", async () => {
    sandbox = createSandbox();
    const root = sandbox.project("app", {
      "a/store.ts": "export function open(n: number) {}\n",
      "b/store.ts": "export function open(n: number) {}\n",
      "b/store.test.ts": 'import { open as start } from "./store";\nstart(1);\n',
    });
    await sandbox.piCgc(["index"], root);
    const client = await mcpClient(sandbox, root);
    await client.listTools();
    const callers = async (context?: string) =>
      (await client.json(RELATIONSHIPS, { ...callersQuery("open"), context })).results;
    for (const context of [undefined, "b/store.ts", join(root, "b/store.ts")]) {
      expect(await callers(context)).toMatchObject({
        target_file_path: join(root, "b/store.ts"),
        results: [{ caller_file_path: join(root, "b/store.test.ts"), call_line_number: 2, certainty: "sure" }],
      });
    }
    expect((await callers("a/store.ts")).results).toEqual([]);
    expect(await client.callersOf("opne")).toMatch(/Found 0.*Did you mean: open/);
    expect(await client.text("simulate_metrics")).toMatch(/edges are incomplete.*"impact"/);
    const cypher = {
      name: "execute_cypher_query",
      arguments: { cypher_query: "MATCH ()-[c:CALLS]->() RETURN count(c)" },
    };
    expect((await client.callTool(cypher)).structuredContent).toMatchObject({
      results: [{}],
      notes: [expect.stringContaining("edges are incomplete")],
    });
  });

  test.each(["falkordb", "kuzudb"] as const)(
    "on %s, deeper calls, chains and dead code rest on the binder",
    async (backend) => {
      sandbox = createSandbox({ backend });
      const root = sandbox.project("app", {
        "deep.py": "def bottom(): pass\n\n@cached\ndef passed(): pass\n\ndef dead(): pass\n",
        "top.py":
          "from deep import bottom as low, passed\ndef middle(): low(1)\ndef top(): middle()\nHOOKS = [passed, top]\n",
      });
      await sandbox.piCgc(["index"], root);
      const client = await mcpClient(sandbox, root);
      const results = async (query_type, target, more = {}) =>
        (await client.json(RELATIONSHIPS, { query_type, target, ...more })).results.results;
      const [deep, top] = [join(root, "deep.py"), join(root, "top.py")];
      const toBottom = { caller_name: "middle", caller_path: top, callee_name: "bottom", callee_path: deep, line: 2 };
      const toMiddle = { caller_name: "top", callee_name: "middle", line: 3, certainty: "sure" };
      expect(await results("find_all_callers", "bottom", { depth: 2 })).toMatchObject([toBottom, toMiddle]);
      expect(await results("find_all_callees", "top")).toMatchObject([toMiddle, toBottom]);
      expect(await results("find_all_callees", "top", { depth: 1 })).toMatchObject([toMiddle]);
      expect(await results("call_chain", "top->bottom")).toMatchObject([
        {
          function_chain: [
            { name: "top", path: top, line_number: 3 },
            { name: "middle" },
            { name: "bottom", path: deep },
          ],
          call_details: [{ call_line: 3 }, { call_line: 2, args: ["1"], full_call_name: "low" }],
          chain_length: 2,
        },
      ]);
      const dead = { potentially_unused_functions: [{ function_name: "dead" }], total_count: 1 };
      expect([await results("dead_code", "x"), (await client.json("find_dead_code")).results]).toMatchObject([
        dead,
        dead,
      ]);
    },
  );

  test("with no cgc, all tools are the questions", async () => {
    sandbox = createSandbox({ env: { CGC_EXECUTABLE: "/nowhere/cgc" } });
    const client = await mcpClient(sandbox, sandbox.project("app", TINY));
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(QUESTIONS);
  });

  test("started outside a project, the server follows the client's roots", async () => {
    sandbox = createSandbox();
    const [one, two] = [sandbox.project("one", TINY), sandbox.project("two", { "go.mod": "module m\n", ...TINY })];
    replaceIn(two, "app.py", "main", "second");
    const roots = [one];
    const client = await mcpClient(sandbox, sandbox.home, { roots });
    expect(await client.text("callers", { symbol: "greet" })).toContain("5 main");
    roots.push(two);
    await client.sendRootsListChanged();
    expect(await client.text("callers", { symbol: "greet" })).toContain("5 second");

    const lost = await mcpClient(sandbox, sandbox.home);
    expect((await lost.listTools()).tools).toHaveLength(40);
    await expect(lost.text("callers", { symbol: "greet" })).rejects.toThrow(/^(?!.*\/cgc ).*home folder/);
  });

  test("a batch gets a batch, and a line that is no request gets an error", async () => {
    sandbox = createSandbox();
    const cli = [join(repository, "dist/cli.js"), "mcp"];
    const { child, ended } = start(process.execPath, cli, { cwd: sandbox.project("app", TINY), env: sandbox.env });
    const request = (id: number | undefined, method: string) => ({ jsonrpc: "2.0", id, method });
    const batch = [request(1, "ping"), request(undefined, "notifications/initialized"), request(2, "nonsense")];
    child.stdin.end([JSON.stringify(batch), "{", "[]"].join("\n"));
    const lines = (await ended).stdout.trim().split("\n");
    expect(lines.map((line) => JSON.parse(line))).toEqual(
      expect.arrayContaining([
        [expect.objectContaining({ id: 1, result: {} }), expect.objectContaining({ id: 2, error: expect.any(Object) })],
        expect.objectContaining({ error: expect.objectContaining({ code: -32700 }) }),
        expect.objectContaining({ error: expect.objectContaining({ code: -32600 }) }),
      ]),
    );
  });
});
