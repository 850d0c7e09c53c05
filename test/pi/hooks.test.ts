// What the extension does to Pi, and shows to other extensions, whatever becomes of its work.
import { expect, jest, test } from "@jest/globals";
import { createExtension } from "../../src/pi/extension.ts";
import { FINDINGS } from "../hud/statuses.ts";
import { usePi } from "./fake-pi.ts";
import { drifted } from "./held-work.ts";

const { startPi } = usePi();

const PROMPT = { prompt: "hello", systemPrompt: "", systemPromptOptions: { sections: {} } };
const EDIT = { toolName: "edit", input: { path: "a.py" }, content: [] };

function broken(): never {
  throw new Error("Broken on purpose.");
}

test("no hook waits for work that never ends", async () => {
  const pi = await startPi(drifted(1));
  const { control } = await pi.asked("sync");
  expect([await pi.emit("before_agent_start", PROMPT), await pi.emit("tool_result", EDIT)]).toEqual([
    [undefined],
    [undefined],
  ]);
  await pi.shutDown();
  expect(control.signal.aborted).toBe(true);
});

test("no hook throws, when the work does or Pi's event is of an unknown shape", async () => {
  const pi = await startPi(FINDINGS.clean);
  const concerns = jest.fn(broken);
  Object.assign(pi.work, { concerns, close: jest.fn(async () => broken()) });
  for (const event of [EDIT, {}]) expect(await pi.emit("tool_result", event)).toEqual([undefined]);
  expect(await pi.emit("before_agent_start", {})).toEqual([undefined]);
  await pi.shutDown();
  expect([concerns.mock.calls.length, pi.work.close.mock.calls.length > 0]).toEqual([1, true]);
});

test("a session that cannot even start leaves every hook harmless", async () => {
  const pi = await startPi();
  await pi.emit("session_shutdown");
  pi.hooks.length = 0;
  createExtension(broken)(pi.api);
  for (const hook of ["session_start", "before_agent_start", "tool_result", "session_shutdown"]) {
    expect(await pi.emit(hook, { ...PROMPT, ...EDIT })).toEqual([undefined]);
  }
});

test("other extensions hear each change of state once, and no tool is registered", async () => {
  const pi = await startPi();
  const heard = [];
  pi.api.events.emit = (name, event) => heard.push({ name, ...event });
  await pi.answer("check", { ...drifted(2), readings: { root: "/code/shop" } });
  (await pi.asked("sync")).control.onProgress({ phase: "parsing", done: 1, total: 2 });
  await pi.answer("sync", FINDINGS.clean);
  expect(heard).toMatchObject([
    { name: "cgc:status", state: "drift", activity: "syncing", root: "/code/shop", drift: { modified: 2 } },
    { name: "cgc:status", state: "clean", activity: null, root: "/code/shop" },
  ]);
  expect(pi.apiCalls).toEqual([]);
});
