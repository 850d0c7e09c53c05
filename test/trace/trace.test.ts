import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { EngineFailure } from "../../machines/engine-report.ts";
import { WorkFailure } from "../../machines/report.ts";
import { chartFingerprint } from "../../src/trace/fingerprint.ts";
import { narrate } from "../../src/trace/narrate.ts";
import { redact } from "../../src/trace/redact.ts";
import { writeTrace } from "../../src/trace/write.ts";
import { readTrace } from "../../viewer/read-trace.ts";
import { after, ends, MANUAL, staleFiles } from "../machines/scenario.ts";

const { env } = process;
let cache: string;
beforeEach(() => {
  cache = mkdtempSync(join(tmpdir(), "trace-"));
  process.env = { XDG_CACHE_HOME: cache };
});
afterEach(() => {
  process.env = env;
  rmSync(cache, { recursive: true });
});

const written = async ({ bench }) => readFileSync(await writeTrace(bench.session()), "utf8");
/** As if every notice had been shown. A bench has no display, so a file has none. */
const told = ({ bench }) => narrate(bench.session().steps().map(redact));
const read = async (text: string) => (await readTrace(new Blob([text]), chartFingerprint())).steps;

test("a trace is a private file in the cache folder", async () => {
  const file = await writeTrace((await after({})).bench.session());
  expect(dirname(file)).toBe(join(cache, "pi-codegraphcontext", "traces"));
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("the viewer reads back each step, with its guards, chip and notices", async () => {
  const session = await after({}, "check: never built", "/cgc index", "check: never built", "index: clean");
  const trace = JSON.parse(await written(session));
  const steps = await read(JSON.stringify({ ...trace, steps: told(session) }));
  expect(steps.map(({ event, chip }) => `${event}: ${chip}`)).toEqual([
    "start: cgc ◐ checking",
    "awaitUserServer done: cgc ◐ checking",
    "check done: cgc ◌ unindexed",
    "COMMAND index: cgc ◐ checking",
    "check done: cgc ◐ indexing",
    "index done: cgc ● ready · indexed 12 files",
  ]);
  expect(steps[2]).toMatchObject({
    active: ["session", "verdict", "unindexed", "work", "resting", "engine", "dormant"],
  });
  expect(steps[2].notices).toEqual([expect.stringContaining("/cgc index")]);
  expect(steps[2].taken.at(-1)).toMatchObject({
    transition: "deciding: DECIDE #13",
    guards: { neverBuilt: true, autoCreate: false },
  });
  expect(steps[4].taken.at(-1)).toEqual({
    transition: "deciding: DECIDE #3",
    guards: { rebuildAsked: false, removalAsked: false, indexAsked: true },
  });
  expect(steps[5].notices).toEqual([expect.stringContaining("indexed 12 files")]);
});

test("a run that no /cgc command waited for, such as an agent's, has no notice", async () => {
  const session = await after({}, "check: clean", "/cgc sync", "check: stale", "sync: clean");
  expect(told(session).at(-1).notices).toHaveLength(1);
  expect((await read(await written(session))).at(-1).notices).toEqual([]);
});

test("an event that was ignored keeps the guard that refused it", async () => {
  const steps = await read(await written(await after({}, "check: never built", "edit cart.py")));
  expect(steps.at(-1)).toMatchObject({
    taken: [],
    refused: [{ guards: { isUnavailable: false } }, { transition: "work: EDIT #2", guards: { tracksFiles: false } }],
  });
});

test("a failure whose detail was left out leaves no empty brackets", async () => {
  const failTwice = ["sync: fails", "check: stale", "sync: fails", "check: stale"];
  expect(told(await after({}, "check: stale", ...failTwice)).at(-1).notices[0]).toContain("the last one failed.");
  const removal = await after({}, "remove a project", "check: clean", "confirmRemoval: yes", "remove: fails");
  expect(told(removal).at(-1).notices[0]).toMatch(/^cgc could not remove the graph and cache of <path>\. Part/);
});

test("the chip counts the unparsed files that it counted in Pi", async () => {
  const unparsed = ["it is minified", "it took too long"].map((problem) => ({ path: "a.js", problem }));
  const report = { finding: { state: "clean", reason: null }, readings: { unparsed, unparsedCount: 2 } } as const;
  expect(told(await after({}, ends("check", report))).at(-1).chip).toBe("cgc ● ready · 1 unparsed");
});

test("only the latest 500 steps are kept, and progress does not crowd them out", async () => {
  const session = await after({}, "check: clean");
  for (let round = 0; round < 300; round++) await session.play("look", "scan: clean");
  await session.play("look", "scan: stale", ...Array(600).fill("progress"));
  const steps = await read(await written(session));
  expect(steps).toHaveLength(500);
  expect(steps.slice(-3).map(({ event }) => event)).toEqual(["LOOK", "scan done", "PROGRESS"]);
});

test("no text from a file, a command line or cgc reaches the trace", async () => {
  const text = "hunter2";
  const readings = {
    ...{
      root: text,
      backend: text,
      backendAsked: text,
      database: text,
      context: text,
      executable: text,
      version: text,
    },
    ...{
      viaDetail: text,
      unparsed: [{ path: text, problem: text }],
      userServer: { name: text, trouble: "fell-back" as const },
    },
  };
  const found = (finding) => ends("check", { ...staleFiles(text, text), finding, readings });
  const repair = { scope: "database", files: [text], affects: [text] };
  const session = await after(
    MANUAL,
    ...[found({ state: "unavailable", reason: "server-down", detail: text }), "/cgc status"],
    ...[found({ state: "busy", reason: "locked", holder: { pid: 1, command: text } }), "/cgc sync"],
    found({ state: "drift", reason: "files" }),
    { type: "edit", kind: "event", event: { type: "EDIT", path: text } },
    { type: "sync: fails", kind: "failed", actor: "sync", error: new WorkFailure("crashed", text) },
    ...["/cgc rebuild", found({ state: "corrupt", reason: "damaged", detail: text, repair }), "confirm: yes"],
    ends("rebuild", { finding: { state: "clean", reason: null }, movedAside: [{ from: text, to: text }] }),
    { type: "remove", kind: "event", event: { type: "COMMAND", command: "remove", roots: [text] } },
    ...["check: clean", "confirmRemoval: yes", "remove: done", "ask a question"],
    { type: "answer: fails", kind: "failed", actor: "answer", error: new EngineFailure("too-large", text) },
    "check: clean",
  );
  expect(JSON.stringify(session.bench.session().steps())).toContain(text);
  const trace = (await written(session)) + JSON.stringify(told(session));
  for (const words of ["cgc sync failed", "graph of <path>?", "<path> -> <path>", "cache of <path>", "too large"]) {
    expect(trace).toContain(words);
  }
  expect(trace).not.toContain(text);
});

const withStep = (change: object) => (trace) => ({
  ...trace,
  steps: [trace.steps[0], { ...trace.steps[1], ...change }],
});

test.each([
  ["cut short", (trace) => JSON.stringify(trace).slice(0, 80), /not JSON, or was cut short/],
  ["null", () => null, /not a trace/],
  ["other JSON", () => ({ name: "package" }), /not a trace/],
  ["huge", () => " ".repeat(6_000_000), /too large/],
  ["newer", (trace) => ({ ...trace, version: 2 }), /format version 2, and this viewer reads 1/],
  ["without a version", (trace) => ({ ...trace, version: undefined }), /does not say which format version/],
  ["empty", (trace) => ({ ...trace, steps: [] }), /1 to 500 steps/],
  ["holed", (trace) => ({ ...trace, steps: [null] }), /Step 0 has a malformed "at"/],
  ["in an unknown state", withStep({ active: ["flying"] }), /Step 1 has a malformed "active"/],
  [
    "on an unknown transition",
    withStep({ taken: [{ transition: "x", guards: {} }] }),
    /Step 1 has a malformed "taken"/,
  ],
  ["without guards", withStep({ taken: [{ transition: "work: LOOK" }] }), /Step 1 has a malformed "taken"/],
  ["with a notice that is no text", withStep({ notices: [{}] }), /Step 1 has a malformed "notices"/],
  ["with a panel that is no text", withStep({ panel: 2 }), /Step 1 has a malformed "panel"/],
  ["with half a dialog", withStep({ dialog: { title: "Remove?" } }), /Step 1 has a malformed "dialog"/],
])("a trace that is %s is refused, with the cause", async (_, spoil, message) => {
  const spoilt = spoil(JSON.parse(await written(await after({}))));
  await expect(read(typeof spoilt === "string" ? spoilt : JSON.stringify(spoilt))).rejects.toThrow(message);
});
