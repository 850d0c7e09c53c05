// What a rebuild would do, whom else it touches and how to undo it: said before the yes.
import type { RebuildPlan } from "../../machines/parts.ts";
import { plain } from "./text.ts";

const MOST_LISTED = 6;

function list(items: string[]): string[] {
  const lines = items.slice(0, MOST_LISTED).map((item) => `  ${plain(item)}`);
  return items.length > MOST_LISTED ? [...lines, `  and ${items.length - MOST_LISTED} more`] : lines;
}

function describe({ scope, files, affects }: RebuildPlan["repair"]): string[] {
  if (scope === "project") {
    return [
      "This deletes this project's graph and builds it again from the files on disk.",
      "No other project is affected, and no source file changes.",
      "There is no undo: the old graph is not kept. If you cancel part-way, a sync finishes the new one.",
    ];
  }
  const what = scope === "wal" ? "the database's write-ahead log" : "the database's files";
  const loss =
    scope === "wal" ? "what was written since the last checkpoint" : "their graphs, and must be indexed again";
  return [
    `This moves ${what} aside, then builds this project's graph again:`,
    ...list(files),
    ...(affects.length > 0
      ? [`These projects, and any others in this database, lose ${loss}:`, ...list(affects)]
      : [`Any other projects in this database lose ${loss}. None is known.`]),
    "Nothing is deleted. To undo, move the files back; the message at the end says where they are.",
  ];
}

export function rebuildQuestion({ root, repair }: RebuildPlan): { title: string; text: string } {
  return { title: `Rebuild the cgc graph of ${plain(root ?? "this project")}?`, text: describe(repair).join("\n") };
}
