// Follows callers outwards, for `impact` and `path`. A chain is as certain as its weakest link.
import type { Binder } from "../binding/binder.ts";
import type { Entity } from "../binding/project.ts";
import { type Link, linksTo, Uses, userOf } from "./links.ts";

/** A search stops at the first of these, which takes a few seconds. */
const MOST_USES = 500_000;
const MOST_LINKS = 40_000;
const MOST_FUNCTIONS = 4_000;

const TEST_FILE =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e|testdata)\/|(?:^|\/)(?:test_[^/]*|tests|conftest)\.py$|[._-](?:test|spec)s?(?:-d)?\.\w+$|[a-z0-9](?:Tests?|IT|Spec)\.(?:java|kt|scala|cs|swift|php)$/;
/** `django/test/client.py` and `src/main/java/…/test/` are libraries for tests. */
const TEST_LIBRARY = /(?:^|\/)src\/main\//;

export interface Step {
  link: Link;
  depth: number;
  /** Why the chain from here to the start is only possible. */
  reason?: string;
  /** The step by which the link's target was reached. */
  next?: Step;
}

export function isInTest({ use }: Link): boolean {
  if (TEST_FILE.test(use.file.path) && !TEST_LIBRARY.test(use.file.path)) return true;
  for (let owner = use.file.ownerOf(use.scope); owner; owner = use.file.ownerOf(owner.scope))
    if (owner.test) return true;
  return false;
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
  const uses = new Uses(binder);
  const known = new Map<Entity | undefined, Link[]>([[undefined, linksTo(start, binder, uses).links]]);
  const steps = new Map<Link, Step>();
  const result = { isCut: false, goesOn: false };
  let looked = 0;

  function linksOf(entity: Entity | undefined): Link[] {
    const cached = known.get(entity);
    if (cached || !entity) return cached ?? [];
    result.isCut ||= uses.count > MOST_USES || looked > MOST_LINKS || known.size > MOST_FUNCTIONS;
    const links = result.isCut ? [] : linksTo([entity], binder, uses).links;
    looked += links.length;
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
        const user = userOf(link.use);
        if (!user || visited.has(user)) continue;
        visited.add(user);
        if (step.depth < mostDepth) queue.push({ entity: user, via: step });
        else result.goesOn ||= !isInTest(link);
      }
    }
  }
  return { ...result, steps: [...steps.values()] };
}
