// The first look at cgc, through the real session and CLI indexer, with a shell script for cgc.
import { readFileSync, writeFileSync } from "node:fs";
import { afterEach, expect, test } from "@jest/globals";
import { loadSettings, policyOf } from "../../src/config/load.ts";
import { createWork } from "../../src/session/real-work.ts";
import { type Session, startSession } from "../../src/session/session.ts";
import { writeFiles } from "../support/sandbox.ts";
import { useFolder } from "../support/scratch-folder.ts";

let session: Session;
afterEach(() => session.stop());
const at = useFolder();

const calls = () => readFileSync(at("calls"), "utf8").trim().split("\n");

function startWith(script: string) {
  writeFiles(at(), { "home/.keep": "", "app/.git/HEAD": "", "app/src/a.py": "" });
  writeFileSync(at("cgc"), `#!/bin/sh\necho "$PWD $*" >> ${at("calls")}\n${script}\n`, { mode: 0o755 });
  const cwd = at("app/src");
  const env = { HOME: at("home"), CGC_EXECUTABLE: at("cgc"), CGC_BRIDGE: "off" };
  const { values } = loadSettings({ cwd, env });
  const work = createWork({ cwd, env, settings: values });
  session = startSession({ work, policy: policyOf(values), watch: false, confirm: async () => false });
  return session.until(({ settled }) => settled);
}

test("cgc is asked for its version once a session, in the session's directory", async () => {
  const found = { state: "unindexed", version: "0.6.13", root: at("app") };
  expect(await startWith("echo CodeGraphContext 0.6.13 >&2")).toMatchObject(found);
  expect(await session.command("status")).toMatchObject(found);
  expect(calls()).toEqual([`${at("app/src")} --version`]);
});

test("a probe that is not understood makes cgc unavailable, after one retry", async () => {
  const status = await startWith("echo the database is corrupt");
  expect(status).toMatchObject({ state: "unavailable", reason: "not-understood" });
  expect(calls()).toHaveLength(2);
});
