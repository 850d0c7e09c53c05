import { describe, expect, test } from "@jest/globals";
import { after, ends, MANUAL } from "./scenario.ts";

const byCommand = (action: string, outcome: string) => ({
  commandPending: false,
  lastAction: { action, by: "command", outcome },
});

test.each([
  ["index", "never built", "index"],
  ["index", "vanished", "index"],
  ["index", "stale", "sync"],
  ["sync", "stale", "sync"],
])("/cgc %s looks first, and on %s runs %s with no budget", async (command, found, run) => {
  const session = await after({ maxSyncsPerSession: 0 }, "check: clean", `/cgc ${command}`);
  expect(session.running()).toBe("check");
  expect(await session.play(`check: ${found}`)).toMatchObject({ commandPending: true });
  expect(session.running()).toBe(run);
  expect(await session.play(`${run}: clean`)).toMatchObject({ ...byCommand(run, "done"), state: "clean" });
});

test.each([
  ["index", "clean"],
  ["index", "corrupt"],
  ["sync", "never built"],
  ["sync", "locked"],
  ["rebuild", "locked"],
  ["rebuild", "cgc missing"],
])("/cgc %s on %s is skipped", async (command, found) => {
  const session = await after({}, `/cgc ${command}`, `check: ${found}`);
  expect(session.status()).toMatchObject({ ...byCommand(command, "skipped"), settled: true });
});

test("/cgc status is no action, and gives way to any other command", async () => {
  const session = await after(MANUAL, "/cgc status");
  expect(session.status().commandPending).toBe(true);
  expect(await session.play("check: stale")).toMatchObject({ commandPending: false, lastAction: null });
  await session.play("/cgc rebuild", "/cgc sync", "/cgc status", "check: stale");
  expect(session.running()).toBe("sync");
});

test("a command waits for the run that is under way", async () => {
  const session = await after({}, "check: stale", "/cgc rebuild");
  expect(session.running()).toBe("sync");
  await session.play("sync: clean");
  expect(session.running()).toBe("confirm");
});

describe("a rebuild", () => {
  const asked = (found: string) => after(MANUAL, "/cgc rebuild", `check: ${found}`);

  test.each([
    ["corrupt", { scope: "database", files: ["/db/kuzudb"], affects: [] }],
    ["clean", { scope: "project", files: [], affects: [] }],
  ])("of a %s graph applies the repair that it asked about", async (found, repair) => {
    const session = await asked(found);
    const movedAside = [{ from: "a", to: "b" }];
    expect(await session.play("confirm: yes")).toMatchObject({ activity: "rebuilding" });
    const plan = { root: "/code/shop", repair };
    expect(session.bench.jobs.slice(-2).map(({ input }) => input)).toEqual([plan, plan]);
    const status = await session.play(ends("rebuild", { finding: { state: "clean", reason: null }, movedAside }));
    expect(status).toMatchObject({ state: "clean", ...byCommand("rebuild", "done") });
    expect(status.lastAction?.movedAside).toEqual(movedAside);
  });

  test.each(["confirm: no", "confirm: fails", "/cgc cancel"])("is declined by %s", async (answer) => {
    const status = await (await asked("corrupt")).play(answer);
    expect(status).toMatchObject({ state: "corrupt", settled: true, ...byCommand("rebuild", "declined") });
  });

  test("takes no other command while it asks, but keeps edits", async () => {
    const session = await asked("clean");
    const status = await session.play("/cgc sync", "edit cart.py", "confirm: no");
    expect(status).toMatchObject({ state: "drift", activity: "checking", ...byCommand("rebuild", "declined") });
  });

  test.each([
    ["clean", { state: "drift", reason: "interrupted", blocker: "cancelled" }],
    ["corrupt", { state: "corrupt", blocker: null }],
  ])("of a %s graph that is cancelled does not leave it ready", async (found, left) => {
    const status = await (await asked(found)).play("confirm: yes", "/cgc cancel");
    expect(status).toMatchObject({ ...left, ...byCommand("rebuild", "cancelled") });
  });

  test("sees for itself the edits made while it asked", async () => {
    const status = await (await asked("clean")).play("edit cart.py", "confirm: yes", "rebuild: clean");
    expect(status.state).toBe("clean");
  });

  test("that fails is followed by a check", async () => {
    const status = await (await asked("corrupt")).play("confirm: yes", "rebuild: fails");
    expect(status).toMatchObject({ activity: "checking", ...byCommand("rebuild", "failed") });
  });
});

describe("/cgc cancel", () => {
  test("stops a sync, which stays stopped until a file changes", async () => {
    const session = await after({}, "check: stale", "/cgc rebuild", "/cgc cancel", "look", "scan: stale");
    expect(session.status()).toMatchObject({
      blocker: "cancelled",
      commandPending: false,
      lastAction: { by: "automatic" },
    });
    await session.play("look", "scan: stale, edited again");
    expect(session.running()).toBe("sync");
  });

  test("ends the command that a check was for", async () => {
    expect((await after({}, "/cgc index", "/cgc cancel")).status()).toMatchObject(byCommand("index", "cancelled"));
  });

  test("of a bare check is no action", async () => {
    expect((await after({}, "/cgc cancel")).status()).toMatchObject({ lastAction: null, reason: "unchecked" });
  });

  test("of an automatic index is not undone by the next check", async () => {
    const moves = ["check: never built", "/cgc cancel", "/cgc status", "check: never built"];
    expect((await after({ autoCreate: true }, ...moves)).running()).toBeUndefined();
  });
});

test.each([
  ["index", ["check: never built"]],
  ["rebuild", ["check: clean", "confirm: yes"]],
])("/cgc %s is timed from its start to its end", async (run, before) => {
  const session = await after({}, `/cgc ${run}`, ...before);
  const startedAt = session.bench.world.time;
  const status = await session.play("progress", `${run}: clean`);
  expect(status.lastAction).toMatchObject({ action: run, by: "command", startedAt, endedAt: startedAt + 2 });
});
