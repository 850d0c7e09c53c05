import { existsSync } from "node:fs";
import { describe, expect, jest, test } from "@jest/globals";
import { WorkFailure } from "../../machines/report.ts";
import { readJsonFile } from "../../src/config/json-file.ts";
import { KEYS } from "../../src/config/table.ts";
import { FINDINGS } from "../hud/statuses.ts";
import { until } from "../support/until.ts";
import { usePi } from "./fake-pi.ts";
import { drifted } from "./held-work.ts";

const { scratch, startPi } = usePi();
const only = (pattern: RegExp) => [expect.stringMatching(pattern)];

/** A session that was clean, and whose check for this command finds `found`. */
async function asking(command: string, found: object, options = {}) {
  const pi = await startPi(FINDINGS.clean, options);
  await pi.run(command);
  await pi.answer("check", found);
  return pi;
}

test.each([
  [
    "",
    "status setup search outline show symbol callers references callees impact path changes tests index sync rebuild list remove prune cancel doctor config hud help".split(
      " ",
    ),
  ],
  ["s", ["status", "setup", "search", "show", "symbol", "sync"]],
  ["hud ", ["hud off", "hud minimal", "hud compact", "hud full"]],
  ["doctor -", ["doctor --trace"]],
  ["sync", undefined],
  ["hud full", undefined],
  ["x", undefined],
])("completion of %j", async (typed, values) => {
  const pi = await startPi();
  const items = pi.command().getArgumentCompletions(typed);
  expect(items?.map(({ value }) => value)).toEqual(values);
});

test.each(["synk", "sync now", "hud huge", "rebuild --yes", "callers", "path a", "callers a --line x"])(
  "/cgc %s says what is wrong and does nothing",
  async (typed) => {
    const pi = await startPi(FINDINGS.clean);
    await pi.run(typed);
    expect(pi.notices).toEqual(only(/^warning: \/cgc: .+\. See \/cgc help\.$/));
    expect(pi.calls).toEqual(["check"]);
  },
);

test.each(["help", "--help", "callers -h"])("/cgc %s is help, and no warning", async (typed) => {
  const pi = await startPi(FINDINGS.clean);
  await pi.run(typed);
  expect(pi.notices).toEqual(only(/^info: .*\n {2}setup +Install.*\n {2}callers NAME +List/s));
});

describe("status and doctor", () => {
  test("look afresh", async () => {
    scratch.write({ user: { "lifecycle.syncOnStart": false } });
    const pi = await asking("", { ...drifted(1), readings: { root: "/code/shop" } });
    expect(pi.notices).toEqual(only(/^info: cgc stale: .*\/cgc sync.*root +\/code\/shop.*modified +a\.py/s));
  });

  test("do not wait behind a run", async () => {
    const pi = await startPi(drifted(1));
    await pi.run("status");
    await pi.run("doctor");
    expect(pi.notices).toEqual([
      expect.stringMatching(/cgc syncing/),
      expect.stringMatching(/graph +cgc is syncing now/),
    ]);
  });

  test("doctor --trace names the file that it wrote", async () => {
    const pi = await asking("doctor --trace", FINDINGS.clean);
    const [, file] = await until(() => /Trace written to (.*)$/.exec(pi.notices.join()), { timeoutMs: 10_000 });
    expect(readJsonFile(file)).toBeInstanceOf(Object);
  });
});

