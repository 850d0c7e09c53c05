// outputs/ holds what cgc 0.6.13 really printed, with neutral paths.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { rowsIn, troubleIn, versionIn } from "../../src/cgc/cli-output.ts";
import type { Output } from "../../src/cgc/runner.ts";

const FOLDER = new URL("outputs/", import.meta.url);

function real(name: string): Output {
  const [end, stdout, stderr] = readFileSync(new URL(`${name}.txt`, FOLDER), "utf8").split(/^--- std(?:out|err)\n?/m);
  return { code: end.startsWith("exit ") ? Number(end.slice("exit ".length)) : null, stdout, stderr };
}

const failed = (stdout: string): Output => ({ code: 1, stdout, stderr: "" });

function verdictOn(output: Output): string {
  try {
    const trouble = troubleIn(output);
    return trouble && "scope" in trouble ? `corrupt: ${trouble.scope}` : (trouble?.reason ?? "fine");
  } catch (error) {
    return error.reason;
  }
}

const VERDICTS = {
  "kuzudb-corrupt-half-query": "corrupt: database",
  "kuzudb-corrupt-header-query": "corrupt: database",
  "ladybugdb-corrupt-half-query": "corrupt: database",
  "ladybugdb-corrupt-header-query": "corrupt: database",
  "ladybugdb-corrupt-missing-with-wal-query": "corrupt: wal",
  "ladybugdb-corrupt-wal-junk-query": "corrupt: wal",
  "ladybugdb-after-SIGTERM-mid-index-query": "corrupt: wal",
  "kuzudb-lock-query": "locked",
  "kuzudb-lock-index": "locked",
  "ladybugdb-lock-query": "locked",
  "kuzudb-unreadable-query": "denied",
  "ladybugdb-unreadable-query": "denied",
  "kuzudb-fsize-index": "disk-full",
  "ladybugdb-fsize-index": "disk-full",
  "neo4j-not-running": "server-down",
  "neo4j-no-credentials": "misconfigured",
  "config-invalid-database": "misconfigured",
  "falkordb-gitignore-latin1": "ignore-file",
  "falkordb-gitignore-utf16": "ignore-file",
  "falkordb-files-markup-error": "not-understood",
  "falkordb-query-rejected": "not-understood",
  "kuzudb-index-SIGINT-child": "not-understood",
  // These two are damage, but the output is no evidence of it. The indexer looks at the files.
  "kuzudb-corrupt-missing-with-wal-query": "not-understood",
  "falkordb-corrupt-half-query": "fine",
  "falkordb-index-ok": "fine",
};

test.each(Object.entries(VERDICTS))("%s is %s", (name, verdict) => {
  expect(verdictOn(real(name))).toBe(verdict);
});

test("of all the real outputs, only those that name the damage are corrupt", () => {
  const names = readdirSync(FOLDER).map((file) => file.replace(".txt", ""));
  const corrupt = names.filter((name) => verdictOn(real(name)).startsWith("corrupt"));
  expect(corrupt.sort()).toEqual(
    Object.keys(VERDICTS)
      .filter((name) => VERDICTS[name].startsWith("corrupt"))
      .sort(),
  );
});

test.each([
  ["", "not-understood"],
  ["The database is corrupt, locked and damaged.", "not-understood"],
  ["Starting indexing for: /code/WAL file is corrupted\nKeyError: 'name'", "not-understood"],
  ["An error occurred during indexing: Reading past the end of the file", "not-understood"],
  ["Database Connection Error: Buffer manager exception: Mmap for size 8796093022208 failed.", "out-of-memory"],
  ["Database Connection Error: Cannot read checkpoint: Permission denied", "denied"],
])("unknown or loose words are never corrupt: %j", (stdout, verdict) => {
  expect(verdictOn(failed(stdout))).toBe(verdict);
});

test("an abort for an unknown cause is a crash, with its last words", () => {
  const failure = expect.objectContaining({ reason: "crashed", message: "cgc aborted: what(): bad_cast" });
  expect(() => troubleIn({ code: null, stdout: "Indexing", stderr: "terminate called\n  what(): bad_cast\n" })).toThrow(
    failure,
  );
});

test("the detail is cgc's own line", () => {
  expect(troubleIn(real("kuzudb-lock-query")).detail).toMatch(/^Database Connection Error: .*lock on file.*\/kuzudb$/);
  expect(() => troubleIn(real("falkordb-files-markup-error"))).toThrow(/^exit code 1: An error .*MarkupError/);
});

test("no password is quoted, wherever the line is cut", () => {
  const address = (before: number) => `${"x".repeat(before)} bolt://ann:secret-and-long@db:7687`;
  for (let before = 140; before < 400; before++) {
    expect(troubleIn(failed(`Neo4j is not running ${address(before)}`)).detail).not.toContain("secret");
    expect(() => troubleIn(failed(address(before)))).toThrow(/^(?!.*secret)/);
  }
});

test("the version is read from stderr, and from nothing else that a program may print", () => {
  expect(versionIn(real("falkordb-version"))).toBe("0.6.13");
  expect(() => versionIn({ code: 0, stdout: "cgc 1.2.3, a compiler", stderr: "" })).toThrow("exit code 0: cgc 1.2.3");
  expect(() => versionIn({ ...real("falkordb-version"), code: 1 })).toThrow("exit code 1");
});

test.each(["falkordb-query-ok", "kuzudb-query-ok", "ladybugdb-query-ok"])("the rows of %s are read", (name) => {
  expect(rowsIn(real(name))).toEqual([expect.objectContaining({ path: "/home/user/repo" })]);
});

test("no rows are an empty list", () => {
  expect(rowsIn(real("kuzudb-query-first-run"))).toEqual([]);
});

test.each(["falkordb-query-wrapped", "falkordb-query-force-color", "falkordb-index-ok"])(
  "%s has no rows that can be trusted",
  (name) => {
    expect(() => rowsIn(real(name))).toThrow(expect.objectContaining({ reason: "not-understood" }));
  },
);
