// The composition root: both hosts start the machine here, with its actors plugged in.
import { type ActorOptions, createActor, fromCallback, fromPromise } from "xstate";
import type { Command, Event, Policy } from "../../machines/context.ts";
import { lifecycle } from "../../machines/lifecycle.ts";
import type { RebuildPlan } from "../../machines/parts.ts";
import { type Status, statusOf } from "../../machines/status.ts";
import { createRecorder, type RecordedStep } from "../trace/recorder.ts";
import { type Ask, createQuestionQueue } from "./question-queue.ts";
import type { Control, Work } from "./work.ts";

export interface SessionOptions extends Pick<ActorOptions<typeof lifecycle>, "clock" | "inspect"> {
  work: Work;
  policy: Policy;
  /** Whether to follow the files for as long as the session lasts. */
  watch: boolean;
  /** A command to serve after the first check. */
  request?: Command;
  now?: () => number;
  /** Resolves once a cgc server of the user's own has the database open, at once if there is none. */
  awaitUserServer?(signal: AbortSignal): Promise<void>;
  confirm(plan: RebuildPlan, signal: AbortSignal): Promise<boolean>;
  /** Without it, nothing can be removed. */
  confirmRemoval?(roots: string[], signal: AbortSignal): Promise<boolean>;
}

export interface Session {
  readonly work: Work;
  status(): Status;
  /** Calls back at once, then after every step of the machine. Returns the function that unsubscribes. */
  subscribe(listener: (status: Status) => void): () => void;
  send(event: Event): void;
  /** Puts a question to the engine. It waits for neither cgc nor the graph. */
  ask: Ask;
  /** Resolves with the first status that satisfies `wanted`, or with the latest on abort or shutdown. */
  until(wanted: (status: Status) => boolean, signal?: AbortSignal): Promise<Status>;
  /** Resolves when the command has had its answer: the state for "status", else `lastAction` too. */
  command(command: Command): Promise<Status>;
  /** Removes the graphs and caches of these projects, after a yes. Resolves as `command` does. */
  remove(roots: string[]): Promise<Status>;
  /** The latest few hundred steps of the machine, oldest first. */
  steps(): readonly RecordedStep[];
  stop(): Promise<void>;
}

export function startSession(options: SessionOptions): Session {
  const { work, policy, request, now = Date.now } = options;

  const control = (signal: AbortSignal): Control => ({
    signal,
    onProgress: (progress) => {
      if (!signal.aborted) send({ type: "PROGRESS", progress });
    },
  });

  // Nobody awaits this, and a rejection that nobody handles would end Pi.
  const closeWork = () => void work.close().catch(() => undefined);

  const questions = createQuestionQueue(work.engine);
  const machine = lifecycle.provide({
    actors: {
      ...questions.actors,
      awaitUserServer: fromPromise(async ({ signal }) => options.awaitUserServer?.(signal)),
      check: fromPromise(async ({ input, signal }) => work.check(input.via, control(signal), input.mayCreate)),
      scan: fromPromise(async ({ input, signal }) => work.scan(input.holder, control(signal))),
      index: fromPromise(async ({ input, signal }) => work.index(input.via, control(signal))),
      sync: fromPromise(async ({ input, signal }) => work.sync(input, control(signal))),
      confirm: fromPromise(async ({ input, signal }) => options.confirm(input, signal)),
      rebuild: fromPromise(async ({ input, signal }) => work.rebuild(input.plan, input.via, control(signal))),
      confirmRemoval: fromPromise(
        async ({ input, signal }) => (await options.confirmRemoval?.(input, signal)) ?? false,
      ),
      remove: fromPromise(async ({ input, signal }) => work.remove(input, control(signal))),
      watcher: fromCallback(({ sendBack }) => (options.watch ? work.watch(sendBack) : undefined)),
      bridge: fromCallback(() => closeWork),
    },
  });

  const actor = createActor(machine, {
    input: { policy, now, request },
    ...(options.clock && { clock: options.clock }),
    inspect: options.inspect,
  });
  const status = () => statusOf(actor.getSnapshot());
  const running = () => actor.getSnapshot().status === "active";

  function send(event: Event): void {
    if (running()) actor.send(event);
  }

  // XState reports a listener's exception, or an error with no observer, as uncaught, and that would end Pi.
  function observe(listener: (status: Status) => void, onEnd: () => void): () => void {
    const tell = () => {
      try {
        listener(status());
      } catch {}
    };
    const subscription = actor.subscribe({ next: tell, error: onEnd, complete: onEnd });
    tell();
    return () => subscription.unsubscribe();
  }

  function until(wanted: (status: Status) => boolean, signal?: AbortSignal): Promise<Status> {
    if (!running() || signal?.aborted || wanted(status())) return Promise.resolve(status());
    return new Promise((resolve) => {
      const end = () => {
        unsubscribe();
        signal?.removeEventListener("abort", end);
        resolve(status());
      };
      const unsubscribe = observe((latest) => wanted(latest) && end(), end);
      signal?.addEventListener("abort", end);
    });
  }

  function command(name: Command, roots?: string[]): Promise<Status> {
    send({ type: "COMMAND", command: name, ...(roots && { roots }) });
    return until(({ commandPending }) => !commandPending);
  }

  actor.subscribe({ error: closeWork });
  const recorder = createRecorder();
  actor.system.inspect(recorder.inspect);
  const ask = questions.attach(actor);
  actor.start();

  return {
    work,
    status,
    send,
    ask,
    until,
    steps: recorder.steps,
    subscribe: (listener) => observe(listener, () => undefined),
    command: (name) => command(name),
    remove: (roots) => command("remove", roots),
    async stop() {
      send({ type: "SHUTDOWN" });
      await work.close();
    },
  };
}
