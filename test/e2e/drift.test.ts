// What a look finds, and that it changes nothing.
import { chmodSync, existsSync, mkdirSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { commitAll, git, replaceIn, TINY } from "../support/edits.ts";
import { databaseOf, listing, ownServer } from "../support/holders.ts";
import { createSandbox, type Sandbox, writeFiles } from "../support/sandbox.ts";

const NONE = { added: 0, modified: 0, removed: 0 };
let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

describe.each(["falkordb", "kuzudb", "ladybugdb"] as const)("an index from plain cgc on %s", (backend) => {
  test("is adopted without a write, and then only what has changed is rewritten", async () => {
    sandbox = createSandbox({ backend });
    const root = sandbox.project("app", "polyglot");
    expect((await sandbox.cgc(["index", "."], root)).code).toBe(0);
    const database = listing(dirname(databaseOf(sandbox)));
    expect(await sandbox.status(root)).toMatchObject({ state: "clean", root, backend, drift: NONE });
    expect(listing(dirname(databaseOf(sandbox)))).toEqual(database);

    replaceIn(root, "py/base.py", "def helper", "\n\ndef helper");
    writeFiles(root, { "py/new.py": "def fresh():\n    pass\n", "ts/plugin.ts": null });
    const unseen = { XDG_CACHE_HOME: join(sandbox.home, "another-cache") };
    expect(await sandbox.status(root, unseen)).toMatchObject({
      state: "drift",
      drift: { added: 1, modified: 1, removed: 1 },
    });
    expect((await sandbox.piCgc(["sync"], root, unseen)).stdout).toContain("synced 3 files");
    expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
  });
});

test("an unchanged workspace costs no write; a touch, an ignored file and a bare file's content are no drift", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", { ...TINY, ".gitignore": "secret.py\n", "README.md": "a" });
  await sandbox.piCgc(["index"], root);
  // Who holds the lease is noted by every run.
  const cached = () => listing(join(sandbox.home, ".cache")).filter((file) => !file.includes("/holder "));
  const stored = () => [listing(dirname(databaseOf(sandbox))), cached()];
  const before = stored();

  utimesSync(join(root, "lib.py"), 1, 1);
  writeFiles(root, { "secret.py": "x = 1", "node_modules/x/i.js": "1", "README.md": "b", "layout.xml": "<a/>" });
  expect(await sandbox.status(root)).toMatchObject({ state: "clean", drift: NONE });
  expect((await sandbox.piCgc(["sync"], root)).code).toBe(0);
  expect(stored()).toEqual(before);

  writeFiles(root, { ".gitignore": "lib.py\n" });
  expect(await sandbox.status(root)).toMatchObject({ state: "drift", drift: { added: 1, modified: 0, removed: 1 } });
});

test.each(["global", "per-repo"])("with nothing indexed, looking creates nothing in %s mode", async (mode) => {
  sandbox = createSandbox();
  const root = sandbox.project("app", TINY);
  if (mode === "per-repo") writeFiles(sandbox.home, { ".codegraphcontext/config.yaml": "mode: per-repo\n" });
  const before = listing(root);
  for (const CGC_BRIDGE of ["auto", "off"]) {
    expect(await sandbox.status(root, { CGC_BRIDGE })).toMatchObject({
      state: "unindexed",
      reason: "never-built",
      context: mode,
    });
  }
  expect((await sandbox.piCgc(["sync"], root)).code).toBe(1);
  expect(listing(root)).toEqual(before);
  expect(listing(sandbox.home).filter((line) => /db\b/.test(line))).toEqual([]);

  expect((await sandbox.cgc(["index", "."], root)).code).toBe(0);
  const contained = await sandbox.cgc(
    ["query", "MATCH (:File)-[:CONTAINS]->(f:Function {name: 'greet'}) RETURN f.name"],
    root,
  );
  expect(contained.stdout).toContain('"greet"');
  expect(await sandbox.status(root)).toMatchObject({ state: "clean" });
});

