// A transition's guard as a list of conditions, all of which must be true.
import { type Guard, guardOf, isOr, namedGuards, rivalsOf, type Transition } from "../../src/trace/chart.ts";

export function conditionsOf(transition: Transition): Guard[] {
  const guard = guardOf(transition);
  if (guard === undefined) return [];
  return typeof guard === "string" || "type" in guard || isOr(guard) ? [guard] : guard.guards;
}

/** The conditions that set a transition apart from its rivals: those that the fewest of them share. */
export function distinctiveConditions(transition: Transition): Guard[] {
  const names = (guard: Guard) => namedGuards(guard).map(({ type }) => type);
  const all = rivalsOf(transition).flatMap(conditionsOf).flatMap(names);
  const uses = (condition: Guard) =>
    Math.min(...names(condition).map((name) => all.filter((each) => each === name).length));
  const conditions = conditionsOf(transition);
  const fewest = Math.min(...conditions.map(uses));
  return conditions.filter((condition) => uses(condition) === fewest);
}
