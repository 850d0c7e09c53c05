// The list of projects, and the question before some of them are removed.
import { count, joined, moment, number, plain } from "./text.ts";

interface Project {
  root: string;
  state: "clean" | "drift" | "unindexed" | "gone";
  files: number;
  symbols: number;
  syncedAt: number | null;
  cacheBytes: number;
}

const STATES: Record<Project["state"], string> = {
  clean: "ready",
  drift: "stale",
  unindexed: "unindexed",
  gone: "folder gone",
};

const size = (bytes: number) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

export function projectTable(projects: Project[], caller: string): string {
  if (projects.length === 0) return "No project has been indexed in this database.";
  const rows = [
    ["state", "files", "symbols", "cache", "synced", "folder"],
    ...projects.map(({ state, files, symbols, cacheBytes, syncedAt, root }) => [
      ...[STATES[state], number(files), symbols ? number(symbols) : "-", cacheBytes ? size(cacheBytes) : "-"],
      ...[syncedAt ? moment(syncedAt) : "-", plain(root)],
    ]),
  ];
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  const aligned = (cell: string, column: number) =>
    column >= 1 && column <= 3 ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  const lines = rows.map((row) => row.map(aligned).join("  ").trimEnd());
  const anyGone = projects.some(({ state }) => state === "gone");
  return joined([...lines, anyGone && `Run ${caller} prune to remove those whose folder is gone.`], "\n");
}

export function removalQuestion(roots: string[]): { title: string; text: string } {
  const lines = [
    `This deletes the graph and the cache of ${roots.length === 1 ? "this project" : "these projects"}:`,
    ...roots.map((root) => `  ${plain(root)}`),
    "No source file changes, and no other project is affected. There is no undo, but a folder can be indexed again.",
  ];
  return { title: `Remove ${count(roots.length, "project")} from cgc?`, text: lines.join("\n") };
}