test("FalkorDB's lost writes are corrupt until a confirmed rebuild, which cures cgc's own commands too", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", TINY);
  await sandbox.cgc(["list"], root);
  await sandbox.cgc(["index", "."], root);
  expect(await sandbox.status(root)).toMatchObject({ state: "corrupt", reason: "damaged" });

  const before = listing(dirname(databaseOf(sandbox)));
  expect((await sandbox.piCgc(["sync"], root)).code).toBe(1);
  expect((await sandbox.piCgc(["rebuild"], root)).code).toBe(2);
  expect(listing(dirname(databaseOf(sandbox)))).toEqual(before);

  expect((await sandbox.piCgc(["rebuild", "--yes"], root)).code).toBe(0);
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
  await sandbox.cgc(["index", "--force", "."], root);
  expect(await sandbox.status(root)).toMatchObject({ state: "clean" });
});

test("a graph that was built without grammars is corrupt, and none is built without them", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", { ...TINY, "README.md": "" });
  // The pinned grammars are in the wheel. This is what the 1.x pack does with no network.
  const offline = "def get_language(name):\n    raise RuntimeError('Download error')\n\n\nget_parser = get_language\n";
  const PYTHONPATH = sandbox.project("offline", { "tree_sitter_language_pack.py": offline });
  expect(await sandbox.piCgc(["index"], root, { PYTHONPATH })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("grammars"),
  });
  expect(existsSync(databaseOf(sandbox))).toBe(false);

  await sandbox.cgc(["index", "."], root, { PYTHONPATH });
  expect(await sandbox.status(root, { PYTHONPATH })).toMatchObject({ state: "unavailable", reason: "grammars" });
  expect(await sandbox.status(root)).toMatchObject({ state: "corrupt", reason: "no-symbols" });
});

test("a held lock is busy, with its holder and the stale count, and the holder is left alone", async () => {
  sandbox = createSandbox({ backend: "kuzudb" });
  const root = sandbox.project("app", TINY);
  await sandbox.piCgc(["index"], root);
  const server = await ownServer(sandbox, root);
  replaceIn(root, "lib.py", "return name", "return 1");
  expect(await sandbox.status(root)).toMatchObject({
    state: "busy",
    holder: { pid: server.pid, command: "cgc mcp start" },
    drift: { ...NONE, modified: 1 },
  });
  expect((await sandbox.piCgc(["rebuild", "--yes"], root)).code).toBe(1);
  expect(await server.callersOf("greet")).toContain("main");
  await server.stop();
  expect((await sandbox.piCgc(["sync"], root)).code).toBe(0);
});

test("our own processes queue instead of calling each other busy, and sync once between them", async () => {
  sandbox = createSandbox({ backend: "kuzudb" });
  const root = sandbox.project("app", TINY);
  await sandbox.piCgc(["index"], root);
  replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
  const runs = await Promise.all([1, 2, 3].map(() => sandbox.piCgc(["sync"], root)));
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(runs.filter(({ stdout }) => stdout.includes("synced 2 files"))).toHaveLength(1);
});

test("the root is the deepest indexed folder, never past a .git, and never a home", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", { ...TINY, "pkg/deep/a.py": "x = 1\n", ".gitignore": "trees/\n" });
  commitAll(root);
  git(root, "worktree", "add", "trees/one");
  const worktree = join(root, "trees/one");
  symlinkSync(root, join(sandbox.folder, "link"));

  expect((await sandbox.piCgc(["index"], join(root, "pkg/deep"))).code).toBe(0);
  expect(await sandbox.status(join(sandbox.folder, "link/pkg"))).toMatchObject({ state: "clean", root });
  expect(await sandbox.status(worktree)).toMatchObject({ state: "unindexed", root: worktree });

  // The worktree's nodes lie under the main checkout's path, and are not its to count or to delete.
  await sandbox.piCgc(["index"], worktree);
  expect(await sandbox.status(root)).toMatchObject({ state: "clean" });
  expect((await sandbox.piCgc(["rebuild", "--yes"], root)).code).toBe(0);
  expect(await sandbox.status(worktree)).toMatchObject({ state: "clean" });

  await sandbox.cgc(["index", "."], join(root, "pkg"));
  expect(await sandbox.status(join(root, "pkg/deep"))).toMatchObject({ root: join(root, "pkg") });
  for (const folder of [sandbox.home, sandbox.folder, "/"]) {
    expect(await sandbox.status(folder)).toMatchObject({ state: "unavailable", reason: "root-refused" });
  }
});

