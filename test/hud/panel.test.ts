import { visibleWidth } from "@earendil-works/pi-tui";
import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { chipText } from "../../src/hud/chip.ts";
import { UNPAINTED } from "../../src/hud/look.ts";
import { panelLines, panelOf } from "../../src/hud/panel.ts";
import { statusReport } from "../../src/hud/status-report.ts";
import { plain } from "../../src/hud/text.ts";
import { warningsOf } from "../../src/hud/warnings.ts";
import { clipEnd, clipStart, widthOf } from "../../src/hud/width.ts";
import { BLOCKERS, EVERY_FINDING, ended, FINDINGS, lookWith, stale, statusWith, syncing } from "./statuses.ts";

const graph = { files: 873, symbols: 15_120, syncedAt: new Date(2026, 2, 5, 9, 7).getTime() };
const draw = (status, width = 200, rows = 50, look = {}) =>
  panelLines(panelOf(statusWith(graph, status), lookWith(look)), { width, rows }, UNPAINTED);

test.each([
  [
    200,
    " cgc · shop · falkordb │ ◐ syncing · parsing   · ██░░░░░░░░  3/12 · 9 s left           │ 873 files · 15,120 symbols · 4 modified · synced 5 Mar 09:07",
  ],
  [120, " cgc · shop · falkordb │ ◐ syncing · parsing   · ██░░░░░░░░  3/12 · 9 s left           │ 873 files · 4 stale"],
  [80, " cgc · shop │ ◐ syncing · parsing   · ██░░░░░░░░  3/12 · 9 s left"],
  [40, " cgc │ ◐ syncing · parsing   ·  3/12"],
  [20, " cgc │ ◐ syncing"],
  [8, "syncing"],
])("the lanes give way in order at %d columns", (width, line) => {
  expect(draw({ ...stale(4), ...syncing({ at: 3_000 }) }, width)[0]).toBe(line);
});

test.each([80, 120])("at %d columns nothing moves during a sync", (width) => {
  const root = "/code/a-long-project-name";
  const frames = [
    syncing({ phase: "parsing", done: 1, total: 2_900 }),
    syncing({ phase: "parsing", done: 1_450, total: 2_900, at: 30_000 }),
    syncing({ phase: "resolving", done: 0, total: 0 }),
    syncing({ phase: "writing", done: 9, total: 12 }),
    { activity: "syncing" },
  ].map((frame) => draw({ root, ...stale(4), ...frame }, width));
  const distinct = (measure) => new Set(frames.map(measure).filter((found) => found !== -1)).size;
  expect(distinct((lines) => lines.length)).toBe(1);
  for (const mark of [/syncing/, /[█░]/, /873 files|cgc/]) expect(distinct(([line]) => line.search(mark))).toBe(1);
  expect(distinct(([line]) => line.lastIndexOf("│"))).toBe(1);
  expect(draw({ root }, width)[0].indexOf("ready")).toBe(frames[0][0].indexOf("syncing"));
});

test("the panel says what is being waited for, and whether the agent has tools", () => {
  expect(draw(syncing({ phase: "waiting", total: 0 })).at(-1)).toMatch(/Waiting for another/);
  const waiting = syncing({ phase: "waiting", total: 0, waitingFor: "pi-cgc (pid 7) in /code/\x1b[2Jother" });
  expect(draw(waiting).at(-1)).toBe(" → Waiting for pi-cgc (pid 7) in /code/other.");
  expect(statusReport(statusWith(waiting))).toContain("(waiting for pi-cgc (pid 7) in /code/other)");
  expect(draw({ ...FINDINGS.busy, holder: undefined, detail: "waited 30 s for x" }).at(-1)).toMatch(
    /waited 30 s for x.*tries again by itself/,
  );
  expect(draw(FINDINGS.busy).at(-1)).toMatch(/Process 4242 \(cgc watch \.\) holds/);
  expect(draw({ agentTools: "served" }, 80)).toEqual([expect.stringContaining("agent has tools")]);
  expect(draw({ ...FINDINGS.unavailable, agentTools: "served" }, 80)[0]).toContain("agent has tools");
  expect(draw({ ...FINDINGS.unavailable, agentTools: "own-server" }, 80)[0]).toContain("agent has no tools");
});

test("zero counts and empty lanes leave no separator behind", () => {
  expect(draw({ root: null, backend: null, files: 0, symbols: 0, syncedAt: undefined })).toEqual([" cgc │ ● ready"]);
});

test("counts are kept through a check, and dropped with the graph", () => {
  expect(draw({ activity: "checking" })[0]).toContain("873 files");
  expect(draw({ ...FINDINGS.unindexed, reason: "vanished" })[0]).not.toContain("873");
});

test("below the lanes come the files and the one next step", () => {
  const unparsed = { unparsed: [{ path: "bad.py", problem: "not text" }], unparsedCount: 1 };
  expect(draw({ ...stale(2), ...unparsed, blocker: "cancelled" }).slice(1)).toEqual([
    " modified src/f0.py",
    " modified src/f1.py",
    " unparsed bad.py: not text",
    " → Run /cgc sync to go on.",
  ]);
});

test("a short terminal loses files first, then the next step", () => {
  const lines = (rows) => draw({ ...stale(30), blocker: "cancelled" }, 80, rows).slice(1);
  expect(lines(60)).toHaveLength(9);
  expect(lines(15)).toEqual([
    " modified src/f0.py",
    " modified src/f1.py",
    " and 28 more",
    " → Run /cgc sync to go on.",
  ]);
  expect(lines(6)).toEqual([" → Run /cgc sync to go on."]);
  expect(lines(4)).toEqual([]);
});

