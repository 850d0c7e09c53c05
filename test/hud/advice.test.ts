import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { doctorReport, examine } from "../../src/hud/doctor.ts";
import { advise, explain } from "../../src/hud/explain.ts";
import { outcomeNotice } from "../../src/hud/outcome.ts";
import { rebuildQuestion } from "../../src/hud/rebuild-question.ts";
import { BLOCKERS, EVERY_FINDING, ended, FINDINGS, REPAIR, stale, statusWith } from "./statuses.ts";

const TROUBLES = EVERY_FINDING.filter(({ state }) => state !== "clean");

test("every reason has a cause of its own, a next step, and a row in docs/states.md", () => {
  const advice = TROUBLES.map((finding) => advise(statusWith(finding)));
  expect(new Set(advice.map(({ cause }) => cause)).size).toBe(TROUBLES.length);
  for (const { next } of advice) expect(next).toMatch(/^[A-Z].*\.$/);
  const manual = readFileSync(new URL("../../docs/states.md", import.meta.url), "utf8");
  for (const { reason } of TROUBLES) expect(manual).toContain(`| \`${reason}\` |`);
});

test("every blocker has a next step of its own", () => {
  expect(new Set(BLOCKERS.map((blocker) => advise(statusWith(stale(1), { blocker })).next)).size).toBe(BLOCKERS.length);
});

test("with only syncOnStart off, the advice names that setting", () => {
  const next = (policy) => advise(statusWith(stale(1), { blocker: "off", policy })).next;
  expect(next({ syncOnStart: false, autoSync: true })).toMatch(/^(?!.*autoSync).*lifecycle\.syncOnStart/);
  expect(next({ syncOnStart: true, autoSync: false })).toContain("freshness.autoSync");
});

test("the command line is told its own commands", () => {
  const statuses = [...TROUBLES, ...BLOCKERS.map((blocker) => ({ ...stale(1), blocker }))];
  for (const status of statuses) expect(explain(statusWith(status), "pi-cgc")).not.toContain("/cgc");
});

test("cgc's own words are quoted short and clean", () => {
  const detail = `\x1b[31mNeo4j is\nnot running.\x1b[0m`;
  expect(explain(statusWith({ state: "unavailable", reason: "server-down", detail }))).toContain(
    "(Neo4j is not running).",
  );
  expect(
    explain(statusWith({ state: "unavailable", reason: "crashed", detail: "x".repeat(9_000) })).length,
  ).toBeLessThan(600);
});

test("only a holder that is an MCP server earns the offer of /cgc setup", () => {
  const held = (command) => explain(statusWith(stale(2), FINDINGS.busy, { holder: { pid: 7, command } }));
  expect(held("/venv/bin/python /venv/bin/cgc mcp start")).toMatch(/Process 7 .* 2 files .* \/cgc setup/);
  expect(held("cgc index .")).not.toContain("setup");
});

describe("the notice that ends a run", () => {
  const notice = (run, status = {}) => outcomeNotice(ended(run).lastAction, statusWith(status));

  test.each([
    [
      "cgc indexed 873 files, 1,512 functions in 33 s.",
      { action: "index", endedAt: 33_000 },
      { files: 873, functions: 1512 },
    ],
    ["cgc synced 1 file in 0.4 s.", { written: 1, endedAt: 400 }, {}],
    ["cgc ready: The graph matches the files. Nothing to do.", { outcome: "skipped" }, {}],
    ["cgc rebuild declined; nothing was changed.", { action: "rebuild", outcome: "declined" }, {}],
  ])("%s", (text, run, status) => {
    expect(notice(run, status)).toEqual({ text, level: "info" });
  });

  test("a failure has its cause and next step", () => {
    expect(notice({ outcome: "failed", failure: { reason: "disk-full", detail: "ENOSPC" } })).toEqual({
      text: "cgc sync failed: The disk is full (ENOSPC). Free some space, then run /cgc status.",
      level: "warning",
    });
  });

  test("files that were moved aside come with the way back", () => {
    const { text } = notice({ action: "rebuild", movedAside: [{ from: "/db/kuzudb", to: "/db/old/kuzudb" }] });
    expect(text).toMatch(/To undo.*\n {2}\/db\/old\/kuzudb -> \/db\/kuzudb$/);
  });
});

test.each([
  [REPAIR, /No other project is affected.*no undo/s],
  [{ scope: "wal", files: ["/db/l.wal"], affects: [] }, /write-ahead log.*\/db\/l\.wal.*last checkpoint.*To undo/s],
  [
    { scope: "database", files: ["/db/k"], affects: ["/code/blog"] },
    /\/db\/k.*lose their graphs.*\/code\/blog.*To undo/s,
  ],
])("the rebuild question says what, whom and the way back (%#)", (repair, wanted) => {
  expect(rebuildQuestion({ root: "/code/shop", repair })).toEqual({
    title: "Rebuild the cgc graph of /code/shop?",
    text: expect.stringMatching(wanted),
  });
});

