// Which files are read, and what becomes of those that cannot be parsed.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { renderAnswer } from "../../src/answers/render/render.ts";
import { writeFiles } from "../support/sandbox.ts";
import { useProjects } from "./examples.ts";

const { folder, project } = useProjects();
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
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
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
  ["dist/use.ts", USE, "cgc skips it"],
  ["src/pages/use.astro", USE, "no parser for its type"],
  ["src/a/use.ts", "class { ) (\nrise(;\n", "syntax error"],
  ["src/a/use.ts", `${USE}${"// padding\n".repeat(2000)}`, "too large"],
])("%s is searched as text, and the answer says why (%#)", async (path, content, why) => {
  const { ask } = project({ ...TIDE, [path]: content }, { maxFileBytes: 10_000 });
  const { uses, notes } = await ask({ question: "callers", symbol: "rise" });
  expect(uses.at(-1)).toMatchObject({ file: path, line: 2, kind: "mention", certainty: "possible" });
  expect(uses.at(-1).reason).toBe(`not parsed: ${why}`);
  expect(notes).toEqual([`Searched as text: ${path} (${why}).`]);
});

test("a minified file gives rows, and no note on every answer", async () => {
  const { ask } = project({ ...TIDE, "lib/x.min.js": `rise();${"a();".repeat(8000)}` });
  expect(await ask({ question: "callers", symbol: "rise" })).toMatchObject({
    uses: [{ file: "lib/x.min.js", reason: "not parsed: minified" }],
    notes: [],
  });
});

const conflict = (ours: string, theirs: string) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> other\n`;

test("both sides of a merge conflict are searched, and the file is named", async () => {
  const { ask } = project({
    "tide.py": "def rise(): pass\n",
    "a.py": `from tide import rise\ndef go():\n${conflict("    rise(1)", "    if rise(2):")}    rise(3)\n`,
  });
  const { uses, notes } = await ask({ question: "callers", symbol: "rise" });
  expect(uses.map(({ line }) => line).sort()).toEqual([4, 6, 8]);
  expect(notes).toEqual(["Searched as text: a.py (merge conflict)."]);
});

test("a conflicted go.mod loses no call across packages", async () => {
  const { ask } = project({
    "go.mod": `module example.org/sea\n${conflict("go 1.21", "go 1.22")}`,
    "tide/a.go": "package tide\nfunc Rise() {}\n",
    "main.go": 'package main\nimport "example.org/sea/tide"\nfunc main() { tide.Rise() }\n',
  });
  expect(await ask({ question: "callers", symbol: "Rise" })).toMatchObject({
    uses: [{ file: "main.go", line: 3 }],
    notes: [expect.stringContaining("go.mod (merge conflict)")],
  });
});

test("a source package may be called venv or build, but an environment is left out", async () => {
  const use = "from tide import rise\nrise()\n";
  const { callers } = project({
    "tide.py": "def rise(): pass\n",
    ...{ "venv/__init__.py": use, "build/__init__.py": use },
    ...{ "env/pyvenv.cfg": "", "env/lib/a.py": use },
  });
  expect(await callers("rise")).toEqual(["build/__init__.py:2 sure", "venv/__init__.py:2 sure"]);
});

test("a name that is not ASCII, or a file whose name is not UTF-8, gives a note that names the file", async () => {
  const { root, ask } = project({
    "a.py": "def größe(): pass\n",
    "b.py": Buffer.from("from a import *\ngröße()\n", "latin1"),
  });
  writeFileSync(Buffer.concat([Buffer.from(`${root}/caf`), Buffer.from([0xe9]), Buffer.from(".py")]), "größe()\n");
  const { notes } = await ask({ question: "callers", symbol: "größe" });
  expect(notes).toEqual([
    "größe is defined, but no use of it was found in what could be searched.",
    "Not searched: caf\ufffd.py (its name is not UTF-8), b.py (not UTF-8).",
  ]);
});

test("a link within the project is followed by imports, and its file is listed once", async () => {
  const { root, callers } = project({
    "shared/tide.py": "def rise(): pass\nrise()\n",
    "app/a.py": "from .lib.tide import rise\nrise()\n",
  });
  symlinkSync("../shared", join(root, "app/lib"));
  expect(await callers("rise")).toEqual(["app/a.py:2 sure", "shared/tide.py:2 sure"]);
});

test.each([false, true])("links that lead out are read only with followLinks, which is %s", async (followLinks) => {
  writeFiles(folder, { "outside/secrets": "TOKEN = 'hunter2'\n", "outside/lib/b.py": "from a import rise\nrise()\n" });
  const { root, ask, callers } = project({ "a.py": "def rise(): pass\n" }, { followLinks });
  symlinkSync(join(folder, "outside/secrets"), join(root, "c.py"));
  symlinkSync(join(folder, "outside/lib"), join(root, "lib"));
  const asked = [
    ...["symbol", "show", "references"].map((question) => ({ question, symbol: "TOKEN" })),
    ...[
      { question: "show", symbol: "c.py:1" },
      { question: "search", words: "token" },
    ],
  ];
  for (const question of asked.slice(1))
    if (!followLinks) expect(JSON.stringify(await ask(question))).not.toContain("hunter2");
  expect((await ask(asked[0])).known).toBe(followLinks);
  expect(await callers("rise")).toEqual(followLinks ? ["lib/b.py:2 sure"] : []);
  const { notes } = await ask({ question: "callers", symbol: "rise" });
  expect(notes.join().includes("c.py (a link that leads out of the project), lib/")).toBe(!followLinks);
});

test("characters that turn text round do not reach the terminal", async () => {
  const { ask } = project({ "a.py": "def rise(x='\u202e\u2066'): pass\nrise('\u202e')\n" });
  for (const question of ["symbol", "callers", "show", "outline"])
    expect(renderAnswer(await ask({ question, symbol: "rise" }), "shell")).toMatch(
      /^[^\u202e\u2066]*\ufffd[^\u202e\u2066]*$/,
    );
});

test("a name that only unparsed source defines is known, also beside a namesake", async () => {
  const { ask } = project({ ...TIDE, "dist/a.ts": "function ebb() {}\nfunction rise() {}\nebb(rise());\n" });
  for (const subject of [{ symbol: "ebb" }, { symbol: "rise", file: "dist/a.ts" }]) {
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