describe("a run that was asked for ends in exactly one notice", () => {
  test("when it is done, and Pi is not held meanwhile", async () => {
    const pi = await asking("sync", drifted(2));
    expect(pi.notices).toEqual([]);
    await pi.answer("sync", { finding: FINDINGS.clean, written: 2 });
    expect(pi.notices).toEqual(only(/^info: cgc synced 2 files in/));
  });

  test("when a lock stops it", async () => {
    expect((await asking("sync", FINDINGS.busy)).notices).toEqual(only(/^warning: cgc busy: Process 4242/));
  });

  test.each([drifted(2), { state: "unavailable", reason: "crashed" }])("when it fails (%#)", async (left) => {
    const pi = await asking("sync", drifted(2));
    await pi.answer("sync", new WorkFailure("crashed", "SIGBUS"));
    await pi.answer("check", left);
    expect(pi.notices).toEqual(only(/^warning: cgc sync failed: .*SIGBUS/));
  });

  test("when it meets a trouble that lasts", async () => {
    const pi = await asking("sync", drifted(2));
    await pi.answer("sync", new WorkFailure("disk-full", "ENOSPC"));
    expect(pi.notices).toEqual(only(/^warning: cgc sync failed: The disk is full/));
  });

  test("when it is cancelled", async () => {
    const pi = await asking("sync", drifted(2));
    const { control } = await pi.asked("sync");
    await pi.run("cancel");
    expect(control.signal.aborted).toBe(true);
    expect(pi.notices).toEqual(only(/^info: cgc sync cancelled\./));
  });

  test("when it waits behind an automatic run", async () => {
    const pi = await startPi(drifted(1));
    await pi.run("sync");
    await pi.answer("sync", { finding: FINDINGS.clean, written: 1 });
    expect(pi.notices).toEqual(only(/Nothing to do/));
  });

  test("when it is cancelled while it waits", async () => {
    const pi = await startPi(drifted(1));
    await pi.run("rebuild");
    await pi.run("cancel");
    expect(pi.notices).toEqual(["info: cgc rebuild cancelled."]);
  });

  test("when a second one is asked for meanwhile", async () => {
    const pi = await asking("index", FINDINGS.unindexed);
    await pi.run("sync");
    await pi.answer("index", { finding: FINDINGS.clean, readings: { files: 3 } });
    expect(pi.notices).toEqual([
      expect.stringContaining("/cgc index is still running"),
      expect.stringContaining("indexed 3 files"),
    ]);
  });

  test("in print mode, on stderr and before the handler returns", async () => {
    const written = jest.spyOn(process.stderr, "write").mockReturnValue(true);
    const pi = await startPi(FINDINGS.clean, { mode: "print" });
    const printed = pi.run("sync").then(() => written.mock.calls.flat());
    await pi.answer("check", drifted(1));
    await pi.answer("sync", { finding: FINDINGS.clean, written: 1 });
    expect(await printed.finally(() => written.mockRestore())).toEqual(only(/^cgc synced 1 file/));
  });
});

test.each(["sync", "status", "doctor", "config"])(
  "/cgc %s never touches a session that has been replaced",
  async (typed) => {
    const pi = await startPi(FINDINGS.clean);
    await pi.run(typed);
    await pi.shutDown("new");
    const next = await startPi(FINDINGS.clean);
    if (typed === "config") await pi.reply("hud.preset");
    expect([pi.life.touchedAfter, next.notices]).toEqual([[], []]);
  },
);

test("cancel says what it stopped, if anything", async () => {
  const pi = await startPi(drifted(1));
  await pi.run("cancel");
  await pi.run("cancel");
  expect(pi.notices).toEqual(["info: cgc has stopped syncing.", expect.stringContaining("doing nothing")]);
  expect(pi.chip()).toBe("cgc ○ stale · 1 file · cancelled");
});

describe("rebuild", () => {
  test.each([
    ["tui", "No", false],
    ["tui", undefined, false],
    ["tui", "Yes", true],
    ["rpc", false, false],
    ["rpc", true, true],
  ])("in %s, the answer %s rebuilds: %s", async (mode, answer, rebuilds) => {
    const pi = await asking("rebuild", FINDINGS.corrupt, { mode });
    expect(pi.dialogs).toMatchObject([mode === "tui" ? { kind: "select", body: ["No", "Yes"] } : { kind: "confirm" }]);
    await pi.reply(answer);
    expect(pi.calls.includes("rebuild")).toBe(rebuilds);
    expect(pi.notices).toEqual(rebuilds ? [] : only(/declined; nothing was changed/));
  });

  test("with nobody to ask is a no", async () => {
    const written = jest.spyOn(process.stderr, "write").mockReturnValue(true);
    const pi = await startPi(FINDINGS.corrupt, { mode: "print" });
    await Promise.all([pi.run("rebuild"), pi.answer("check", FINDINGS.corrupt)]).finally(() => written.mockRestore());
    expect([pi.calls, pi.dialogs]).toEqual([["check", "check"], []]);
  });
});

