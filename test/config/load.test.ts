import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { agentDirectory, policyOf } from "../../src/config/load.ts";
import { environmentName, KEYS } from "../../src/config/table.ts";
import { writeFiles } from "../support/sandbox.ts";
import { useScratch } from "./scratch.ts";

const scratch = useScratch();

test("with no file and no variable, the defaults apply in silence", () => {
  const { values, warnings } = scratch.load();
  expect(warnings).toEqual([]);
  expect(values).toMatchObject({
    "cgc.executable": "cgc",
    "cgc.timeoutMs": 30_000,
    "cgc.versionProbeTimeoutMs": 10_000,
    "cgc.maintenanceTimeoutMs": 600_000,
    "cgc.python": undefined,
    "mcp.serve": false,
    "agent.staleNotes": false,
    "agent.guidance": false,
    "hud.preset": "compact",
  });
  expect(policyOf(values)).toEqual({ autoCreate: false, syncOnStart: true, autoSync: true, maxSyncsPerSession: 500 });
});

test("the environment beats the project, which beats the user", () => {
  scratch.write({
    user: { cgc: { timeoutMs: 1, versionProbeTimeoutMs: 1, maintenanceTimeoutMs: 1 } },
    project: { cgc: { timeoutMs: 2, versionProbeTimeoutMs: 2 } },
  });
  const { values, sources } = scratch.load({ CGC_TIMEOUT_MS: "3", CGC_VERSION_PROBE_TIMEOUT_MS: "" });
  const keys = ["cgc.timeoutMs", "cgc.versionProbeTimeoutMs", "cgc.maintenanceTimeoutMs", "cgc.bridge"];
  expect(keys.map((key) => `${values[key]} ${sources[key]}`)).toEqual([
    "3 environment",
    "2 project",
    "1 user",
    "auto default",
  ]);
});

test("variables are named after their keys", () => {
  expect(KEYS.map(environmentName)).toEqual(
    expect.arrayContaining([
      "CGC_EXECUTABLE",
      "CGC_LIFECYCLE_AUTO_CREATE",
      "CGC_FRESHNESS_MAX_SYNCS_PER_SESSION",
      "CGC_MCP_SERVE",
    ]),
  );
});

test("autoSync follows syncOnStart until it is set itself", () => {
  scratch.write({ user: { "lifecycle.syncOnStart": false } });
  expect(scratch.load().values["freshness.autoSync"]).toBe(false);
  expect(scratch.load({ CGC_FRESHNESS_AUTO_SYNC: "1" }).values["freshness.autoSync"]).toBe(true);
});

test("the project's file is the session directory's, else the git root's, and none beyond", () => {
  const inner = join(scratch.project, "a/b");
  const nested = join(scratch.project, "nested");
  scratch.write({ project: { "hud.preset": "full" } });
  writeFiles(scratch.project, { "a/b/x": "", "own/.pi/cgc.json": '{"hud.preset": "off"}', "nested/.git": "" });
  const presets = [inner, join(scratch.project, "own"), nested].map(
    (cwd) => scratch.load({}, cwd).values["hud.preset"],
  );
  expect(presets).toEqual(["full", "off", "compact"]);
});

test("PI_CODING_AGENT_DIR moves the user's file", () => {
  expect(agentDirectory({ HOME: "/h" })).toBe("/h/.pi/agent");
  expect(agentDirectory({ HOME: "/h", PI_CODING_AGENT_DIR: "~/pi" })).toBe("/h/pi");
});

describe("a project's file", () => {
  test.each([
    ["cgc.executable", "./cgc", "cgc"],
    ["cgc.python", "/bin/sh", undefined],
    ["lifecycle.autoCreate", true, false],
    ["mcp.serve", "yes", false],
    ["index.followLinks", true, false],
  ])("cannot set %s", (key, offered, kept) => {
    scratch.write({ project: { [key]: offered } });
    const { values, warnings } = scratch.load();
    expect(values[key]).toBe(kept);
    expect(warnings).toEqual([expect.stringContaining(`${key} in ${scratch.projectFile} is ignored`)]);
    expect(warnings[0]).toContain(scratch.userFile);
  });

  test("can withdraw consent", () => {
    scratch.write({ user: { "lifecycle.autoCreate": true }, project: { "lifecycle.autoCreate": false } });
    expect(scratch.load()).toMatchObject({ values: { "lifecycle.autoCreate": false }, warnings: [] });
  });

  test.each(["../../elsewhere", "--help"])("cannot pass off %s as a context", (name) => {
    scratch.write({ project: { "cgc.context": name } });
    expect(scratch.load()).toMatchObject({ values: { "cgc.context": undefined }, warnings: [expect.any(String)] });
  });

  test("that is a pipe is not read", () => {
    mkdirSync(dirname(scratch.projectFile));
    execFileSync("mkfifo", [scratch.projectFile]);
    expect(scratch.load().warnings).toEqual([expect.stringContaining("is not a regular file")]);
  });
});

test("a program's path is never relative to the workspace", () => {
  scratch.write({ user: { cgc: { executable: "~/bin/cgc", python: "venv/bin/python" } } });
  const { values, warnings } = scratch.load({ CGC_EXECUTABLE: "./cgc" });
  expect(values["cgc.executable"]).toBe(join(scratch.home, "bin/cgc"));
  expect(values["cgc.python"]).toBe(join(dirname(scratch.userFile), "venv/bin/python"));
  expect(warnings).toEqual([expect.stringMatching(/CGC_EXECUTABLE .* absolute path/)]);
});

