// Reads a commit through git's plumbing. None of these commands looks at the working tree or the index, so no filter,
// hook or fsmonitor runs, and with every transport forbidden a partial clone fetches nothing.
import { spawnSync } from "node:child_process";
import { EngineFailure } from "../../../machines/engine-report.ts";

export interface Repository {
  /** The folder that paths are relative to. It need not be the top of the repository. */
  root: string;
  env: NodeJS.ProcessEnv;
}

export interface Tree {
  /** Each regular file's object name, by its path. */
  blobs: Map<string, string>;
  /** The folders of submodules and the symbolic links, whose content the commit does not hold. */
  others: string[];
}

/** A hook's variables describe the repository from its top, and for a commit that is being made. */
const OF_A_HOOK = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;

function git({ root, env }: Repository, args: string[], input?: string) {
  const inherited = Object.entries(env).filter(([name]) => !OF_A_HOOK.test(name));
  const { error, status, stdout, stderr } = spawnSync("git", ["-c", "core.fsmonitor=", ...args], {
    cwd: root,
    env: { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", LC_ALL: "C" },
    input,
    maxBuffer: 2 ** 31,
  });
  if (error && status === null)
    throw new EngineFailure("bad-question", `git could not be run (${error.message}). Put it on PATH`);
  return {
    status,
    stdout,
    said:
      `${stderr}`
        .trim()
        .split("\n")[0]
        ?.replace(/^(?:fatal|error): /, "") ?? "",
  };
}

/** The object name of a commit. Undefined for the HEAD of a repository that has none yet. */
export function commitOf(repository: Repository, ref: string): string | undefined {
  const refuse = (why: string) => new EngineFailure("bad-question", why);
  const { status, stdout, said } = git(repository, [
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${ref}^{commit}`,
  ]);
  const name = `${stdout}`.trim();
  if (status === 0 && /^[0-9a-f]+$/.test(name)) return name;
  if (said.startsWith("not a git repository"))
    throw refuse(
      "this folder is in no git repository, so there is nothing to compare it with. Run git init, and commit",
    );
  if (status === 128) throw refuse(`git says: ${said}`);
  if (ref === "HEAD") return undefined;
  throw refuse(`${ref} is no commit here. Give a branch, a tag or a hash that git log shows`);
}

export function treeOf(repository: Repository, commit: string): Tree {
  const { status, stdout, said } = git(repository, ["ls-tree", "-r", "-z", commit]);
  if (status !== 0) throw new EngineFailure("bad-question", `git cannot list ${commit.slice(0, 10)}: ${said}`);
  const tree: Tree = { blobs: new Map(), others: [] };
  for (const [, mode = "", name = "", path = ""] of `${stdout}`.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    if (mode.startsWith("10")) tree.blobs.set(path, name);
    else tree.others.push(path);
  }
  return tree;
}

/** The contents of those blobs that the repository has. */
export function blobsOf(repository: Repository, names: string[]): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  // An older git stops at a blob that it may not fetch.
  for (let left = names; left.length > 0; ) {
    const { stdout } = git(repository, ["cat-file", "--batch"], `${left.join("\n")}\n`);
    let done = 0;
    for (let at = 0, end = stdout.indexOf(10); end >= 0; end = stdout.indexOf(10, at), done++) {
      const [name = "", type, size] = stdout.toString("latin1", at, end).split(" ");
      at = end + 1 + (type === "blob" ? Number(size) + 1 : 0);
      if (type === "blob") blobs.set(name, stdout.subarray(end + 1, at - 1));
    }
    left = left.slice(done + 1);
  }
  return blobs;
}
