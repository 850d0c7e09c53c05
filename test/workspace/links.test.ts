import { symlinkSync } from "node:fs";
import { beforeEach, expect, test } from "@jest/globals";
import { leadsOutside, linkBoundary } from "../../src/workspace/links.ts";
import { writeFiles } from "../support/sandbox.ts";
import { useFolder } from "../support/scratch-folder.ts";

const at = useFolder();
const boundaryOf = (root: string) => linkBoundary(at(root), { HOME: at("home") });

beforeEach(() => {
  const files = ["repo/.git/config", "repo/app/a.py", "repo/shared/b.py", "repo2/c.py", "outside/secrets"];
  writeFiles(at(), Object.fromEntries([...files, "home/.git/config", "home/app/a.py"].map((file) => [file, ""])));
  symlinkSync("../../outside", at("repo/app/door"));
  symlinkSync("../../outside/secrets", at("repo/app/hop"));
  symlinkSync("../repo/app/a.py", at("outside/back"));
});

test("links may lead anywhere in the git repository, unless that is the home folder", () => {
  symlinkSync("repo/app", at("alias"));
  expect(["repo/app", "alias", "repo2", "home/app"].map(boundaryOf)).toEqual(
    ["repo", "repo", "repo2", "home/app"].map((folder) => at(folder)),
  );
});

test.each([
  ["a.py", false],
  ["../shared/b.py", false],
  ["../shared", false],
  ["../../outside/back", false],
  ["missing", false],
  ["link", false],
  ["../../outside/secrets", true],
  ["../../outside", true],
  ["../../repo2/c.py", true],
  ["door/secrets", true],
  ["door/../repo2/c.py", true],
  ["hop", true],
  ["../.git/config", true],
])("a link to %s leads outside: %s", (target, expected) => {
  symlinkSync(target, at("repo/app/link"));
  expect(leadsOutside(boundaryOf("repo/app"), at("repo/app/link"))).toBe(expected);
});
