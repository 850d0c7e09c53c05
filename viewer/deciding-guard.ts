// Of all the guards that were asked in one step, picks the one that a reader would call the reason.
import type { AnyStateNode } from "xstate";
import { type Guard, isOr, namedGuards, rivalsOf, type Transition, targetOf } from "../src/trace/chart.ts";
import type { Taken, TraceStep } from "../src/trace/format.ts";
import { conditionsOf, distinctiveConditions } from "./chart/conditions.ts";
import { LISTED_REGIONS, regionOf, subjectOf, transitionNamed, transitionsNamed } from "./chart/outline.ts";

export interface Decision {
  /** The transition that these guards allowed or prevented. */
  transition: Transition;
  allowed: boolean;
  guards: string[];
  /** The rival that was taken in place of one that was prevented. */
  instead?: Transition;
}

type Answers = Taken["guards"];

/** How much a decision tells. The highest of a step is shown, and of equals the last. */
const INTEREST = { otherRegion: 0, verdict: 1, nearMiss: 2, eitherOr: 3, allowed: 4 };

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

function decisionOf({ transition: name, guards }: Taken, subject?: AnyStateNode): (Decision & { interest: number })[] {
  const transition = transitionNamed(name);
  if (!transition) return [];
  const region = regionOf(transition.source) ?? subject;
  const ofVerdict = LISTED_REGIONS.includes(transition.source);
  if (transition.guard) {
    const interest = ofVerdict ? INTEREST.verdict : region === subject ? INTEREST.allowed : INTEREST.otherRegion;
    return [{ ...decision(transition, distinctiveConditions(transition), guards, true), interest }];
  }
  const rivals = rivalsOf(transition);
  const miss = nearestMiss(rivals.slice(0, rivals.indexOf(transition)), guards);
  if (!miss || ofVerdict) return [];
  if (rivals.length === 2) return [{ ...miss, instead: transition, interest: INTEREST.eitherOr }];
  // When all has gone well and no rule came near, none of the many false guards is the reason.
  const isFailure = transition.eventType.startsWith("xstate.error");
  return miss.passed > 0 || isFailure ? [{ ...miss, instead: transition, interest: INTEREST.nearMiss }] : [];
}

/** Undefined where no guard stands out. */
export function decidingGuard(step: TraceStep): Decision | undefined {
  const { taken, refused = [] } = step;
  const subject = subjectOf(step);
  const decisions = taken.flatMap((each) => decisionOf(each, subject)).sort((a, b) => a.interest - b.interest);
  if (decisions.length > 0 || transitionsNamed(taken).some(targetOf)) return decisions.at(-1);
  return nearestMiss(transitionsNamed(refused), Object.assign({}, ...refused.map(({ guards }) => guards)));
}
