import { createHash } from "node:crypto";
import { allStates, allTransitions, guardOf, guardText, targetOf, transitionName } from "./chart.ts";

/** Differs whenever a state, an event, a guard's name or a target does. Rewording a description keeps it. */
export function chartFingerprint(): string {
  const states = allStates().map(({ path }) => path);
  const transitions = allTransitions().map((each) => [
    transitionName(each),
    guardText(guardOf(each)),
    targetOf(each)?.key,
  ]);
  return createHash("sha256")
    .update(JSON.stringify([states, transitions]))
    .digest("hex")
    .slice(0, 12);
}
