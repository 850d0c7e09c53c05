import { expect, test } from "@jest/globals";
import { chipText } from "../../src/hud/chip.ts";
import { lookOf } from "../../src/hud/look.ts";
import { ended, FINDINGS, lookWith, stale, statusWith, syncing } from "./statuses.ts";

const justSynced = { ...ended({ written: 2 }), outcomeOnShow: true };

test.each([
  ["cgc ● ready", {}, {}],
  ["cgc ● ready · synced 2 files", justSynced, {}],
  ["cgc ● ready", { ...justSynced, outcomeOnShow: false }, {}],
  ["cgc ● ready", justSynced, { motion: "off" }],
  ["cgc ● ready · 1 unparsed", { unparsedCount: 1 }, {}],
  ["cgc ○ stale · 4 files", stale(4), {}],
  ["cgc ○ stale · 1 file · sync limit reached", { ...stale(1), blocker: "budget" }, {}],
  ["cgc ○ stale · changed by another program", { ...FINDINGS.drift, reason: "foreign-write" }, {}],
  ["cgc ◆ busy · 1,200 stale", { ...stale(1200), ...FINDINGS.busy }, {}],
  ["cgc ✕ unavailable · not found", FINDINGS.unavailable, {}],
  ["cgc ◐ checking", { state: "unavailable", reason: "unchecked", activity: "checking" }, {}],
  ["cgc ◐ syncing 3/12 · parsing", syncing(), {}],
  ["cgc ◓ syncing · saving", syncing({ phase: "saving", done: 0, total: 0, frame: 1 }), {}],
  ["cgc ◐ syncing 3/12 · parsing", syncing({ frame: 1 }), { motion: "reduced" }],
  ["cgc ◐ syncing · parsing", syncing({ frame: 1 }), { motion: "off" }],
  ["cgc ◐ syncing", syncing(), { preset: "minimal" }],
  ["cgc o stale, 4 files", stale(4), { glyphs: "ascii" }],
  ["cgc stale, 4 files", stale(4), { glyphs: "none" }],
])("%s (%#)", (text, status, look) => {
  expect(chipText(statusWith(status), lookWith(look))).toBe(text);
});

test("colour only repeats the word", () => {
  const toneOf = (status) =>
    /<(\w+)>\S \w/.exec(chipText(statusWith(status), lookWith(), (tone, text) => `<${tone}>${text}`))[1];
  expect([...Object.values(FINDINGS), syncing()].map(toneOf).join(" ")).toBe(
    "success warning warning warning error error accent",
  );
});

test("a detail that throws disappears alone", () => {
  expect(chipText(statusWith(stale(4), { blocker: "off", drift: null }))).toBe("cgc ○ stale · sync on start off");
});

test.each([
  [{}, { LANG: "en_GB.UTF-8" }, "full unicode true"],
  [{}, {}, "full unicode true"],
  [{}, { NO_COLOR: "1" }, "full unicode false"],
  [{}, { NO_COLOR: "" }, "full unicode true"],
  [{}, { TERM: "dumb" }, "off ascii false"],
  [{}, { LC_ALL: "C", LANG: "en_US.utf8" }, "full ascii true"],
  [{}, { LANG: "de_DE.ISO-8859-1" }, "full ascii true"],
  [{ "hud.screenReader": true }, {}, "off none true"],
  [{ "hud.motion": "reduced", "hud.glyphs": "unicode" }, { TERM: "dumb" }, "reduced unicode false"],
])("settings %j in %j give motion, glyphs and colour: %s", (wishes, env, expected) => {
  const auto = { "hud.preset": "compact", "hud.motion": "auto", "hud.glyphs": "auto", "hud.screenReader": false };
  const { motion, glyphs, colour } = lookOf({ ...auto, ...wishes }, env);
  expect(`${motion} ${glyphs} ${colour}`).toBe(expected);
});
