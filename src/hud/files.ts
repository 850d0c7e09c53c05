// The files that a status names, stale ones first, safe to print.
import type { StaleFile } from "../../machines/report.ts";
import type { Status } from "../../machines/status.ts";
import { excerpt, plain } from "./text.ts";
import { hasGraph, staleCount } from "./words.ts";

export interface ListedFile {
  label: StaleFile["change"] | "unparsed";
  path: string;
  problem?: string;
}

export function listedFiles(status: Status): { files: ListedFile[]; total: number } {
  if (!hasGraph(status)) return { files: [], total: 0 };
  const files = [
    ...status.staleFiles.map(({ change, path }) => ({ label: change, path: plain(path) })),
    ...(status.unparsed ?? []).map(({ path, problem }) => ({
      label: "unparsed" as const,
      path: plain(path),
      problem: excerpt(problem, 160),
    })),
  ];
  return { files, total: Math.max(files.length, staleCount(status) + (status.unparsedCount ?? 0)) };
}
