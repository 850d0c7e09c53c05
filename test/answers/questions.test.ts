// The questions about uses, and their text.
import { expect, test } from "@jest/globals";
import type { Question } from "../../src/answers/question.ts";
import { renderAnswer } from "../../src/answers/render/render.ts";
import { rowsOf, useProjects } from "./examples.ts";

const { project } = useProjects();
const harbour = project(`
  --- sea/boat.py
  class Boat:
      def sail(self, knots: int = 5) -> None:
          self.hoist()
          print(knots)
      def hoist(self): pass
      def scuttle(self): pass
  class Yawl(Boat): pass
  --- sea/kite.py
  class Kite:
      def sail(self): pass
  --- trip.py
  from sea.boat import Boat
  def leave():
      Boat().sail(3 + 4, "a, b")
  def drift(toy):
      toy.sail()
  def holiday():
      leave()
  def lazy_day():
      drift(None)
  def year():
      holiday()
      year()
  --- tests/test_trip.py
  from trip import leave
  def test_leave():
      leave()`);
const text = async (question: Question, from = harbour) => renderAnswer(await from.ask(question), "shell");
const placesOf = async (subject) =>
  (await harbour.ask({ question: "symbol", ...subject })).definitions.map(({ file, line }) => `${file}:${line}`);

test("symbol gives each definition with its signature", async () => {
  expect(await text({ question: "symbol", symbol: "sail" })).toBe(
    "sea/boat.py\n  2 Boat.sail: def sail(self, knots: int = 5) -> None\nsea/kite.py\n  2 Kite.sail: def sail(self)",
  );
});

test.each([
  { symbol: "Boat.sail" },
  { symbol: "Boat::sail" },
  { symbol: "Boat#sail()" },
  { symbol: "sea.boat.Boat.sail" },
  { symbol: "Yawl.sail" },
  { symbol: "sail", file: "sea/boat.py" },
  { symbol: "sail", file: "boat.py" },
  { symbol: "sail", file: `${harbour.root}/sea/boat.py` },
  { symbol: "sail", line: 4 },
])("%j picks one definition", async (subject) => {
  expect(await placesOf(subject)).toEqual(["sea/boat.py:2"]);
});

test("a package picks its function before a method of the same name", async () => {
  const { ask } = project({ "tide/a.go": "package tide\ntype M int\nfunc (M) Rise() {}\nfunc Rise() {}\n" });
  expect((await ask({ question: "symbol", symbol: "tide.Rise" })).definitions).toMatchObject([{ line: 4 }]);
});

test("callers has the documented fields, and says which definition each use is of", async () => {
  const answer = await harbour.ask({ question: "callers", symbol: "sail" });
  expect(answer).toMatchObject({
    definitions: [{ name: "Boat.sail", file: "sea/boat.py", line: 2 }, { name: "Kite.sail" }],
    uses: [
      { file: "trip.py", line: 3, in: "leave", kind: "call", certainty: "sure", definition: 0 },
      { file: "trip.py", line: 5, in: "drift", certainty: "possible", candidates: [0, 1], reason: "unknown receiver" },
    ],
    total: 2,
    notes: [],
  });
  expect(renderAnswer(answer, "shell")).toContain(
    'sure:\ntrip.py\n  3 leave #1: Boat().sail(3 + 4, "a, b")\npossible (unknown receiver):',
  );
});

test("a call is sure if every definition that it may be was asked about", async () => {
  const define = "package a\nfunc rise() {}\n";
  const { ask } = project({ "a_linux.go": define, "a_windows.go": define, "b.go": "package a\nfunc b() { rise() }\n" });
  expect((await ask({ question: "callers", symbol: "rise" })).uses).toMatchObject([
    { certainty: "sure", candidates: [0, 1] },
  ]);
  expect((await ask({ question: "callers", symbol: "rise", file: "a_linux.go" })).uses).toMatchObject([
    { certainty: "possible" },
  ]);
});

test("details give the call's text and arguments", async () => {
  const { uses } = await harbour.ask({ question: "callers", symbol: "Boat.sail", details: true });
  expect(uses).toMatchObject([
    { inLine: 2, args: ["3 + 4", '"a, b"'] },
    { inLine: 4, text: "toy.sail", args: [] },
  ]);
});

test("an unused name is known, and a misspelt one is not and gets suggestions", async () => {
  expect(await harbour.ask({ question: "callers", symbol: "scuttle" })).toMatchObject({
    known: true,
    notes: ["scuttle is defined, but no use of it was found."],
  });
  expect(await harbour.ask({ question: "callers", symbol: "scutle" })).toMatchObject({
    known: false,
    notes: [expect.stringContaining("Did you mean: scuttle?")],
  });
});

