// Two states of one project, which the host supplies: from a commit, or from the session's previous review.

import type { Binder } from "../../binding/binder.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import type { RunGraph } from "../runs/graph.ts";

/** A file that differs. A side is missing if the file was added or deleted, and both are if it is no text. */
export interface Edit {
  path: string;
  before?: SourceFile;
  after?: SourceFile;
}

export interface Comparison {
  /** What the earlier state is called, such as `HEAD`. */
  since: string;
  before: Binder;
  after: Binder;
  edits: Edit[];
  notes: string[];
  /** The run graph of the earlier state, which the host keeps from edit to edit. Undefined if it is too large. */
  runsBefore(): RunGraph | undefined;
}

/** Compares the working tree with a commit. Throws an `EngineFailure` that says why, if it cannot. */
export type History = (since: string | undefined) => Comparison;

/** The edits of code that is parsed. */
export const codeEdits = (edits: Edit[]) =>
  edits.filter(({ before, after }) => (before ?? after)?.content.isParsed && (after ?? before)?.content.isParsed);

/** The lines of a file that its earlier version does not have. */
export function newLines({ before, after }: Edit): Set<number> {
  const textsOf = (file?: SourceFile) => file?.lineStarts.map((_, index) => file.lineText(index + 1).trim()) ?? [];
  const earlier = new Set(textsOf(before));
  return new Set(textsOf(after).flatMap((text, index) => (earlier.has(text) ? [] : index + 1)));
}
