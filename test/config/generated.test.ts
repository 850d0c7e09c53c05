import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { Ajv } from "ajv";
import { settingsManual } from "../../src/config/manual.ts";
import { settingsSchema } from "../../src/config/schema.ts";
import { useScratch } from "./scratch.ts";

const scratch = useScratch();
const shipped = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

test("docs/settings.md and cgc.schema.json are up to date (npm run settings)", () => {
  expect(shipped("docs/settings.md")).toBe(settingsManual());
  expect(JSON.parse(shipped("cgc.schema.json"))).toEqual(settingsSchema());
});

test.each([
  [{ $schema: "x", cgc: { timeoutMs: 5, bridge: "off" }, "hud.preset": "full" }, true],
  [{ cgc: { api: { port: 1 } }, "freshness.watch": true, worktree: { mode: "off" } }, true],
  [{ cgc: { timeoutMs: 0 } }, false],
  [{ "hud.preset": "huge" }, false],
  [{ lifecycle: { autocreate: true } }, false],
  [{ "freshness.watchful": true }, false],
])("schema and loader agree on %j", (user, valid) => {
  scratch.write({ user });
  const validate = new Ajv({ keywords: ["allowComments", "allowTrailingCommas"] }).compile(settingsSchema());
  expect([validate(user), scratch.load().warnings.length === 0]).toEqual([valid, valid]);
});