describe("cgc.json as people save it", () => {
  const text = '{"cgc": {"timeoutMs": 45000, "context": "café"}, "lifecycle": {"autoCreate": true}}';
  test.each([
    ["a BOM", `\ufeff${text}`],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["UTF-16, big-endian", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
    ["comments and trailing commas", `// mine\r\n${text.replaceAll("}", ", /* end */ }")}`],
    ["dotted keys", '{"cgc.timeoutMs": 45000, "cgc.context": "café", "lifecycle.autoCreate": true}'],
    ["quoted values", text.replace("45000", '" 45000"').replace("true", '"True"')],
    ["remarks and nulls", text.replace("{", '{"$schema": "x", "_why": {"a": 1}, "hud.preset": null, ')],
  ])("with %s", (_, user) => {
    scratch.write({ user });
    expect(scratch.load()).toMatchObject({
      values: { "cgc.timeoutMs": 45_000, "cgc.context": "café", "lifecycle.autoCreate": true },
      warnings: [],
    });
  });

  test.each([
    ["Latin-1", Buffer.from(text, "latin1")],
    ["Windows-1251", Buffer.from(text.replace("café", "\xea\xe0\xf4\xe5"), "latin1")],
    ["UTF-16 with no BOM", Buffer.from(text.replace("é", "e"), "utf16le")],
    ["UTF-16 that is cut short", Buffer.from(`\ufeff${text}\n`, "utf16le").subarray(0, -1)],
    ["UTF-32", Buffer.from(Uint32Array.from(`\ufeff${text}`, (letter) => letter.charCodeAt(0)).buffer)],
  ])("in %s, it does not count, and the warning says how to save it", (_, user) => {
    scratch.write({ user });
    expect(scratch.load()).toMatchObject({
      values: { "cgc.timeoutMs": 30_000, "cgc.context": undefined },
      warnings: [expect.stringContaining(`${scratch.userFile} is not UTF-8 text. Save it as UTF-8.`)],
    });
  });

  test("empty", () => {
    scratch.write({ user: "", project: "// nothing yet\n" });
    expect(scratch.load().warnings).toEqual([]);
  });
});

describe("a mistake gives one warning", () => {
  test.each([["soon"], ["30.000"], [0], [-5], [1.5], [2 ** 31], [true], [[1]], [{ ms: 1 }]])(
    "a timeout of %j",
    (raw) => {
      scratch.write({ user: { cgc: { timeoutMs: raw }, hud: { preset: "full" } } });
      const { values, warnings } = scratch.load();
      expect(values).toMatchObject({ "cgc.timeoutMs": 30_000, "hud.preset": "full" });
      expect(warnings).toEqual([
        `cgc.timeoutMs in ${scratch.userFile} is ${JSON.stringify(raw)}. Make it a whole number from 1 to 2147483647. Using the default, 30000.`,
      ]);
    },
  );

  test("a bad value leaves the user's own choice standing", () => {
    scratch.write({ user: { "lifecycle.syncOnStart": false } });
    expect(scratch.load({ CGC_LIFECYCLE_SYNC_ON_START: "maybe" })).toMatchObject({
      values: { "lifecycle.syncOnStart": false },
      warnings: [expect.stringMatching(/CGC_LIFECYCLE_SYNC_ON_START.*true or false\. Using false\./)],
    });
  });

  test.each([
    ["lifecycle.autocreate", "lifecycle.autoCreate"],
    ["autoCreate", "lifecycle.autoCreate"],
    ["lifecycle.auto_sync", "freshness.autoSync"],
    ["cgc.timeout", "cgc.timeoutMs"],
    ["hud.glpyhs", "hud.glyphs"],
  ])("%s suggests %s", (typed, meant) => {
    scratch.write({ user: { [typed]: true } });
    expect(scratch.load().warnings).toEqual([expect.stringContaining(`Did you mean ${meant}?`)]);
  });

  test.each([
    ['{\n  "hud.preset": "full"\n  "mcp.serve": true\n}', "comma expected at line 3, column 3"],
    ['["hud.preset"]', "does not hold an object"],
    ["[".repeat(200_000), "None of its settings count"],
  ])("a file that is no settings object (%#)", (user, cause) => {
    scratch.write({ user });
    expect(scratch.load()).toMatchObject({
      values: { "hud.preset": "compact" },
      warnings: [expect.stringContaining(cause)],
    });
  });

  test("a key in two spellings", () => {
    scratch.write({ user: { "hud.preset": "full", hud: { preset: "off" } } });
    expect(scratch.load()).toMatchObject({
      values: { "hud.preset": "off" },
      warnings: [expect.stringContaining("twice")],
    });
  });
});

test("the other extension's keys are unused, not wrong", () => {
  scratch.write({
    user: {
      cgc: { timeoutMs: 5, api: { port: 1 } },
      freshness: { watch: true, watcherLivenessMs: 1, autoSync: false },
      worktree: { mode: "off" },
      "proactive.sessionNote": true,
      output: { maxBytes: 1 },
      tools: { cliGap: { enabled: true } },
      guidance: { routingSkill: true },
    },
  });
  const { values, warnings, unused } = scratch.load();
  expect(warnings).toEqual([]);
  expect(values).toMatchObject({ "cgc.timeoutMs": 5, "freshness.autoSync": false });
  expect(unused).toHaveLength(8);
  expect(unused).toContainEqual({ key: "tools.cliGap.enabled", file: scratch.userFile });
});
