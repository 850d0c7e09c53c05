// Which tool calls are searches for one identifier.
import { expect, test } from "@jest/globals";
import { searchedIdentifier } from "../../src/pi/searches.ts";

test.each([
  "grep -rn with_tax .",
  'cd src && rg -t py -C 3 "\\bwith_tax\\b" | head -20',
  "LC_ALL=C git -C src grep -n -e with_tax -- '*.py'",
  "/usr/bin/grep -A 2 --include=*.py 'with_tax(' -r src 2>/dev/null | grep -v test",
  "find . -name '*.py' | xargs grep -n with_tax",
])("%s is one", (command) => {
  expect(searchedIdentifier("bash", { command })).toBe("with_tax");
});

test.each([
  "grep 'def with_tax' -r .",
  "rg 'with_tax|net'",
  "grep -v with_tax a.py",
  "grep -e with_tax -e net a.py",
  "pytest | grep FAILED",
  "echo grep with_tax",
  "grep $NAME -r .",
  "grep with_tax ${",
])("%s is none", (command) => {
  expect(searchedIdentifier("bash", { command })).toBeUndefined();
});

test("Pi's own grep tool counts too", () => {
  expect([searchedIdentifier("grep", { pattern: "net" }), searchedIdentifier("find", { pattern: "net" })]).toEqual([
    "net",
    undefined,
  ]);
});
