// Trouble with one file, or one language, is named, and ends when its cause does.
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";
import { TINY } from "../../support/edits.ts";
import { databaseOf } from "../../support/holders.ts";
import { liveSession } from "../../support/live.ts";
import { start } from "../../support/run.ts";
import { type Sandbox, venv, writeFiles } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";
import { expectFresh, indexedOn, sandboxOn } from "./setting.ts";

/** Resolves, once it has the lock, with the function that gives it up. */
async function holding(sandbox: Sandbox, folder: string) {
  const { child, output, ended } = start("flock", [folder, "-c", "echo held; cat"], { cwd: "/", env: sandbox.env });
  await until(() => output.stdout);
  return () => {
    child.stdin.end();
    return ended;
  };
}

test("an edit during a sync means another sync, even back to the same content", async () => {
  const { sandbox, root } = await indexedOn("falkordb");
  const session = liveSession(sandbox, root);
  await session.settled();
  const version = (name: string) => writeFiles(root, { "lib.py": `def ${name}():\n    pass\n` });
  const waitsFor = (what: string) => until(() => session.status().progress?.waitingFor?.includes(what));
  await session.command("sync");
  await until(async () => (await sandbox.exec("flock", ["-n", dirname(databaseOf(sandbox)), "true"], root)).code === 0);

  const letParse = await holding(sandbox, globSync(join(sandbox.home, ".cache/*/*/parses.lock"))[0]);
  const letWrite = await holding(sandbox, dirname(databaseOf(sandbox)));
  version("a");
  session.send({ type: "LOOK" });
  await waitsFor("sync of this project");
  version("b");
  await letParse();
  await waitsFor("pi-cgc");
  version("a");
  await letWrite();

  expect(await session.settled()).toMatchObject({ state: "clean", automaticRuns: 2 });
  await expectFresh(sandbox, root);
});

test("files whose grammar does not load are listed, and are indexed once it does", async () => {
  const sandbox = sandboxOn();
  const root = sandbox.project("app", { ...TINY, "main.go": "package main\n\nfunc main() {}\n" });
  const PYTHONPATH = sandbox.project("no-go", {
    "sitecustomize.py": 'import sys\nsys.modules["tree_sitter_language_pack.bindings.go"] = None\n',
  });
  expect((await sandbox.piCgc(["index"], root, { PYTHONPATH })).stdout).toContain("1 file could not be parsed");
  expect(await sandbox.status(root, { PYTHONPATH })).toMatchObject({
    unparsedFiles: [{ path: "main.go", problem: expect.stringContaining("the go grammar does not load") }],
  });

  expect(await sandbox.status(root)).toMatchObject({ state: "drift", drift: { modified: 1 } });
  expect((await sandbox.piCgc(["sync"], root)).stdout).toContain("synced 1 file");
  await expectFresh(sandbox, root);
});

test("a binary file and one in UTF-16 are listed with that cause", async () => {
  const odd = { "binary.py": Buffer.from("x = '\0\x01'\0\0"), "wide.py": Buffer.from(TINY["lib.py"], "utf16le") };
  const { sandbox, root } = await indexedOn("falkordb", { ...TINY, ...odd });
  const problem = expect.stringContaining("it is binary or UTF-16");
  expect(await sandbox.status(root)).toMatchObject({
    state: "clean",
    unparsedFiles: Object.keys(odd).map((path) => ({ path, problem })),
  });
});

test("an error of the database fails the sync and names the file, which the next sync writes", async () => {
  const { sandbox, root } = await indexedOn("falkordb");
  const session = liveSession(sandbox, root, { env: { CGC_FRESHNESS_AUTO_SYNC: "false" } });
  await session.command("sync");
  const limitMemory = async (bytes: number) => {
    const command = `execute_command("GRAPH.CONFIG", "SET", "QUERY_MEM_CAPACITY", ${bytes})`;
    const script = `import redis, sys; redis.Redis(unix_socket_path=sys.argv[1]).${command}`;
    const socket = `${databaseOf(sandbox)}.sock`;
    expect(await sandbox.exec(join(venv, "bin/python"), ["-c", script, socket], "/")).toMatchObject({ code: 0 });
  };
  const functions = Array.from({ length: 1500 }, (_, at) => `def f${at}():\n    return "${"x".repeat(2000)}"\n`);
  writeFiles(root, { "many.py": functions.join("") });

  await limitMemory(2_000_000);
  const failed = await session.command("sync");
  expect(failed.state).not.toBe("clean");
  expect(JSON.stringify(failed)).toMatch(/while writing many\.py: .*exceeded capacity/);
  await limitMemory(0);
  expect(await session.command("sync")).toMatchObject({ state: "clean", unparsedCount: 0, functions: 1502 });
});

test("any name that plain cgc leaves on the edge of `import { a, b }` passes the audit", async () => {
  const sandbox = sandboxOn();
  const imports = 'import { a, b as bee, c } from "m";\nimport { d, e } from "n";\n';
  const root = sandbox.project("app", { "first.ts": imports, "second.ts": imports, "third.d.ts": imports });
  expect((await sandbox.cgc(["index", "."], root)).code).toBe(0);
  expect(await sandbox.status(root)).toMatchObject({ state: "clean" });

  for (const path of ["first.ts", "second.ts", "third.d.ts"]) writeFiles(root, { [path]: `\n${imports}` });
  expect((await sandbox.piCgc(["sync"], root)).code).toBe(0);
  await expectFresh(sandbox, root);
});

test("writes that a killed redis had not saved are noticed, though no count differs", async () => {
  const { sandbox, root } = await indexedOn("falkordb");
  const loseWrites = sandbox.snapshot(".codegraphcontext");
  writeFiles(root, { "lib.py": `\n${TINY["lib.py"]}` });
  expect((await sandbox.piCgc(["sync"], root)).code).toBe(0);
  await until(() => sandbox.processes().length === 0);
  loseWrites();
  expect(await sandbox.status(root)).toMatchObject({ state: "drift", drift: { modified: 1 } });
  expect((await sandbox.piCgc(["sync"], root)).code).toBe(0);
  await expectFresh(sandbox, root);
});
