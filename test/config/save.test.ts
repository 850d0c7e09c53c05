import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";
import { readJsonFile } from "../../src/config/json-file.ts";
import { editJsonFile, saveSetting } from "../../src/config/save.ts";
import { writeFiles } from "../support/sandbox.ts";
import { useScratch } from "./scratch.ts";

const scratch = useScratch();
const save = (key, value, scope = "user") => saveSetting(scratch.load().files, scope, key, value);
const saved = () => readFileSync(scratch.userFile, "utf8");

test("the first save creates the file and its folders", () => {
  save("hud.preset", "full");
  save("hud.motion", "off", "project");
  expect(JSON.parse(saved())).toEqual({ hud: { preset: "full" } });
  expect(scratch.load().sources).toMatchObject({ "hud.preset": "user", "hud.motion": "project" });
});

test("a save changes the value and not a byte besides", () => {
  const user = '// mine\r\n{\r\n\t"other": [1, 2],\r\n\t"hud.preset": "off", // for now\r\n}\r\n';
  scratch.write({ user });
  save("hud.preset", "full");
  expect(saved()).toBe(user.replace("off", "full"));
});

test("a new key is spelt like those that are there", () => {
  scratch.write({ user: { "hud.preset": "off" } });
  save("mcp.serve", true);
  expect(JSON.parse(saved())).toEqual({ "hud.preset": "off", "mcp.serve": true });
});

test("every spelling of a key is changed, or removed", () => {
  scratch.write({ user: { "hud.preset": "off", hud: { preset: "minimal", motion: "off" } } });
  save("hud.preset", "full");
  expect(JSON.parse(saved())).toEqual({ "hud.preset": "full", hud: { preset: "full", motion: "off" } });
  save("hud.preset", undefined);
  expect(JSON.parse(saved())).toEqual({ hud: { motion: "off" } });
});

test.each([
  ["UTF-16", Buffer.from('\ufeff{"note": "é"}', "utf16le"), '"note": "é"'],
  ["only a comment", "// later", "// later"],
])("a file in %s keeps what it says", (_, user, kept) => {
  scratch.write({ user });
  save("hud.preset", "full");
  expect(saved()).toContain(kept);
  expect(scratch.load().values["hud.preset"]).toBe("full");
});

test("the file is replaced whole, keeping its mode and its link, with nothing left beside it", () => {
  const real = join(scratch.folder, "dotfiles/mcp.json");
  const link = join(scratch.folder, "mcp.json");
  writeFiles("/", { [real]: '{"mcpServers": {"a.b": {"command": "cgc"}}}' });
  chmodSync(real, 0o640);
  symlinkSync(real, link);
  const before = statSync(real);
  editJsonFile(link, ["mcpServers", "a.b", "enabled"], false);
  expect(readJsonFile(real)).toEqual({ mcpServers: { "a.b": { command: "cgc", enabled: false } } });
  expect(statSync(real).ino).not.toBe(before.ino);
  expect(statSync(real).mode).toBe(before.mode);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readdirSync(dirname(real))).toEqual(["mcp.json"]);
});

test.each([
  ['{"hud": ', "is not valid JSON"],
  ["[]", "does not hold a JSON object"],
  ['{"hud.preset": "off", "hud.preset": "minimal"}', "twice"],
])("%s is left as it is", (user, cause) => {
  scratch.write({ user });
  expect(() => save("hud.preset", "full")).toThrow(cause);
  expect(saved()).toBe(user);
});

test("a file in a code page is left as it is", () => {
  const user = Buffer.from('{"_note": "\xea\xe0\xf4\xe5"}', "latin1");
  scratch.write({ user });
  expect(() => save("hud.preset", "full")).toThrow("Save it as UTF-8");
  expect(readFileSync(scratch.userFile)).toEqual(user);
});

test("a project's link cannot lead a save out of the project", () => {
  const outside = join(scratch.folder, "outside");
  mkdirSync(outside);
  symlinkSync(outside, dirname(scratch.projectFile));
  expect(() => save("hud.preset", "full", "project")).toThrow("leads out of the project");
  expect(readdirSync(outside)).toEqual([]);
});
