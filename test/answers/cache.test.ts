// The facts follow the files, and are shared by content.

import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { Store } from "../../src/answers/store/store.ts";
import { openAnswers } from "../../src/session/answers.ts";
import { writeFiles } from "../support/sandbox.ts";
import { rowsOf, useProjects } from "./examples.ts";

const { folder, open, project } = useProjects();
const FILES = { "tide.py": "def rise(): pass\n", "a.py": "from tide import rise\nrise()\n" };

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

test.each([
  ["one that git tracks", {}],
  ["one that git ignores", { ".gitignore": "base.json\n" }],
])("an edit of a file that tsconfig.json extends is seen: %s", async (_, more) => {
  const base = (to) => ({ "base.json": JSON.stringify({ compilerOptions: { paths: { x: [to] } } }) });
  const rise = "export function rise() {}";
  const files = { "a.ts": rise, "b.ts": rise, "use.ts": 'import { rise } from "x"; rise();' };
  const { root, callers } = project({
    ...files,
    ...more,
    ...base("./a.ts"),
    "tsconfig.json": '{ "extends": "./base.json" }',
  });
  expect(await callers("a.rise")).toEqual(["use.ts:1 sure"]);
  writeFiles(root, base("./b.ts"));
  expect([await callers("a.rise"), await callers("b.rise")]).toEqual([[], ["use.ts:1 sure"]]);
});

test("a question parses only the files that it needs", async () => {
  const others = Array.from({ length: 40 }, (_, at) => [`other${at}.py`, `def unrelated_${at}(): pass\n`]);
  const { callers, parsed } = project({ ...FILES, ...Object.fromEntries(others) }, { usesCache: false });
  expect(await callers("rise")).toEqual(["a.py:2 sure"]);
  expect(parsed()).toBe(2);
});

/** The callers of `rise` for a new engine, and how many files that had to parse. */
async function afresh(root: string) {
  const opened = open(root);
  return { rows: await opened.callers("rise"), parsed: opened.parsed() };
}

test("a copy of a project and a moved one parse nothing, and keep their answers apart", async () => {
  const first = project({ ...FILES, "tide.py": "def rise(): 'copied'\n" });
  await first.warmUp();
  cpSync(first.root, `${first.root}-copy`, { recursive: true });
  expect(await afresh(`${first.root}-copy`)).toEqual({ rows: ["a.py:2 sure"], parsed: 0 });
  writeFiles(first.root, { "a.py": null, "tide.py": "def rise(): 'moved'\n" });
  expect(await first.callers("rise")).toEqual([]);
  expect(await afresh(`${first.root}-copy`)).toEqual({ rows: ["a.py:2 sure"], parsed: 0 });

  renameSync(first.root, `${first.root}-moved`);
  // Another project's refresh finds the old folder gone.
  await project(FILES).warmUp();
  expect(await afresh(`${first.root}-moved`)).toEqual({ rows: [], parsed: 0 });
});

test("answers from a partly filled store equal those from a full one", async () => {
  const names = ["rise", "ebb", "Tide", "Moon", "turn", "level"];
  const name = fc.constantFrom(...names);
  const module = fc.integer({ min: 0, max: 4 });
  const statement = fc.oneof(
    fc.tuple(module, name).map(([from, it]) => `from m${from} import ${it}`),
    fc.tuple(module, name, name).map(([from, it, alias]) => `from m${from} import ${it} as ${alias}`),
    module.map((from) => `from m${from} import *`),
    fc.tuple(name, name).map(([it, other]) => `def ${it}(x):\n  return ${other}(x)`),
    fc.tuple(name, name, name).map(([it, base, own]) => `class ${it}(${base}):\n  def ${own}(self): self.${base}()`),
    fc.tuple(name, name, name).map(([it, maker, member]) => `${it} = ${maker}().${member}`),
  );
  const texts = fc.array(fc.array(statement, { minLength: 1, maxLength: 6 }), { minLength: 5, maxLength: 5 });
  const kinds = ["symbol", "callers", "references", "callees", "impact", "show"];
  const questions = fc.array(fc.record({ question: fc.constantFrom(...kinds), symbol: name }), {
    minLength: 3,
    maxLength: 6,
  });
  let count = 0;
  const property = fc.asyncProperty(texts, questions, async (modules, asked) => {
    const files = Object.fromEntries(modules.map((lines, at) => [`m${at}.py`, `${lines.join("\n")}\n`]));
    const cacheOf = (which) => ({ env: { XDG_CACHE_HOME: join(folder, `${which}-${++count}`) } });
    const [partial, full] = [cacheOf("partial"), cacheOf("full")];
    const filled = project(files, full);
    await filled.warmUp();
    await filled.close();
    for (const question of asked) {
      const [some, all] = [open(filled.root, partial), open(filled.root, full)];
      expect(await some.ask(question)).toEqual(await all.ask(question));
      expect(all.parsed()).toBe(0);
      await Promise.all([some.close(), all.close()]);
    }
  });
  await fc.assert(property, { seed: 22, numRuns: 25 });
});

