// The part of the baseline that the scan needs. docs/architecture.md describes the format.
import { closeSync, mkdirSync, openSync, readSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { StringDecoder } from "node:string_decoder";
import type { DriftReason, Readings } from "../../machines/report.ts";
import { type Known, type KnownFiles, known, revised } from "./known-files.ts";
import type { Slices } from "./slices.ts";

const FORMAT = 1;

export interface Header {
  revision: string;
  root: string;
  database: string;
  /** A digest of the cgc version and settings that the graph was built with. The file format fixes its name. */
  tie: string;
  indexedAt: string | null;
  /** Why the graph may differ from the entries. */
  doubt: Exclude<DriftReason, "unscanned"> | null;
  summary: Pick<Readings, "files" | "symbols" | "functions" | "syncedAt" | "unparsed" | "unparsedCount">;
}

export interface Baseline extends Header {
  files: KnownFiles;
}

function* linesOf(file: string): Generator<string, undefined> {
  const descriptor = openSync(file, "r");
  try {
    const buffer = Buffer.allocUnsafe(64 * 1024);
    const decoder = new StringDecoder();
    let rest = "";
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      const lines = (rest + decoder.write(buffer.subarray(0, length))).split("\n");
      rest = lines.pop() ?? "";
      yield* lines;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Reads only the first line. Undefined for a file that is missing or of another format. */
export function readHeader(file: string): Header | undefined {
  try {
    const [line = ""] = linesOf(file);
    const header = JSON.parse(line);
    return header.format === FORMAT ? header : undefined;
  } catch {
    return undefined;
  }
}

/** How the entries differ from those of each revision in `since`. A path alone has been removed. */
interface Changes {
  since: string[];
  entries: [path: string, hash?: string, statKey?: string][];
}

function changed(last: Baseline, { entries }: Changes): KnownFiles {
  const changes = entries.map(
    ([path, hash, key = ""]) => [path, hash === undefined ? null : known(hash, key)] as const,
  );
  return revised(last.files, new Map(changes));
}

/** Undefined for one that is missing, cut short or of another format. Reuses `last` where it can. */
export async function readBaseline(
  file: string,
  last: Baseline | undefined,
  time: Slices,
): Promise<Baseline | undefined> {
  const lines = linesOf(file);
  const next = <T>(): T | undefined => {
    try {
      return JSON.parse(lines.next().value ?? "") ?? undefined;
    } catch {
      return undefined;
    }
  };
  try {
    const header = next<Header & { format: number; files: number; changes?: Changes }>();
    if (header?.format !== FORMAT) return undefined;
    if (header.revision === last?.revision) return last;
    if (last && header.changes?.since.includes(last.revision))
      return { ...header, files: changed(last, header.changes) };
    const files = new Map<string, Known>();
    for (let left = header.files; left > 0; left--) {
      const entry = next<[string, string, string]>();
      if (!Array.isArray(entry)) return undefined;
      const [path, hash, statKey] = entry;
      const before = last?.files.get(path);
      files.set(path, before?.hash === hash && before.statKey === statKey ? before : known(hash, statKey));
      if (time.due()) await time.rest();
    }
    return { ...header, files };
  } finally {
    lines.return(undefined);
  }
}

/** For where no bridge can run. It has no trailer, so a bridge would audit the graph afresh. */
export function writeBaseline(file: string, { files, ...header }: Baseline): void {
  const entries = [...files].map(([path, { hash, statKey }]) => [path, hash, statKey]);
  const lines = [{ ...header, format: FORMAT, files: files.size }, ...entries];
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, lines.map((line) => `${JSON.stringify(line)}\n`).join(""), { mode: 0o600 });
  renameSync(draft, file);
}
