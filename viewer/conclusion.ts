// The sentence that ends "Why": where a step led. It is made from what was taken, so it cannot contradict the chart.
import { type Transition, targetOf } from "../src/trace/chart.ts";
import type { TraceStep } from "../src/trace/format.ts";
import { leavesNamed, regionOf, transitionsNamed } from "./chart/outline.ts";
import type { Decision } from "./deciding-guard.ts";

/** Such as "to deciding, and on to resting". Undefined for a transition that changes no state. */
function route(transition: Transition | undefined, { active }: TraceStep): string | undefined {
  const target = transition && targetOf(transition);
  if (!target) return undefined;
  if (active.includes(target.key)) return `to ${target.key}`;
  const end = leavesNamed(active).find((state) => regionOf(state) === regionOf(target));
  return `to ${target.key}, and on to ${end?.key}`;
}

/** A rule in its own words, and where it led. */
function byRule(transition: Transition, step: TraceStep): string {
  const way = route(transition, step);
  return `${transition.description ?? ""}${way ? ` It went ${way}.` : ""}`;
}

function ofMiss({ transition, instead }: Decision, step: TraceStep): string {
  const missed = targetOf(transition)?.key;
  const entered = transitionsNamed(step.taken).map((each) => targetOf(each)?.key);
  // Two rules can have one target, as a retry and a last look both go to checking.
  if (missed === undefined || entered.includes(missed) || step.active.includes(missed)) {
    return instead ? `So a later rule applied. ${byRule(instead, step)}` : "So no state changed.";
  }
  const way = route(instead, step);
  return `So it did not go to ${missed}.${way ? ` It went ${way}.` : ""}`;
}

export function conclusionOf(step: TraceStep, decision: Decision | undefined): string {
  const taken = transitionsNamed(step.taken);
  const rule = taken.findLast(targetOf) ?? taken[0];
  if (step.event === "start") return "Each region is in its first state.";
  if (!rule) return decision ? "So the event was ignored." : "The event was ignored.";
  if (!decision) return byRule(rule, step);
  if (!decision.allowed) return ofMiss(decision, step);
  const way = route(decision.transition, step);
  return way ? `So it went ${way}.` : byRule(decision.transition, step);
}
