import { describe, expect, test } from "@jest/globals";
import { ended, FINDINGS, lookWith, recordedHud, stale, syncing } from "./statuses.ts";

test("the surface is touched only when its text changes", () => {
  const { show, chips, panels } = recordedHud({ preset: "full" });
  show({ files: 3 });
  show({ files: 3, automaticRuns: 1, settled: false });
  show({ files: 4 });
  expect(chips).toEqual(["cgc ● ready"]);
  expect(panels).toHaveLength(2);
});

test("presets open and close chip and panel at once, and so does the end", () => {
  const { show, hud, chips, panels, warnings } = recordedHud({ preset: "off" });
  show(FINDINGS.unindexed);
  expect([chips, panels, warnings.length]).toEqual([[], [], 1]);
  hud.restyle(lookWith({ preset: "full" }));
  expect(panels[0]({ width: 80, rows: 24 })[0]).toContain("unindexed");
  hud.restyle(lookWith({ preset: "compact" }));
  hud.dispose();
  show(FINDINGS.clean);
  expect(chips).toEqual(["cgc ◌ unindexed", undefined]);
  expect(panels).toEqual([expect.any(Function), undefined]);
});

test("without colour, or with a theme that throws, the words are still there", () => {
  const plainHud = recordedHud({ colour: false }, { paint: () => "painted" });
  const brokenHud = recordedHud({}, { paint: () => JSON.parse("") });
  plainHud.show();
  brokenHud.show();
  expect([...plainHud.chips, ...brokenHud.chips]).toEqual(["cgc ● ready", "cgc ● ready"]);
});

describe("motion", () => {
  test.each([
    ["full", 40],
    ["reduced", 5],
    ["off", 1],
  ])("%s draws a thousand events of ten seconds in %d frames", (motion, frames) => {
    const { show, chips } = recordedHud({ motion });
    for (let done = 0; done < 1000; done++) show(syncing({ done, total: 1000, at: done * 10, frame: done }));
    expect(chips).toHaveLength(frames);
  });

  test("the spinner takes one step a frame, and none for other events", () => {
    const { show, chips } = recordedHud();
    for (const at of [0, 1000, 1000, 2000]) show(syncing({ at, frame: at * 4 }));
    expect(chips.map((chip) => chip[4]).join("")).toBe("◓◑◒");
  });

  test("two quick syncs in one second take ten frames, and never show a phase that is over", () => {
    const { show, chips } = recordedHud({ glyphs: "none" });
    for (const start of [0, 500]) {
      show({ activity: "checking" });
      show({ activity: "syncing" });
      for (const [index, phase] of ["parsing", "resolving", "comparing", "writing", "linking", "saving"].entries()) {
        show(syncing({ phase, total: 0, at: start + index * 50 }));
        expect([`cgc syncing, ${phase}`, "cgc syncing"]).toContain(chips.at(-1));
      }
      show();
    }
    expect(chips).toHaveLength(10);
    show(syncing({ at: 1_500 }));
    expect(chips.at(-1)).toBe("cgc syncing 3/12, parsing");
  });

  test("the count of files being written shows, however quick the phases before it were", () => {
    const { show, chips } = recordedHud({ glyphs: "none" });
    for (const [at, phase] of ["parsing", "resolving", "comparing", "writing"].entries()) show(syncing({ phase, at }));
    expect(chips.at(-1)).toBe("cgc syncing 3/12, writing");
  });

  test("a new phase or state does not wait for the next frame", () => {
    const { show, chips } = recordedHud({ glyphs: "none" });
    show(syncing());
    show(syncing({ phase: "saving", done: 0, total: 0, at: 1 }));
    show();
    expect(chips).toEqual(["cgc syncing 3/12, parsing", "cgc syncing, saving", "cgc ready"]);
  });
});

describe("warnings", () => {
  test.each([
    ["before the first check", { state: "unavailable", reason: "unchecked" }],
    ["while an index is being created", { ...FINDINGS.unindexed, activity: "indexing" }],
    ["for a stale graph", { ...stale(2), blocker: "off" }],
    ["for an automatic sync", ended({ by: "automatic", written: 2 })],
  ])("none %s", (_, status) => {
    const { show, warnings } = recordedHud();
    show(status);
    expect(warnings).toEqual([]);
  });

  test("none for what the notice of a command has just explained", () => {
    const { show, warnings } = recordedHud();
    show({ activity: "checking", commandPending: true });
    show(FINDINGS.busy, ended({ outcome: "skipped" }));
    show(FINDINGS.busy, ended({ outcome: "skipped" }));
    expect(warnings).toEqual([]);
  });

  test.each([
    [{ userServer: { name: "graph", trouble: "fell-back" } }, "Run /mcp reconnect graph."],
    [{ ...stale(1), blocker: "budget" }, "freshness.maxSyncsPerSession"],
    [
      { ...stale(1), blocker: "failed", ...ended({ by: "automatic", outcome: "failed" }) },
      "Run /cgc sync to try again",
    ],
  ])("one when the graph or a server stops following (%#)", (status, step) => {
    const { show, warnings } = recordedHud();
    for (const each of [status, {}, status]) show(each);
    expect(warnings).toEqual([expect.stringContaining(step)]);
  });

  test("another cause of being unavailable is another condition", () => {
    const { show, warnings } = recordedHud();
    for (const reason of ["missing", "timeout", "missing"]) show({ state: "unavailable", reason });
    expect(warnings).toHaveLength(2);
  });
});