test("a fault of a lowering is reported, and not cached", () => {
  const store = new Store({ root: folder, cache: join(folder, "faulty"), parseBudgetMs: 20_000 });
  const file = { path: "a.py", version: "1", words: undefined, isUtf8: true, factsKey: undefined };
  store.setFile("a.py", file);
  const factsBy = (lower) => store.facts("f()\n", { id: "python", grammar: "python", lower }, file, () => undefined);
  const faulty = factsBy(() => {
    throw new TypeError("no such node");
  });
  expect(JSON.parse(faulty.head).unparsed).toBe("a fault of pi-cgc: no such node");
  store.save();
  expect(JSON.parse(factsBy(() => undefined).head).unparsed).toBeUndefined();
  store.close();
});

test("nothing of a deleted file stays in the cache, nor of its earlier versions", async () => {
  const { root, warmUp } = project({ ...FILES, "key.py": "def unlock(first_password): pass\n" });
  await warmUp();
  writeFiles(root, { "key.py": "def unlock(second_password): pass\n" });
  await warmUp();
  expect(cacheHas("second_password")).toBe(true);
  writeFiles(root, { "key.py": null });
  await warmUp();
  expect(["first_password", "second_password", "unlock"].filter(cacheHas)).toEqual([]);
});

test("forgetting a project leaves what another shares", async () => {
  const [gone, kept] = [project({ ...FILES, "b.py": "def only_here(): pass\n" }), project(FILES)];
  for (const each of [gone, kept]) await each.warmUp();
  await gone.run("forget");
  expect(cacheHas("only_here")).toBe(false);
  expect(await kept.run("roots")).not.toContainEqual(expect.objectContaining({ root: gone.root }));
  expect(await afresh(kept.root)).toEqual({ rows: ["a.py:2 sure"], parsed: 0 });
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
  await first.warmUp();
  await first.close();
  const store = join(env.XDG_CACHE_HOME, "pi-codegraphcontext/facts");
  for (const name of readdirSync(store)) writeFileSync(join(store, name), damaged(readFileSync(join(store, name))));
  const answers = openAnswers(first.options);
  const { uses } = await answers.ask({ question: "callers", symbol: "rise" });
  expect([rowsOf(uses), answers.cacheTrouble()]).toEqual([["a.py:2 sure"], null]);
  await answers.close();
});

test("a cache that is deleted between two questions is made again", async () => {
  const env = { ...process.env, XDG_CACHE_HOME: join(folder, "deleted") };
  const { root, callers, run } = project(FILES, { env });
  await callers("rise");
  rmSync(env.XDG_CACHE_HOME, { recursive: true });
  writeFiles(root, { "b.py": FILES["a.py"] });
  expect(await callers("rise")).toEqual(["a.py:2 sure", "b.py:2 sure"]);
  expect(await run("roots")).toEqual([{ root, files: 3 }]);
});

test.each([
  [{ files: 1 }, "more than 1 files"],
  [{ bytes: 10 }, "GB of files"],
])("a project over the budget %j is refused before anything is parsed", async (budgets, why) => {
  const { callers, parsed } = project(FILES, { budgets });
  await expect(callers("rise")).rejects.toMatchObject({ reason: "too-large", message: expect.stringContaining(why) });
  expect(parsed()).toBe(0);
});

test("the cache is private", async () => {
  await project(FILES).warmUp();
  expect(statSync(facts).mode & 0o077).toBe(0);
});

test("a cancelled first question stops, and the next is whole", async () => {
  const users = Array.from({ length: 600 }, (_, at) => [`u${at}.py`, `${FILES["a.py"]}${`x = ${at}\n`.repeat(100)}`]);
  const { options } = project({ "tide.py": FILES["tide.py"], ...Object.fromEntries(users) });
  const answers = openAnswers(options);
  const question = { question: "callers", symbol: "rise", limit: 999 } as const;
  const cancel = new AbortController();
  try {
    const cancelled = answers.ask(question, { signal: cancel.signal, onProgress: () => cancel.abort(new Error("no")) });
    await expect(cancelled).rejects.toThrow("no");
    expect(new Set(rowsOf((await answers.ask(question)).uses)).size).toBe(600);
  } finally {
    await answers.close();
  }
});
