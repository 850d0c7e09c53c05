// Keeps the latest steps of a running machine in memory, from XState's inspection events.
import { type AnyEventObject, type AnyStateNode, getStateNodes, type InspectionEvent } from "xstate";
import type { Context } from "../../machines/context.ts";
import { lifecycle } from "../../machines/lifecycle.ts";
import type { RebuildPlan } from "../../machines/parts.ts";
import { type Snapshot, type Status, statusOf } from "../../machines/status.ts";
import {
  allStates,
  eventName,
  guardOf,
  isWithin,
  namedGuards,
  rivalsOf,
  type Transition,
  transitionName,
} from "./chart.ts";
import { MOST_STEPS, type Taken } from "./format.ts";

/** One event from outside, and all that the machine did about it. */
export interface RecordedStep {
  at: number;
  event: string;
  taken: Taken[];
  refused?: Taken[];
  active: string[];
  status: Status;
  /** What the user is being asked to consent to. */
  consent?: { rebuild: RebuildPlan } | { remove: string[] };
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

const STATES = allStates();

function activeStates({ value }: Snapshot): AnyStateNode[] {
  const active = getStateNodes(lifecycle.root, value);
  return STATES.filter((state) => active.includes(state));
}

/** What the active states offered for an event in vain. A parent is not asked once a state inside it has a transition. */
function refusals(active: AnyStateNode[], { type }: AnyEventObject, taken: Transition[]): Transition[] {
  const asked = active.filter((state) => !taken.some(({ source }) => isWithin(source, state)));
  return asked.flatMap((state) => state.transitions.get(type) ?? []);
}

function consentOf({ children: { confirm, confirmRemoval } }: Snapshot): RecordedStep["consent"] {
  if (confirm) return { rebuild: confirm.getSnapshot().input as RebuildPlan };
  return confirmRemoval && { remove: confirmRemoval.getSnapshot().input as string[] };
}

export function createRecorder() {
  const steps: RecordedStep[] = [];
  let taken: Taken[] = [];
  let refused: Taken[] = [];
  let before: Snapshot | undefined;

  function note(event: AnyEventObject, transitions: Transition[], from: Snapshot): void {
    const explained = (each: Transition) => explain(each, { context: from.context, event });
    taken.push(...transitions.map(explained));
    refused.push(...refusals(activeStates(from), event, transitions).map(explained));
  }

  function keep(snapshot: Snapshot, cause: AnyEventObject): void {
    const { type, command } = cause;
    const event = type === "COMMAND" ? `COMMAND ${command}` : eventName(type);
    // One long run would push everything else out.
    if (event === "PROGRESS" && steps.at(-1)?.event === event) steps.pop();
    steps.push({
      at: snapshot.context.now(),
      event,
      taken,
      ...(refused.length > 0 && { refused }),
      active: activeStates(snapshot).map(({ key }) => key),
      status: statusOf(snapshot),
      consent: consentOf(snapshot),
    });
    if (steps.length > MOST_STEPS) steps.shift();
    [taken, refused] = [[], []];
  }

  function inspect(seen: InspectionEvent): void {
    if (seen.type !== "@xstate.microstep" && seen.type !== "@xstate.snapshot") return;
    if (seen.actorRef.sessionId !== seen.rootId) return;
    const snapshot = seen.snapshot as Snapshot;
    if (seen.type === "@xstate.microstep") note(seen.event, seen._transitions, before ?? snapshot);
    else keep(snapshot, seen.event);
    before = snapshot;
  }

  return { inspect, steps: (): readonly RecordedStep[] => steps };
}
