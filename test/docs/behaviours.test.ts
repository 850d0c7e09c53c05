// docs/behaviours.md leads to tests by file and name, so a renamed or removed test must not go unnoticed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import ts from "typescript";
import { repository } from "../support/sandbox.ts";

/** The titles in `test(title, …)` and `test.each(…)(title, …)`. Loading an end-to-end file would run it. */
function titlesIn(file: string): string[] {
  const source = ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest);
  const titles: string[] = [];
  function visit(node: ts.Node): void {
    if (ts.isCallExpression(node) && /^test($|\.each\()/.test(node.expression.getText(source))) {
      const [title] = node.arguments;
      if (ts.isStringLiteral(title)) titles.push(title.text);
    }
    ts.forEachChild(node, visit);
  }
  visit(source);
  return titles;
}

test("every row of docs/behaviours.md names a test that exists", () => {
  const rows = readFileSync(join(repository, "docs/behaviours.md"), "utf8").match(/^\| (?!Behaviour \|).*/gm);
  const leadsToTest = (row: string) => {
    const [, file, title] = /\]\(\.\.\/(test\/\S+\.test\.ts)\) \| `(.+)` \|$/.exec(row) ?? [];
    return file !== undefined && titlesIn(join(repository, file)).includes(title);
  };
  expect(rows.length).toBeGreaterThan(0);
  expect(rows.filter((row) => !leadsToTest(row))).toEqual([]);
});
