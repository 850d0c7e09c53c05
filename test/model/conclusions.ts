// Reads the viewer's "Why" as a user would, and holds each claim in it against the snapshot that followed.
import { strict as assert } from "node:assert";
import { allTransitions, targetOf, transitionName } from "../../src/trace/chart.ts";
import type { RecordedStep } from "../../src/trace/recorder.ts";
import { conclusionOf } from "../../viewer/conclusion.ts";
import { decidingGuard } from "../../viewer/deciding-guard.ts";

const TARGETS = new Map(allTransitions().map((each) => [transitionName(each), targetOf(each)?.key]));

function checkStep(step: RecordedStep, before: RecordedStep): void {
  const { active, taken } = step;
  const decision = decidingGuard(step);
  const text = conclusionOf(step, decision);
  const entered = taken.flatMap(({ transition }) => TARGETS.get(transition) ?? []);
  const holds = (claim: boolean) => assert.ok(claim, `Broken: "${text}" agrees with ${step.event} → ${active}`);

  holds(text !== "" && !text.includes("undefined"));
  for (const [, first, last = first] of text.matchAll(/went to (\w+)(?:, and on to (\w+))?/g)) {
    holds(entered.includes(first) && active.includes(last));
  }
  for (const [, state] of text.matchAll(/did not go to (\w+)/g)) holds(![...entered, ...active].includes(state));
  holds(text.includes("ignored") === (taken.length === 0));
  if (/ignored|no state changed/.test(text)) holds(`${active}` === `${before.active}`);
  if (decision) holds(decision.guards.length > 0);
}

export function checkConclusions(steps: readonly RecordedStep[]): void {
  for (let index = 1; index < steps.length; index++) checkStep(steps[index], steps[index - 1]);
}
