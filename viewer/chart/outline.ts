// What a picture of the machine shows: which states are drawn or only listed, and which arrows join them.
import type { AnyStateNode } from "xstate";
import {
  allStates,
  allTransitions,
  isWithin,
  type Transition,
  targetOf,
  transitionName,
  transitionsOf,
} from "../../src/trace/chart.ts";
import type { Taken, TraceStep } from "../../src/trace/format.ts";

/** All the transitions from one state to another, drawn as one. */
export interface Arrow {
  id: string;
  source: AnyStateNode;
  target: AnyStateNode;
  /** A rule of a parent, which applies in any of its states. It starts at a mark beside its target. */
  fromAny: boolean;
  transitions: Transition[];
}

export const childrenOf = (state: AnyStateNode): AnyStateNode[] => Object.values(state.states);

const isInside = (state: AnyStateNode, parent: AnyStateNode) => isWithin(state.parent, parent);

export const arrowId = (transition: Transition) => `${transition.source.key}>${targetOf(transition)?.key}`;

function arrowsIn(region: AnyStateNode): Arrow[] {
  return [...Map.groupBy(allTransitions(), arrowId)].flatMap(([id, transitions]) => {
    const [first] = transitions;
    const target = first && targetOf(first);
    if (!first || !target || !isInside(target, region)) return [];
    return [{ id, source: first.source, target, fromAny: !isInside(first.source, region), transitions }];
  });
}

const regions = allStates().filter(({ parent }) => parent?.type === "parallel");

/** A region in which no state leads to another needs no arrows, and is a list. */
export const LISTED_REGIONS = regions.filter((region) => arrowsIn(region).every(({ fromAny }) => fromAny));
export const DRAWN_REGIONS = regions.filter((region) => !LISTED_REGIONS.includes(region));
export const regionOf = (state: AnyStateNode | undefined) => regions.find((region) => isWithin(state, region));
export const ARROWS = DRAWN_REGIONS.flatMap(arrowsIn);

/** States in no region, such as the final one. */
export const OUTER_STATES = allStates().filter(
  (state) => childrenOf(state).length === 0 && !regions.some((region) => isInside(state, region)),
);

/** The transitions that apply in a state: its own, then those of its parents that it does not override. */
export function transitionsIn(state: AnyStateNode): Transition[] {
  const own = transitionsOf(state);
  const overridden = ({ eventType }: Transition) => own.some((each) => each.eventType === eventType && !each.guard);
  return [...own, ...(state.parent ? transitionsIn(state.parent).filter((each) => !overridden(each)) : [])];
}

const STATES = new Map(allStates().map((state) => [state.key, state]));
const TRANSITIONS = new Map(allTransitions().map((transition) => [transitionName(transition), transition]));

export const stateNamed = (name = "") => STATES.get(name);
export const transitionNamed = (name: string) => TRANSITIONS.get(name);
export const transitionsNamed = (recorded: Taken[] = []): Transition[] =>
  recorded.flatMap(({ transition }) => transitionNamed(transition) ?? []);

/** The innermost of these states. */
export const leavesNamed = (names: string[]): AnyStateNode[] =>
  names.flatMap((name) => stateNamed(name) ?? []).filter((state) => childrenOf(state).length === 0);

/** The drawn region that a step is about: the first to take up its event, whatever others then made of that. */
export function subjectOf({ taken, refused }: Pick<TraceStep, "taken" | "refused">): AnyStateNode | undefined {
  const reacting = transitionsNamed([...taken, ...(refused ?? [])]).flatMap(({ source }) => regionOf(source) ?? []);
  return reacting.find((region) => DRAWN_REGIONS.includes(region)) ?? DRAWN_REGIONS[0];
}
