// One project as the engine holds it between questions: its index, its store, and a binder while no file changes.
import { cacheFolder } from "../../workspace/cache-folder.ts";
import { Binder } from "../binding/binder.ts";
import { Project } from "../binding/project.ts";
import { TEXT, typeOf } from "../languages/table.ts";
import { FileIndex, type Snapshot } from "../store/file-index.ts";
import { Store } from "../store/store.ts";
import { EditHistory } from "./edit-history.ts";
import { GitHistory } from "./history.ts";
import type { EngineOptions, ProjectOptions, TaskProgress } from "./messages.ts";
import { SourceReader } from "./sources.ts";

export class OpenProject {
  readonly options: ProjectOptions;
  readonly reader: SourceReader;
  readonly commits: GitHistory;
  readonly edits = new EditHistory();
  readonly #engine: EngineOptions;
  readonly #store: Store;
  readonly #index: FileIndex;
  #current: { snapshot: Snapshot; binder: Binder } | undefined;
  #onProgress: (progress: TaskProgress) => void = () => undefined;
  #parsed = 0;

  constructor(options: ProjectOptions, engine: EngineOptions) {
    const { root, env } = options;
    const { parseCpuMs, files: mostFiles, bytes: mostBytes } = engine.budgets;
    this.options = options;
    this.#engine = engine;
    this.#store = new Store({
      root,
      cache: engine.usesCache ? cacheFolder(env) : undefined,
      parseBudgetMs: parseCpuMs,
    });
    this.#index = new FileIndex(
      { ...options, mostFiles, mostBytes, isSource: (path) => typeOf(path).language !== TEXT },
      this.#store,
    );
    this.reader = new SourceReader(options, this.#store, () =>
      this.#onProgress({ phase: "parsing", done: ++this.#parsed, total: 0 }),
    );
    this.commits = new GitHistory(options, this.reader, this.#store);
  }

  #refresh(onProgress: (progress: TaskProgress) => void): Snapshot {
    [this.#onProgress, this.#parsed] = [onProgress, 0];
    this.#store.reopenIfGone();
    return this.#index.refresh((done, total) => onProgress({ phase: "reading", done, total }));
  }

  /** Runs work on the files as they are now, and saves what it had to read and parse. */
  use<Result>(
    onProgress: (progress: TaskProgress) => void,
    work: (binder: Binder, snapshot: Snapshot) => Result,
  ): Result {
    const { budgets } = this.#engine;
    const snapshot = this.#refresh(onProgress);
    if (this.reader.unlistedHaveChanged() || this.#current?.snapshot !== snapshot)
      this.#current = { snapshot, binder: new Binder(new Project(this.reader.sourcesOf(snapshot), budgets)) };
    const current = this.#current;
    // A binder that has thrown half-way may remember what was only meant for the moment.
    this.#current = undefined;
    try {
      const result = work(current.binder, snapshot);
      const held = current.binder.project.sources.files.reduce(
        (sum, file) => sum + (file.isInMemory ? file.content.size : 0),
        0,
      );
      if (held > budgets.heldBytes) this.reader.release();
      else this.#current = current;
      return result;
    } finally {
      this.#store.save();
    }
  }

  /** Caches the facts of every source file, a file at a time. It keeps none of them in memory. */
  *warmUp(): Generator<void> {
    // It starts again after each question, and the next must not wait for another look at every file.
    const { files } = this.#current?.snapshot ?? this.#refresh(() => undefined);
    yield;
    const source = files.filter((file) => this.reader.readerFor(file));
    const isAffordable = source.reduce((sum, { size }) => sum + size, 0) <= this.#engine.budgets.wholeProjectBytes;
    for (const file of isAffordable ? source : []) {
      const reader = this.reader.readerFor(file);
      if (reader && !file.stored.factsKey)
        yield void this.#store.facts(this.reader.textOf(file.path), reader, file.stored, () => undefined);
    }
    this.#store.save();
  }

  close(): void {
    this.#store.close();
  }
}
