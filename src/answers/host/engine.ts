// Does the tasks of a host in the calling thread. It tries nothing twice: it fails with the cause, and the statechart
// decides what follows.

import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { EngineFailure } from "../../../machines/engine-report.ts";
import { cacheFolder } from "../../workspace/cache-folder.ts";
import type { Question } from "../question.ts";
import { answer } from "../questions/answer.ts";
import { reviewEdits } from "../questions/edit-review.ts";
import type { History } from "../questions/review/comparison.ts";
import { searchNote } from "../questions/search-note.ts";
import { completions } from "../questions/suggestions.ts";
import { usedFunctions } from "../questions/used-functions.ts";
import { Database } from "../store/database.ts";
import { discardStore, removeOtherStores, storeFile } from "../store/folder.ts";
import { listFiles } from "../store/listing.ts";
import { loadGrammar, startRuntime } from "../syntax/grammars.ts";
import type { Aside, EngineOptions, ProjectOptions, ResultOf, Task, TaskProgress } from "./messages.ts";
import { OpenProject } from "./open-project.ts";

function usableCache(env: NodeJS.ProcessEnv): string {
  try {
    return cacheFolder(env);
  } catch (error) {
    throw new EngineFailure("cache-unusable", (error as Error).message);
  }
}

function respond(task: Question | Aside, open: OpenProject, onProgress: (progress: TaskProgress) => void) {
  return open.use(onProgress, (binder, snapshot) => {
    const history: History = (since) => open.commits.compare(since, binder, snapshot);
    if ("question" in task) return answer(task, binder, history);
    if (task.aside === "review") return reviewEdits(task.earlier, open.edits.compare(binder) ?? history(undefined));
    if (task.aside === "used functions") return binder.project.once("used functions", () => usedFunctions(binder));
    return task.aside === "complete" ? completions(task.start, binder.project) : searchNote(task.word, binder);
  });
}

export class Engine {
  readonly #options: EngineOptions;
  #open: OpenProject | undefined;

  private constructor(options: EngineOptions) {
    this.#options = options;
  }

  static async start(options: EngineOptions): Promise<Engine> {
    try {
      await startRuntime();
    } catch (error) {
      throw new EngineFailure("grammars", (error as Error).message);
    }
    return new Engine(options);
  }

  #project(options: ProjectOptions): OpenProject {
    if (this.#open && isDeepStrictEqual(this.#open.options, options)) return this.#open;
    this.close();
    if (this.#options.usesCache) usableCache(options.env);
    this.#open = new OpenProject(options, this.#options);
    return this.#open;
  }

  /** A chore creates no cache. Undefined if there is none. */
  #inCache<Result>({ env }: ProjectOptions, work: (database: Database) => Result): Result | undefined {
    if (!this.#options.usesCache) return undefined;
    const cache = usableCache(env);
    if (!existsSync(storeFile(cache))) return void removeOtherStores(cache);
    const database = new Database(cache);
    try {
      return work(database);
    } finally {
      database.close();
    }
  }

  #run(task: Task, project: ProjectOptions, onProgress: (progress: TaskProgress) => void): ResultOf<Task> {
    switch (task) {
      case "probe":
        loadGrammar("python");
        listFiles({ ...project, mostFiles: this.#options.budgets.files });
        return void this.#inCache(project, (database) => database.roots());
      case "roots":
        return this.#inCache(project, (database) => database.roots()) ?? [];
      case "drop deleted":
        return void this.#inCache(project, (database) => database.dropDeleted(project.root));
      case "forget":
        this.close();
        // What cannot be opened to take one project out is deleted whole.
        if (!this.#options.usesCache) return void discardStore(usableCache(project.env));
        return void this.#inCache(project, (database) => database.forget(project.root));
      default:
        return respond(task, this.#project(project), onProgress);
    }
  }

  run<Given extends Task>(
    task: Given,
    project: ProjectOptions,
    onProgress: (progress: TaskProgress) => void,
  ): ResultOf<Given> {
    return this.#run(task, project, onProgress) as ResultOf<Given>;
  }

  warmUp(project: ProjectOptions): Generator<void> {
    return this.#project(project).warmUp();
  }

  close(): void {
    this.#open?.close();
    this.#open = undefined;
  }
}
