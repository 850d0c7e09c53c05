import { spawnSync } from "node:child_process";
import { constants, existsSync, openSync, writeFileSync } from "node:fs";
import { expect, jest, test } from "@jest/globals";
import { withLease } from "../../src/cgc/lease.ts";
import { useFolder } from "../support/scratch-folder.ts";
import { until } from "../support/until.ts";

const at = useFolder();
const patient = { signal: new AbortController().signal, waitMs: 300_000 };

test("a second holder waits for the first, until it is cancelled or its time is up", async () => {
  const first = Promise.withResolvers();
  const holding = withLease(at("db"), patient, () => first.promise);
  const use = jest.fn(async () => "my turn");
  const waiting = withLease(at("db"), patient, use);
  await expect(withLease(at("db"), { ...patient, signal: AbortSignal.abort() }, use)).rejects.toMatchObject({
    name: "AbortError",
  });
  await expect(withLease(at("db"), { ...patient, waitMs: 1 }, use)).rejects.toMatchObject({
    refused: { reason: "locked" },
  });
  expect(use).not.toHaveBeenCalled();
  first.resolve(undefined);
  expect(await Promise.all([holding, waiting])).toEqual([undefined, "my turn"]);
});

test("a repository's own flock is not run, even with its folder on PATH as a dot", () => {
  writeFileSync(at("flock"), `#!/bin/sh\n: > ${at("ran")}\n`, { mode: 0o755 });
  const code = `
    const { withLease } = await import(${JSON.stringify(new URL("../../src/cgc/lease.ts", import.meta.url))});
    await withLease("db", { waitMs: 1 }, async () => console.log("held"));`;
  const options = { cwd: at(), env: { PATH: ".:/usr/bin:/bin" }, encoding: "utf8" } as const;
  const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", code], options);
  expect([stdout, existsSync(at("ran"))]).toEqual(["held\n", false]);
});

test.each([
  ["darwin", "EAGAIN", "db", constants.O_NONBLOCK | 0x20],
  ["win32", "EBUSY", "db/pi-cgc.lease", constants.O_RDWR | constants.O_CREAT | 0x10000000],
] as const)(
  "on %s the lease is an exclusive open, and %s means that it is held",
  async (platform, code, name, flags) => {
    let held = true;
    const open = jest.fn(() => {
      if (held) throw Object.assign(new Error(), { code });
      return openSync(at(), "r");
    });
    const turn = withLease(at("db"), patient, async () => held, { platform, open });
    await until(() => open.mock.calls.length > 1);
    held = false;
    expect(await turn).toBe(false);
    expect(open).toHaveBeenLastCalledWith(at(name), flags);
  },
);
