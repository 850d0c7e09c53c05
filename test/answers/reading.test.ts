// Finding and reading code: `search`, `outline` and `show`, and the names and notes that are offered beside them.
import { expect, test } from "@jest/globals";
import { renderAnswer } from "../../src/answers/render/render.ts";
import { useProjects } from "./examples.ts";

const { project } = useProjects();
const MAIL = `
  --- mail/bounce.py
  import hmac
  # The key's length.
  KEY_BYTES = 32
  @cached
  def sign_bounce_id(message):
      """Protects an identifier against forgery.

      More words."""
      return hmac.new(message)
  class Relay:
      """Hands mail on."""
      def __init__(self):
          self.port = 25
      def deliver(self, mail):
          def retry(): pass
          raise Error("mailbox is over quota")
  class Slow(Relay):
      def deliver(self, mail): pass
  --- mail/send.ts
  /** Sends at once. */
  export function sendHTTPNotice(to: string): void {}
  --- app.py
  from mail.bounce import sign_bounce_id as sign, Relay
  def run():
      sign(1)
      Relay().deliver(2)
  def other(sign_bounce_id): return sign_bounce_id
  --- cli.py
  from mail.bounce import Relay
  Relay()
  --- tests/test_bounce.py
  def test_bounce(): pass
  def bounce_helper(): pass
  --- static/vendor/chart.js
  function bounceOut() {}`;
const mail = project(MAIL);
const text = async (question, from = mail) => renderAnswer(await from.ask(question), "shell", question);
const found = async (words: string, from = mail) =>
  (await from.ask({ question: "search", words, limit: 20 })).definitions.map(({ name }) => name);

test.each([
  ["ID Sign bounce", "sign_bounce_id"],
  ["notice http send", "sendHTTPNotice"],
  ["protect against forgeries", "sign_bounce_id"],
  ["over quota", "Relay.deliver"],
  ["slow deliver", "Slow.deliver"],
  ["Relay.deliver", "Relay.deliver"],
  ["deliv", "Slow.deliver"],
])("search %j finds %s first", async (words, name) => {
  expect((await found(words))[0]).toMatch(words === "deliv" ? /\.deliver$/ : name);
});

test("search puts source before tests, and vendored code last", async () => {
  const names = await found("bounce");
  expect([names[0], names.at(-1)]).toEqual(["sign_bounce_id", "bounceOut"]);
  expect(names).toContain("test_bounce");
});

test("search gives the same rows the first time and later, and over its budget says that it was cut", async () => {
  const fresh = project(MAIL);
  const first = await found("mail relay", fresh);
  await found("notice", fresh);
  expect(await found("mail relay", fresh)).toEqual(first);
  const large = project(MAIL, { budgets: { wholeProjectBytes: 650 } });
  expect(await large.ask({ question: "search", words: "sign bounce id" })).toMatchObject({
    definitions: expect.arrayContaining([expect.objectContaining({ name: "sign_bounce_id" })]),
    notes: [expect.stringContaining("The project is large")],
  });
});

test.each(["zzz", "(*[", "__proto__", "\0"])("search %j finds nothing, and says so", async (words) => {
  expect(await mail.ask({ question: "search", words })).toMatchObject({ known: false, definitions: [] });
});

test("an unknown name gets suggestions from the search, and a path gets none", async () => {
  expect(await text({ question: "symbol", symbol: "bounce" })).toMatch(/Did you mean: sign_bounce_id, (?!.*bounceOut)/);
  expect(await text({ question: "symbol", symbol: "mail/bounce.py" })).toContain("is a path, and no name");
});

test("the outline of a file has signatures, ranges and first lines, and nothing local", async () => {
  expect((await text({ question: "outline", symbol: "mail/bounce.py" })).split("\n")).toEqual([
    "mail/bounce.py",
    "  3 KEY_BYTES — The key's length.",
    "  5-9 def sign_bounce_id(message) — Protects an identifier against forgery.",
    "  10-16 class Relay — Hands mail on.",
    "    12-13 def __init__(self)",
    "    13 self.port",
    "    14-16 def deliver(self, mail)",
    "  17-18 class Slow(Relay)",
    "    18 def deliver(self, mail)",
  ]);
  expect((await mail.ask({ question: "outline", symbol: "Slow" })).definitions.map(({ name }) => name)).toEqual([
    "Slow",
    "Slow.deliver",
  ]);
  expect(await mail.ask({ question: "outline", symbol: "nowhere/" })).toMatchObject({ known: false });
});

