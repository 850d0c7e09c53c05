import { readFileSync } from "node:fs";
import { PassThrough } from "node:stream";
import { describe, expect, test } from "@jest/globals";
import { runCli } from "../../src/cli/run.ts";
import { useScratch } from "../config/scratch.ts";
import { FINDINGS } from "../hud/statuses.ts";
import { drifted, heldWork } from "../pi/held-work.ts";
import { until } from "../support/until.ts";

const scratch = useScratch();
const shipped = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

function cli(line: string, { isTTY = false, env = {} } = {}) {
  const held = heldWork();
  const output = { stdout: "", stderr: "" };
  const stream = (name: string) =>
    Object.assign(new PassThrough(), {
      isTTY,
      columns: 60,
      write(text: string) {
        output[name] += text;
      },
    });
  const stdin = Object.assign(new PassThrough(), { isTTY });
  const ending = new AbortController();
  const code = runCli(line.split(" ").filter(Boolean), {
    ...{ stdin, stdout: stream("stdout"), stderr: stream("stderr") },
    ...{ cwd: scratch.project, env: { HOME: scratch.home, ...env }, signal: ending.signal, makeWork: () => held.work },
  });
  return { ...held, output, stdin, ending, code };
}

test.each([
  ["synk", 'no command "synk"'],
  ["mcp --json", "no option --json"],
  ["index --if-indexed", "no option --if-indexed"],
  ["mcp --tools some", "must be all or core"],
  ["status -C", "-C needs a value"],
  ["-C nowhere status", "there is none at"],
  ["callers", "needs NAME"],
  ["callers a b", "takes only NAME"],
  ["path a", "needs FROM TO"],
  ["callers a --limit 0", "whole number from 1"],
  ["callers a --line 1.5", "whole number from 1"],
  ["callers a --file --json", "--file needs a value"],
  ["remove a b", "takes only [DIR]"],
  ["prune old", "takes no argument"],
  ["status -x", "no option -x"],
  ["rebuild --yes=no", "takes no value"],
  ["index ../other", "takes no argument"],
])("%s is a wrong call", async (line, cause) => {
  const { code, output, calls } = cli(line);
  expect([await code, output, calls]).toEqual([2, { stdout: "", stderr: expect.stringContaining(cause) }, []]);
});

test.each([
  ["--help", "Usage: pi-cgc"],
  ["rebuild -h", "Usage: pi-cgc"],
  ["--version", JSON.parse(shipped("package.json")).version],
])("%s starts nothing", async (line, text) => {
  const { code, output, calls } = cli(line);
  expect([await code, output.stdout, calls]).toEqual([0, expect.stringContaining(text), []]);
});

