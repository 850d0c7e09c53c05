// A served tool call, on the real machine with held work and a held clock.

import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { unparsedWords } from "../../src/hud/words.ts";
import { answerCall } from "../../src/mcp/query.ts";
import { stimulusNamed } from "../../viewer/simulation/stimuli.ts";
import { after, ends, MANUAL, type opened, staleFiles } from "../machines/scenario.ts";

const ROWS = { text: "rows", failed: false, notes: [], graph: "recorded" };
const CLEAN = { state: "clean", reason: null };
const FIND = { name: "find_code", arguments: {} };
const IN_DOUBT = expect.stringContaining("may not match the files on disk");

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

/** These sessions take events from the call too, so they are played without the model's witness. */
function ask({ bench }: ReturnType<typeof opened>, call = FIND, signal = new AbortController().signal) {
  const callTool = jest.fn(async () => {
    signal.throwIfAborted();
    return call.name === "find_code" && !call.arguments.repo_path ? ROWS : { ...ROWS, graph: "unrelated" };
  });
  bench.work.callTool = callTool;
  const answer = answerCall(bench.session(), call, { signal, caller: "/cgc" });
  return {
    callTool,
    answer,
    texts: async () => (await answer).content.map(({ text }) => text),
    play: (move) => bench.play(typeof move === "string" ? stimulusNamed(move) : move),
  };
}

test("an answer waits for the scan, and on an unchanged graph has no note and leaves no timer", async () => {
  const { play, callTool, answer, texts } = ask(await after({}, "check: clean"));
  const answered = jest.fn();
  void answer.then(answered);
  await jest.advanceTimersByTimeAsync(0);
  expect(answered).not.toHaveBeenCalled();
  await play("scan: clean");
  expect([await texts(), jest.getTimerCount()]).toEqual([["rows"], 0]);
  expect(callTool).toHaveBeenCalledTimes(1);
});

test.each([
  ["finds an edit", ["scan: stale", "sync: clean"]],
  ["finds that another window has synced", [ends("scan", { finding: CLEAN, readings: { syncedAt: 77 } })]],
])("an answer from before a scan that %s is dropped", async (_, moves) => {
  const { play, callTool, texts } = ask(await after({}, "check: clean"));
  callTool.mockResolvedValue({ ...ROWS, text: "new rows" });
  for (const move of moves) await play(move);
  expect(await texts()).toEqual(["new rows"]);
});

test("a call waits for the sync of an edit", async () => {
  const { play, callTool, texts } = ask(await after({}, "check: clean", "edit cart.py"));
  await play("scan: stale");
  await jest.advanceTimersByTimeAsync(9_999);
  expect(callTool).not.toHaveBeenCalled();
  await play("sync: clean");
  expect(await texts()).toEqual(["rows"]);
});

test("after 10 s it is answered with a note that names the files, and the sync goes on", async () => {
  const session = await after({}, ends("check", staleFiles("disk", "cart.py", 'say "hi"\n.py')));
  const { callTool, texts } = ask(session);
  await jest.advanceTimersByTimeAsync(9_999);
  expect(callTool).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(1);
  expect(await texts()).toEqual([
    "rows",
    'Note: changes to these files are not in the code graph yet, so read them directly: "cart.py", "say \\"hi\\"\\n.py".',
  ]);
  expect(session.running()).toBe("sync");
});

test("where no sync may run the note comes at once, and counts the files that it does not name", async () => {
  const { play, texts } = ask(await after(MANUAL, "check: stale"));
  const report = staleFiles("disk", "cart.py");
  await play(ends("scan", { ...report, drift: { ...report.drift, added: 30 } }));
  expect(await texts()).toEqual(["rows", expect.stringMatching(/: "cart\.py" and 30 more\.$/)]);
});

test.each([
  ["the first check", []],
  ["the scan of a graph that was ready", ["check: clean"]],
])("an answer is marked as in doubt if %s takes over 10 s", async (_, moves) => {
  const { texts } = ask(await after({}, ...moves));
  await jest.advanceTimersByTimeAsync(10_000);
  expect(await texts()).toEqual(["rows", IN_DOUBT]);
});

