// What a git repository's own files say, read without starting git: its folders, its settings and the files it tracks.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { statOf, versionOf } from "./fingerprint.ts";
import { isTrue, parseGitConfig } from "./git-config.ts";

export interface GitRepository {
  /** A checkout made by `git worktree add`. */
  isWorktree: boolean;
  /** The user's global ignore file, then `info/exclude`. Neither need exist. */
  excludeFiles: string[];
  ignoresCase: boolean;
  /** While this stays the same, so do `ignoresCase` and what it tracks. */
  version: string;
  /** Whether git tracks this file, or any file in this folder, which then ends in a slash. */
  tracks(path: string): boolean;
}

/** Empty for anything but a readable regular file: reading a FIFO would never end. */
export function bytesOf(file: string): Buffer {
  try {
    return statOf(file)?.isFile() ? readFileSync(file) : Buffer.alloc(0);
  } catch {
    return Buffer.alloc(0);
  }
}

/** The settings of these files, of which the last wins. */
const configIn = (...files: string[]) => new Map(files.flatMap((file) => parseGitConfig(`${bytesOf(file)}`)));

/** The paths in git's index, in versions 2 to 4 of its format (`git help gitformat-index`). */
function* pathsInIndex(index: Buffer, hashBytes: number): Generator<string> {
  if (index.length < 12 || index.toString("latin1", 0, 4) !== "DIRC") return;
  const compressed = index.readUInt32BE(4) === 4;
  let name: Buffer = Buffer.alloc(0);
  for (let left = index.readUInt32BE(8), entry = 12; left > 0; left--) {
    const flags = entry + 40 + hashBytes;
    let start = flags + ((index[flags] ?? 0) & 0x40 ? 4 : 2);
    // Version 4 stores how many bytes to drop from the previous name, then those to append.
    let dropped = -1;
    for (let more = compressed; more; start++) {
      dropped = (dropped + 1) * 128 + ((index[start] ?? 0) & 0x7f);
      more = (index[start] ?? 0) > 0x7f;
    }
    const end = index.indexOf(0, start);
    if (end < 0) return;
    const stored = index.subarray(start, end);
    name = compressed ? Buffer.concat([name.subarray(0, name.length - dropped), stored]) : stored;
    yield name.toString();
    entry = compressed ? end + 1 : entry + ((end - entry + 8) & ~7);
  }
}

function withTheirFolders(paths: Iterable<string>): Set<string> {
  const all = new Set<string>();
  for (let path of paths) {
    for (; path !== "" && !all.has(path); path = path.slice(0, path.slice(0, -1).lastIndexOf("/") + 1)) all.add(path);
  }
  return all;
}

/** `top` is the folder that holds `.git`. Where there is none, the repository tracks and excludes nothing. */
export function gitRepositoryAt(top: string, env = process.env): GitRepository {
  const pointer = /^gitdir: *(.*)/.exec(`${bytesOf(join(top, ".git"))}`)?.[1];
  const own = resolve(top, pointer ?? ".git");
  const shared = resolve(own, `${bytesOf(join(own, "commondir"))}`.trim());
  const home = env.HOME ?? homedir();
  const userFolder = join(env.XDG_CONFIG_HOME || join(home, ".config"), "git");
  const local = configIn(join(shared, "config"));
  const ofWorktree = isTrue(local.get("extensions.worktreeconfig")) ? configIn(join(own, "config.worktree")) : [];
  const config = new Map([...configIn(join(userFolder, "config"), join(home, ".gitconfig")), ...local, ...ofWorktree]);
  const excludes = config.get("core.excludesfile")?.replace(/^~(?=\/)/, () => home);
  const exists = existsSync(own);
  const ignoresCase = isTrue(config.get("core.ignorecase"));
  let tracked: Set<string> | undefined;
  return {
    // A worktree whose repository has been moved still says what it was.
    isWorktree: exists ? shared !== own : pointer !== undefined && basename(dirname(own)) === "worktrees",
    excludeFiles: exists ? [resolve(top, excludes ?? join(userFolder, "ignore")), join(shared, "info", "exclude")] : [],
    ignoresCase,
    version: [top, own, ignoresCase, versionOf(join(own, "index"))].join(),
    tracks(path) {
      if (!tracked) {
        const hashBytes = local.get("extensions.objectformat") === "sha256" ? 32 : 20;
        tracked = withTheirFolders(pathsInIndex(bytesOf(join(own, "index")), hashBytes));
      }
      // A submodule is tracked as one entry, with no slash.
      return tracked.has(path) || tracked.has(path.replace(/\/$/, ""));
    },
  };
}
