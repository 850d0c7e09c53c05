// The bridge stays while work keeps coming, is no burden meanwhile, and goes when it is not needed.
import { readdirSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { BRIDGE_TIMES } from "../../machines/limits.ts";
import { replaceIn, TINY } from "../support/edits.ts";
import { liveSession } from "../support/live.ts";
import { createSandbox, type Sandbox, venv } from "../support/sandbox.ts";
import { until } from "../support/until.ts";

let sandbox: Sandbox;
beforeEach(() => {
  sandbox = createSandbox();
  BRIDGE_TIMES.exit = 4_000;
});
afterEach(() => sandbox.dispose());

const pidOf = (name: RegExp) => sandbox.processes().find(({ command }) => name.test(command))?.pid;
const prioritiesOf = (pid) => new Set(readdirSync(`/proc/${pid}/task`).map((thread) => getPriority(Number(thread))));

test("one bridge serves a series of syncs, parses at low priority, exits when idle and comes back", async () => {
  const root = sandbox.project("app", TINY);
  const session = liveSession(sandbox, root);
  const { state, reason, lastAction } = await session.command("index");
  expect([state, reason, lastAction?.failure]).toEqual(["clean", null, undefined]);
  const bridge = pidOf(/start\.py app\.server/);
  replaceIn(root, "lib.py", "return name", "return 1");
  expect(await session.look()).toMatchObject({ state: "clean", lastAction: { action: "sync" } });
  expect(pidOf(/start\.py app\.server/)).toBe(bridge);
  expect(prioritiesOf(pidOf(/start\.py host\.worker/))).toEqual(new Set([Math.min(19, getPriority() + 10)]));
  expect(getPriority(bridge)).toBe(getPriority());
  expect(prioritiesOf(pidOf(/redis-server/))).toEqual(new Set([getPriority()]));

  await until(() => sandbox.processes().length === 0);
  replaceIn(root, "lib.py", "return 1", "return 2");
  expect(await session.look()).toMatchObject({ state: "clean", lastAction: { id: 3, written: 1 } });
});

test("a bridge that comes back finds what another program has deleted meanwhile", async () => {
  const root = sandbox.project("app", TINY);
  const session = liveSession(sandbox, root);
  await session.command("index");
  await until(() => sandbox.processes().length === 0);
  const deletion = `from codegraphcontext.core import get_database_manager
with get_database_manager().get_driver().session() as session:
    print(session.run("MATCH (f:Function {name: 'main'}) DETACH DELETE f RETURN 'deleted' AS it").single()["it"])`;
  expect((await sandbox.exec(join(venv, "bin/python"), ["-c", deletion], sandbox.home)).stdout).toContain("deleted");
  await until(() => sandbox.processes().length === 0);

  replaceIn(root, "lib.py", "return name", "return 1");
  expect(await session.look()).toMatchObject({ state: "clean", lastAction: { written: 2 } });
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
});
