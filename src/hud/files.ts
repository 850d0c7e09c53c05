// The files that a status names, stale ones first, safe to print.
import type { StaleFile } from "../../machines/report.ts";
import type { Status } from "../../machines/status.ts";
import { excerpt, plain } from "./text.ts";
import { hasGraph, staleCount } from "./words.ts";

export interface ListedFile {
  label: StaleFile["change"] | "unparsed" | "skipped";
  path: string;
  problem?: string;
}

export function listedFiles(status: Status): { files: ListedFile[]; total: number } {
  if (!hasGraph(status)) return { files: [], total: 0 };
  const withProblem = (label: ListedFile["label"], files: Status["unparsed"] = []) =>
    files.map(({ path, problem }) => ({ label, path: plain(path), problem: excerpt(problem, 160) }));
  const files = [
    ...status.staleFiles.map(({ change, path }) => ({ label: change, path: plain(path) })),
    ...withProblem("unparsed", status.unparsed),
    ...withProblem("skipped", status.skippedLinks),
  ];
  const total = staleCount(status) + (status.unparsedCount ?? 0) + (status.skippedLinkCount ?? 0);
  return { files, total: Math.max(files.length, total) };
}
