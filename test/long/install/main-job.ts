// What every way of installing must end in: Pi starts on a stale graph, and makes it true.
import { expect } from "@jest/globals";
import { replaceIn, TINY } from "../../support/edits.ts";
import { type PiOptions, piTerminal } from "../../support/pi.ts";
import { type Sandbox, writeFiles } from "../../support/sandbox.ts";
import { until } from "../../support/until.ts";

export const READY = /cgc \S* ?ready/;

/** Indexed by plain cgc, and edited since. */
export async function staleProject(sandbox: Sandbox): Promise<string> {
  const root = sandbox.project("app", TINY);
  expect(await sandbox.cgc(["index", "."], root)).toMatchObject({ code: 0 });
  replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
  writeFiles(root, { "more.py": "import os\n" });
  return root;
}

export async function expectExact(sandbox: Sandbox, root: string): Promise<void> {
  await until(() => sandbox.processes().length === 0, { explain: () => JSON.stringify(sandbox.processes()) });
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
}

/** Only the bridge can sync, so `ready` also shows that it was found. */
export async function expectMainJob(sandbox: Sandbox, options: PiOptions): Promise<void> {
  const root = await staleProject(sandbox);
  const pi = piTerminal(sandbox, root, options);
  await pi.waitFor(READY);
  await pi.submit("/cgc callers hail");
  await pi.waitFor("5 main");
  expect(await pi.quit()).toBe(0);
  await expectExact(sandbox, root);
}
