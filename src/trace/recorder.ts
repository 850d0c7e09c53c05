// Keeps the latest steps of a running machine in memory, from XState's inspection events.
import type { AnyEventObject, InspectionEvent } from "xstate";
import type { Context } from "../../machines/context.ts";
import { lifecycle } from "../../machines/lifecycle.ts";
import { type Snapshot, type Status, statusOf } from "../../machines/status.ts";
import { allStates, eventName, type Guard, guardOf, rivalsOf, type Transition, transitionName } from "./chart.ts";
import { MOST_STEPS, type Taken } from "./format.ts";

/** One event from outside, and all that the machine did about it. */
export interface RecordedStep {
  at: number;
  event: string;
  taken: Taken[];
  active: string[];
  status: Status;
}

type Moment = { context: Context; event: AnyEventObject };

function namedGuards(guard: Guard | undefined): { type: string; params?: unknown }[] {
  if (guard === undefined) return [];
  if (typeof guard === "string") return [{ type: guard }];
  return "type" in guard ? [guard] : guard.guards.flatMap(namedGuards);
}

/** XState does not tell what guards answered. They are pure, so they are asked again. */
function explain(transition: Transition, moment: Moment): Taken {
  const rivals = rivalsOf(transition);
  const asked = rivals.slice(0, rivals.indexOf(transition) + 1).flatMap((rival) => namedGuards(guardOf(rival)));
  const answers = asked.map(({ type, params }) => {
    const guard = lifecycle.implementations.guards[type] as (moment: Moment, params: unknown) => boolean;
    return [type, guard(moment, typeof params === "function" ? params(moment) : params)];
  });
  return { transition: transitionName(transition), guards: Object.fromEntries(answers) };
}

function activeStates(snapshot: Snapshot): string[] {
  const active = allStates().filter(({ path }) => snapshot.matches(path.join(".") as never));
  return active.map(({ key }) => key);
}

export function createRecorder() {
  const steps: RecordedStep[] = [];
  let taken: Taken[] = [];
  let context: Context | undefined;

  function keep(snapshot: Snapshot, { type, command }: AnyEventObject): void {
    const event = type === "COMMAND" ? `COMMAND ${command}` : eventName(type);
    // One long run would push everything else out.
    if (event === "PROGRESS" && steps.at(-1)?.event === event) steps.pop();
    steps.push({
      at: snapshot.context.now(),
      event,
      taken,
      active: activeStates(snapshot),
      status: statusOf(snapshot),
    });
    if (steps.length > MOST_STEPS) steps.shift();
    taken = [];
  }

  function inspect(seen: InspectionEvent): void {
    if (seen.type !== "@xstate.microstep" && seen.type !== "@xstate.snapshot") return;
    if (seen.actorRef.sessionId !== seen.rootId) return;
    const snapshot = seen.snapshot as Snapshot;
    const moment = { context: context ?? snapshot.context, event: seen.event };
    if (seen.type === "@xstate.microstep") taken.push(...seen._transitions.map((each) => explain(each, moment)));
    else keep(snapshot, seen.event);
    context = snapshot.context;
  }

  return { inspect, steps: (): readonly RecordedStep[] => steps };
}
