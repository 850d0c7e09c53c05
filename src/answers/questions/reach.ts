// Follows callers outwards, for `impact` and `path`. A chain is as certain as its weakest link.
import type { Binder } from "../binding/binder.ts";
import type { Entity } from "../binding/entity.ts";
import type { Use } from "../question.ts";
import { userOf } from "./hits.ts";
import { isCaller, type Link, ordered, references } from "./references.ts";
import { locationOf, rowOf } from "./rows.ts";
import { isInTest } from "./test-files.ts";

export interface Step {
  link: Link;
  depth: number;
  /** Why the chain from here to the start is only possible. */
  reason?: string;
  /** The step by which the link's target was reached. */
  next?: Step;
}

export interface Reach {
  /** Each use once: by a sure chain if there is one, and by the shortest of those. */
  steps: Step[];
  /** The search was stopped before it had followed every function. */
  isCut: boolean;
  /** There are callers beyond the depth that was asked for. */
  goesOn: boolean;
}

export function reach(
  start: Entity[],
  mostDepth: number,
  binder: Binder,
  isGoal: (step: Step) => boolean = () => false,
): Reach {
  const { weighedHits, followedLinks, followedFunctions } = binder.project.budgets;
  const known = new Map<Entity | undefined, Link[]>();
  const steps = new Map<Link, Step>();
  const result = { isCut: false, goesOn: false };
  let [weighed, followed] = [0, 0];

  /** Undefined stands for the start. */
  function linksOf(entity: Entity | undefined): Link[] {
    const cached = known.get(entity);
    if (cached) return cached;
    result.isCut ||= weighed > weighedHits || followed > followedLinks || known.size > followedFunctions;
    const found = result.isCut ? undefined : references(entity ? [entity] : start, binder);
    const links = ordered(found?.links.filter(isCaller) ?? []);
    weighed += found?.weighed ?? 0;
    followed += links.length;
    known.set(entity, links);
    return links;
  }

  for (const sureOnly of [true, false]) {
    const visited = new Set(start);
    const queue: { entity?: Entity; via?: Step }[] = [{}];
    for (const { entity, via } of queue) {
      for (const link of linksOf(entity)) {
        if (sureOnly && link.reason) continue;
        const step: Step = { link, depth: (via?.depth ?? 0) + 1, reason: link.reason ?? via?.reason, next: via };
        if (!steps.has(link)) steps.set(link, step);
        if (isGoal(step)) return { ...result, steps: [step] };
        const user = userOf(link);
        if (!user || visited.has(user)) continue;
        visited.add(user);
        if (step.depth < mostDepth) queue.push({ entity: user, via: step });
        else result.goesOn ||= !isInTest(link);
      }
    }
  }
  return { ...result, steps: [...steps.values()] };
}

export const CUT_NOTE =
  "The search was stopped early, because so many functions are involved: deeper callers are missing.";

/** A step as a row. Its `definition` is the one at the end of its chain. */
export function stepRow(step: Step, asked: Map<Entity, number>, reason = step.reason): Use {
  let first = step;
  while (first.next) first = first.next;
  const { definition } = rowOf(first.link, asked);
  return { ...rowOf(step.link, asked, reason), definition, target: locationOf(step.link.targets[0] as Entity) };
}
