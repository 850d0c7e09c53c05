// What a baseline says of each file, in a form that is quick to revise: copying 40,000 entries takes 10 ms.

export interface Known {
  hash: string;
  statKey: string;
  /** Of path and hash, once a scan has worked it out. */
  checksum?: number | undefined;
  /** For `pathsBut` alone. */
  mark?: symbol | undefined;
}

/** With every field, so that all entries keep one shape. */
export const known = (hash: string, statKey: string): Known => ({
  hash,
  statKey,
  checksum: undefined,
  mark: undefined,
});

/** By path. It never changes, since scans can overlap. */
export interface KnownFiles extends Iterable<[string, Known]> {
  readonly size: number;
  get(path: string): Known | undefined;
}

/** Null stands for a file that has been removed. */
type Changes = Map<string, Known | null>;

class Revised implements KnownFiles {
  readonly size: number;
  readonly #origin: KnownFiles;
  readonly #changes: Changes;

  constructor(last: KnownFiles, changes: Changes) {
    this.#origin = last instanceof Revised ? last.#origin : last;
    this.#changes = last instanceof Revised ? new Map([...last.#changes, ...changes]) : changes;
    this.size = last.size;
    for (const [path, entry] of changes) this.size += Number(entry !== null) - Number(last.get(path) !== undefined);
  }

  get(path: string): Known | undefined {
    const changed = this.#changes.get(path);
    return changed === null ? undefined : (changed ?? this.#origin.get(path));
  }

  *[Symbol.iterator](): Iterator<[string, Known]> {
    for (const pair of this.#origin) if (!this.#changes.has(pair[0])) yield pair;
    for (const [path, entry] of this.#changes) if (entry) yield [path, entry];
  }
}

export const revised = (last: KnownFiles, changes: Changes): KnownFiles => new Revised(last, changes);

/** The paths of all entries but these. Marking them is many times as fast as making a set of them. */
export function pathsBut(seen: Known[], files: KnownFiles): string[] {
  const mark = Symbol();
  for (const entry of seen) entry.mark = mark;
  const paths = [];
  for (const [path, entry] of files) if (entry.mark !== mark) paths.push(path);
  return paths;
}
