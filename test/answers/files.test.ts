// Which files are read, and what becomes of those that cannot be parsed.
import { expect, test } from "@jest/globals";
import { useProjects } from "./examples.ts";

const { project } = useProjects();
const TIDE = { "src/tide.ts": "export function rise() {}\n" };
const USE = 'import { rise } from "../tide";\nrise();\n';

const SOURCES = {
  "a.py": '# café\ndef rise(): pass\nx = "été"; rise()\n',
  "a.ts": '// café\nfunction rise() {}\nconst x = "été"; rise();\n',
  "a.go": 'package a // café\nfunc rise() {}\nfunc b() { _ = "été"; rise() }\n',
  "A.java": 'class A { // café\nvoid rise() {}\nvoid b() { String x = "été"; rise(); } }\n',
  "a.rs": '// café\nfn rise() {}\nfn b() { let x = "été"; rise(); }\n',
};

test.each([
  ["UTF-8", (text) => text],
  ["a BOM", (text) => `\ufeff${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
])("files saved with %s give the same answer", async (_, saved) => {
  const { callers } = project(Object.fromEntries(Object.entries(SOURCES).map(([path, text]) => [path, saved(text)])));
  expect((await callers("rise")).sort()).toEqual(
    Object.keys(SOURCES)
      .map((path) => `${path}:3 sure`)
      .sort(),
  );
});

test("manifests with a BOM and CRLF are read", async () => {
  const { callers } = project({
    ...TIDE,
    "tsconfig.json": '\ufeff{\r\n"compilerOptions": { "paths": { "@/*": ["./src/*"] } } }\r\n',
    "a.ts": 'import { rise } from "@/tide";\nrise();\n',
  });
  expect(await callers("rise")).toEqual(["a.ts:2 sure"]);
});

test("names and paths need not be ASCII", async () => {
  const { callers } = project({ "marée haute/潮.py": "def größe(): pass\n'🌊'; größe()\n" });
  expect(await callers("größe")).toEqual(["marée haute/潮.py:2 sure"]);
});

test.each([
  ["src/build/use.ts", USE, "cgc skips it"],
  ["src/pages/use.astro", USE, "no parser for its type"],
  ["src/a/use.ts", Buffer.from(`\ufeff${USE}`, "utf16le"), "not UTF-8"],
  ["src/a/use.ts", "class { ) (\nrise(;\n", "syntax error"],
  ["src/a/use.ts", `${USE}${"// padding\n".repeat(2000)}`, "too large"],
  ["src/a/use.js", `\nrise();${"a();".repeat(2000)}`, "minified"],
])("%s is searched as text, and the answer says why (%#)", async (path, content, why) => {
  const { ask } = project({ ...TIDE, [path]: content }, { maxFileBytes: 10_000 });
  const { uses, notes } = await ask({ question: "callers", symbol: "rise" });
  expect(uses.at(-1)).toMatchObject({ file: path, line: 2, kind: "mention", certainty: "possible" });
  expect(uses.at(-1).reason).toBe(`not parsed: ${why}`);
  expect(notes).toEqual([`Searched as text: ${path} (${why}).`]);
});

test("a name that only unparsed source defines is known, also beside a namesake", async () => {
  const { ask } = project({ ...TIDE, "src/build/a.ts": "function ebb() {}\nfunction rise() {}\nebb(rise());\n" });
  for (const subject of [{ symbol: "ebb" }, { symbol: "rise", file: "src/build/a.ts" }]) {
    const { known, uses } = await ask({ question: "callers", ...subject });
    expect([known, uses.at(-1).line]).toEqual([true, 3]);
  }
});

test("what git ignores, and other people's code, is never searched", async () => {
  const { callers } = project({
    ...TIDE,
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/info/exclude": "scratch/\n",
    ".gitignore": "dist/\n",
    "src/.gitignore": "made/\n*.astro\n",
    ...Object.fromEntries(
      ["dist/a.ts", "src/made/a.ts", "src/a.astro", "scratch/a.ts", "node_modules/x/a.ts", "src/kept/a.ts"].map(
        (path) => [path, USE],
      ),
    ),
  });
  expect(await callers("rise")).toEqual(["src/kept/a.ts:2 sure"]);
});

test("a worktree inside the project is no part of it", async () => {
  const { callers } = project({
    ...TIDE,
    ".git/HEAD": "ref: refs/heads/main\n",
    "trees/x/.git": "gitdir: ../../.git/worktrees/x\n",
    "trees/x/src/a/use.ts": USE,
  });
  expect(await callers("rise")).toEqual([]);
});

test("circles of imports and of bases end", async () => {
  const { callers } = project({
    "a.py": "from b import *\nclass A(B):\n  def rise(self): pass\nx = y\n",
    "b.py": "from a import *\nclass B(A): pass\nB().rise()\ny = x\ny.rise()\n",
  });
  expect(await callers("rise")).toEqual(["b.py:3 sure", "b.py:5 possible"]);
});
