// The scenarios of the status display's specification, each under its own name.
import { describe, expect, jest, test } from "@jest/globals";
import { attachDisplay } from "../../src/pi/display.ts";
import { FINDINGS, statusWith } from "../hud/statuses.ts";
import { usePi } from "./fake-pi.ts";
import { drifted } from "./held-work.ts";

const { scratch, startPi } = usePi();
const warning = (pattern: RegExp) => [expect.stringMatching(new RegExp(`^warning: .*${pattern.source}`))];

async function recheck(pi, finding) {
  await pi.run("status");
  await pi.answer("check", finding);
}

async function skipSyncAsBusy() {
  const pi = await startPi(drifted(2));
  await pi.answer("sync", { ...drifted(2), finding: FINDINGS.busy });
  return pi;
}

describe("Persistent status chip", () => {
  test("Ready state is rendered", async () => {
    expect((await startPi(FINDINGS.clean)).chips).toEqual(["cgc ◐ checking", "cgc ● ready"]);
  });

  test("Activity state is rendered during work", async () => {
    const pi = await startPi(drifted(3));
    (await pi.asked("sync")).control.onProgress({ phase: "parsing", done: 1, total: 3 });
    expect(pi.chips).toEqual(["cgc ◐ checking", "cgc ◐ syncing", "cgc ◓ syncing 1/3 · parsing"]);

    scratch.write({ user: { "lifecycle.autoCreate": true } });
    expect((await startPi(FINDINGS.unindexed)).chip()).toBe("cgc ◐ indexing");
  });

  test("Unindexed state is rendered", async () => {
    expect((await startPi(FINDINGS.unindexed)).chip()).toBe("cgc ◌ unindexed");
  });

  test("Busy state is rendered on lock conflict", async () => {
    expect((await skipSyncAsBusy()).chip()).toBe("cgc ◆ busy · 2 stale");
  });

  test("Corrupt state is rendered", async () => {
    expect((await startPi(FINDINGS.corrupt)).chip()).toBe("cgc ▲ corrupt · graph damaged");
  });

  test("Unavailable state is rendered", async () => {
    expect((await startPi(FINDINGS.unavailable)).chip()).toBe("cgc ✕ unavailable · not found");
  });
});

describe("One-time session warnings", () => {
  test("cgc missing warning", async () => {
    expect((await startPi(FINDINGS.unavailable)).notices).toEqual(warning(/unavailable.*not found.*cgc\.executable/));
  });

  test("Unindexed warning includes guidance", async () => {
    expect((await startPi(FINDINGS.unindexed)).notices).toEqual(warning(/unindexed.*lifecycle\.autoCreate/));
  });

  test("Busy warning", async () => {
    expect((await skipSyncAsBusy()).notices).toEqual(warning(/4242 \(cgc watch \.\) holds the lock/));
  });

  test("Corrupt warning", async () => {
    expect((await startPi(FINDINGS.corrupt)).notices).toEqual(warning(/is corrupt.*\/cgc rebuild/));
  });

  test("Warnings never repeat within a session", async () => {
    const pi = await startPi(FINDINGS.clean);
    const conditions = [FINDINGS.unavailable, FINDINGS.unindexed, FINDINGS.busy, FINDINGS.corrupt];
    for (const finding of [...conditions, FINDINGS.clean, ...conditions]) await recheck(pi, finding);
    expect(pi.notices.filter((notice) => notice.startsWith("warning"))).toHaveLength(4);
  });

  test("a bad setting is warned of once, however often the settings are read", async () => {
    scratch.write({ user: { "hud.motion": "\x9b2Jwild" } });
    const pi = await startPi(FINDINGS.clean);
    await pi.run("hud full");
    expect(pi.notices.filter((notice) => notice.startsWith("warning"))).toEqual(warning(/hud\.motion in .* is "wild"/));
  });
});

describe("Passive rendering only", () => {
  test("Display updates without new invocations", async () => {
    scratch.write({ user: { "hud.preset": "full" } });
    const pi = await startPi(drifted(1));
    await pi.answer("sync", FINDINGS.clean);
    expect(pi.chip()).toBe("cgc ● ready");
    expect(pi.widgets[0].render(80)).toEqual([
      " cgc │ ● ready │ agent has no tools",
      expect.stringContaining("Run /cgc setup"),
    ]);
    expect(pi.calls).toEqual(["check", "sync"]);
  });

  test("the display sets no timer", () => {
    jest.useFakeTimers();
    try {
      const ui = { theme: { fg: (_, text) => text }, setStatus: jest.fn(), setWidget: jest.fn(), notify: jest.fn() };
      const session = { subscribe: (listener) => listener(statusWith({ activity: "syncing" })) };
      attachDisplay({ mode: "tui", hasUI: true, ui }, session, scratch.load({ CGC_HUD_PRESET: "full" }));
      expect(ui.setWidget).toHaveBeenCalledTimes(1);
      expect(jest.getTimerCount()).toBe(0);
    } finally {
      jest.useRealTimers();
    }
  });
});

