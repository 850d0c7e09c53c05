// The real composition root with the world held still: work ends, and time passes, only when a stimulus says so.
import { DELAYS } from "../../machines/limits.ts";
import type { Snapshot } from "../../machines/status.ts";
import type { EngineOptions } from "../../src/answers/host/messages.ts";
import { type Session, type SessionOptions, startSession } from "../../src/session/session.ts";
import type { Control, Hint, Work } from "../../src/session/work.ts";
import { type ActorName, ENGINE_ACTORS, type Stimulus } from "./stimuli.ts";

interface Job extends Partial<Control> {
  actor: ActorName;
  signal: AbortSignal;
  input: unknown;
  ended: boolean;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/** Somebody who has asked a question. */
interface Asker {
  leave: AbortController;
  outcome: "waiting" | "answered" | "refused" | "withdrawn";
}

export const isEngineJob = ({ actor }: Pick<Job, "actor">) => (ENGINE_ACTORS as readonly string[]).includes(actor);

/** Results reach the machine through chains of promises, and through nothing slower. */
async function letPromisesSettle(): Promise<void> {
  for (let turn = 0; turn < 20; turn++) await undefined;
}

export function createBench() {
  const jobs: Job[] = [];
  const timers = new Set<{ ms: number; fire(): void }>();
  const world = { time: 0, closed: false, onHint: undefined as ((hint: Hint) => void) | undefined };
  const askers: Asker[] = [];
  const threads: (EngineOptions & { ended: boolean })[] = [];
  let session: Session;
  let snapshot: Snapshot;

  function hold<Output>(actor: ActorName, control: Pick<Job, "signal" | "onProgress">, input?: unknown) {
    return new Promise<Output>((resolve, reject) => {
      jobs.push({ actor, ...control, input, ended: false, resolve: (output) => resolve(output as Output), reject });
    });
  }

  const work: Work = {
    engine: {
      start(options) {
        const thread = { ...options, ended: false };
        threads.push(thread);
        return () => Object.assign(thread, { ended: true });
      },
      run: (task, { signal }) => hold("answer", { signal }, task),
      warmUp: (control) => hold("warmUp", control),
      discardCache: (control) => hold("discardCache", control),
      ended: async () => undefined,
    },
    check: (via, control) => hold("check", control, via),
    scan: (holder, control) => hold("scan", control, holder),
    index: (via, control) => hold("index", control, via),
    sync: (options, control) => hold("sync", control, options),
    rebuild: (plan, _, control) => hold("rebuild", control, plan),
    remove: (roots, control) => hold("remove", control, roots),
    projects: async () => [],
    staleNow: async () => undefined,
    watch(onHint) {
      world.onHint = onHint;
      return () => {
        world.onHint = undefined;
      };
    },
    concerns: (path) => path,
    listTools: async () => [],
    callTool: () => Promise.reject(new Error("A bench has no server.")),
    async close() {
      world.closed = true;
    },
  };

  const running = () => jobs.filter(({ ended, signal }) => !ended && !signal.aborted);

  function end(actor: ActorName): Job {
    const job = running().find((each) => each.actor === actor);
    if (!job) throw new Error(`${actor} is not running.`);
    job.ended = true;
    return job;
  }

  function elapse(delay: string): void {
    const fixed: Record<string, number | undefined> = DELAYS;
    const timer = [...timers].find(({ ms }) => (delay in fixed ? ms === fixed[delay] : ms !== DELAYS.longestQuestion));
    if (!timer) throw new Error(`No timer runs for ${delay}.`);
    timers.delete(timer);
    world.time += timer.ms;
    timer.fire();
  }

  function ask(): void {
    const asker: Asker = { leave: new AbortController(), outcome: "waiting" };
    const end = (outcome: Asker["outcome"]) => () =>
      Object.assign(asker, { outcome: asker.leave.signal.aborted ? "withdrawn" : outcome });
    askers.push(asker);
    session.ask({ question: "callers", symbol: "with_tax" }, asker.leave).then(end("answered"), end("refused"));
  }

  function apply(stimulus: Stimulus): void {
    if (stimulus.kind === "done") end(stimulus.actor).resolve(stimulus.output);
    else if (stimulus.kind === "failed") end(stimulus.actor).reject(stimulus.error);
    else if (stimulus.kind === "after") elapse(stimulus.delay);
    else if (stimulus.event.type === "EDIT" || stimulus.event.type === "LOOK") world.onHint?.(stimulus.event);
    else if (stimulus.event.type === "PROGRESS")
      running()
        .find((job) => !isEngineJob(job))
        ?.onProgress?.(stimulus.event.progress);
    else if (stimulus.event.type === "ASK") ask();
    else if (stimulus.event.type === "WITHDRAW")
      askers.filter(({ outcome }) => outcome === "waiting")[stimulus.event.place]?.leave.abort();
    else session.send(stimulus.event);
  }

  return {
    work,
    jobs,
    askers,
    threads,
    running,
    timers,
    world,
    hold,
    session: () => session,
    snapshot: () => snapshot,

    start(options: Pick<SessionOptions, "policy"> & Partial<SessionOptions>): Session {
      session = startSession({
        work,
        watch: true,
        confirm: (plan, signal) => hold("confirm", { signal }, plan),
        confirmRemoval: (roots, signal) => hold("confirmRemoval", { signal }, roots),
        ...options,
        awaitUserServer: (signal) => hold("awaitUserServer", { signal }),
        now: () => world.time,
        clock: {
          setTimeout(fire, ms) {
            const timer = { ms, fire };
            timers.add(timer);
            return timer;
          },
          clearTimeout: (timer) => void timers.delete(timer),
        },
        inspect(seen) {
          const ofMachine = seen.type === "@xstate.snapshot" && seen.actorRef.sessionId === seen.rootId;
          if (ofMachine) snapshot = seen.snapshot as Snapshot;
        },
      });
      return session;
    },

    /** `deliver` replaces the bench's own way of making the stimulus happen. */
    async play(stimulus: Stimulus, deliver: (stimulus: Stimulus) => unknown = apply): Promise<void> {
      world.time += 1;
      deliver(stimulus);
      await letPromisesSettle();
    },
  };
}
