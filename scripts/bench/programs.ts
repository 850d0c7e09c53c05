// Running the outside programs that the truths come from, and git.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BENCH_CACHE } from "./kept.ts";

const MOST_OUTPUT = 2 ** 30;

/** Throws if the program fails. */
export function output(program: string, args: string[], cwd: string): string {
  return execFileSync(program, args, {
    cwd,
    encoding: "utf8",
    maxBuffer: MOST_OUTPUT,
    stdio: ["ignore", "pipe", "pipe"],
  });
}

/** For a program whose exit code tells what it found, such as a search or a compiler. */
export function outputOfAnyExit(program: string, args: string[], cwd: string) {
  const { stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: MOST_OUTPUT });
  if (error) throw error;
  return { stdout, stderr };
}

/** Returns the folder of an npm package that only the benchmark needs. */
export function npmTool(name: string, version: string): string {
  const prefix = join(BENCH_CACHE, "tools");
  const folder = join(prefix, "node_modules", name);
  mkdirSync(prefix, { recursive: true });
  if (!existsSync(folder)) output("npm", ["install", "--prefix", prefix, "--save-exact", `${name}@${version}`], prefix);
  return folder;
}

/** Runs `use` in an empty folder, and removes that. */
export function inScratch<Result>(use: (folder: string) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  try {
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export const copyTree = (from: string, to: string) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });

/** Runs `use` in a copy of the folder, and removes that. */
export const inCopyOf = <Result>(root: string, use: (copy: string) => Result) =>
  inScratch((copy) => {
    copyTree(root, copy);
    return use(copy);
  });

export const trackedFiles = (root: string) => output("git", ["ls-files", "-z"], root).split("\0").filter(Boolean);

/** Commits all that is in the folder, which need not be a repository yet. */
export function commit(root: string, message: string): void {
  const settings = ["user.name=bench", "user.email=bench@example.com", "gc.auto=0"].flatMap((each) => ["-c", each]);
  output("git", ["init", "-q"], root);
  output("git", ["add", "-A"], root);
  output("git", [...settings, "commit", "--allow-empty", "-qm", message], root);
}
