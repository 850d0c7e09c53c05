// Which files differ from a commit. It is worked out here, since `git status` and `git diff` run the repository's filters.
import { hash } from "node:crypto";
import { statKeyOf, statOf } from "../../workspace/fingerprint.ts";
import { bytesOf, gitRepositoryAt, type IndexEntry } from "../../workspace/git-repository.ts";
import { foldersUpToGit, relativeTo } from "../../workspace/root.ts";
import type { Repository, Tree } from "./commits.ts";
import type { Snapshot } from "./file-index.ts";

const objectName = (bytes: Buffer, like: string) =>
  hash(like.length > 40 ? "sha256" : "sha1", Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));

export class WorkingTree {
  readonly #repository: Repository;
  /** For each file that was found to be as in a commit: its version then, and the blob. */
  readonly #same = new Map<string, [version: string, blob: string]>();
  #index: { version: string; entries: Map<string, IndexEntry> } | undefined;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** git's index, by path from the root. It saves reading the files whose size and time it has. */
  #entries(): Map<string, IndexEntry> {
    const { root, env } = this.#repository;
    const top = foldersUpToGit(root).at(-1) ?? root;
    const git = gitRepositoryAt(top, env);
    if (this.#index?.version !== git.version) {
      const prefix = (relativeTo(top, root) ?? "").replace(/(?<=.)$/, "/");
      const within = [...git.entries()].filter(({ path }) => path.startsWith(prefix));
      this.#index = {
        version: git.version,
        entries: new Map(within.map((each) => [each.path.slice(prefix.length), each])),
      };
    }
    return this.#index.entries;
  }

  #differs(path: string, blob: string, known: string | undefined, index: () => Map<string, IndexEntry>): boolean {
    const file = `${this.#repository.root}/${path}`;
    const isKnownSame = (version: string | undefined) => {
      const [then, was] = this.#same.get(path) ?? [];
      return !!version && then === version && was === blob;
    };
    if (isKnownSame(known)) return false;
    const stats = statOf(file);
    if (stats && isKnownSame(statKeyOf(stats))) return false;
    const entry = index().get(path);
    // A sparse checkout leaves out files, or whole folders, that are not deleted.
    if (!stats?.isFile())
      return !(
        entry?.isLeftOut || [...path.matchAll(/\//g)].some(({ index: at }) => index().has(path.slice(0, at + 1)))
      );
    if (!entry?.describes(stats) || entry.blob !== blob) {
      const bytes = bytesOf(file);
      const withoutReturns = () => Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
      if (objectName(bytes, blob) !== blob && !(bytes.includes(13) && objectName(withoutReturns(), blob) === blob))
        return true;
    }
    if (known !== "") this.#same.set(path, [statKeyOf(stats), blob]);
    return false;
  }

  /** The paths that were edited, deleted or added. */
  changedSince({ blobs, others }: Tree, { files, binaries }: Snapshot): string[] {
    const versions = new Map([...files, ...binaries].map(({ path, stored }) => [path, stored.version]));
    let entries: Map<string, IndexEntry> | undefined;
    const index = () => {
      entries ??= this.#entries();
      return entries;
    };
    const changed: string[] = [];
    for (const [path, blob] of blobs) if (this.#differs(path, blob, versions.get(path), index)) changed.push(path);
    const isElsewhere = (path: string) => others.some((other) => `${path}/`.startsWith(`${other}/`));
    for (const path of versions.keys()) if (!blobs.has(path) && !isElsewhere(path)) changed.push(path);
    return changed.sort();
  }
}
