// Finds and reads the ignore files that cgc would, and never creates one.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { WorkFailure } from "../../machines/report.ts";
import { statOf } from "./fingerprint.ts";
import { isLink, leadsOutside, linkBoundary } from "./links.ts";
import { patternsIn } from "./patterns.ts";
import { foldersUpToGit, isWithin } from "./root.ts";
import type { Rules } from "./rules.ts";

const LARGEST_IGNORE_FILE = 1 << 20;

const refusal = (file: string, why: string) => new WorkFailure("ignore-file", `${file} ${why}`);

export function refuseIfTooLarge(file: string): void {
  if ((statOf(file)?.size ?? 0) > LARGEST_IGNORE_FILE) throw refusal(file, "is larger than 1 MiB");
}

function read(file: string, { plainCgc = false }: Rules): string[] {
  if (!statSync(file).isFile()) throw refusal(file, "is not a regular file");
  refuseIfTooLarge(file);
  try {
    // cgc takes a byte order mark for a part of the first pattern.
    return patternsIn(new TextDecoder("utf-8", { fatal: true, ignoreBOM: plainCgc }).decode(readFileSync(file)));
  } catch (error) {
    const undecodable = (error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA";
    throw refusal(file, undecodable ? "is not UTF-8, and cgc cannot read it" : "cannot be read");
  }
}

/** Every path at which cgc reads an ignore file, or would if there were one. */
export function ignoreFilePaths(root: string, rules: Rules): string[] {
  const nearby = foldersUpToGit(root).flatMap((folder) => [join(folder, ".gitignore"), join(folder, ".cgcignore")]);
  return [...nearby, resolve(root, rules.contextIgnoreFile)];
}

interface IgnorePatterns {
  /** In cgc's order. */
  all: string[];
  /** Those of the project's `.cgcignore`, and of the one that belongs to cgc's context. */
  project: string[];
  context: string[];
  /** The ignore files that were not read, since they are links that lead outside the project. */
  skipped: string[];
}

export function ignorePatterns(root: string, rules: Rules): IgnorePatterns {
  const boundary = linkBoundary(root);
  const skipped: string[] = [];
  // A file elsewhere, such as that of cgc's global context, is the user's own.
  const mayRead = (file: string) => {
    const isSkipped = !rules.followLinks && isWithin(boundary, file) && leadsOutside(boundary, file);
    if (isSkipped && !skipped.includes(file)) skipped.push(file);
    return !isSkipped;
  };
  const candidates = (name: string) => foldersUpToGit(root).map((folder) => join(folder, name));
  // git follows no link at a `.gitignore`, wherever it leads. cgc does.
  const isGitFile = (file: string) => statOf(file)?.isFile() && (rules.plainCgc ? mayRead(file) : !isLink(file));
  const gitFile = candidates(".gitignore").find(isGitFile);
  const projectFile = candidates(".cgcignore").find((file) => existsSync(file) && mayRead(file));
  const contextFile = resolve(root, rules.contextIgnoreFile);
  const git = gitFile ? read(gitFile, rules) : [];
  // Where there is none, cgc creates one with its defaults, which then outrank .gitignore.
  const project = projectFile ? read(projectFile, rules) : rules.defaultPatterns;
  const hasContextFile = existsSync(contextFile) && mayRead(contextFile);
  const context = hasContextFile ? read(contextFile, rules) : patternsIn(rules.contextPatterns.join("\n"));
  return { all: [...rules.defaultPatterns, ...git, ...project, ...context], project, context, skipped };
}
