// The review of an agent's edits: which uses they have surely broken, and which of those are mended again.
import type { Binder } from "../binding/binder.ts";
import type { BrokenUse, EditReview } from "../question.ts";
import { distinctBreakages } from "./changes.ts";
import { hitsIn } from "./hits.ts";
import { brokenBy } from "./review/broken.ts";
import { changedDefinitions } from "./review/changed.ts";
import { type Comparison, codeEdits } from "./review/comparison.ts";
import { faultOf } from "./review/faults.ts";

const keyOf = ({ file, word, source }: BrokenUse) => JSON.stringify([file, word, source]);

/** The earlier findings that still hold, on the lines where they now stand. */
function stillBroken(earlier: BrokenUse[], binder: Binder): BrokenUse[] {
  return [...Map.groupBy(earlier, keyOf).values()].flatMap(([use]) => {
    const file = use && binder.project.files.get(use.file);
    if (!file?.content.isParsed || !use) return [];
    const lines = hitsIn(file, use.word, [], binder)
      .filter(({ uses }) =>
        uses.some(
          (each) => faultOf(each, binder) || (use.wasOutside && each.values.every(({ is }) => is === "external")),
        ),
      )
      .map(({ at }) => file.lineAt(at))
      .filter((line) => file.lineText(line).trim() === use.source);
    return [...new Set(lines)].map((line) => ({ ...use, line }));
  });
}

export function reviewEdits(earlier: BrokenUse[], comparison: Comparison): EditReview {
  const edits = codeEdits(comparison.edits);
  const kept = stillBroken(earlier, comparison.after);
  const known = new Set(kept.map(keyOf));
  const found = distinctBreakages(brokenBy(changedDefinitions(edits), comparison))
    .filter(({ isSure }) => isSure)
    .map(({ file, at, name, problem, word = "", wasOutside }): BrokenUse => {
      const line = file.lineAt(at);
      return { file: file.path, line, name, problem, word, wasOutside, source: file.lineText(line).trim() };
    })
    .filter((use) => !known.has(keyOf(use)));
  return { found, all: [...kept, ...found], edited: edits.map(({ path }) => path), broken: kept.length + found.length };
}
