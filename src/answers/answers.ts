// The door to the questions. The work is done in a thread of its own, so that the host's event loop is never held.
import { existsSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { type UnavailableReason, WorkFailure } from "../../machines/report.ts";
import { cacheFolder } from "../workspace/cache-folder.ts";
import { factsFolder } from "./facts/folder.ts";
import type { Answer, Question } from "./question.ts";

export interface AnswersOptions {
  /** The project's root: absolute, with links resolved. */
  root: string;
  env: NodeJS.ProcessEnv;
  /** The settings `cgc.executable` and `cgc.python`. They are used only when a file has to be parsed. */
  executable?: string;
  python?: string;
  /** A larger file is searched as text. */
  maxFileBytes?: number;
  /** A stack overflow then fails the question, where it would else have the file searched as text. */
  hasSmallStack?: boolean;
}

export interface AskOptions {
  signal?: AbortSignal;
  /** Called while changed files are parsed. */
  onProgress?(done: number, total: number): void;
}

export interface Answers {
  /** Brings the facts up to date and answers. Rejects with a `WorkFailure` if the project cannot answer. */
  ask(question: Question, options?: AskOptions): Promise<Answer>;
  /** Only brings the facts up to date, so that a later question need not wait. */
  prepare(options?: AskOptions): Promise<void>;
  /** Removes the facts of deleted files, as a question does, and parses nothing. */
  dropDeleted(): Promise<void>;
  /** Removes the project's facts, except those that another worktree shares. The root need not exist. */
  forget(): Promise<void>;
  /** Every project that has facts, whichever root this was opened for. */
  roots(): Promise<KnownRoot[]>;
  close(): Promise<void>;
}

export interface KnownRoot {
  root: string;
  files: number;
}

export type Task = Question | "prepare" | "drop deleted" | "forget" | "roots";
export type Result = Answer | KnownRoot[] | undefined;
export type Request = { id: number; task: Task } | { id: number; cancel: true };
export type Reply =
  | { id: number; progress: [done: number, total: number] }
  | { id: number; failure: { reason: UnavailableReason; detail: string } }
  | { id: number; result: Result };

interface Waiting extends Pick<AskOptions, "onProgress"> {
  resolve(result: Result): void;
  reject(why: unknown): void;
}

function threadFile(): URL {
  const bundled = new URL("answers-thread.js", import.meta.url);
  return existsSync(bundled) ? bundled : new URL("thread.ts", import.meta.url);
}

/** Starts nothing until the first question, and keeps no process alive between questions. */
export function openAnswers(options: AnswersOptions): Answers {
  const waiting = new Map<number, Waiting>();
  let thread: Worker | undefined;
  let lastId = 0;

  function failAll(why: WorkFailure): void {
    for (const { reject } of [...waiting.values()]) reject(why);
  }

  function start(): Worker {
    const started = new Worker(threadFile(), {
      workerData: { ...options, env: { ...options.env } },
      // Node 22 warns about node:sqlite.
      execArgv: ["--no-warnings"],
      // Syntax trees are walked by recursion. The facts that a question loads stay, so collecting often gains nothing.
      resourceLimits: { stackSizeMb: 16, maxYoungGenerationSizeMb: 96 },
    });
    started.on("message", (reply: Reply) => {
      const asker = waiting.get(reply.id);
      if ("progress" in reply) asker?.onProgress?.(...reply.progress);
      else if ("failure" in reply) asker?.reject(new WorkFailure(reply.failure.reason, reply.failure.detail));
      else asker?.resolve(reply.result);
    });
    started.on("error", (error: Error) => {
      thread = undefined;
      failAll(new WorkFailure("crashed", `the question could not be answered: ${error.message}`));
    });
    return started;
  }

  async function run(task: Task, { signal, onProgress }: AskOptions = {}): Promise<Result> {
    signal?.throwIfAborted();
    const id = ++lastId;
    thread ??= start();
    const cancel = () => {
      thread?.postMessage({ id, cancel: true } satisfies Request);
      waiting.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    thread.ref();
    thread.postMessage({ id, task } satisfies Request);
    try {
      return await new Promise((resolve, reject) => waiting.set(id, { resolve, reject, onProgress }));
    } finally {
      signal?.removeEventListener("abort", cancel);
      waiting.delete(id);
      if (waiting.size === 0) thread?.unref();
    }
  }

  return {
    ask: async (question, askOptions) => (await run(question, askOptions)) as Answer,
    prepare: async (askOptions) => void (await run("prepare", askOptions)),
    async dropDeleted() {
      if (existsSync(factsFolder(cacheFolder(options.env)))) await run("drop deleted");
    },
    forget: async () => void (await run("forget")),
    roots: async () => (await run("roots")) as KnownRoot[],
    async close() {
      const ending = thread;
      thread = undefined;
      failAll(new WorkFailure("crashed", "the session has ended"));
      // The parsers end with their stdin, which ends with the thread.
      await ending?.terminate();
    },
  };
}