describe.each(["status --json", "doctor --json"])("%s", (line) => {
  test.each(Object.keys(FINDINGS))("in %s changes nothing, and has every documented field", async (state) => {
    scratch.write({ user: { "lifecycle.autoCreate": true, typo: 1 } });
    const run = cli(line);
    await run.answer("check", state === "drift" ? drifted(1) : FINDINGS[state]);
    expect(await run.code).toBe(state === "clean" ? 0 : 1);
    expect(run.calls.filter((call) => call !== "close")).toEqual(["check"]);

    const { checks, ...status } = JSON.parse(run.output.stdout);
    const table = shipped("docs/states.md").split("## JSON")[1];
    const documented = [...table.matchAll(/^\| (`.*?) \|/gm)].flatMap(([, cell]) => cell.match(/\w+/g));
    expect(Object.keys(status)).toEqual(documented);
    expect(status).toMatchObject({ state, drift: { added: 0, modified: state === "drift" ? 1 : 0, removed: 0 } });
    expect(checks ? checks.at(-1).evidence : run.output.stderr).toContain('"typo"');
  });
});

test("JSON keeps a path exact, and still cannot steer a terminal", async () => {
  const root = "/a\x1b[2J\x9b\nb";
  const run = cli("status --json");
  await run.answer("check", { finding: FINDINGS.clean, readings: { root } });
  await run.code;
  expect(JSON.parse(run.output.stdout).root).toBe(root);
  expect(run.output.stdout.replaceAll("\n", "")).not.toMatch(/\p{Control}/u);
});

test("sync follows an edit that lands meanwhile, and prints one line", async () => {
  const run = cli("sync");
  await run.answer("check", drifted(2));
  await run.answer("sync", { ...drifted(1), drift: { ...drifted(1).drift, diskKey: "later" }, written: 2 });
  await run.answer("sync", { finding: FINDINGS.clean, written: 1 });
  expect([await run.code, run.output]).toEqual([
    0,
    { stdout: expect.stringMatching(/^cgc synced 2 files in .*\n$/), stderr: "" },
  ]);
});

test("sync creates no index, whatever the settings say", async () => {
  const run = cli("sync", { env: { CGC_LIFECYCLE_AUTO_CREATE: "true" } });
  await run.answer("check", FINDINGS.unindexed);
  expect([await run.code, run.output.stdout]).toEqual([1, expect.stringContaining("Run pi-cgc index.")]);
});

test.each([
  ["sync --if-indexed", FINDINGS.unindexed, 0, /^$/],
  ["sync --if-indexed", FINDINGS.busy, 1, /^cgc busy/],
  ["sync --quiet", FINDINGS.clean, 0, /^$/],
  ["sync --quiet", FINDINGS.unindexed, 1, /^cgc unindexed/],
])("%s (%#) speaks only of a failure", async (line, found, code, text) => {
  const run = cli(line);
  await run.answer("check", found);
  expect([await run.code, run.output.stdout + run.output.stderr]).toEqual([code, expect.stringMatching(text)]);
});

test("index --json prints one object, and a pipe gets plain lines of progress", async () => {
  const run = cli("index --json");
  await run.answer("check", FINDINGS.unindexed);
  const { control } = await run.asked("index");
  for (const done of [1, 2]) control.onProgress({ phase: "parsing", done, total: 2 });
  control.onProgress({ phase: "resolving", done: 0, total: 0 });
  await run.answer("index", { finding: FINDINGS.clean, written: 2 });
  expect([await run.code, run.output.stderr]).toEqual([0, "cgc indexing: parsing 1/2\ncgc indexing: resolving\n"]);
  expect(JSON.parse(run.output.stdout)).toMatchObject({
    state: "clean",
    run: { action: "index", outcome: "done", written: 2, failure: null },
  });
});

test.each([
  [{}, "\r\x1b[Kcgc │ ◓ indexing · parsing   · █████░░░░░  5/10\r\x1b[K"],
  [{ TERM: "dumb" }, "cgc | - indexing\ncgc | - indexing, parsing\n"],
])("a terminal shows progress (%j)", async (env, ending) => {
  const run = cli("index", { isTTY: true, env });
  await run.answer("check", FINDINGS.unindexed);
  (await run.asked("index")).control.onProgress({ phase: "parsing", done: 5, total: 10 });
  await run.answer("index", FINDINGS.clean);
  expect([await run.code, run.output.stderr.slice(-ending.length)]).toEqual([0, ending]);
});

test.each([true, false])("a wait says what it is for (terminal: %s)", async (isTTY) => {
  const run = cli("sync", { isTTY });
  await run.answer("check", drifted(1));
  (await run.asked("sync")).control.onProgress({ phase: "waiting", done: 0, total: 0, waitingFor: "another window" });
  await run.answer("sync", FINDINGS.clean);
  expect([await run.code, run.output.stderr]).toEqual([
    0,
    expect.stringContaining("syncing: waiting for another window"),
  ]);
});

test("a signal stops a removal, and says how to finish it", async () => {
  const run = cli("prune --yes");
  run.projects.push({ root: "/gone", exists: false });
  await run.answer("check", FINDINGS.clean);
  const { control } = await run.asked("remove /gone");
  run.ending.abort();
  expect([await run.code, control.signal.aborted, run.output.stderr]).toEqual([
    1,
    true,
    expect.stringMatching(/again/),
  ]);
});

describe("rebuild", () => {
  test("with neither --yes nor a terminal says what it would do, and refuses", async () => {
    const run = cli("rebuild");
    run.stdin.write("yes\n");
    await run.answer("check", drifted(1));
    expect([await run.code, run.output.stderr]).toEqual([2, expect.stringMatching(/This deletes.*add --yes/s)]);
    expect(run.calls.filter((call) => call !== "close")).toEqual(["check"]);
  });

  test.each([["\n"], ["no\n"], ["yep\n"], [""]])("takes %j on a terminal for a no", async (typed) => {
    const run = cli("rebuild", { isTTY: true });
    await run.answer("check", FINDINGS.corrupt);
    await until(() => run.output.stderr.endsWith("[y/N] "));
    run.stdin.end(typed);
    expect([await run.code, run.calls.includes("rebuild")]).toEqual([1, false]);
  });

  test.each([
    ["rebuild", true],
    ["rebuild --yes", false],
  ])("%s goes ahead after a yes", async (line, isTTY) => {
    const run = cli(line, { isTTY });
    run.stdin.write("Y\n");
    await run.answer("check", FINDINGS.corrupt);
    await run.answer("rebuild", { finding: FINDINGS.clean, movedAside: [{ from: "/db", to: "/db.old" }] });
    expect([await run.code, run.output.stdout]).toEqual([0, expect.stringContaining("/db.old -> /db")]);
  });
});

test("a signal stops the work, closes it and exits 1", async () => {
  const run = cli("sync");
  await run.answer("check", drifted(1));
  const { control } = await run.asked("sync");
  run.ending.abort();
  expect([await run.code, control.signal.aborted, run.calls.at(-1)]).toEqual([1, true, "close"]);
});

test("mcp syncs by the user's policy, and closes when its input ends", async () => {
  const run = cli("mcp");
  await run.answer("check", drifted(1));
  await run.answer("sync", FINDINGS.clean);
  run.stdin.end();
  expect([await run.code, run.output.stdout, run.calls.at(-1)]).toEqual([0, "", "close"]);
});

test("a question in an old Node names the version that it needs", async () => {
  const setVersion = (value: string) => Object.defineProperty(process.versions, "node", { value, configurable: true });
  const real = process.versions.node;
  setVersion("20.19.0");
  const { code, output } = cli("callers rise");
  await code.finally(() => setVersion(real));
  expect([await code, output.stderr]).toEqual([1, expect.stringContaining("need Node 22.19")]);
});
