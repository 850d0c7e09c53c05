// Keeps the latest steps of a running machine in memory, from XState's inspection events.
import { type AnyEventObject, getNextTransitions, type InspectionEvent } from "xstate";
import type { Context } from "../../machines/context.ts";
import { lifecycle } from "../../machines/lifecycle.ts";
import { type Snapshot, type Status, statusOf } from "../../machines/status.ts";
import { allStates, eventName, guardOf, namedGuards, rivalsOf, type Transition, transitionName } from "./chart.ts";
import { MOST_STEPS, type Taken } from "./format.ts";

/** One event from outside, and all that the machine did about it. */
export interface RecordedStep {
  at: number;
  event: string;
  taken: Taken[];
  refused?: Taken[];
  active: string[];
  status: Status;
}

type Moment = { context: Context; event: AnyEventObject };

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

/** For an event that took no transition: the transitions that there were for it, with what their guards said. */
function refusals(snapshot: Snapshot, event: AnyEventObject): Taken[] {
  const offered = getNextTransitions(snapshot).filter(({ eventType }) => eventType === event.type);
  return offered.map((transition) => explain(transition, { context: snapshot.context, event }));
}

function activeStates(snapshot: Snapshot): string[] {
  const active = allStates().filter(({ path }) => snapshot.matches(path.join(".") as never));
  return active.map(({ key }) => key);
}

export function createRecorder() {
  const steps: RecordedStep[] = [];
  let taken: Taken[] = [];
  let context: Context | undefined;

  function keep(snapshot: Snapshot, cause: AnyEventObject): void {
    const { type, command } = cause;
    const event = type === "COMMAND" ? `COMMAND ${command}` : eventName(type);
    // One long run would push everything else out.
    if (event === "PROGRESS" && steps.at(-1)?.event === event) steps.pop();
    steps.push({
      at: snapshot.context.now(),
      event,
      taken,
      ...(taken.length === 0 && { refused: refusals(snapshot, cause) }),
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
