// `impact`: the callers of a definition, and theirs, by depth.
import type { Binder } from "../binding/binder.ts";
import type { Entity } from "../binding/entity.ts";
import { type About, type Body, DEFAULT_DEPTH } from "../question.ts";
import { notesOf, unparsedAmong, unseenNotes, unusedNote } from "./notes.ts";
import { CUT_NOTE, reach, stepRow } from "./reach.ts";
import { byPosition, references } from "./references.ts";
import { numbered, page } from "./rows.ts";
import { isInTest } from "./test-files.ts";

const MORE_TESTS =
  "These tests are only those that name a caller within that depth. The tests question lists all that must run.";

export function impact(question: About<"impact">, targets: Entity[], binder: Binder): Body {
  const { depth = DEFAULT_DEPTH } = question;
  const { steps, isCut, goesOn } = reach(targets, depth, binder);
  const ranked = steps.map((step) => ({ step, isTest: isInTest(step.link) }));
  ranked.sort(
    (a, b) =>
      Number(!!a.step.reason) - Number(!!b.step.reason) ||
      a.step.depth - b.step.depth ||
      Number(a.isTest) - Number(b.isTest) ||
      byPosition(a.step.link, b.step.link),
  );
  const { rows, counts } = page(ranked, question);
  const asked = numbered(targets);
  const rowsOf = (tests: boolean) =>
    rows.filter(({ isTest }) => isTest === tests).map(({ step }) => ({ ...stepRow(step, asked), depth: step.depth }));
  return {
    uses: rowsOf(false),
    tests: rowsOf(true),
    ...counts,
    notes: notesOf(
      steps.length === 0 && unusedNote(question.symbol, targets, references(targets, binder).links, binder),
      isCut && CUT_NOTE,
      goesOn && `Callers were followed to depth ${depth}. A greater depth may find more.`,
      MORE_TESTS,
      ...unseenNotes(
        binder.project,
        unparsedAmong(steps.map(({ link }) => link)),
        targets.map(({ name }) => name),
      ),
    ),
  };
}
