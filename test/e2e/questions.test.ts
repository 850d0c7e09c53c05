// The questions from a real shell, whatever the database is doing.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { commitAll, replaceIn } from "../support/edits.ts";
import { ownServer } from "../support/holders.ts";
import { start } from "../support/run.ts";
import { createSandbox, repository, type Sandbox, writeFiles } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

const FILES = {
  ".git/HEAD": "ref: refs/heads/main\n",
  "tide.py": "def rise(): pass\ndef ebb(): pass\n",
  "a.py": "from tide import rise\ndef go():\n    rise()\n",
};
let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

const total = async (root: string) =>
  JSON.parse((await sandbox.piCgc(["callers", "rise", "--json"], root)).stdout).total;

test("exit codes tell an answer from an unknown name and from a wrong call, and no graph is made", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", FILES);
  const codes = {
    "symbol rise": 0,
    "callers ebb": 0,
    "callees go": 0,
    "impact rise": 0,
    "path go rise": 0,
    "references rise --all": 0,
    "show rise go": 0,
    "outline a.py": 0,
    "search go": 0,
    "tests rise": 0,
    "search zzz": 1,
    show: 2,
    "callers rize": 1,
    "callers rise --file a.py": 1,
    callers: 2,
    "path go": 2,
    "callers rise --limit many": 2,
  };
  for (const [words, code] of Object.entries(codes))
    expect([words, (await sandbox.piCgc(words.split(" "), root)).code]).toEqual([words, code]);
  expect(existsSync(join(sandbox.home, ".codegraphcontext/global/db"))).toBe(false);
  expect(sandbox.processes()).toEqual([]);
});

test("changes exits 1 only with --check and a sure breakage, and tests --files feeds a runner", async () => {
  sandbox = createSandbox();
  const { ".git/HEAD": _, ...source } = FILES;
  const root = sandbox.project("app", { ...source, "tests/test_a.py": "import a\ndef test_go(): a.go()\n" });
  const codes = async (...calls: string[]) =>
    (await Promise.all(calls.map((words) => sandbox.piCgc(words.split(" "), root)))).map(({ code }) => code);
  commitAll(root);
  expect(await codes("changes --check", "changes --since nowhere")).toEqual([0, 1]);
  expect(await sandbox.piCgc(["tests", "--files"], root)).toMatchObject({ code: 0, stdout: "" });
  replaceIn(root, "tide.py", "rise", "swell");
  expect(await codes("changes", "changes --check", "changes --check --offset 9")).toEqual([0, 1, 1]);
  expect((await sandbox.piCgc(["tests", "--files"], join(root, "tests"))).stdout).toBe("test_a.py\n");
});

test("processes that ask at once, with no cache yet, all get the whole answer", async () => {
  sandbox = createSandbox();
  const users = Array.from({ length: 150 }, (_, at) => [`u${at}.py`, `${FILES["a.py"]}# ${at}\n`]);
  const [one, two] = ["one", "two"].map((name) => sandbox.project(name, { ...FILES, ...Object.fromEntries(users) }));
  expect(await Promise.all([one, one, two, two].map(total))).toEqual([151, 151, 151, 151]);
});

test("code that is nested too deeply for the main thread's stack is still parsed", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", { ...FILES, "a.py": `from tide import rise\nrise()${" + 1".repeat(10_000)}\n` });
  const { stdout, stderr } = await sandbox.piCgc(["callers", "rise", "--json"], root);
  expect([stderr, JSON.parse(stdout).uses]).toMatchObject(["", [{ file: "a.py", line: 2, certainty: "sure" }]]);
});

test("an edit is answered while the database is locked, and in the middle of a sync", async () => {
  sandbox = createSandbox({ backend: "kuzudb" });
  const root = sandbox.project("app", FILES);
  await sandbox.piCgc(["index"], root);
  const server = await ownServer(sandbox, root);
  writeFiles(root, { "b.py": FILES["a.py"] });
  expect((await sandbox.status(root)).state).toBe("busy");
  expect(await total(root)).toBe(2);
  await server.stop();

  // The sync is frozen with all its processes, and so with whatever it holds.
  const sync = start(process.execPath, [join(repository, "dist/cli.js"), "sync"], { cwd: root, env: sandbox.env });
  await until(() => sandbox.processes().some(({ command }) => command.includes("start.py")));
  const frozen = sandbox.processes().map(({ pid }) => pid);
  for (const pid of frozen) process.kill(pid, "SIGSTOP");
  writeFiles(root, { "c.py": FILES["a.py"] });
  expect(await total(root)).toBe(3);
  for (const pid of frozen) process.kill(pid, "SIGCONT");
  await sync.ended;
});

test("after a sync, no cache has a deleted file's text", async () => {
  sandbox = createSandbox();
  const root = sandbox.project("app", { ...FILES, "key.py": "def rise(old_password): pass\n" });
  const caches = async () => (await sandbox.exec("grep", ["-rl", "old_password", ".cache"], sandbox.home)).stdout;
  await sandbox.piCgc(["index"], root);
  await total(root);
  expect(await caches()).toContain("facts");
  writeFiles(root, { "key.py": null });
  await sandbox.piCgc(["sync"], root);
  expect(await caches()).toBe("");
});