test.each([
  ["never built", /\/cgc index/],
  ["locked", /holds the lock/],
  ["corrupt", /\/cgc rebuild/],
  ["cgc missing", /not found/],
])("on %s it checks again, and is refused with the cause", async (found, cause) => {
  const { play, answer, callTool } = ask(await after({}, `check: ${found}`));
  await play(`check: ${found}`);
  expect(await answer).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(cause) }] });
  expect(callTool).not.toHaveBeenCalled();
});

test("a lock that has been released meanwhile is no reason to refuse", async () => {
  const { play, texts } = ask(await after({}, "check: locked"));
  await play("check: clean");
  expect(await texts()).toEqual(["rows"]);
});

test("a graph that is still being built after 10 s gives no half answer", async () => {
  const { answer } = ask(await after({ autoCreate: true }, "check: never built"));
  await jest.advanceTimersByTimeAsync(10_000);
  expect(await answer).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/being built/) }] });
});

test.each([
  { name: "list_jobs", arguments: {} },
  { name: "find_code", arguments: { repo_path: "/code/shop2" } },
])("%j is not about this workspace, and does not wait", async (call) => {
  expect(await ask(await after({}, "check: stale"), call).texts()).toEqual(["rows"]);
});

test("a tool that writes is followed by a check", async () => {
  const session = await after({}, "check: clean");
  await ask(session, { name: "delete_repository", arguments: {} }).answer;
  expect(session.running()).toBe("check");
});

test("a cancelled call stops waiting, and leaves the sync alone", async () => {
  const session = await after({}, "check: stale");
  const cancel = new AbortController();
  const { answer } = ask(session, FIND, cancel.signal);
  cancel.abort("cancelled");
  await expect(answer).rejects.toBe("cancelled");
  expect([session.running(), jest.getTimerCount()]).toEqual(["sync", 0]);
});

test("an answer from a graph that was replaced is dropped, and the call is refused if none is left", async () => {
  const session = await after({}, "check: clean", "edit cart.py");
  const { play, callTool, answer } = ask(session);
  callTool.mockResolvedValue({ ...ROWS, graph: "replaced" });
  await play("scan: clean");
  await jest.advanceTimersByTimeAsync(0);
  expect([session.running(), session.status().state]).toEqual(["check", "drift"]);
  await play("check: vanished");
  expect(await answer).toMatchObject({ isError: true });
});

test("an answer from a graph that another window is writing is marked as in doubt", async () => {
  const { play, callTool, texts } = ask(await after({}, "check: clean", "edit cart.py"));
  callTool.mockResolvedValue({ ...ROWS, graph: "unverified" });
  await play("scan: clean");
  expect(await texts()).toEqual(["rows", IN_DOUBT]);
});

test("the note names the files that were edited during the sync too", async () => {
  const session = await after({}, ends("check", staleFiles("disk", "cart.py")));
  session.bench.work.staleNow = async () => ({ files: staleFiles("", "cart.py", "late.py").drift.files, count: 2 });
  const { texts } = ask(session);
  await jest.advanceTimersByTimeAsync(10_000);
  expect(await texts()).toEqual(["rows", expect.stringMatching(/"cart\.py", "late\.py"\.$/)]);
});

test("an answer names the files that could not be parsed", async () => {
  const readings = { unparsed: [{ path: "huge.js", problem: "minified" }], unparsedCount: 3 };
  const { play, texts } = ask(await after({}, ends("check", { finding: CLEAN, readings })));
  await play("scan: clean");
  expect(await texts()).toEqual(["rows", expect.stringMatching(/could not be parsed: "huge\.js" and 2 more\.$/)]);
});

test("minified files put no note on every answer", async () => {
  const readings = { unparsed: [{ path: "chart.min.js", problem: "it is minified" }], unparsedCount: 4 };
  const session = await after({}, ends("check", { finding: CLEAN, readings }));
  const { play, texts } = ask(session);
  await play("scan: clean");
  expect([await texts(), unparsedWords(session.bench.session().status())]).toEqual([["rows"], ""]);
});