test("a file that lacks the definition is never dropped in favour of a namesake", async () => {
  expect(await harbour.ask({ question: "callers", symbol: "sail", file: "trip.py" })).toMatchObject({
    known: false,
    uses: [],
    notes: [expect.stringContaining("not defined at trip.py. Defined: Boat.sail (sea/boat.py:2)")],
  });
});

test("an unused method says so if a base outside the project may call it", async () => {
  const job = project({ "a.py": "import threading\nclass Job(threading.Thread):\n  def run(self): pass\n" });
  expect(await text({ question: "callers", symbol: "run" }, job)).toContain("base outside the project");
});

test("uses that are not listed are counted", async () => {
  const typed = project({ "a.py": "class Boat: pass\ndef use(boat: Boat): pass\ndef pop(): pass\nuse.x.pop()\n" });
  expect(await text({ question: "callers", symbol: "Boat" }, typed)).toContain("Not listed: 1 use as a type");
  expect(await text({ question: "callers", symbol: "pop" }, typed)).toContain("Not listed: 1 call of a method");
});

test("callees lists the project's own, and names the others", async () => {
  expect(await text({ question: "callees", symbol: "Boat.sail" })).toBe(
    "Boat.sail sea/boat.py:2\nsure:\nsea/boat.py\n  3 Boat.hoist sea/boat.py:5\nAlso calls, not defined in this project: print.",
  );
  const { uses } = await harbour.ask({ question: "callees", symbol: "drift" });
  expect(uses.map(({ target, certainty }) => `${target.name} ${certainty}`)).toEqual([
    "Boat.sail possible",
    "Kite.sail possible",
  ]);
});

test("impact goes by depth, carries the weakest certainty, and lists tests apart", async () => {
  const { uses, tests } = await harbour.ask({ question: "impact", symbol: "Boat.sail", depth: 9 });
  const brief = (rows) => rows.map((row) => `${row.depth} ${row.in} ${row.certainty}`);
  expect(brief(uses)).toEqual([
    "1 leave sure",
    "2 holiday sure",
    "3 year sure",
    "4 year sure",
    "1 drift possible",
    "2 lazy_day possible",
  ]);
  expect(brief(tests)).toEqual(["2 test_leave sure"]);
});

test("impact says when it stopped at its depth", async () => {
  const { uses, notes } = await harbour.ask({ question: "impact", symbol: "Boat.sail", depth: 1 });
  expect(rowsOf(uses)).toEqual(["trip.py:3 sure", "trip.py:5 possible"]);
  expect(notes).toEqual([
    expect.stringContaining("followed to depth 1"),
    expect.stringContaining("The tests question"),
  ]);
});

test("impact fits 4 KB unless a limit is given, and says how to go on", async () => {
  const users = Array.from({ length: 90 }, (_, at) => [
    `some/long/folder/of/the/project/module_${at}.py`,
    `from a import f\ndef a_long_name_${at}(): f()\n`,
  ]);
  const answer = await project({ "a.py": "def f(): pass\n", ...Object.fromEntries(users) }).ask({
    question: "impact",
    symbol: "f",
  });
  const summary = renderAnswer(answer, "shell");
  const shown = summary.match(/a_long_name/g).length;
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(4000);
  expect(summary).toContain(`${90 - shown} more of 90: get them with --offset ${shown}`);
  expect(renderAnswer(answer, "shell", { limit: 100 }).match(/a_long_name/g)).toHaveLength(90);
});

test("a model's text ends at a row before 20 KB, with its notes", async () => {
  const functions = Array.from({ length: 2000 }, (_, at) => `def caller_number_${at}(): f()\n`).join("");
  const answer = await project({ "a.py": `def f(): pass\n${functions}` }).ask({
    question: "callers",
    symbol: "f",
    limit: 9999,
  });
  const cut = renderAnswer({ ...answer, notes: ["A note."] }, "mcp", { limit: 9999 });
  expect(Buffer.byteLength(cut)).toBeLessThan(20_000);
  expect(cut.endsWith(`get them with offset ${cut.match(/caller_number/g).length}.\nA note.`)).toBe(true);
});

test("references adds what a rename must touch, and counts or lists the rest", async () => {
  const { ask } = project(`
    --- a.py
    class Boat:
        def sail(self): pass
    class Yawl(Boat):
        def sail(self): pass
    --- b.py
    from a import Boat
    def go(boat: Boat):
        boat.sail = None  # sail
        # Boat is ready.
    def other(Boat): return Boat
    --- app.yaml
    factory: a.Boat`);
  const kinds = async (given) =>
    (await ask({ question: "references", ...given })).uses.map(({ file, line, kind }) => `${file}:${line} ${kind}`);
  expect(await kinds({ symbol: "Boat" })).toEqual([
    "a.py:3 reference",
    "b.py:1 import",
    "b.py:2 type",
    "app.yaml:1 mention",
  ]);
  expect(await kinds({ symbol: "Boat.sail" })).toEqual(["a.py:4 override", "b.py:3 write"]);
  expect((await ask({ question: "references", symbol: "Boat" })).omitted).toEqual({ comments: 1, elsewhere: 1 });
  expect((await kinds({ symbol: "Boat", all: true })).slice(4)).toEqual(["b.py:5 elsewhere", "b.py:4 comment"]);
});

