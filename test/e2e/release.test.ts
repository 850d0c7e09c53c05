// What the first release stored still opens and means the same, and what it printed is still printed.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { loadSettings } from "../../src/config/load.ts";
import { replaceIn } from "../support/edits.ts";
import { databaseOf } from "../support/holders.ts";
import { mcpClient } from "../support/mcp.ts";
import { createSandbox, repository, type Sandbox } from "../support/sandbox.ts";

const released = (name: string) => join(repository, "test/release", name);
const json = (name: string) => JSON.parse(readFileSync(released(name), "utf8"));

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

test("every released setting keeps its value", () => {
  sandbox = createSandbox();
  cpSync(released("cgc.json"), join(sandbox.agentDir, "cgc.json"));
  const { values, warnings } = loadSettings({ cwd: sandbox.folder, env: sandbox.env });
  const { $schema, ...groups } = json("cgc.json");
  const stored = Object.entries(groups).flatMap(([group, keys]) =>
    Object.entries(keys).map(([key, value]) => [`${group}.${key}`, value]),
  );
  expect(stored).toHaveLength(19);
  expect({ values, warnings }).toMatchObject({ values: Object.fromEntries(stored), warnings: [] });
});

test("a released graph is taken as it is, is served with the released tools, and syncs exactly", async () => {
  // The graph and the name of the cache folder hold the project's path.
  sandbox = createSandbox({ folder: "/tmp/pi-cgc-release" });
  const root = join(sandbox.folder, "app");
  const cache = join(sandbox.home, ".cache/pi-codegraphcontext/2ad590d4c51f474a5efe");
  cpSync(released("app"), root, { recursive: true });
  cpSync(released("falkordb.rdb"), databaseOf(sandbox));
  for (const name of ["baseline.jsonl", "parses.sqlite"]) cpSync(released(name), join(cache, name));

  expect(await sandbox.status(root)).toMatchObject(json("status.json"));
  expect(await sandbox.piCgc(["sync"], root)).toMatchObject({ code: 0 });
  expect(readFileSync(databaseOf(sandbox))).toEqual(readFileSync(released("falkordb.rdb")));

  const client = await mcpClient(sandbox, root);
  const { tools } = await client.listTools();
  expect(tools).toEqual(expect.arrayContaining(json("tools.json").map((tool) => expect.objectContaining(tool))));
  await client.close();

  replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
  expect((await sandbox.piCgc(["sync"], root)).stdout).toMatch(/synced 2 files/);
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
});
