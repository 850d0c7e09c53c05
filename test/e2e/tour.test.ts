// @xstate/test finds the shortest tour through all six states. Real Pi then takes it, with real cgc and real causes.
import { readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { type Cause, planTour } from "../model/tour.ts";
import { piTerminal } from "../support/pi.ts";
import { start } from "../support/run.ts";
import { createSandbox, type Sandbox, venv, writeFiles } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

const WORDS = { clean: "ready", drift: "stale" };
const chipOf = (state: string) => new RegExp(`^cgc \\S ${WORDS[state] ?? state}\\b`, "m");

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

test("a generated tour through all six states holds against real cgc", async () => {
  const tour = planTour();
  expect(new Set(tour.map(({ state }) => state)).size).toBe(6);

  sandbox = createSandbox({ backend: "kuzudb" });
  const root = sandbox.project("app", { "cart.py": "def total():\n    return 0\n" });
  const cgc = join(sandbox.home, "cgc");
  const database = join(sandbox.home, ".codegraphcontext/global/db/kuzudb");
  const locked = () => readFileSync("/proc/locks", "utf8").includes(`:${statSync(database).ino} `);
  const env = { CGC_EXECUTABLE: cgc, CGC_LIFECYCLE_SYNC_ON_START: "false", CGC_FRESHNESS_AUTO_SYNC: "false" };
  const pi = piTerminal(sandbox, root, { env });
  let holder: ReturnType<typeof start>;

  const happenings: Record<Cause, () => unknown> = {
    start: () => undefined,
    "install cgc": () => symlinkSync(join(venv, "bin/cgc"), cgc),
    index: () => undefined,
    sync: () => undefined,
    rebuild: () => undefined,
    edit: () => writeFiles(root, { "prices.py": "from cart import total\n\n\ndef due():\n    return total()\n" }),
    async "hold the lock"() {
      await until(() => !locked());
      holder = start(cgc, ["mcp", "start"], { cwd: sandbox.home, env: sandbox.env });
      await until(locked, { explain: () => holder.output.stderr });
    },
    async "release the lock"() {
      holder.child.stdin.end();
      await holder.ended;
    },
    async "truncate the database"() {
      await until(() => !locked());
      truncateSync(database, 5_000);
    },
  };

  for (const { cause, command, state } of tour) {
    await happenings[cause]();
    if (command) await pi.submit(command);
    if (cause === "rebuild") {
      await pi.waitFor(/^\s*Yes$/m);
      pi.press("Down", "Enter");
    }
    await pi.waitFor(chipOf(state));
  }

  expect(await pi.quit()).toBe(0);
  await until(() => sandbox.processes().length === 0, { explain: () => JSON.stringify(sandbox.processes()) });
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
});
