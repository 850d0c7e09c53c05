// What a host and the engine's thread say to each other.
import type { EngineTrouble } from "../../../machines/engine-report.ts";
import type { Budgets } from "../../../machines/limits.ts";
import type { Answer, BrokenUse, EditReview, Question, UsedFunction } from "../question.ts";

export interface ProjectOptions {
  /** The project's root: absolute, with links resolved. */
  root: string;
  env: Record<string, string | undefined>;
  /** A larger file is searched as text. */
  maxFileBytes: number;
  /** Whether links that lead out of the project and its repository are read. */
  followLinks: boolean;
}

/** What the statechart decides when it starts a thread. */
export interface EngineOptions {
  usesCache: boolean;
  budgets: Budgets;
}

/** The tasks that are no question, each with its result. */
interface Chores {
  /** Finds out whether questions can be answered, without reading the project's files. */
  probe: undefined;
  /** Removes the facts of deleted files, as a question does. */
  "drop deleted": undefined;
  /** Removes what is cached of the project, except facts that another worktree shares. The root need not exist. */
  forget: undefined;
  /** Every project that is in the cache. */
  roots: { root: string; files: number }[];
}

/** What a host asks beside the questions. */
export type Aside =
  /** What has been broken since the previous review, given what that one found. The first only notes how things are. */
  | { aside: "review"; earlier: BrokenUse[] }
  /** What a text search for this word cannot know, in a few lines. */
  | { aside: "search note"; word: string }
  /** The names that start like this. */
  | { aside: "complete"; start: string }
  | { aside: "used functions" };

interface AsideResults {
  review: EditReview;
  "search note": string[];
  complete: string[];
  "used functions": UsedFunction[] | undefined;
}

export type Task = Question | Aside | keyof Chores;
export type ResultOf<Given extends Task> = Given extends keyof Chores
  ? Chores[Given]
  : Given extends Aside
    ? AsideResults[Given["aside"]]
    : Answer;

/** Reading the words of changed files, or parsing. A total of 0 is not known. */
export interface TaskProgress {
  phase: "reading" | "parsing";
  done: number;
  total: number;
}

/** A warm-up parses ahead of the questions, until it is done or the next request comes. */
export interface Request {
  id: number;
  task: Task | "warm up";
  project: ProjectOptions;
}

export type Reply = { id: number } & (
  | { progress: TaskProgress }
  | { failure: EngineTrouble }
  | { result: ResultOf<Task> }
);

/** What the actors of the statechart's engine region need done. */
export interface EngineWork {
  /** Starts the thread, and returns the function that stops it. */
  start(options: EngineOptions): () => void;
  run(task: Task, control: { signal: AbortSignal; onProgress(progress: TaskProgress): void }): Promise<ResultOf<Task>>;
  warmUp(control: { signal: AbortSignal }): Promise<unknown>;
  /** Deletes the cache of the questions. */
  discardCache(control: { signal: AbortSignal }): Promise<void>;
  /** Resolves when every thread that was stopped has ended. */
  ended(): Promise<unknown>;
}
