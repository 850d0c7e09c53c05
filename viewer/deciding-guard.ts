// Of all the guards that were asked in one step, picks the one that a reader would call the reason.
import {
  allTransitions,
  type Guard,
  isOr,
  namedGuards,
  rivalsOf,
  type Transition,
  transitionName,
} from "../src/trace/chart.ts";
import type { Taken, TraceStep } from "../src/trace/format.ts";
import { conditionsOf, distinctiveConditions } from "./chart/conditions.ts";
import { LISTED_REGIONS } from "./chart/outline.ts";

export interface Decision {
  /** The transition that these guards allowed or prevented. */
  transition: Transition;
  allowed: boolean;
  guards: string[];
}

type Answers = Taken["guards"];

/** How much a decision tells. The highest of a step is shown, and of equals the last. */
const INTEREST = { nothingToDo: 0, verdict: 1, nearMiss: 2, eitherOr: 3, allowed: 4 };

export const transitionNamed = (name: string) => allTransitions().find((each) => transitionName(each) === name);

function isTrue(guard: Guard, answers: Answers): boolean {
  if (typeof guard === "string" || "type" in guard) return namedGuards(guard).every(({ type }) => answers[type]);
  return guard.guards[isOr(guard) ? "some" : "every"]((part) => isTrue(part, answers));
}

function decision(transition: Transition, conditions: Guard[], answers: Answers, allowed: boolean): Decision {
  const names = conditions.flatMap(namedGuards).map(({ type }) => type);
  return { transition, allowed, guards: names.filter((name) => answers[name] === allowed) };
}

/** Of transitions that were all refused, the one that got furthest through its conditions, and where it stopped. */
function nearestMiss(refused: Transition[], answers: Answers) {
  const misses = refused.map((transition) => {
    const conditions = conditionsOf(transition);
    const passed = conditions.findIndex((each) => !isTrue(each, answers));
    const trueInAll = conditions.filter((each) => isTrue(each, answers)).length;
    return { ...decision(transition, conditions.slice(passed, passed + 1), answers, false), passed, trueInAll };
  });
  return misses.sort((a, b) => a.passed - b.passed || a.trueInAll - b.trueInAll).at(-1);
}

function decisionOf({ transition: name, guards }: Taken): (Decision & { interest: number })[] {
  const transition = transitionNamed(name);
  if (!transition) return [];
  const ofVerdict = LISTED_REGIONS.includes(transition.source);
  if (transition.guard) {
    const interest = ofVerdict ? INTEREST.verdict : INTEREST.allowed;
    return [{ ...decision(transition, distinctiveConditions(transition), guards, true), interest }];
  }
  const rivals = rivalsOf(transition);
  const miss = nearestMiss(rivals.slice(0, rivals.indexOf(transition)), guards);
  if (!miss || ofVerdict) return [];
  const interest = rivals.length === 2 ? INTEREST.eitherOr : miss.passed > 0 ? INTEREST.nearMiss : INTEREST.nothingToDo;
  return [{ ...miss, interest }];
}

/** Undefined where no guard had a say. */
export function decidingGuard({ taken, refused = [] }: TraceStep): Decision | undefined {
  if (taken.length > 0)
    return taken
      .flatMap(decisionOf)
      .sort((a, b) => a.interest - b.interest)
      .at(-1);
  const transitions = refused.flatMap(({ transition }) => transitionNamed(transition) ?? []);
  return nearestMiss(transitions, Object.assign({}, ...refused.map(({ guards }) => guards)));
}
