// What each release stored still opens and means the same, and what it printed is still printed.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { loadSettings } from "../../src/config/load.ts";
import { replaceIn } from "../support/edits.ts";
import { databaseOf } from "../support/holders.ts";
import { mcpClient } from "../support/mcp.ts";
import { createSandbox, repository, type Sandbox } from "../support/sandbox.ts";

/** The graph and the name of the cache's folder hold the project's path, so `folder` is where it was written. */
const DECB2CC = {
  name: "decb2cc",
  files: "test/release",
  folder: "/tmp/pi-cgc-release",
  settings: 19,
  cache: {
    "baseline.jsonl": "2ad590d4c51f474a5efe/baseline.jsonl",
    "parses.sqlite": "2ad590d4c51f474a5efe/parses.sqlite",
  },
};
const WITH_QUESTIONS = {
  name: "3ec067d",
  files: "test/release/3ec067d",
  folder: "/tmp/pi-cgc-3ec067d",
  settings: 25,
  cache: { cache: "" },
};
type Release = typeof DECB2CC | typeof WITH_QUESTIONS;

const released = ({ files }: Release, name: string) => join(repository, files, name);
const json = (release: Release, name: string) => JSON.parse(readFileSync(released(release, name), "utf8"));

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

/** A HOME as that release left it. Returns the project's root. */
function upgradeFrom(release: Release): string {
  sandbox = createSandbox({ folder: release.folder });
  const root = join(sandbox.folder, "app");
  cpSync(released(release, "app"), root, { recursive: true });
  cpSync(released(release, "falkordb.rdb"), databaseOf(sandbox));
  for (const [name, to] of Object.entries(release.cache)) {
    cpSync(released(release, name), join(sandbox.home, ".cache/pi-codegraphcontext", to), { recursive: true });
  }
  return root;
}

/** Fields that a later release may word otherwise. Of these, only the type counts. */
const WORDING = ["reason", "signature", "description"];

/** Matches what has every field of `old`, with its value, at any depth. A list may have gained rows. */
function keeping(old: unknown, name = ""): unknown {
  if (WORDING.includes(name) && typeof old === "string") return expect.any(String);
  if (Array.isArray(old)) return expect.arrayContaining(old.map((row) => keeping(row)));
  if (old === null || typeof old !== "object") return old;
  return expect.objectContaining(Object.fromEntries(Object.entries(old).map(([key, of]) => [key, keeping(of, key)])));
}

describe.each([DECB2CC, WITH_QUESTIONS])("of $name", (release) => {
  test("every released setting keeps its value", () => {
    sandbox = createSandbox();
    cpSync(released(release, "cgc.json"), join(sandbox.agentDir, "cgc.json"));
    const { values, warnings } = loadSettings({ cwd: sandbox.folder, env: sandbox.env });
    const { $schema, ...groups } = json(release, "cgc.json");
    const stored = Object.entries(groups).flatMap(([group, keys]) =>
      Object.entries(keys).map(([key, value]) => [`${group}.${key}`, value]),
    );
    expect(stored).toHaveLength(release.settings);
    expect({ values, warnings }).toMatchObject({ values: Object.fromEntries(stored), warnings: [] });
  });

  test("a released graph is taken as it is, is served with the released tools, and syncs exactly", async () => {
    const root = upgradeFrom(release);
    expect(await sandbox.status(root)).toMatchObject(json(release, "status.json"));
    expect(await sandbox.piCgc(["sync"], root)).toMatchObject({ code: 0 });
    expect(readFileSync(databaseOf(sandbox))).toEqual(readFileSync(released(release, "falkordb.rdb")));

    const client = await mcpClient(sandbox, root);
    const { tools } = await client.listTools();
    // The first release had only cgc's tools, which are passed on word for word.
    const kept = release === DECB2CC ? expect.objectContaining : keeping;
    expect(tools).toEqual(expect.arrayContaining(json(release, "tools.json").map((tool) => kept(tool))));
    await client.close();

    replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
    expect((await sandbox.piCgc(["sync"], root)).stdout).toMatch(/synced 2 files/);
    expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
  });
});

test("list keeps every field of its JSON", async () => {
  const root = upgradeFrom(WITH_QUESTIONS);
  const { format, projects } = json(WITH_QUESTIONS, "list.json");
  expect(JSON.parse((await sandbox.piCgc(["list", "--json"], root)).stdout)).toMatchObject({
    format,
    projects: projects.map((project) => ({ ...project, cacheBytes: expect.any(Number) })),
  });
});

test.each([
  ["symbol", "symbol Store"],
  ["callers", "callers close"],
  ["callers-page", "callers close --limit 1"],
  ["callees", "callees start"],
  ["impact", "impact greet"],
  ["path", "path test_main greet"],
])("on the released cache of facts, answers/%s.json keeps every field", async (name, question) => {
  const root = upgradeFrom(WITH_QUESTIONS);
  const { code, stdout, stderr } = await sandbox.piCgc([...question.split(" "), "--json"], root);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(JSON.parse(stdout)).toEqual(keeping(json(WITH_QUESTIONS, `answers/${name}.json`)));
});
