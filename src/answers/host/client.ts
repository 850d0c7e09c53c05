// Client of the worker thread that answers questions. It decides nothing: the statechart starts, asks and stops it.
import { existsSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { EngineFailure } from "../../../machines/engine-report.ts";
import { cacheFolder } from "../../workspace/cache-folder.ts";
import { discardStore } from "../store/folder.ts";
import type {
  EngineOptions,
  EngineWork,
  ProjectOptions,
  Reply,
  Request,
  ResultOf,
  Task,
  TaskProgress,
} from "./messages.ts";

function threadFile(): URL {
  const bundled = new URL("answers-thread.js", import.meta.url);
  return existsSync(bundled) ? bundled : new URL("thread.ts", import.meta.url);
}

/** `project` is asked before each task, and may throw. A thread keeps the process alive only while it answers. */
export function createEngineWork(project: () => ProjectOptions): EngineWork {
  let thread: Worker | undefined;
  let crash: EngineFailure | undefined;
  let ending: Promise<unknown> = Promise.resolve();
  let listener: ((reply: Reply) => void) | undefined;
  let lastId = 0;

  function start(options: EngineOptions): () => void {
    const started = new Worker(threadFile(), {
      workerData: options,
      // Node 22 warns about node:sqlite.
      execArgv: ["--no-warnings"],
      // Syntax trees are walked by recursion. The facts that a question loads stay, so collecting often gains nothing.
      resourceLimits: { stackSizeMb: 16, maxYoungGenerationSizeMb: 96 },
    });
    function lose(why: string): void {
      if (thread !== started) return;
      crash ??= new EngineFailure("crashed", why);
      listener?.({ id: lastId, failure: { reason: crash.reason, detail: crash.message } });
    }
    started.on("message", (reply: Reply) => listener?.(reply));
    started.on("error", (error: Error) => lose(error.message));
    started.on("exit", (code) => lose(`its thread ended with code ${code}`));
    started.unref();
    [thread, crash] = [started, undefined];
    return () => {
      if (thread === started) thread = undefined;
      ending = Promise.all([ending, started.terminate()]);
    };
  }

  async function send(task: Request["task"], onProgress?: (progress: TaskProgress) => void): Promise<ResultOf<Task>> {
    // XState starts a state's actors before those of the state around it.
    await undefined;
    const asked = thread;
    if (crash || !asked) throw crash ?? new EngineFailure("crashed", "its thread has not started");
    const id = ++lastId;
    const { env, ...options } = project();
    asked.postMessage({ id, task, project: { ...options, env: { ...env } } } satisfies Request);
    if (task !== "warm up") asked.ref();
    return new Promise((resolve, reject) => {
      listener = (reply) => {
        if (reply.id !== id) return;
        if ("progress" in reply) return onProgress?.(reply.progress);
        asked.unref();
        if ("failure" in reply) reject(new EngineFailure(reply.failure.reason, reply.failure.detail));
        else resolve(reply.result);
      };
    });
  }

  return {
    start,
    run: (task, { onProgress }) => send(task, onProgress),
    warmUp: () => send("warm up"),
    async discardCache() {
      await ending;
      discardStore(cacheFolder(project().env));
    },
    ended: () => ending,
  };
}