test("per-repo and named contexts each get their own database, and no password reaches the workspace", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", { ...TINY, "sub/a.py": "x = 1\n" });
  commitAll(root);
  await sandbox.cgc(["context", "create", "work", "--database", "kuzudb"], root);
  const named = { CGC_CONTEXT: "work" };
  expect((await sandbox.piCgc(["index"], root, named)).code).toBe(0);
  expect(await sandbox.status(root, named)).toMatchObject({ state: "clean", context: "named:work", backend: "kuzudb" });
  expect((await sandbox.cgc(["list", "--context", "work"], root)).stdout).toContain(root);
  expect(await sandbox.status(root)).toMatchObject({ state: "unindexed", context: "global" });
  expect(await sandbox.status(root, { CGC_CONTEXT: "play" })).toMatchObject({ reason: "misconfigured" });

  replaceIn(sandbox.home, ".codegraphcontext/config.yaml", "mode: global", "mode: per-repo");
  writeFiles(sandbox.home, { ".codegraphcontext/.env": "NEO4J_PASSWORD=hunter2\n" });
  expect((await sandbox.piCgc(["index"], join(root, "sub"))).code).toBe(0);
  const database = join(root, ".codegraphcontext/db/falkordb");
  expect(await sandbox.status(join(root, "sub"))).toMatchObject({
    state: "clean",
    context: "per-repo",
    root,
    database,
  });
  expect(listing(root).filter((line) => /\.env|sub\/\.codegraphcontext|\.cgcignore/.test(line))).toEqual([]);
  expect((await sandbox.cgc(["list"], root)).stdout).toContain(root);
});

test("bad input gives the right state, with cause and next step, and changes nothing", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", TINY);
  const program = (name: string, script: string) => {
    const file = join(sandbox.project("bin", { [name]: `#!/bin/sh\n${script}\n` }), name);
    chmodSync(file, 0o755);
    return file;
  };
  const longHome = join(sandbox.folder, "x".repeat(80));
  mkdirSync(longHome);
  const before = listing(root);

  for (const [env, reason, cause] of [
    [{ PATH: "/usr/bin:/bin" }, "missing", "cgc is not on PATH"],
    [{ DEFAULT_DATABASE: "bogus" }, "misconfigured", "bogus"],
    [{ DEFAULT_DATABASE: "neo4j" }, "misconfigured", "NEO4J_URI"],
    [{ HOME: longHome }, "fallback", "too long for a socket"],
    [{ CGC_EXECUTABLE: program("babbler", "echo la la") }, "not-understood", "la la"],
    [{ CGC_EXECUTABLE: program("flood", "exec yes") }, "not-understood", "floods"],
    [
      { CGC_EXECUTABLE: program("sleeper", "exec sleep 600"), CGC_VERSION_PROBE_TIMEOUT_MS: "200" },
      "timeout",
      "200 ms",
    ],
    [{ CGC_PYTHON: program("mute", "exec cat >/dev/null"), CGC_TIMEOUT_MS: "200" }, "timeout", "200 ms"],
  ] as const) {
    const status = await sandbox.status(root, env);
    expect(status).toMatchObject({
      state: "unavailable",
      reason,
      message: expect.stringContaining(cause),
      nextStep: expect.any(String),
    });
  }
  const wrong = await sandbox.piCgc(["status"], root, { CGC_TIMEOUT_MS: "soon" });
  expect(wrong.stderr.trim().split("\n")).toEqual([expect.stringContaining("CGC_TIMEOUT_MS")]);
  expect(wrong.stdout).toContain("unindexed");

  expect(listing(root)).toEqual(before);
  expect(existsSync(join(sandbox.home, ".codegraphcontext"))).toBe(false);
  expect(sandbox.processes()).toEqual([]);
});
