// `changes`: what the working tree has changed, what that broke, and which tests must run.
import { type Entity, isCallable } from "../binding/entity.ts";
import type { About, Answer, BrokenRow, ChangedRow } from "../question.ts";
import { counted, some } from "../wording.ts";
import { notesOf, unseenNotes } from "./notes.ts";
import { byPosition, isCaller, lineKeyOf, ordered, references } from "./references.ts";
import { brokenBy } from "./review/broken.ts";
import { type Changed, changedDefinitions } from "./review/changed.ts";
import { type Comparison, codeEdits, newLines } from "./review/comparison.ts";
import type { Breakage } from "./review/review.ts";
import { testsFor } from "./review/wanted.ts";
import { locationOf, page, placeOf, rowOf } from "./rows.ts";

function changedRow({ change, before, after }: Changed): ChangedRow {
  const from = change === "moved" && before ? { from: before.file.path } : {};
  return { ...locationOf((after ?? before) as Entity), change, ...from };
}

/** Sure ones first, and a line once for each name. */
export function distinctBreakages(all: Breakage[]): Breakage[] {
  const seen = new Set<string>();
  const keyOf = (each: Breakage) => `${lineKeyOf(each)} ${each.word || each.name}`;
  return all
    .toSorted((a, b) => Number(b.isSure) - Number(a.isSure) || byPosition(a, b))
    .filter((each) => {
      const isNew = !seen.has(keyOf(each)) && (each.word || !seen.has(lineKeyOf(each)));
      seen.add(keyOf(each)).add(lineKeyOf(each));
      return isNew;
    });
}

function brokenRow(breakage: Breakage): BrokenRow {
  const { name, problem, isSure } = breakage;
  return { ...placeOf(breakage), name, problem, certainty: isSure ? "sure" : "possible" };
}

/** The callers of the changed signatures, on lines that the change left alone. */
function untouchedCallers(changed: Changed[], broken: Breakage[], { after, edits }: Comparison) {
  const touched = new Map(codeEdits(edits).map((edit) => [edit.after, newLines(edit)]));
  const listed = new Set(broken.map(lineKeyOf));
  const links = changed
    .flatMap(({ change, after: is }) =>
      change === "signature" && is && isCallable(is) ? references([is], after).links : [],
    )
    .filter(
      (link) =>
        isCaller(link) && !listed.has(lineKeyOf(link)) && !touched.get(link.file)?.has(link.file.lineAt(link.at)),
    );
  return ordered(links);
}

export function changes(question: About<"changes">, comparison: Comparison): Answer {
  const { since, edits, after } = comparison;
  const code = codeEdits(edits);
  const changed = changedDefinitions(code);
  const broken = distinctBreakages(brokenBy(changed, comparison));
  const callers = untouchedCallers(changed, broken, comparison);
  const { tests, notes } = testsFor(changed, comparison);
  const totals = { changed: changed.length, broken: broken.length, uses: callers.length, tests: tests.length };
  const rowsOf = <Row>(rows: Row[]) => page(rows, question).rows;
  const others = edits.filter((edit) => !code.includes(edit)).map(({ path }) => path);
  const unparsed = code.flatMap((edit) => (edit.after?.unparsed ? edit.after : []));
  return {
    question: "changes",
    symbol: since,
    known: true,
    definitions: [],
    changed: rowsOf(changed).map(changedRow),
    broken: rowsOf(broken).map(brokenRow),
    uses: rowsOf(callers).map((link) => ({ ...rowOf(link, new Map()), target: locationOf(link.targets[0] as Entity) })),
    tests: rowsOf(tests),
    totals: { files: edits.length, ...totals, surelyBroken: broken.filter(({ isSure }) => isSure).length },
    ...page(new Array(Math.max(...Object.values(totals))), question).counts,
    notes: notesOf(
      others.length > 0 && `Not reviewed, being no parsed code: ${counted(others.length, "file")}, ${some(others, 3)}.`,
      edits.length > 0 && tests.length === 0 && "No test was found to reach what has changed.",
      ...notes,
      ...comparison.notes,
      ...unseenNotes(after.project, unparsed),
    ),
  };
}