test("no next step shows for the moment between an edit and its scan", () => {
  expect(draw({ ...FINDINGS.drift, reason: "unscanned", settled: false })).toHaveLength(1);
});

test("a segment that throws disappears alone", () => {
  expect(draw({ root: 7, staleFiles: null })).toEqual([
    " cgc · falkordb │ ● ready │ 873 files · 15,120 symbols · synced 5 Mar 09:07",
  ]);
});

test.each([
  ["日本語", 6],
  ["e\u0301", 1],
  ["👩‍👩‍👧", 2],
  ["❤️", 2],
  ["🇯🇵", 2],
  ["ｶﾞ", 2],
  ["한글".normalize("NFD"), 4],
])("%s is %d columns wide", (text, columns) => {
  expect(widthOf(text)).toBe(columns);
});

test("clipping never splits a character", () => {
  expect(clipEnd("日本語のファイル", 6, "…")).toBe("日本…");
  expect(clipStart("dir/👩‍👩‍👧e\u0301.py", 7, "…")).toBe("…👩‍👩‍👧e\u0301.py");
});

test("escapes and controls go, and the text stays", () => {
  expect(plain("\x1b[31ma\x1b[0m\x1b]0;title\x07 [id]\r\nb\x9b2J\u202e\0.py")).toBe("a [id] b.py");
});

describe("for any status, text, look and size", () => {
  const awkward = [
    "\x1b[2J",
    "\x1b]8;;x\x07",
    "\x1b",
    "\x9b",
    "\n",
    "\t",
    " ",
    "/",
    "日本",
    "👩‍👩‍👧",
    "❤️",
    "🇯",
    "\u0301",
  ];
  awkward.push(
    "\u200d",
    "\ufe0f",
    "\u20e3",
    "1",
    "\ud83d",
    "\u202e",
    "क्षि",
    "ำ",
    "\u102b",
    "\u1112\u1161",
    "\u0600",
    "🏽",
  );
  const unit = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "binary", maxLength: 3 }), fc.string());
  const text = fc.array(unit, { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
  const amount = fc.oneof(fc.nat(12), fc.nat());
  const status = fc
    .tuple(
      fc.constantFrom(...EVERY_FINDING),
      fc.record({
        root: fc.option(text),
        backend: fc.option(text),
        detail: text,
        holder: fc.record({ pid: fc.nat(), command: text }),
        activity: fc.constantFrom(null, null, null, "checking", "indexing", "syncing", "rebuilding"),
        progress: fc.option(
          fc.record({
            phase: fc.constant("resolving"),
            done: amount,
            total: amount,
            since: amount,
            at: amount,
            frame: amount,
          }),
        ),
        drift: fc.record({ added: amount, modified: amount, removed: amount }),
        staleFiles: fc.array(fc.record({ path: text, change: fc.constant("modified") }), { maxLength: 12 }),
        unparsed: fc.array(fc.record({ path: text, problem: text }), { maxLength: 3 }),
        unparsedCount: amount,
        files: amount,
        symbols: amount,
        syncedAt: amount,
        blocker: fc.constantFrom(null, ...BLOCKERS),
        outcomeOnShow: fc.boolean(),
        userServer: fc.record({ name: text, trouble: fc.constantFrom(null, "fell-back") }),
      }),
      text.map((detail) => ended({ written: 3, failure: { reason: "crashed", detail } })),
    )
    .map((parts) => statusWith(...parts));
  const look = fc.record({
    preset: fc.constantFrom("minimal", "compact", "full"),
    motion: fc.constantFrom("full", "reduced", "off"),
    glyphs: fc.constantFrom("unicode", "ascii", "none"),
  });
  const size = fc.record({ width: fc.integer({ min: 1, max: 220 }), rows: fc.integer({ min: 1, max: 80 }) });
  const wordOf = ({ activity, state }) => activity ?? { clean: "ready", drift: "stale" }[state] ?? state;
  const runs = { seed: 7, numRuns: Number(process.env.HUD_RUNS ?? 400) };

  test("no line is wider than the width by Pi's own measure, there are at most 10, and the state word is there", () => {
    const paint = (_, words) => `\x1b[33m${words}\x1b[39m`;
    fc.assert(
      fc.property(status, look, size, (shown, style, room) => {
        const lines = panelLines(panelOf(shown, style), room, paint);
        expect(lines.length).toBeLessThanOrEqual(Math.min(10, room.rows));
        expect(Math.max(...lines.map(visibleWidth))).toBeLessThanOrEqual(room.width);
        expect(lines[0]).toContain(wordOf(shown).slice(0, room.width));
      }),
      runs,
    );
  });

  test("the chip begins as promised, and no control character reaches a terminal", () => {
    fc.assert(
      fc.property(status, look, size, (shown, style, room) => {
        expect(chipText(shown, style)).toMatch(new RegExp(`^cgc (\\S )?${wordOf(shown)}\\b`));
        const panel = panelLines(panelOf(shown, style), room, UNPAINTED);
        const notices = [...warningsOf(shown).map((warning) => warning.text), ...statusReport(shown).split("\n")];
        expect([...panel, ...notices].join("")).not.toMatch(/[\p{Control}\u202e]/u);
      }),
      { ...runs, numRuns: runs.numRuns / 4 },
    );
  });
});
