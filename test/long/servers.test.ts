// A team's database on a server: real Neo4j and real FalkorDB, on loopback.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { describeExactness } from "../e2e/exactness.ts";
import { callersQuery, piFollowed } from "../support/agent.ts";
import { replaceIn, TINY } from "../support/edits.ts";
import { liveSession } from "../support/live.ts";
import { writeFiles } from "../support/sandbox.ts";
import { filesHolding } from "../support/secrets.ts";
import { createServerSandbox, PASSWORD } from "../support/servers.ts";

const BACKENDS = ["falkordb-remote", "neo4j"] as const;
const WRONG = "not-the-right-one";
const WAYS = ["auto", "off"];

/** Files that import the same modules, each in another order. */
function importers(count: number): Record<string, string> {
  const names = Array.from({ length: count }, (_, at) => `m${at}`);
  const imports = (from: number) => [...names.slice(from), ...names.slice(0, from)].map((name) => `import ${name}\n`);
  return Object.fromEntries(
    names.map((name, at) => [`${name}.py`, `${imports(at).join("")}def ${name}():\n    pass\n`]),
  );
}

for (const backend of BACKENDS) describeExactness(backend);

describe.each(BACKENDS)("with a server of %s", (backend) => {
  const sandbox = createServerSandbox(backend);
  const passwordKey = backend === "neo4j" ? "NEO4J_PASSWORD" : "FALKORDB_PASSWORD";
  const cache = join(sandbox.home, ".cache");
  let server: Awaited<ReturnType<typeof sandbox.startServer>>;
  beforeAll(async () => {
    server = await sandbox.startServer();
  });
  afterAll(sandbox.dispose);

  async function expectExact(root: string): Promise<void> {
    const lines = { onlyRoot: true };
    expect(await sandbox.dump(root, lines)).toEqual(await sandbox.freshDump(root, lines));
  }

  async function indexed(name: string): Promise<string> {
    const root = sandbox.project(name, TINY);
    expect(await sandbox.piCgc(["index"], root)).toMatchObject({ code: 0 });
    return root;
  }

  /** Everything that pi-cgc says, in each form. */
  async function allSaid(root: string, env: Record<string, string>): Promise<string> {
    const said = [];
    for (const args of [["status"], ["status", "--json"], ["doctor"], ["doctor", "--json"], ["sync"]]) {
      said.push(await sandbox.piCgc(args, root, env));
    }
    return JSON.stringify(said);
  }

  test.each(WAYS)("an empty server is unindexed, and stays empty (bridge %s)", async (CGC_BRIDGE) => {
    const root = sandbox.project("new", TINY);
    expect(await sandbox.status(root, { CGC_BRIDGE })).toMatchObject({ state: "unindexed", backend });
    expect(await sandbox.dump(root)).toEqual([]);
  });

  test("a plain cgc index is adopted as it is, and synced once it is stale", async () => {
    const root = sandbox.project("adopted", "polyglot");
    expect(await sandbox.cgc(["index", "."], root)).toMatchObject({ code: 0 });
    expect(await sandbox.status(root)).toMatchObject({ state: "clean", backend });

    // As on a colleague's machine, there is no baseline.
    rmSync(cache, { recursive: true });
    replaceIn(root, ["py/base.py", "py/main.py", "py/shapes.py"], "helper", "assist");
    writeFiles(root, { "ts/plugin.ts": null });
    expect(await sandbox.status(root)).toMatchObject({ state: "drift" });
    expect(await sandbox.piCgc(["sync"], root)).toMatchObject({ code: 0 });
    await expectExact(root);
  });

  test("without the bridge, a graph is created and rebuilt", async () => {
    const root = sandbox.project("plain", TINY);
    const env = { CGC_BRIDGE: "off" };
    expect(await sandbox.piCgc(["index"], root, env)).toMatchObject({ code: 0 });
    replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
    expect(await sandbox.status(root, env)).toMatchObject({ state: "drift" });
    expect(await sandbox.piCgc(["rebuild", "--yes"], root, env)).toMatchObject({ code: 0 });
    await expectExact(root);
  });

  test("a served query answers from the server, after the edit before it", async () => {
    const root = await indexed("served");
    const tool = "mcp__codegraph__analyze_code_relationships";
    const script = [
      { tool: "bash", input: { command: "sed -i s/greet/hail/ lib.py app.py" } },
      { tool, input: callersQuery("hail") },
      "done",
    ];
    const pi = piFollowed(sandbox, root, { script, env: { CGC_MCP_SERVE: "true", CGC_MCP_EXPOSURE: "direct" } });
    await pi.rests("clean");
    await pi.prompt("go");
    expect(pi.resultsOf(tool)).toEqual([expect.stringContaining(`${root}/app.py`)]);
    expect(pi.resultsOf(tool)[0]).not.toContain("plain/app.py");
    expect((await pi.quit()).code).toBe(0);
  });

  test("a server that goes down under Pi is unavailable, never corrupt, and is synced when it is back", async () => {
    const root = await indexed("outage");
    const pi = piFollowed(sandbox, root);
    await pi.rests("clean");
    await pi.afterSync(() => writeFiles(root, { "more.py": "x = 1\n" }));

    await server.stop();
    try {
      replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
      await pi.rests("unavailable");
      expect(pi.heard().at(-1)?.reason).toBe("server-down");
      for (const CGC_BRIDGE of WAYS) {
        const status = await sandbox.status(root, { CGC_BRIDGE });
        expect(status).toMatchObject({ state: "unavailable", reason: "server-down" });
        expect(JSON.stringify(status)).not.toContain(PASSWORD);
      }
    } finally {
      await server.start();
    }
    await pi.afterSync(() => pi.prompt("/cgc sync"));
    expect(pi.heard().map(({ state }) => state)).not.toContain("corrupt");
    expect((await pi.quit()).code).toBe(0);
    await expectExact(root);
  });

  test("a server that goes down amid the writes costs no file", async () => {
    const root = sandbox.project("cut", importers(backend === "neo4j" ? 15 : 80));
    const session = liveSession(sandbox, root);
    await session.settled();
    session.send({ type: "COMMAND", command: "index" });
    await session.until(({ progress }) => progress?.phase === "writing");
    await server.stop();
    const cut = await session.settled().finally(server.start);
    expect(cut).toMatchObject({ state: "unavailable", reason: "server-down" });

    session.send({ type: "COMMAND", command: "index" });
    expect(await session.settled()).toMatchObject({ state: "clean", unparsedCount: 0 });
    await session.stop();
    await expectExact(root);
  });

  test("colleagues who index at the same time each get an exact graph", async () => {
    const roots = ["ann", "bob", "cat"].map((name) => sandbox.project(`${name}/team`, importers(12)));
    // With a cache folder each, as on machines of their own, they share no lease.
    const runs = roots.map((root) => sandbox.piCgc(["index"], root, { XDG_CACHE_HOME: `${root}-cache` }));
    expect(await Promise.all(runs)).toMatchObject(roots.map(() => ({ code: 0 })));
    const fresh = await sandbox.freshDump(roots[0] ?? "", { onlyRoot: true });
    for (const root of roots) expect(await sandbox.dump(root, { onlyRoot: true })).toEqual(fresh);
  });

  test("a restart between two syncs goes unnoticed", async () => {
    const root = await indexed("restart");
    const pi = piFollowed(sandbox, root);
    await pi.rests("clean");
    await pi.afterSync(() => writeFiles(root, { "more.py": "x = 1\n" }));
    const before = pi.heard().length;
    await server.stop();
    await server.start();
    await pi.afterSync(() => replaceIn(root, ["lib.py", "app.py"], "greet", "hail"));
    expect(
      pi
        .heard()
        .slice(before)
        .map(({ state }) => state),
    ).not.toContain("unavailable");
    expect((await pi.quit()).code).toBe(0);
    await expectExact(root);
  });

  test.each(WAYS)("a wrong password is a setting to correct, and is not repeated (bridge %s)", async (CGC_BRIDGE) => {
    const root = sandbox.project("refused", TINY);
    const env = { CGC_BRIDGE, [passwordKey]: WRONG };
    const status = await sandbox.status(root, env);
    expect(status).toMatchObject({ state: "unavailable", reason: "misconfigured" });
    expect(status.message).toMatch(/password/i);
    expect(await allSaid(root, env)).not.toContain(WRONG);
  });

  test.each(WAYS)("a password written into the address is not repeated (bridge %s)", async (CGC_BRIDGE) => {
    const root = sandbox.project("refused", TINY);
    const key = backend === "neo4j" ? "NEO4J_URI" : "FALKORDB_HOST";
    // With the empty label, the name is refused before any look-up.
    const address =
      backend === "neo4j" ? sandbox.env.NEO4J_URI?.replace("//", `//me:${WRONG}@`) : `redis://me:${WRONG}@..`;
    const env = { CGC_BRIDGE, [key]: address ?? "" };
    expect(await sandbox.status(root, env)).toMatchObject({ state: "unavailable" });
    expect(await allSaid(root, env)).not.toContain(WRONG);
  });

  test("the password, from cgc's own file, is in no message, event, trace or file of ours", async () => {
    const dotenv = join(sandbox.home, ".codegraphcontext/.env");
    writeFiles(sandbox.home, { ".codegraphcontext/.env": `${passwordKey}=${PASSWORD}\n` });
    const root = await indexed("secret");
    expect(await allSaid(root, {})).not.toContain(PASSWORD);

    const pi = piFollowed(sandbox, root, { env: { [passwordKey]: undefined } });
    await pi.rests("clean");
    await pi.prompt("/cgc doctor --trace");
    const { message } = await pi.waitFor((record) => record.message?.includes?.("Trace written to"));
    expect(readFileSync(message.split("Trace written to ")[1], "utf8")).toContain("clean");
    expect(JSON.stringify(await pi.quit())).not.toContain(PASSWORD);
    expect(filesHolding(sandbox.folder, PASSWORD)).toEqual([dotenv]);
    expect(filesHolding(sandbox.folder, WRONG)).toEqual([]);
  });
});
