import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { beforeEach, expect, test } from "@jest/globals";
import { useFolder } from "../support/scratch-folder.ts";

const at = useFolder();
// Root may write anywhere, so it asks as nobody.
const USER = process.getuid() || 65534;
const SPARE = `tmp/pi-codegraphcontext-${USER}`;

function folder(name: string, mode: number): void {
  mkdirSync(at(name), { recursive: true });
  chmodSync(at(name), mode);
}

function chosen(): string {
  const code = `
    const { cacheFolder } = await import(${JSON.stringify(new URL("../../src/workspace/cache-folder.ts", import.meta.url))});
    process.setuid(${USER});
    try { console.log(cacheFolder(process.env)); } catch (error) { console.log(error.reason, error.message); }`;
  const env = { XDG_CACHE_HOME: at("cache"), TMPDIR: at("tmp") };
  return spawnSync(process.execPath, ["--input-type=module", "-e", code], { env, encoding: "utf8" }).stdout.trim();
}

beforeEach(() => {
  for (const name of ["", "cache", "tmp"]) folder(name, 0o777);
});

test("the cache folder is made private", () => {
  expect(chosen()).toBe(at("cache/pi-codegraphcontext"));
  expect(statSync(at("cache/pi-codegraphcontext")).mode & 0o777).toBe(0o700);
});

test.each(["cache", "cache/pi-codegraphcontext"])("a read-only %s gives way to the temporary folder", (name) => {
  folder(name, 0o555);
  expect(chosen()).toBe(at(SPARE));
  expect(statSync(at(SPARE)).mode & 0o777).toBe(0o700);
});

test.each([
  ["is read-only too", () => folder("tmp", 0o555)],
  ["is open to others", () => folder(SPARE, 0o777)],
  ["is a link", () => symlinkSync(at("tmp"), at(SPARE))],
])("where the temporary one %s, both are named in a refusal", (_, spoil) => {
  folder("cache", 0o555);
  spoil();
  expect(chosen()).toBe(`denied neither ${at("cache/pi-codegraphcontext")} nor ${at(SPARE)} can be written to`);
});
