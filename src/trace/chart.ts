// Names for the parts of the statechart, shared by traces, the generated documents, the viewer and the tests.
import { type AnyStateNode, type AnyTransitionDefinition, or } from "xstate";
import { lifecycle } from "../../machines/lifecycle.ts";

export type Transition = AnyTransitionDefinition;

/** A name, a name with parameters, or one of XState's combinators. */
export type Guard = string | { type: string; params?: unknown } | Combination;
type Combination = { check: unknown; guards: Guard[] };

/** The chart uses `and` and `or`. Bundlers rename functions, so they are told apart by identity. */
export const isOr = ({ check }: Combination) => check === (or([]) as unknown as Combination).check;

/** Every state under `parent`, in the order of the source. */
export function allStates(parent: AnyStateNode = lifecycle.root): AnyStateNode[] {
  return Object.values(parent.states).flatMap((state) => [state, ...allStates(state)]);
}

/** By id, since a machine that was given its actors has state nodes of its own. */
export const isWithin = (state: AnyStateNode | undefined, outer: AnyStateNode): boolean =>
  state !== undefined && (state.id === outer.id || isWithin(state.parent, outer));

export const transitionsOf = (state: AnyStateNode): Transition[] => [...state.transitions.values()].flat();

export const allTransitions = (): Transition[] => allStates().flatMap(transitionsOf);

/** The transitions that compete for the same event in the same state. The first whose guard holds is taken. */
export const rivalsOf = ({ source, eventType }: Transition): Transition[] => source.transitions.get(eventType) ?? [];

export function eventName(type: string): string {
  return type
    .replace(/^xstate\.done\.actor\.(.*)/, "$1 done")
    .replace(/^xstate\.error\.actor\.(.*)/, "$1 failed")
    .replace(/^xstate\.after\.(\w+).*/, "after $1")
    .replace("xstate.init", "start");
}

/** Such as "deciding: DECIDE #2". */
export function transitionName(transition: Transition): string {
  const rivals = rivalsOf(transition);
  const rank = rivals.length > 1 ? ` #${rivals.indexOf(transition) + 1}` : "";
  return `${transition.source.key}: ${eventName(transition.eventType)}${rank}`;
}

export const guardOf = (transition: Transition) => transition.guard as Guard | undefined;

export const targetOf = (transition: Transition): AnyStateNode | undefined => transition.target?.[0];

/** The single guards inside a compound one. */
export function namedGuards(guard: Guard | undefined): { type: string; params?: unknown }[] {
  if (guard === undefined) return [];
  if (typeof guard === "string") return [{ type: guard }];
  return "type" in guard ? [guard] : guard.guards.flatMap(namedGuards);
}

/** Such as "canSync and (syncOnStart or autoSync)". */
export function guardText(guard: Guard | undefined, nested = false): string {
  if (guard === undefined || typeof guard === "string") return guard ?? "";
  if ("type" in guard) return guard.type;
  const text = guard.guards.map((part) => guardText(part, true)).join(isOr(guard) ? " or " : " and ");
  return nested ? `(${text})` : text;
}
