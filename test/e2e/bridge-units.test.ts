// Runs test/bridge with pytest, in cgc's interpreter.
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { run } from "../support/run.ts";
import { repository, venv } from "../support/sandbox.ts";

test("the bridge's unit tests pass", async () => {
  const { code, stdout, stderr } = await run(join(venv, "bin/python"), ["-m", "pytest"], {
    cwd: repository,
    env: process.env,
  });
  expect(code === 0 ? "passed" : stdout + stderr).toBe("passed");
  expect(stdout).not.toMatch(/\d+ skipped/);
});