describe("hud", () => {
  test("toggles the panel, and the next session remembers", async () => {
    const pi = await startPi(FINDINGS.clean);
    await pi.run("hud");
    expect(pi.widgets[0].render(80)).toEqual([
      " cgc │ ● ready │ agent has no tools",
      expect.stringContaining("Run /cgc setup"),
    ]);
    await pi.shutDown("new");
    const next = await startPi(FINDINGS.clean);
    expect([next.widgets.length, next.renders.length]).toEqual([1, 1]);
    await next.run("hud");
    await next.run("hud off");
    expect([next.widgets[1], next.chip()]).toEqual([undefined, undefined]);
    expect(readJsonFile(scratch.userFile)).toEqual({ hud: { preset: "off" } });
  });

  test("says what overrides the choice", async () => {
    scratch.write({ project: { "hud.preset": "minimal" } });
    const pi = await startPi(FINDINGS.clean);
    await pi.run("hud full");
    expect(pi.notices).toEqual(only(/^warning: .*project\/\.pi\/cgc\.json overrides it with minimal/));
  });

  test("reports a file that it cannot save to", async () => {
    const pi = await startPi(FINDINGS.clean);
    scratch.write({ user: "{oops" });
    await pi.run("hud full");
    expect(pi.notices).toEqual(only(/^warning: \/cgc hud failed: .*not valid JSON/));
  });
});

describe("config", () => {
  async function configuring(found: object, ...answers) {
    const pi = await startPi(found);
    await pi.run("config");
    for (const answer of answers) await pi.reply(answer);
    return pi;
  }

  test("opens on the common settings, described, and leads to all with their value and source", async () => {
    scratch.write({ user: { "cgc.timeoutMs": 5 } });
    const [common, { body }] = (await configuring(FINDINGS.clean, "All")).dialogs;
    expect(common.body).toContain("mcp.serve = false (default)\n    Give the agent the graph's tools.");
    expect(common.body.join()).not.toContain("timeoutMs");
    expect(body).toHaveLength(KEYS.length);
    expect(body).toEqual(expect.arrayContaining(["cgc.timeoutMs = 5 (user)", "mcp.serve = false (default)"]));
  });

  test("a policy applies to the running machine, and consent is saved only for the user", async () => {
    const pi = await configuring(FINDINGS.unindexed, "lifecycle.autoCreate", "true");
    expect(pi.dialogs.at(-1).body).toEqual([`For me: ${scratch.userFile}`]);
    await pi.reply("For me");
    expect(pi.chip()).toBe("cgc ◐ indexing");
  });

  test("a typed value is saved for the project, with word of the reload", async () => {
    const pi = await configuring(FINDINGS.clean, "All", "cgc.timeoutMs", " 45000 ", "For this project");
    expect(readJsonFile(scratch.projectFile)).toEqual({ cgc: { timeoutMs: 45_000 } });
    expect(pi.notices).toEqual(only(/Run \/reload/));
  });

  test("a setting can be removed", async () => {
    scratch.write({ user: { "hud.glyphs": "ascii", mine: 1 } });
    const pi = await configuring(FINDINGS.clean, "All", "hud.glyphs", "(remove", "For me");
    expect(readJsonFile(scratch.userFile)).toEqual({ mine: 1 });
    expect(pi.chips.slice(-2)).toEqual(["cgc * ready", "cgc ● ready"]);
  });

  test.each([
    [["All", "cgc.timeoutMs", "soon"]],
    [["All", "cgc.timeoutMs", undefined]],
    [["hud.preset", "full", undefined]],
  ])("nothing is saved after %j", async (answers) => {
    const pi = await configuring(FINDINGS.clean, ...answers);
    expect([pi.dialogs.length, existsSync(scratch.userFile)]).toEqual([answers.length, false]);
  });
});
