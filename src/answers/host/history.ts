// Makes an earlier state of the project, by putting the old versions of the changed files among the present ones.

import { statOf } from "../../workspace/fingerprint.ts";
import { Binder } from "../binding/binder.ts";
import { Project, type Sources } from "../binding/project.ts";
import type { SourceFile } from "../binding/source-file.ts";
import { TEXT, typeOf } from "../languages/table.ts";
import type { Comparison } from "../questions/review/comparison.ts";
import { buildRuns } from "../questions/runs/build.ts";
import type { RunGraph } from "../questions/runs/graph.ts";
import { blobsOf, commitOf, type Repository, type Tree, treeOf } from "../store/commits.ts";
import type { Snapshot } from "../store/file-index.ts";
import { contentHash, type Store } from "../store/store.ts";
import { decode, searchable } from "../store/text.ts";
import { WorkingTree } from "../store/working-tree.ts";
import { some } from "../wording.ts";
import type { SourceReader } from "./sources.ts";

/** The earlier version of each path that differs. Undefined where there was none, or no text. */
export type OldVersions = Map<string, SourceFile | undefined>;

function sourcesWith(now: Sources, old: OldVersions): Sources {
  const replacing = [...old.values()].filter((file) => file !== undefined);
  const withOld = (files: SourceFile[], own: SourceFile[]) =>
    [...files.filter(({ path }) => !old.has(path)), ...own].sort((a, b) => (a.path < b.path ? -1 : 1));
  return {
    ...now,
    files: withOld(now.files, replacing),
    mayHave: (word) =>
      withOld(
        now.mayHave(word),
        replacing.filter((file) => file.has(word)),
      ),
  };
}

export function comparisonWith(old: OldVersions, after: Binder, since: string): Comparison {
  const { sources, budgets, files } = after.project;
  const before = old.size > 0 ? new Binder(new Project(sourcesWith(sources, old), budgets)) : after;
  const edits = [...old].map(([path, earlier]) => ({ path, before: earlier, after: files.get(path) }));
  return { since, before, after, edits, notes: [], runsBefore: () => buildRuns(before) };
}

/** What is kept of the commit that was last asked about. */
interface Base {
  commit: string | undefined;
  tree: Tree;
  versions: OldVersions;
  runs?: { key: string; graph: RunGraph };
}

export class GitHistory {
  readonly #repository: Repository;
  readonly #reader: SourceReader;
  readonly #store: Store;
  readonly #workingTree: WorkingTree;
  #base: Base | undefined;

  constructor(repository: Repository, reader: SourceReader, store: Store) {
    this.#store = store;
    this.#repository = repository;
    this.#reader = reader;
    this.#workingTree = new WorkingTree(repository);
  }

  #baseAt(ref: string): Base {
    const commit = commitOf(this.#repository, ref);
    if (this.#base && this.#base.commit === commit) return this.#base;
    const tree = commit ? treeOf(this.#repository, commit) : { blobs: new Map(), others: [] };
    this.#base = { commit, tree, versions: new Map() };
    return this.#base;
  }

  /** Returns the paths whose old content the repository lacks. */
  #readVersions(paths: string[], { tree, versions }: Base, snapshot: Snapshot): string[] {
    const wanted = paths.filter((path) => tree.blobs.has(path) && !versions.has(path));
    if (wanted.length === 0) return [];
    const blobs = blobsOf(
      this.#repository,
      wanted.map((path) => tree.blobs.get(path) as string),
    );
    const skipped = new Set(snapshot.files.flatMap(({ path, isSkipped }) => (isSkipped ? path : [])));
    for (const path of wanted) {
      const bytes = blobs.get(tree.blobs.get(path) as string);
      if (!bytes) continue;
      const version = { path, size: bytes.length, isSkipped: skipped.has(path) };
      const isText = searchable(bytes, typeOf(path).language !== TEXT);
      versions.set(path, isText ? this.#reader.sourceFile(version, () => decode(bytes)) : undefined);
    }
    return wanted.filter((path) => !versions.has(path));
  }

  #runsOf(base: Base, { before, runsBefore }: Comparison): RunGraph | undefined {
    // Ignore files and settings decide which of the commit's files are parsed.
    const paths = before.project.sources.files.flatMap(({ content, path }) => (content.isParsed ? path : []));
    const key = `${base.commit} ${contentHash(paths.join("\0"))}`;
    const kept = base.runs?.key === key ? base.runs.graph : this.#store.runs<RunGraph>(key);
    const startedAt = Date.now();
    const graph = kept ?? runsBefore();
    // A file that was edited meanwhile may have been taken for the commit's.
    const isEdited = (path: string) => (statOf(`${this.#repository.root}/${path}`)?.ctimeMs ?? 0) > startedAt;
    if (!graph || (!kept && paths.some(isEdited))) return graph;
    if (!kept) this.#store.keepRuns(key, graph);
    base.runs = { key, graph };
    return graph;
  }

  compare(since: string | undefined, after: Binder, snapshot: Snapshot): Comparison {
    const base = this.#baseAt(since ?? "HEAD");
    const paths = this.#workingTree.changedSince(base.tree, snapshot);
    const missing = this.#readVersions(paths, base, snapshot);
    const old = new Map(paths.map((path) => [path, base.versions.get(path)]));
    const notes = [
      ...(base.commit ? [] : ["The repository has no commit yet, so every file is new."]),
      ...(missing.length > 0
        ? [`This partial clone lacks the old content of ${some(missing)}, which counts as new.`]
        : []),
    ];
    const comparison = comparisonWith(old, after, since ?? "HEAD");
    return { ...comparison, notes, runsBefore: () => this.#runsOf(base, comparison) };
  }
}
