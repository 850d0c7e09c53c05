// The composition root: both hosts start the machine here, with its actors plugged in.
import { type ActorOptions, createActor, fromCallback, fromPromise } from "xstate";
import type { Command, Event, Policy } from "../../machines/context.ts";
import { lifecycle } from "../../machines/lifecycle.ts";
import type { RebuildPlan } from "../../machines/parts.ts";
import { type Status, statusOf } from "../../machines/status.ts";
import { createRecorder, type RecordedStep } from "../trace/recorder.ts";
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
}

export interface Session {
  readonly work: Work;
  status(): Status;
  /** Calls back at once, then after every step of the machine. Returns the function that unsubscribes. */
  subscribe(listener: (status: Status) => void): () => void;
  send(event: Event): void;
  /** Resolves with the first status that satisfies `wanted`, or with the latest on abort or shutdown. */
  until(wanted: (status: Status) => boolean, signal?: AbortSignal): Promise<Status>;
  /** Resolves when the command has had its answer: the state for "status", else `lastAction` too. */
  command(command: Command): Promise<Status>;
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

  const machine = lifecycle.provide({
    actors: {
      awaitUserServer: fromPromise(async ({ signal }) => options.awaitUserServer?.(signal)),
      check: fromPromise(async ({ signal }) => work.check(control(signal))),
      scan: fromPromise(async ({ input, signal }) => work.scan(input.holder, control(signal))),
      index: fromPromise(async ({ signal }) => work.index(control(signal))),
      sync: fromPromise(async ({ signal }) => work.sync(control(signal))),
      confirm: fromPromise(async ({ input, signal }) => options.confirm(input, signal)),
      rebuild: fromPromise(async ({ input, signal }) => work.rebuild(input, control(signal))),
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

  actor.subscribe({ error: closeWork });
  const recorder = createRecorder();
  actor.system.inspect(recorder.inspect);
  actor.start();

  return {
    work,
    status,
    send,
    until,
    steps: recorder.steps,
    subscribe: (listener) => observe(listener, () => undefined),
    command(command) {
      send({ type: "COMMAND", command });
      return until(({ commandPending }) => !commandPending);
    },
    async stop() {
      send({ type: "SHUTDOWN" });
      await work.close();
    },
  };
}
