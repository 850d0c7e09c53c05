// What takes long to find out and does not depend on our build: the truths, and the rivals' answers.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "../tools.mjs";

export const BENCH_CACHE = join(cacheFolder, "answers-bench");

export const digest = (text: string) => createHash("sha1").update(text).digest("hex");

/** Computes a thing once for all runs. Delete its file in `results/` to have it computed again. */
export async function kept<Result>(name: string, compute: () => Result | Promise<Result>): Promise<Result> {
  const file = join(BENCH_CACHE, "results", `${name}.json`);
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.partial`, JSON.stringify(await compute()));
    renameSync(`${file}.partial`, file);
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

/** The same, for answers that hold only for these questions. */
export const keptFor = <Result>(name: string, questions: unknown, compute: () => Result | Promise<Result>) =>
  kept(`${name}.${digest(JSON.stringify(questions)).slice(0, 8)}`, compute);

/** A folder that is filled once for all runs. One that was left half filled is begun again. */
export function keptFolder(name: string, fill: (folder: string) => void): string {
  const folder = join(BENCH_CACHE, name);
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(partial, { recursive: true });
  fill(partial);
  renameSync(partial, folder);
  return folder;
}