describe("Fail-open and headless-safe display", () => {
  test("Rendering error is contained", async () => {
    const setStatus = jest.fn(() => {
      throw new Error("The surface refuses.");
    });
    const pi = await startPi(drifted(1), { ui: { setStatus } });
    await pi.emit("tool_result", { toolName: "bash", input: { command: "true" }, content: [] });
    await pi.answer("sync", FINDINGS.corrupt);
    expect(setStatus.mock.calls.map(([, text]) => text.split(" ")[2])).toEqual(["checking", "syncing", "corrupt"]);
    expect(pi.notices).toEqual(warning(/corrupt/));
  });

  test("Headless operation is a no-op", async () => {
    scratch.write({ user: { "hud.preset": "full", "hud.motion": "wrong" } });
    for (const mode of ["print", "json", "rpc"]) {
      const pi = await startPi(drifted(1), { mode });
      await pi.answer("sync", FINDINGS.corrupt);
      expect([pi.chips, pi.widgets, pi.notices, pi.apiCalls]).toEqual([[], [], [], []]);
    }
  });

  test.each([
    [true, ["cgc ● ready"]],
    [false, []],
  ])("an older Pi, with no ctx.mode, is drawn in only on a terminal (%s)", (isTTY, expected) => {
    const before = process.stdout.isTTY;
    const chips = [];
    const ui = { setStatus: (_, text) => chips.push(text) };
    process.stdout.isTTY = isTTY;
    attachDisplay({ hasUI: true, ui }, { subscribe: (listener) => listener(statusWith()) }, scratch.load());
    process.stdout.isTTY = before;
    expect(chips).toEqual(expected);
  });
});

describe("Human-facing only", () => {
  test("Agent context unaffected", async () => {
    const pi = await startPi(FINDINGS.unindexed);
    expect(pi.notices).toHaveLength(1);
    const turn = { prompt: "hello", systemPrompt: "", systemPromptOptions: { sections: {} }, messages: [] };
    const untouched = structuredClone(turn);
    const results = [...(await pi.emit("before_agent_start", turn)), ...(await pi.emit("context", turn))];
    expect(results.filter(Boolean)).toEqual([]);
    expect(turn).toEqual(untouched);
    expect(pi.apiCalls).toEqual([]);
  });
});

describe("Status chip rebinds on session replacement", () => {
  test("A resumed session renders the chip", async () => {
    const earlier = await startPi(FINDINGS.clean);
    await earlier.shutDown("resume");
    const drawn = [...earlier.chips];
    const resumed = await startPi(FINDINGS.unindexed, { reason: "resume" });
    expect(resumed.chip()).toBe("cgc ◌ unindexed");
    expect(earlier.chips).toEqual(drawn);
    expect(earlier.life.touchedAfter).toEqual([]);
  });

  test("Warnings re-arm in a resumed session", async () => {
    const earlier = await startPi(FINDINGS.unavailable);
    await earlier.shutDown("resume");
    const resumed = await startPi(FINDINGS.unavailable, { reason: "resume" });
    expect([earlier.notices, resumed.notices]).toEqual([warning(/unavailable/), warning(/unavailable/)]);
  });

  test("Same-API re-registration adds no duplicate subscription", async () => {
    const once = await startPi(FINDINGS.unavailable);
    await once.shutDown();
    const twice = await startPi(FINDINGS.unavailable, { registrations: 2 });
    const names = ({ hooks }) => hooks.map(([name]) => name);
    expect(names(twice)).toEqual(names(once));
    expect(names(twice).filter((name) => /^session_(start|shutdown)$/.test(name))).toHaveLength(2);
    expect(twice.notices).toHaveLength(1);
  });
});

describe("the unindexed warning", () => {
  test("does not come again after a reload of the same session", async () => {
    const first = await startPi(FINDINGS.unindexed, { sessionId: "one" });
    await first.shutDown("reload");
    const again = await startPi(FINDINGS.unindexed, { sessionId: "one", reason: "reload" });
    const other = await startPi(FINDINGS.unindexed, { sessionId: "two", reason: "new" });
    expect([first, again, other].map(({ notices }) => notices.length)).toEqual([1, 0, 1]);
  });

  test("never comes outside a project, though the chip says why", async () => {
    const folder = await startPi({ finding: FINDINGS.unindexed, readings: { root: scratch.folder } });
    const home = await startPi({ state: "unavailable", reason: "root-refused" });
    expect([folder.notices, folder.chip(), home.notices]).toEqual([[], "cgc ◌ unindexed", []]);
  });

  test("can be turned off for one project", async () => {
    scratch.write({ project: { "hud.warnUnindexed": false } });
    expect((await startPi(FINDINGS.unindexed)).notices).toEqual([]);
  });
});
