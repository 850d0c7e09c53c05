// Answers questions in the calling thread, one at a time. Hosts reach it through answers.ts and answer-once.ts.
import { cacheFolder } from "../workspace/cache-folder.ts";
import type { AnswersOptions, Result, Task } from "./answers.ts";
import { Binder } from "./binding/binder.ts";
import { type Control, Refresher } from "./facts/refresh.ts";
import { isDamage, Store } from "./facts/store.ts";
import { answer } from "./questions/answer.ts";

export class Engine {
  readonly #options: AnswersOptions;
  #open: { store: Store; refresher: Refresher } | undefined;
  #binder: Binder | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(options: AnswersOptions) {
    this.#options = options;
  }

  #opened() {
    if (this.#open) return this.#open;
    const cache = cacheFolder(this.#options.env);
    const store = new Store(cache);
    this.#open = { store, refresher: new Refresher(this.#options, store, cache) };
    return this.#open;
  }

  async #attempt(task: Task, control: Control): Promise<Result> {
    control.signal.throwIfAborted();
    const isLooking = task === "roots" || task === "forget" || task === "drop deleted";
    if (isLooking && !Store.exists(cacheFolder(this.#options.env))) return [];
    const { store, refresher } = this.#opened();
    if (task === "roots") return store.roots();
    if (task === "drop deleted") return void store.dropDeleted(this.#options.root);
    if (task === "forget") {
      store.forget(this.#options.root);
      this.close();
      return undefined;
    }
    const project = await refresher.refresh(control);
    if (task === "prepare") return undefined;
    const binder = this.#binder?.project === project ? this.#binder : new Binder(project);
    this.#binder = binder;
    return store.read(() => (refresher.isIntact() ? answer(task, binder) : undefined)) ?? this.#attempt(task, control);
  }

  run(task: Task, control: Control): Promise<Result> {
    const result = this.#turn.then(() =>
      this.#attempt(task, control).catch((error) => {
        if (!isDamage(error)) throw error;
        // The facts are only a cache.
        this.close();
        Store.discard(cacheFolder(this.#options.env));
        return this.#attempt(task, control);
      }),
    );
    this.#turn = result.catch(() => undefined);
    return result;
  }

  close(): void {
    this.#open?.store.close();
    this.#open = undefined;
  }
}
