// The shipped machine as a model for @xstate/test, whose own createTestModel refuses `invoke` and `after`.
import { TestModel } from "@xstate/test";
import { createActor, getNextTransitions, initialTransition } from "xstate";
import { ANY_DISK, type Policy } from "../../machines/context.ts";
import { lifecycle } from "../../machines/lifecycle.ts";
import { type Snapshot, statusOf } from "../../machines/status.ts";
import { eventName, transitionName } from "../../src/trace/chart.ts";
import { enabledStimuli, isForEngine, type Stimulus, triggerOf } from "../../viewer/simulation/stimuli.ts";
import { begin, type History, type Sight, witness } from "./rules.ts";

/** A snapshot with the way that led to it. */
export interface Place {
  snapshot: Snapshot;
  history: History;
  route: string[];
  /** The transitions of the last step. */
  taken: string[];
}

const FLAGS = [false, true];

/** The budgets are: none, spent by the first run, and never spent. */
export const POLICIES: Policy[] = FLAGS.flatMap((autoCreate) =>
  FLAGS.flatMap((syncOnStart) =>
    FLAGS.flatMap((autoSync) =>
      [0, 1, 500].map((maxSyncsPerSession) => ({ autoCreate, syncOnStart, autoSync, maxSyncsPerSession })),
    ),
  ),
);

function flipAutoSync(policy: Policy): Stimulus {
  const event = { type: "POLICY" as const, policy: { ...policy, autoSync: !policy.autoSync } };
  return { type: "flip autoSync", kind: "event", event };
}

function sightOf(snapshot: Snapshot, before?: Snapshot): Sight {
  const lifelong = ["watcher", "bridge"];
  const running = Object.keys(snapshot.children).filter((id) => !lifelong.includes(id));
  const delays = getNextTransitions(snapshot).filter(({ eventType }) => eventType.startsWith("xstate.after"));
  return {
    status: statusOf(snapshot),
    running,
    started: running.filter((id) => snapshot.children[id] !== before?.children[id]),
    timers: new Set(delays.map(({ eventType }) => eventType)).size,
  };
}

export function eventOf(stimulus: Stimulus, snapshot: Snapshot) {
  if (stimulus.kind === "event") return stimulus.event;
  const { eventType } = getNextTransitions(snapshot).find((each) => eventName(each.eventType) === triggerOf(stimulus));
  return { ...stimulus, type: eventType };
}

export function createWalker(policy: Policy) {
  let time = 0;
  let taken: string[] = [];
  const input = { policy, now: () => time };
  // XState's pure transition() does not tell which transitions it took. A scope that executes nothing does.
  const self = createActor(lifecycle, {
    input,
    inspect: (seen) => seen.type === "@xstate.microstep" && taken.push(...seen._transitions.map(transitionName)),
  });
  const nothing = () => undefined;
  const scope = { self, system: self.system, defer: nothing, stopChild: nothing, actionExecutor: nothing };
  const [snapshot] = initialTransition(lifecycle, input);

  return {
    start: { snapshot, history: begin(policy, sightOf(snapshot)), route: [], taken: [] } as Place,

    /** Every step that the model takes goes through the rules. */
    step(from: Place, stimulus: Stimulus): Place {
      const route = [...from.route, stimulus.type];
      taken = [];
      time = route.length;
      const snapshot = lifecycle.transition(from.snapshot, eventOf(stimulus, from.snapshot), scope);
      try {
        return { snapshot, route, taken, history: witness(from.history, stimulus, sightOf(snapshot, from.snapshot)) };
      } catch (error) {
        throw new Error(`${error.message}\nwith ${JSON.stringify(policy)}\nafter ${route.join(" → ")}`);
      }
    },
  };
}

/**
 * Two places with one key count as one, which keeps the model finite and quick. The key holds what guards read,
 * but a waiting command or query, or changed settings, are not multiplied by the session's past.
 * The seeded runs mix those.
 */
function keyOf({ snapshot: { value, context } }: Place, firstPolicy: Policy): string {
  const { finding, readings, request, run, unseenEdit, policy, handledDisk, drift } = context;
  if (value === "stopped") return value;
  if (policy.autoSync !== firstPolicy.autoSync) return JSON.stringify([value.session.work, "flipped"]);
  const present = [
    value,
    finding.reason,
    finding.state === "drift" && readings.syncBlocked,
    run?.by,
    unseenEdit,
    "holder" in finding,
  ];
  if (request === "remove" || run?.action === "remove") return JSON.stringify([value, "removal"]);
  if (request !== null) return JSON.stringify([present, request]);
  if (context.unseenGraphChange) return JSON.stringify([value.session.work, "graph changed"]);
  if (context.queryWaiting) return JSON.stringify([value, finding.reason, "query"]);
  const tried = handledDisk === ANY_DISK ? ANY_DISK : handledDisk !== null && handledDisk === drift?.diskKey;
  const affordable = context.automaticRuns < policy.maxSyncsPerSession;
  const automatic = affordable && [context.starting, tried, Math.min(context.churn.overruns, 2)];
  return JSON.stringify([present, context.retries, automatic]);
}

/** Walks every edge of the graph's two regions, and returns a shortest path for each different way in which the machine reacts to an event. */
export function explore(policy: Policy) {
  const walker = createWalker(policy);
  const places = new Map<string, Place>();
  const reactions = new Map<string, Place>();
  const isFirstOfItsKind = (place: Place) => reactions.get(place.taken.join()) === place;
  let edges = 0;

  const logic = {
    getInitialSnapshot: () => walker.start,
    transition(from: Place, stimulus: Stimulus) {
      const place = walker.step(from, stimulus);
      edges += 1;
      if (!reactions.has(place.taken.join())) reactions.set(place.taken.join(), place);
      return place;
    },
  };
  const model = new TestModel(logic, {
    // A shortest path to each state would skip most edges, so the first edge of each kind is a state of its own.
    serializeState: (place) => keyOf(place, policy) + (isFirstOfItsKind(place) ? place.taken.join() : ""),
    serializeEvent: ({ type }) => type,
    events(place: Place) {
      const key = keyOf(place, policy);
      if (places.has(key) || place.snapshot.status === "done") return [];
      places.set(key, place);
      return [
        ...enabledStimuli(place.snapshot).filter((each) => !isForEngine(each)),
        flipAutoSync(place.history.policy),
      ];
    },
  });
  const paths = model.getShortestPaths({ toState: isFirstOfItsKind });
  const taken = new Set([...reactions.values()].flatMap((place) => place.taken));
  return { walker, paths, places: [...places.values()], taken, edges };
}