test("symbol names a method's overrides, and an interface's implementations", async () => {
  const { ask } = project({
    "a.go": "package a\ntype Sailer interface { Sail() }\ntype Yawl int\nfunc (Yawl) Sail() {}\n",
  });
  expect(renderAnswer(await ask({ question: "symbol", symbol: "Sailer" }), "shell")).toContain(
    "implemented by Yawl a.go:3",
  );
  expect(renderAnswer(await ask({ question: "symbol", symbol: "Sailer.Sail" }), "shell")).toContain(
    "overridden by Yawl.Sail a.go:4",
  );
});

test("callees offers no test code to production code", async () => {
  const { ask } = project({
    "a.py": "def go(x): x.save()\nclass Real:\n  def save(self): pass\n",
    "tests/test_a.py": "class Fake:\n  def save(self): pass\n",
  });
  expect((await ask({ question: "callees", symbol: "go" })).uses.map(({ target }) => target.name)).toEqual([
    "Real.save",
  ]);
});

test("callees, impact and path give no flat no over code that was not parsed", async () => {
  const { ask } = project({ "a.py": "def start(): middle()\ndef end(): pass\n", "b.pyx": "cdef middle(): end()\n" });
  for (const question of [
    { question: "callees", symbol: "start" },
    { question: "impact", symbol: "end" },
    { question: "path", from: "start", to: "end" },
  ])
    expect((await ask(question)).notes).toContain("Searched as text: b.pyx (no parser for its type).");
});

test("impact knows Rust's tests, which lie beside the code", async () => {
  const { ask } = project({ "src/lib.rs": "fn rise() {}\nfn go() { rise() }\n#[test]\nfn works() { rise() }\n" });
  expect(await ask({ question: "impact", symbol: "rise" })).toMatchObject({
    uses: [{ in: "go" }],
    tests: [{ in: "works" }],
  });
});

test("path gives the steps in order, and is as certain as the weakest", async () => {
  expect(await text({ question: "path", from: "holiday", to: "hoist" })).toBe(
    [
      "holiday -> hoist: 3 steps, sure",
      "trip.py:7 holiday -> leave",
      "trip.py:3 leave -> Boat.sail",
      "sea/boat.py:3 Boat.sail -> Boat.hoist",
    ].join("\n"),
  );
  const weak = await harbour.ask({ question: "path", from: "lazy_day", to: "hoist" });
  expect([weak.certainty, ...weak.uses.map((use) => use.certainty)]).toEqual(["possible", "sure", "possible", "sure"]);
});

test("path prefers a long sure chain to a short possible one", async () => {
  const { ask } = project(`
    --- a.py
    class A:
        def end(self): pass
    def middle(): A().end()
    def start(x):
        x.end()
        middle()`);
  expect(await ask({ question: "path", from: "start", to: "end" })).toMatchObject({ certainty: "sure", total: 2 });
});

test("no path is an answer, and an unknown end is not", async () => {
  expect(await harbour.ask({ question: "path", from: "hoist", to: "leave" })).toMatchObject({ known: true, total: 0 });
  expect(await harbour.ask({ question: "path", from: "leave", to: "hoyst" })).toMatchObject({ known: false });
});

test("a cut list says how to get the rest, and its pages add up", async () => {
  const many = project({ "a.py": `def f(): pass\n${"f()\n".repeat(250)}` });
  const page = (options) => many.ask({ question: "callers", symbol: "f", ...options });
  const first = await page({});
  expect(renderAnswer(first, "shell")).toContain(
    "150 more of 250: get them with --offset 100, or all with --limit 250",
  );
  expect(renderAnswer(first, "mcp")).toContain("get them with offset 100");
  const rest = await page({ offset: first.nextOffset, limit: 1e9 });
  expect(rest.nextOffset).toBeUndefined();
  expect([...first.uses, ...rest.uses]).toEqual((await page({ limit: 250 })).uses);
  expect(renderAnswer(await page({ offset: 300 }), "shell")).toContain("There are only 250");
});

test("a path from a file cannot steer the terminal", async () => {
  const odd = project({ "\u001b[2J.py": "def f(): pass\n" });
  expect(await text({ question: "symbol", symbol: "f" }, odd)).toMatch(/^\ufffd\[2J\.py/);
});

test.each(["", "(", "a.*[", "'; DROP TABLE names; --", "constructor", "__proto__"])("%j is unknown", async (symbol) => {
  expect(await harbour.ask({ question: "callers", symbol, details: true })).toMatchObject({ known: false });
});
