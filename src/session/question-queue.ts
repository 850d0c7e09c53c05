// The askers who wait for the statechart's engine region, and that region's actors. The chart only counts the
// questions; this keeps what each is, and hands each asker its answer or its refusal.
import { type AnyActorRef, fromCallback, fromPromise } from "xstate";
import type { Emitted, Event } from "../../machines/context.ts";
import { EngineFailure } from "../../machines/engine-report.ts";
import type { EngineOptions, EngineWork, ResultOf, Task, TaskProgress } from "../answers/host/messages.ts";

export interface AskOptions {
  /** Aborting takes the question out of the queue, or stops the thread that is answering it. */
  signal?: AbortSignal;
  onProgress?(progress: TaskProgress): void;
}

/** Rejects with an `EngineFailure` if the project cannot answer. */
export type Ask = <Given extends Task>(task: Given, options?: AskOptions) => Promise<ResultOf<Given>>;

interface Asker extends AskOptions {
  task: Task;
  result?: ResultOf<Task>;
  resolve(result: ResultOf<Task>): void;
  reject(why: unknown): void;
}

export function createQuestionQueue(engine: EngineWork) {
  const askers: Asker[] = [];

  const actors = {
    thread: fromCallback<Event, EngineOptions>(({ input }) => engine.start(input)),
    answer: fromPromise<{ broken?: number }, undefined>(async ({ signal }) => {
      const asker = askers[0] as Asker;
      asker.result = await engine.run(asker.task, { signal, onProgress: (progress) => asker.onProgress?.(progress) });
      // Only a review of the session's edits counts what is broken.
      const { broken } = (asker.result ?? {}) as { broken?: unknown };
      return typeof broken === "number" ? { broken } : {};
    }),
    warmUp: fromPromise<unknown, undefined>(async ({ signal }) => engine.warmUp({ signal })),
    discardCache: fromPromise<void, undefined>(async ({ signal }) => engine.discardCache({ signal })),
  };

  /** Returns the function that asks a machine which was given these actors. */
  function attach(machine: AnyActorRef): Ask {
    const isRunning = () => machine.getSnapshot().status === "active";
    const ended = () => new Error("the session has ended");
    machine.on("questionEnded", ({ trouble }: Emitted) => {
      const asker = askers.shift();
      if (trouble) asker?.reject(new EngineFailure(trouble.reason, trouble.detail));
      else asker?.resolve(asker.result);
    });
    const refuseAll = () => {
      for (const asker of askers.splice(0)) asker.reject(ended());
    };
    machine.subscribe({ complete: refuseAll, error: refuseAll });

    return async <Given extends Task>(task: Given, { signal, onProgress }: AskOptions = {}) => {
      signal?.throwIfAborted();
      if (!isRunning()) throw ended();
      const { promise, resolve, reject } = Promise.withResolvers<ResultOf<Task>>();
      const asker = { task, onProgress, resolve, reject };
      const withdraw = () => {
        const place = askers.indexOf(asker);
        if (place < 0) return;
        askers.splice(place, 1);
        machine.send({ type: "WITHDRAW", place } satisfies Event);
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", withdraw);
      askers.push(asker);
      machine.send({ type: "ASK" } satisfies Event);
      return (await promise.finally(() => signal?.removeEventListener("abort", withdraw))) as ResultOf<Given>;
    };
  }

  return { actors, attach };
}
