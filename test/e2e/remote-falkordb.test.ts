// The short form of test/long/servers.test.ts.
import { afterAll, expect, test } from "@jest/globals";
import { replaceIn, TINY } from "../support/edits.ts";
import { filesHolding } from "../support/secrets.ts";
import { createServerSandbox, PASSWORD } from "../support/servers.ts";

const sandbox = createServerSandbox("falkordb-remote");
afterAll(sandbox.dispose);

test("a FalkorDB server is indexed, is unavailable while down, and is synced exactly after its restart", async () => {
  const server = await sandbox.startServer();
  const root = sandbox.project("app", TINY);
  expect(await sandbox.piCgc(["index"], root)).toMatchObject({ code: 0 });
  const refused = await sandbox.status(root, { FALKORDB_PASSWORD: "not-the-right-one" });
  expect(refused).toMatchObject({ state: "unavailable", reason: "misconfigured" });

  await server.stop();
  expect(await sandbox.status(root)).toMatchObject({ state: "unavailable", reason: "server-down" });

  await server.start();
  replaceIn(root, ["lib.py", "app.py"], "greet", "hail");
  expect(await sandbox.piCgc(["sync"], root)).toMatchObject({ code: 0 });
  expect(await sandbox.dump(root)).toEqual(await sandbox.freshDump(root));
  expect(filesHolding(sandbox.folder, PASSWORD)).toEqual([]);
});
