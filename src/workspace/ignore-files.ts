// Finds and reads the ignore files that cgc would, and never creates one.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { WorkFailure } from "../../machines/report.ts";
import { patternsIn } from "./patterns.ts";
import { foldersUpToGit } from "./root.ts";
import type { Rules } from "./rules.ts";

const LARGEST_IGNORE_FILE = 1 << 20;

function read(file: string): string[] {
  const refuse = (why: string) => new WorkFailure("ignore-file", `${file} ${why}`);
  const found = statSync(file);
  if (!found.isFile()) throw refuse("is not a regular file");
  if (found.size > LARGEST_IGNORE_FILE) throw refuse("is larger than 1 MiB");
  try {
    return patternsIn(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file)));
  } catch (error) {
    const undecodable = (error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA";
    throw refuse(undecodable ? "is not UTF-8, and cgc cannot read it" : "cannot be read");
  }
}

/** Every place where an ignore file counts, or would. */
export function ignoreFilePaths(root: string, rules: Rules): string[] {
  const nearby = foldersUpToGit(root).flatMap((folder) => [join(folder, ".gitignore"), join(folder, ".cgcignore")]);
  return [...nearby, resolve(root, rules.contextIgnoreFile)];
}

export function ignorePatterns(root: string, rules: Rules): string[] {
  const places = (name: string) => foldersUpToGit(root).map((folder) => join(folder, name));
  const git = places(".gitignore").find((file) => existsSync(file) && statSync(file).isFile());
  const own = places(".cgcignore").find((file) => existsSync(file));
  const context = resolve(root, rules.contextIgnoreFile);
  return [
    ...rules.defaultPatterns,
    ...(git ? read(git) : []),
    // Where there is none, cgc creates one with its defaults, which then outrank .gitignore.
    ...(own ? read(own) : rules.defaultPatterns),
    ...(existsSync(context) ? read(context) : patternsIn(rules.contextPatterns.join("\n"))),
  ];
}
