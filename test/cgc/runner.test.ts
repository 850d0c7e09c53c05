import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, jest, test } from "@jest/globals";
import { Runner } from "../../src/cgc/runner.ts";
import { POLITE, usePrograms } from "./programs.ts";

const { at, program, marked, processes, allEnded } = usePrograms();
const BUDGET = 600_000;

let runner: Runner;
beforeEach(() => {
  runner = new Runner();
});
afterEach(() => void jest.useRealTimers());

const run = (code: string, more = {}) =>
  runner.run({ ...program(code), signal: new AbortController().signal, timeoutMs: BUDGET, ...more });
const failureOf = (running: Promise<unknown>) => running.catch((error) => error);
const holdTheClock = () => jest.useFakeTimers({ doNotFake: ["nextTick", "setImmediate", "Date", "performance"] });

test("arguments, folder and environment reach the program as they are, with no shell between", async () => {
  const args = ["a b", "$HOME", "; touch x", '"', "*", "line\nbreak", "żółć"];
  const code = "console.log(JSON.stringify([process.argv.slice(1), process.cwd(), process.env]))";
  const { stdout } = await run("", { ...program(code, ...args), env: { ONLY: "this" } });
  expect(JSON.parse(stdout)).toEqual([args, at(), { ONLY: "this" }]);
});

test("a failing exit code is a result, with both streams apart, and stdin is closed", async () => {
  const code =
    'process.stdin.resume().on("end", () => { console.log("out"); console.error("err"); process.exitCode = 3; })';
  expect(await run(code)).toEqual({ code: 3, stdout: "out\n", stderr: "err\n" });
});

describe("errors are typed", () => {
  test("a program that is not there is missing", async () => {
    await expect(run("", { command: at("cgc") })).rejects.toMatchObject({ reason: "missing" });
  });

  test("a program that may not be run is denied", async () => {
    writeFileSync(at("cgc"), "#!/bin/sh\n", { mode: 0o644 });
    await expect(run("", { command: at("cgc") })).rejects.toMatchObject({ reason: "denied" });
  });

  test("a program that is killed has crashed", async () => {
    const failure = { reason: "crashed", message: expect.stringContaining("SIGKILL") };
    await expect(run('process.kill(process.pid, "SIGKILL")')).rejects.toMatchObject(failure);
  });

  test("a program that aborts keeps its last words", async () => {
    const args = ["-c", "ulimit -c 0; echo No space left on device >&2; kill -ABRT $$"];
    expect(await run("", { command: "/bin/sh", args })).toMatchObject({
      code: null,
      stderr: "No space left on device\n",
    });
  });
});

describe("the time budget", () => {
  test("ends a run as a timeout, and interrupts the program", async () => {
    holdTheClock();
    const failure = failureOf(run(POLITE));
    await marked("started");
    jest.advanceTimersByTime(BUDGET);
    expect(await failure).toMatchObject({ reason: "timeout" });
    await marked("saved");
    await allEnded();
  });

  test.each([
    [true, "done"],
    [false, "timeout"],
  ])("starts again with output only for a run that writes (%s)", async (writes, end) => {
    holdTheClock();
    const heard = Promise.withResolvers();
    const converse = async (child) => void child.process.stdout.once("data", heard.resolve);
    const code = 'mark("started"); once("speak", () => console.log(".")); once("end", () => process.exit())';
    const result = failureOf(run(code, { writes, converse }));
    await marked("started");
    jest.advanceTimersByTime(BUDGET - 1);
    writeFileSync(at("speak"), "");
    await heard.promise;
    jest.advanceTimersByTime(1);
    writeFileSync(at("end"), "");
    expect((await result).reason ?? "done").toBe(end);
  });

  test.each([
    ["reader", false, 3_000],
    ["writer", true, 20_000],
  ])("a %s that ignores the interrupt is killed, but only after its grace", async (_, writes, grace) => {
    holdTheClock();
    const code = 'process.on("SIGINT", () => mark("deaf")); once("ask", () => mark("alive")); mark("started")';
    const failure = failureOf(run(code, { writes }));
    await marked("started");
    jest.advanceTimersByTime(BUDGET + grace - 1);
    await Promise.all([failure, marked("deaf")]);
    writeFileSync(at("ask"), "");
    await marked("alive");
    jest.advanceTimersByTime(1);
    await allEnded();
  });
});