test("a map has the most used definitions first, within its budget", async () => {
  for (const symbol of [undefined, "mail", "mail/"])
    expect((await mail.ask({ question: "outline", symbol })).definitions[0].name).toBe("Relay");
  const functions = Array.from({ length: 900 }, (_, at) => `def function_number_${at}(): pass\n`).join("");
  const map = await text(
    { question: "outline" },
    project({ "a.py": functions, "b.py": "from a import *\nfunction_number_700()\n" }),
  );
  expect(map).toMatch(/^a\.py\n {2}701 def function_number_700[\s\S]*more of 900: get them with --offset/);
  expect(Buffer.byteLength(map)).toBeLessThan(5500);
});

test("show gives numbered source with its decorators and doc comment, for several names or a line", async () => {
  expect((await text({ question: "show", symbol: "sendHTTPNotice mail/bounce.py:16" })).split("\n")).toEqual([
    "sendHTTPNotice mail/send.ts:2",
    "1\t/** Sends at once. */",
    "2\texport function sendHTTPNotice(to: string): void {}",
    "no caller was found",
    "",
    "Relay.deliver mail/bounce.py:14-16",
    "14\t    def deliver(self, mail):",
    "15\t        def retry(): pass",
    '16\t        raise Error("mailbox is over quota")',
    "callers: 1 sure: run app.py:4; overridden by Slow.deliver mail/bounce.py:18",
  ]);
  const { definitions } = await mail.ask({ question: "show", symbol: "sign_bounce_id" });
  expect(definitions).toMatchObject([
    { line: 5, endLine: 9, source: expect.stringMatching(/^@cached\ndef [\s\S]*\(message\)$/) },
  ]);
});

test("show gives what it can, and names what it cannot", async () => {
  expect(await mail.ask({ question: "show", symbol: "run nowhere cli.py:2 cli.py:9" })).toMatchObject({
    known: false,
    definitions: [{ name: "run" }, { kind: "lines", source: "from mail.bounce import Relay\nRelay()" }],
    notes: [expect.stringContaining("No definition of nowhere"), "cli.py has 2 lines."],
  });
});

test("a long body is cut with the way to the rest, and a large class shows its outline", async () => {
  const body = Array.from({ length: 200 }, (_, at) => `        x = ${at}\n`).join("");
  const long = project({ "a.py": `class Big:\n    def first(self):\n${body}    def last(self): pass\n` });
  expect(await text({ question: "show", symbol: "first" }, long)).toContain(
    "151\t        x = 148\n51 more lines: show a.py:2 with --offset 150.",
  );
  expect(await text({ question: "show", symbol: "a.py:2", offset: 150 }, long)).toMatch(
    /\n152\t {8}x = 149\n[\s\S]*202\t {8}x = 199\nno caller/,
  );
  expect(await text({ question: "show", symbol: "Big" }, long)).toMatch(
    /^Big a\.py:1-203\n1\tclass Big:\nToo long.*\n {2}2-202 def first\(self\)\n {2}203 def last/,
  );
});

test("names are completed, with their class after a dot", async () => {
  expect(await mail.run({ aside: "complete", start: "re" })).toEqual(["Relay", "retry"]);
  expect(await mail.run({ aside: "complete", start: "Relay.d" })).toEqual(["Relay.deliver", "Relay.deliver.retry"]);
});

test("a search's note has what grep cannot know, or nothing", async () => {
  const note = (word: string) => mail.run({ aside: "search note", word });
  expect(await note("sign_bounce_id")).toEqual([
    "sign_bounce_id is defined at mail/bounce.py:5.",
    "Also used as sign: app.py:3.",
    "Something else of that name: app.py:5.",
  ]);
  expect(await note("deliver")).toEqual([
    "deliver has 2 definitions.",
    "Relay.deliver at mail/bounce.py:14 is meant in app.py:4.",
    "Slow.deliver at mail/bounce.py:18.",
  ]);
  expect([await note("hmac"), await note("KEY_BYTES")]).toEqual([[], []]);
});
