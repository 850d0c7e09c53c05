// What a git repository's own files say, read without starting git: its folders, its settings and the files it tracks.
import { existsSync, readFileSync, type Stats } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { statOf, versionOf } from "./fingerprint.ts";
import { isTrue, parseGitConfig } from "./git-config.ts";

/** One file, or one folder that a sparse checkout leaves out, in git's index. */
export interface IndexEntry {
  path: string;
  blob: string;
  isLeftOut: boolean;
  /** Whether a file with these times and this size is known to have the blob's content. */
  describes(stats: Stats): boolean;
}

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
  entries(): Generator<IndexEntry>;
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

/** Each path in git's index with its entry's offset, in versions 2 to 4 of the format (`git help gitformat-index`). */
function* pathsInIndex(index: Buffer, hashBytes: number): Generator<[path: string, entry: number]> {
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
    yield [name.toString(), entry];
    entry = compressed ? end + 1 : entry + ((end - entry + 8) & ~7);
  }
}

function* entriesIn(file: string, hashBytes: number): Generator<IndexEntry> {
  const [index, written] = [bytesOf(file), statOf(file)?.mtimeMs ?? 0];
  const timeAt = (at: number) => index.readUInt32BE(at) * 1000 + index.readUInt32BE(at + 4) / 1e6;
  for (const [path, entry] of pathsInIndex(index, hashBytes)) {
    const flags = entry + 40 + hashBytes;
    yield {
      path,
      blob: index.toString("hex", entry + 40, flags),
      isLeftOut: ((index[flags] ?? 0) & (index[flags + 2] ?? 0) & 0x40) !== 0,
      // A file that was written in the same tick as the index may have changed after git read it.
      describes: ({ size, ctimeMs, mtimeMs }) =>
        size === index.readUInt32BE(entry + 36) &&
        Math.abs(ctimeMs - timeAt(entry)) + Math.abs(mtimeMs - timeAt(entry + 8)) < 0.01 &&
        ctimeMs < written,
    };
  }
}

function withTheirFolders(paths: Iterable<[path: string, entry: number]>): Set<string> {
  const all = new Set<string>();
  for (let [path] of paths) {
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
  const hashBytes = local.get("extensions.objectformat") === "sha256" ? 32 : 20;
  let tracked: Set<string> | undefined;
  return {
    // A worktree whose repository has been moved still says what it was.
    isWorktree: exists ? shared !== own : pointer !== undefined && basename(dirname(own)) === "worktrees",
    excludeFiles: exists ? [resolve(top, excludes ?? join(userFolder, "ignore")), join(shared, "info", "exclude")] : [],
    ignoresCase,
    version: [top, own, ignoresCase, versionOf(join(own, "index"))].join(),
    entries: () => entriesIn(join(own, "index"), hashBytes),
    tracks(path) {
      tracked ??= withTheirFolders(pathsInIndex(bytesOf(join(own, "index")), hashBytes));
      // A submodule is tracked as one entry, with no slash.
      return tracked.has(path) || tracked.has(path.replace(/\/$/, ""));
    },
  };
}