test.each([
  ["index", /^Indexing failed/],
  ["rebuild", /^Indexing failed/],
  ["sync", /^This project has no graph/],
  ["remove", /^This project has no graph/],
])("with no graph after a failed %s, the cause is %s", (action, cause) => {
  const lastAction = { action, outcome: "failed", failure: { reason: "crashed", detail: "" } };
  expect(advise(statusWith({ state: "unindexed", reason: "never-built", lastAction })).cause).toMatch(cause);
});

test("the advice for an unsupported cgc pins the grammars too", () => {
  const { next } = advise(statusWith({ state: "unavailable", reason: "unsupported-version" }));
  expect(next).toMatch(/pipx install --force codegraphcontext==\S+ && .*tree-sitter-language-pack==0\.13\.0/);
});

describe("doctor", () => {
  const healthy = {
    version: "0.6.13",
    via: "bridge",
    backendAsked: "falkordb",
    database: "/db",
    symbols: 9,
    watching: true,
    skippedLinkCount: 0,
  };
  const values = { "cgc.executable": "cgc", "cgc.bridge": "auto", "mcp.serve": true };
  const checks = (status = {}, settings = {}, userServer = undefined) =>
    examine({
      status: statusWith(healthy, status),
      caller: "/cgc",
      settings: { values, sources: {}, warnings: [], unused: [], ...settings },
      userServer,
      skippedFolders: [],
      goneProjects: [],
    });
  const faults = (...args) =>
    checks(...args).flatMap(({ name, verdict }) =>
      verdict === "warn" || verdict === "fail" ? `${name} ${verdict}` : [],
    );

  test("a healthy set-up passes all fourteen checks", () => {
    expect(checks().map(({ verdict }) => verdict)).toEqual(Array(14).fill("ok"));
  });

  test.each(TROUBLES)("$state, $reason is one check's fault, with evidence and fix", (finding) => {
    const blamed = checks(finding).filter(({ fix }) => fix);
    const { cause, next } = advise(statusWith(finding));
    expect(blamed).toEqual([expect.objectContaining({ evidence: expect.stringContaining(cause), fix: next })]);
  });

  test.each([
    ["executable fail", FINDINGS.unavailable],
    ["grammars fail", { state: "unavailable", reason: "grammars" }],
    ["database fail", { ...FINDINGS.corrupt, reason: "will-not-open" }],
    ["lock warn", FINDINGS.busy],
    ["graph warn", stale(1)],
    ["graph warn", { unparsedCount: 2 }],
    ["bridge warn", { via: "cli" }],
    ["backend warn", { backend: "kuzudb" }],
    ["watching warn", { watching: false }],
    ["mcp fail", { userServer: { name: "g", trouble: "lost-database" } }],
  ])("%s (%#)", (fault, status) => {
    expect(faults(status)).toEqual([fault]);
  });

  test("a user's own server is fine beside FalkorDB, and in the way on Kuzu", () => {
    const notServing = { values: { ...values, "mcp.serve": false } };
    const server = { name: "g", file: "/mcp.json" };
    expect(faults({}, notServing, server)).toEqual([]);
    expect(faults({ backend: "kuzudb", backendAsked: "kuzudb" }, notServing, server)).toEqual(["mcp warn"]);
    expect(faults({}, notServing)).toEqual(["mcp warn"]);
  });

  test("with cgc missing, it does not say that the agent has tools", () => {
    expect(checks(FINDINGS.unavailable).find(({ name }) => name === "mcp")).toMatchObject({
      verdict: "unknown",
      evidence: expect.stringContaining("only once cgc works"),
    });
  });

  test.each(TROUBLES)("in a shell, $reason names no command of Pi's", (finding) => {
    const settings = { values: { ...values, "mcp.serve": false }, sources: {}, warnings: ["x"], unused: [] };
    const found = examine({ status: statusWith(finding), caller: "pi-cgc", settings, goneProjects: ["/gone"] });
    expect(JSON.stringify(found)).not.toContain("/cgc");
  });

  test("in a terminal, long text goes on under itself, and a path stays whole", () => {
    const database = `/${"deep/".repeat(20)}db`;
    const found = checks({ database, ...FINDINGS.busy });
    const lines = doctorReport(found, undefined, 78).split("\n");
    expect(lines.filter((line) => line.length > 78)).toEqual([expect.stringContaining(database)]);
    expect(lines.filter((line) => /^\S/.test(line))).toHaveLength(14);
    expect(lines.join(" ").split(/ +/)).toEqual(doctorReport(found).split(/\s+/));
  });

  test("unused keys are listed and pass; a bad value does not", () => {
    expect(checks({}, { unused: [{ key: "worktree.mode" }] }).at(-1)).toMatchObject({
      verdict: "ok",
      evidence: expect.stringContaining("Unused: worktree.mode."),
    });
    expect(faults({}, { warnings: ["x is wrong."] })).toEqual(["settings warn"]);
  });
});
