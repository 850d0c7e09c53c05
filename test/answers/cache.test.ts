// The facts follow the files, and are shared by content.
import { cpSync, readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { openAnswers } from "../../src/answers/answers.ts";
import { writeFiles } from "../support/sandbox.ts";
import { rowsOf, useProjects } from "./examples.ts";

const { folder, open, project } = useProjects();
const FILES = { "tide.py": "def rise(): pass\n", "a.py": "from tide import rise\nrise()\n" };
/** With this, a question fails if anything has to be parsed. */
const NO_PARSER = { python: "/nowhere/python" };

const facts = join(folder, "cache/pi-codegraphcontext/facts");
const cacheHas = (word: string) => readdirSync(facts).some((name) => readFileSync(join(facts, name)).includes(word));

test("each answer is of the files as they are now", async () => {
  const { root, callers } = project(FILES);
  expect(await callers("rise")).toEqual(["a.py:2 sure"]);
  writeFiles(root, { "a.py": `\n${FILES["a.py"]}`, "new/b.py": FILES["a.py"] });
  expect(await callers("rise")).toEqual(["a.py:3 sure", "new/b.py:2 sure"]);
  writeFiles(root, { ".gitignore": "new/\n" });
  expect(await callers("rise")).toEqual(["a.py:3 sure"]);
  writeFiles(root, { "a.py": null });
  expect(await callers("rise")).toEqual([]);
});

test("an edit that keeps a file's size and time is seen", async () => {
  const { root, callers } = project(FILES);
  const file = join(root, "a.py");
  utimesSync(file, 1, 1);
  await callers("rise");
  writeFileSync(file, FILES["a.py"].replace("rise()", "fall()"));
  utimesSync(file, 1, 1);
  expect(await callers("rise")).toEqual([]);
});

test("an edit of tsconfig.json changes what an import means", async () => {
  const config = (to) => ({ "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { x: [to] } } }) });
  const rise = "export function rise() {}";
  const use = 'import { rise } from "x"; rise();';
  const { root, callers } = project({ "a.ts": rise, "b.ts": rise, "use.ts": use, ...config("./a.ts") });
  expect(await callers("a.rise")).toEqual(["use.ts:1 sure"]);
  writeFiles(root, config("./b.ts"));
  expect(await callers("a.rise")).toEqual([]);
});

test("a copy of a project and a moved one parse nothing, and keep their answers apart", async () => {
  const first = project({ ...FILES, "own.py": "copied = 1\n" });
  await first.run("prepare");
  cpSync(first.root, `${first.root}-copy`, { recursive: true });
  expect(await open(`${first.root}-copy`, NO_PARSER).callers("rise")).toEqual(["a.py:2 sure"]);
  writeFiles(first.root, { "a.py": null, "own.py": "moved = 1\n" });
  expect(await first.callers("rise")).toEqual([]);
  expect(await open(`${first.root}-copy`, NO_PARSER).callers("rise")).toEqual(["a.py:2 sure"]);

  renameSync(first.root, `${first.root}-moved`);
  // Another project's refresh finds the old folder gone.
  await project(FILES).run("prepare");
  expect(await open(`${first.root}-moved`, NO_PARSER).callers("rise")).toEqual([]);
});

test("a file that has to be parsed with no Python is a failure, not an empty answer", async () => {
  await expect(project({ "a.py": "never_seen()\n" }, NO_PARSER).callers("rise")).rejects.toThrow("/nowhere/python");
});

test("nothing of a deleted file stays in the cache, nor of its earlier versions", async () => {
  const { root, run } = project({ ...FILES, "key.py": "def unlock(key='first_password'): pass\n" });
  await run("prepare");
  writeFiles(root, { "key.py": "def unlock(key='second_password'): pass\n" });
  await run("prepare");
  expect(cacheHas("second_password")).toBe(true);
  writeFiles(root, { "key.py": null });
  await run("prepare");
  expect(["first_password", "second_password", "unlock"].filter(cacheHas)).toEqual([]);
});

test("forgetting a project leaves what another shares", async () => {
  const [gone, kept] = [project({ ...FILES, "b.py": "def only_here(): pass\n" }), project(FILES)];
  for (const each of [gone, kept]) await each.run("prepare");
  await gone.run("forget");
  expect(cacheHas("only_here")).toBe(false);
  expect(await kept.run("roots")).not.toContainEqual(expect.objectContaining({ root: gone.root }));
  expect(await open(kept.root, NO_PARSER).callers("rise")).toEqual(["a.py:2 sure"]);
});

test("a reader whose facts another has dropped reads them again", async () => {
  const one = project({ "a.py": "def ebb(): pass\nebb()\n" });
  await one.callers("ebb");
  await open(one.root).run("forget");
  expect(await one.callers("ebb")).toEqual(["a.py:2 sure"]);
});

test.each([
  ["is no database", (bytes) => Buffer.alloc(bytes.length, "x")],
  ["is cut short", (bytes) => bytes.subarray(0, 9000)],
  ["has lost its pages", (bytes) => bytes.fill(0xff, 8192)],
  ["has a garbled row", (bytes) => Buffer.from(bytes.toString("latin1").replaceAll('{"scopes', "[[[[[[[["), "latin1")],
])("a cache that %s is made again", async (title, damaged) => {
  const env = { ...process.env, XDG_CACHE_HOME: join(folder, title) };
  const first = project(FILES, { env });
  await first.run("prepare");
  first.close();
  const store = join(env.XDG_CACHE_HOME, "pi-codegraphcontext/facts");
  for (const name of readdirSync(store)) writeFileSync(join(store, name), damaged(readFileSync(join(store, name))));
  expect(await open(first.root, { env }).callers("rise")).toEqual(["a.py:2 sure"]);
});

test("the cache is private", async () => {
  await project(FILES).run("prepare");
  expect(statSync(facts).mode & 0o077).toBe(0);
});

test("a cancelled first question keeps what was parsed, and the next is whole", async () => {
  const users = Array.from({ length: 250 }, (_, at) => [`u${at}.py`, `${FILES["a.py"]}# ${at}\n`]);
  const { options } = project({ "tide.py": FILES["tide.py"], ...Object.fromEntries(users) });
  const answers = openAnswers(options);
  const question = { question: "callers", symbol: "rise", limit: 999 } as const;
  const cancel = new AbortController();
  try {
    const cancelled = answers.ask(question, { signal: cancel.signal, onProgress: () => cancel.abort(new Error("no")) });
    await expect(cancelled).rejects.toThrow("no");
    const totals = [];
    const { uses } = await answers.ask(question, { onProgress: (_, total) => totals.push(total) });
    expect(new Set(rowsOf(uses)).size).toBe(250);
    expect(totals.filter((total) => total > 151)).toEqual([]);
  } finally {
    await answers.close();
  }
});
