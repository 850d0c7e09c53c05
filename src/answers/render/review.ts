// The text of `changes` and `tests`.
import type { Answer, ChangedRow, TestRow } from "../question.ts";
import { counted } from "../wording.ts";
import { at, byFile, sections, within, words } from "./parts.ts";

/** `changes` is read after every edit, so its text has only the start of these lists. */
const [CHANGED_BYTES, CALLERS_BYTES, MOST_TESTS] = [2000, 2000, 8];

function testRows(tests: TestRow[]): string[] {
  return tests.map((test) =>
    words(test.line > 1 ? at(test) : test.file, test.via, test.certainty === "possible" && "(possible)"),
  );
}

export function testLines({ tests = [], total }: Answer): string[] {
  return total > 0 ? [`${counted(total, "test file")}, nearest first:`, ...testRows(tests as TestRow[])] : [];
}

const CHANGES: Record<ChangedRow["change"], string> = {
  added: "added",
  removed: "removed",
  moved: "moved",
  signature: "signature changed",
  body: "body changed",
};

export function changeLines({ symbol, changed = [], broken = [], uses, tests = [], totals }: Answer): string[] {
  if (!totals?.files) return [`Nothing has changed since ${symbol}.`];
  const more = (shown: number, all: number, where: string) =>
    shown < all ? [`  and ${all - shown} more: ${where}.`] : [];
  const describe = ({ name, change, from }: ChangedRow) => words(`${name}:`, CHANGES[change], from && `from ${from}`);
  const [changedLines, changedShown] = within(CHANGED_BYTES, changed, (rows) => byFile(rows, describe));
  const [callerLines, callersShown] = within(CALLERS_BYTES, uses, (rows) =>
    byFile(rows, (use) => words(use.in, "->", use.target?.name, use.reason && "(possible)")),
  );
  const possible = totals.broken - totals.surelyBroken;
  const verdict = [
    totals.surelyBroken > 0 && `${totals.surelyBroken} surely`,
    possible > 0 && `${possible} possibly`,
  ].filter(Boolean);
  const shownTests = (tests as TestRow[]).slice(0, MOST_TESTS);
  return [
    `Since ${symbol}: ${counted(totals.files, "file")} and ${counted(totals.changed, "definition")} changed. ${verdict.length > 0 ? `Broken uses: ${verdict.join(", ")}.` : "No broken use was found."}`,
    ...sections(
      broken,
      (row) => `broken, ${row.certainty}`,
      (row) => `${row.in ? `${row.in}: ` : ""}${row.name} ${row.problem}`,
    ),
    ...(changed.length > 0
      ? ["changed:", ...changedLines, ...more(changedShown, changed.length, "the JSON has them")]
      : []),
    ...(uses.length > 0
      ? [
          "untouched callers of a changed signature:",
          ...callerLines,
          ...more(callersShown, uses.length, "the callers question lists them"),
        ]
      : []),
    ...(tests.length > 0
      ? [
          "tests, nearest first:",
          ...testRows(shownTests).map((row) => `  ${row}`),
          ...more(shownTests.length, totals.tests, "the tests question lists all"),
        ]
      : []),
  ];
}