describe("an abort", () => {
  test("ends the run with its reason, and lets the program save", async () => {
    const cancel = new AbortController();
    const failure = failureOf(run(POLITE, { signal: cancel.signal }));
    await marked("started");
    cancel.abort("cancelled");
    expect(await failure).toBe("cancelled");
    await allEnded();
    expect(existsSync(at("saved"))).toBe(true);
  });

  test("before the run's turn starts nothing", async () => {
    expect(await failureOf(run('mark("started")', { signal: AbortSignal.abort("cancelled") }))).toBe("cancelled");
    await run("");
    expect(existsSync(at("started"))).toBe(false);
  });
});

describe("output is bounded", () => {
  test("only the last 256 KiB of each stream are kept", async () => {
    const code = 'for (const stream of [process.stdout, process.stderr]) stream.write("x".repeat(1e6) + "the end")';
    const { stdout, stderr } = await run(code);
    expect([stdout.length, stderr.length, stdout.slice(-7)]).toEqual([256 * 1024, 256 * 1024, "the end"]);
  });

  test("a flood is stopped, though its output would keep a writer's budget alive", async () => {
    const failure = await failureOf(run("", { command: "/usr/bin/yes", args: ["progress"], writes: true }));
    expect(failure).toMatchObject({ reason: "not-understood", message: expect.stringContaining("floods") });
    await allEnded();
  });

  test("a grandchild that keeps the pipes open does not hold up the result", async () => {
    const output = await run("", { command: "/bin/sh", args: ["-c", "/bin/sleep 600 & echo done"] });
    expect([output.stdout, processes().some(({ command }) => command === "/bin/sleep 600")]).toEqual(["done\n", true]);
  });
});

describe("one run at a time", () => {
  test("runs that are asked for together take turns, and a failure does not stop the queue", async () => {
    const exclusive = { command: "/bin/sh", args: ["-c", "set -e; mkdir held; echo >> log; wc -l < log; rmdir held"] };
    const runs = [exclusive, exclusive, { command: at("missing") }, exclusive].map((each) => failureOf(run("", each)));
    const ends = (await Promise.all(runs)).map(({ stdout, reason }) => reason ?? stdout.trim());
    expect(ends).toEqual(["1", "2", "missing", "3"]);
  });

  test("after a cancel, the next run waits until the program has really ended", async () => {
    const cancel = new AbortController();
    const slow = 'process.on("SIGINT", () => mark("saving")); once("end", () => process.exit()); mark("started")';
    const first = failureOf(run(slow, { signal: cancel.signal, writes: true }));
    const converse = jest.fn(async () => undefined);
    const second = run("", { converse });
    await marked("started");
    cancel.abort();
    await Promise.all([first, marked("saving")]);
    expect(converse).not.toHaveBeenCalled();
    writeFileSync(at("end"), "");
    expect((await second).code).toBe(0);
  });
});

describe("no process is left", () => {
  test("after a run that ends by itself", async () => {
    expect((await run("")).code).toBe(0);
    await allEnded();
  });

  test("after shutdown, which waits for the program to save, and starts no queued run", async () => {
    const running = run(POLITE);
    const queued = failureOf(run('mark("queued")'));
    await marked("started");
    await runner.close();
    expect(existsSync(at("saved"))).toBe(true);
    expect([(await running).code, (await queued).reason]).toEqual([130, "crashed"]);
    await allEnded();
    expect(existsSync(at("queued"))).toBe(false);
  });

  test.each(["exit", "throw", "SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])("when the host ends by %s", async (how) => {
    const code = `
      const { Runner } = await import(${JSON.stringify(new URL("../../src/cgc/runner.ts", import.meta.url))});
      new Runner().run({ ...${JSON.stringify(program(POLITE))}, signal: new AbortController().signal, timeoutMs: 1e6 });
      process.stdin.on("data", (how) => { if (how == "exit") process.exit(); throw new Error(); });`;
    const host = spawn(process.execPath, ["--input-type=module", "-e", code], { cwd: at() });
    await marked("started");
    if (how.startsWith("SIG")) host.kill(how);
    else host.stdin.write(how);
    await once(host, "exit");
    await allEnded();
    expect(existsSync(at("saved"))).toBe(true);
  });
});
