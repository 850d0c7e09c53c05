// Keeps the source as it was at the previous review of an agent's edits. Unlike a commit, that has what the agent
// itself wrote a moment ago, and it needs no git.
import type { Binder } from "../binding/binder.ts";
import type { SourceFile } from "../binding/source-file.ts";
import type { Comparison } from "../questions/review/comparison.ts";
import { comparisonWith, type OldVersions } from "./history.ts";

export class EditHistory {
  #files: Map<string, SourceFile> | undefined;

  /** Compares with the previous call. Undefined if the project's source is too large to be kept in memory. */
  compare(after: Binder): Comparison | undefined {
    const { sources, budgets } = after.project;
    const code = sources.files.filter(({ content }) => content.isParsed);
    if (code.reduce((sum, { content }) => sum + content.size, 0) > budgets.wholeProjectBytes) return undefined;
    const now = new Map(code.map((file) => [file.path, file]));
    const earlier = this.#files ?? now;
    const old: OldVersions = new Map();
    for (const path of new Set([...earlier.keys(), ...now.keys()])) {
      const [was, is] = [earlier.get(path), now.get(path)];
      // Reading a text keeps it.
      if (was?.text === is?.text) continue;
      old.set(path, was);
      // A file that is half edited proves nothing, so its next version is compared with the last sound one.
      if (was && is?.unparsed && !was.unparsed) now.set(path, was);
    }
    this.#files = now;
    return comparisonWith(old, after, "the previous edit");
  }
}
