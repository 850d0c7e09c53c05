// The short form of test/long/servers.test.ts.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { replaceIn, TINY } from "../support/edits.ts";
import { mcpClient } from "../support/mcp.ts";
import { writeFiles } from "../support/sandbox.ts";
import { filesHolding } from "../support/secrets.ts";
import { createServerSandbox, PASSWORD } from "../support/servers.ts";

let sandbox: ReturnType<typeof createServerSandbox>;
beforeEach(() => {
  sandbox = createServerSandbox("falkordb-remote");
});
afterEach(() => sandbox.dispose());

test("a FalkorDB server is indexed, is unavailable while down, and is synced exactly after its restart", async () => {
  const server = await sandbox.startServer();
  const root = sandbox.project("app", TINY);
  expect(await sandbox.piCgc(["index"], root)).toMatchObject({ code: 0 });
  const refused = await sandbox.status(root, { FALKORDB_PASSWORD: "not-the-right-one" });
  expect(refused).toMatchObject({ state: "unavailable", reason: "misconfigured" });

  await server.stop();
  expect(await sandbox.status(root)).toMatchObject({ state: "unavailable", reason: "server-down" });

  await server.start();
  replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
  expect(await sandbox.piCgc(["sync"], root)).toMatchObject({ code: 0 });
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
  expect(filesHolding(sandbox.folder, PASSWORD)).toEqual([]);
});

/** Files of `each` functions that all call `greet`. */
const callers = (files: number, each: number, stem = "f") =>
  Object.fromEntries(
    Array.from({ length: files }, (_, file) => [
      `m${file}.py`,
      `from lib import greet\n${Array.from({ length: each }, (_, at) => `def ${stem}${file}_${at}(a):\n    greet(a)\n`).join("")}`,
    ]),
  );

test("a graph with more rows than the server returns at once is healthy, and a cut answer says so", async () => {
  const server = await sandbox.startServer();
  expect(server.redis("GRAPH.CONFIG", "GET", "RESULTSET_SIZE")).toContain("10000");
  // The same limit, made smaller so that a small project passes it with every kind of row.
  server.redis("GRAPH.CONFIG", "SET", "RESULTSET_SIZE", "20");
  const root = sandbox.project("app", { ...TINY, ...callers(25, 2) });
  expect(await sandbox.piCgc(["index"], root)).toMatchObject({ code: 0 });
  expect(await sandbox.status(root)).toMatchObject({ state: "clean" });
  rmSync(join(sandbox.home, ".cache"), { recursive: true });
  expect(await sandbox.status(root)).toMatchObject({ state: "clean" });

  const client = await mcpClient(sandbox, root);
  const all = await client.text("execute_cypher_query", { cypher_query: "MATCH (f:Function) RETURN f.name" });
  expect(all).toMatch(/cut this result at 20 rows/);
  // Takes longer than the server's TIMEOUT on a slow machine, and must not fail for that.
  const long = "UNWIND range(1, 3000) AS a UNWIND range(1, 3000) AS b RETURN count(b) AS n";
  expect(await client.rows(long)).toEqual([{ n: 9_000_000 }]);
});

test("a write that the server refuses for its memory fails the run, and the next run is exact", async () => {
  const server = await sandbox.startServer();
  const root = sandbox.project("app", { ...TINY, ...callers(3, 100) });
  expect(await sandbox.piCgc(["index"], root)).toMatchObject({ code: 0 });
  writeFiles(root, callers(3, 100, "g"));
  server.redis("GRAPH.CONFIG", "SET", "QUERY_MEM_CAPACITY", "150000");
  expect(await sandbox.piCgc(["sync"], root)).toMatchObject({ code: 1, stdout: expect.stringMatching(/memory/) });

  server.redis("GRAPH.CONFIG", "SET", "QUERY_MEM_CAPACITY", "0");
  expect(await sandbox.status(root)).toMatchObject({ state: "drift" });
  expect(await sandbox.piCgc(["sync"], root)).toMatchObject({ code: 0 });
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
});
