// The real composition root with the world held still: work ends, and time passes, only when a stimulus says so.
import { DELAYS } from "../../machines/limits.ts";
import type { Snapshot } from "../../machines/status.ts";
import { type Session, type SessionOptions, startSession } from "../../src/session/session.ts";
import type { Control, Hint, Work } from "../../src/session/work.ts";
import type { ActorName, Stimulus } from "./stimuli.ts";

interface Job extends Partial<Control> {
  actor: ActorName;
  signal: AbortSignal;
  input: unknown;
  ended: boolean;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/** Results reach the machine through chains of promises, and through nothing slower. */
async function letPromisesSettle(): Promise<void> {
  for (let turn = 0; turn < 20; turn++) await undefined;
}

export function createBench() {
  const jobs: Job[] = [];
  const timers = new Set<{ ms: number; fire(): void }>();
  const world = { time: 0, closed: false, onHint: undefined as ((hint: Hint) => void) | undefined };
  let session: Session;
  let snapshot: Snapshot;

  function hold<Output>(actor: ActorName, control: Pick<Job, "signal" | "onProgress">, input?: unknown) {
    return new Promise<Output>((resolve, reject) => {
      jobs.push({ actor, ...control, input, ended: false, resolve: (output) => resolve(output as Output), reject });
    });
  }

  const work: Work = {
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
    const timer = [...timers].find(({ ms }) => ms === (fixed[delay] ?? ms));
    if (!timer) throw new Error(`No timer runs for ${delay}.`);
    timers.delete(timer);
    world.time += timer.ms;
    timer.fire();
  }

  function apply(stimulus: Stimulus): void {
    if (stimulus.kind === "done") end(stimulus.actor).resolve(stimulus.output);
    else if (stimulus.kind === "failed") end(stimulus.actor).reject(stimulus.error);
    else if (stimulus.kind === "after") elapse(stimulus.delay);
    else if (stimulus.event.type === "EDIT" || stimulus.event.type === "LOOK") world.onHint?.(stimulus.event);
    else if (stimulus.event.type === "PROGRESS") running()[0]?.onProgress?.(stimulus.event.progress);
    else session.send(stimulus.event);
  }

  return {
    work,
    jobs,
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
