// What stands for a file's content in the baseline. src/bridge/analysis/fingerprint.py makes the same.
import { createHash, randomUUID } from "node:crypto";
import { closeSync, constants, openSync, readSync, type Stats, statSync } from "node:fs";
import shared from "../bridge/core/constants.json" with { type: "json" };
import type { Slices } from "./slices.ts";

export const CONTENT_UNUSED = shared.contentUnused;
export const UNREADABLE = shared.unreadable;
const MAPPER_HEAD = 512;

const chunk = Buffer.allocUnsafe(256 * 1024);

/** Undefined for a file that has gone, or a link that dangles or loops. */
export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** ctime gives away an edit that keeps size and mtime. */
export function statKeyOf({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size}:${Math.round(mtimeMs * 1000)}:${Math.round(ctimeMs * 1000)}`;
}

/** A file written within one tick of the disk's clock could change again and keep its stat key. */
export function isTooFresh({ ctimeMs }: Stats): boolean {
  const tick = ctimeMs % 1000 === 0 ? 2_000 : 50;
  return Date.now() - ctimeMs < tick;
}

/** Empty for a missing file. Never equal to a later one if the file could change again unnoticed. */
export function versionOf(file: string): string {
  const stats = statOf(file);
  return !stats ? "" : isTooFresh(stats) ? randomUUID() : statKeyOf(stats);
}

/** Undefined if only a MyBatis mapper counts, and this is none. */
export async function hashOf(file: string, time: Slices, onlyMapper: boolean): Promise<string | undefined> {
  let descriptor: number;
  try {
    // Should the file have become a FIFO since it was looked at, this does not block.
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch {
    return onlyMapper ? undefined : UNREADABLE;
  }
  try {
    const hash = createHash("sha1");
    for (let first = true; ; first = false) {
      const length = readSync(descriptor, chunk);
      if (first && onlyMapper && !chunk.subarray(0, Math.min(length, MAPPER_HEAD)).includes("<mapper"))
        return undefined;
      if (length === 0) return hash.digest("hex");
      hash.update(chunk.subarray(0, length));
      if (time.due()) await time.rest();
    }
  } catch (error) {
    if (error instanceof Error && "syscall" in error) return UNREADABLE;
    throw error;
  } finally {
    closeSync(descriptor);
  }
}
