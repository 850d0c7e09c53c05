// The machine as Mermaid source. Transitions with no target are left to the table, and parallel arrows are drawn as one.
import type { AnyStateNode } from "xstate";
import { lifecycle } from "../../machines/lifecycle.ts";
import { allTransitions, eventName, guardOf, guardText, type Transition, targetOf } from "../../src/trace/chart.ts";

const LABEL_WIDTH = 17;
/** Keeps the picture narrow enough for a page. */
const DIRECTIONS: Record<string, string> = { verdict: "LR" };

/** An arrow from a state into its own children starts at a box of this name. */
const anyStateIn = ({ key }: AnyStateNode) => `any_${key}`;

function wrapped(text: string): string {
  return text.replace(new RegExp(`(.{1,${LABEL_WIDTH}}|\\S+)(?: |$)`, "g"), "$1<br/>").replace(/<br\/>$/, "");
}

function label(transition: Transition): string {
  const guard = guardText(guardOf(transition));
  return eventName(transition.eventType) + (guard && `<br/>${wrapped(`[${guard}]`)}`);
}

/** Each arrow is declared in the state that holds both of its ends. */
function arrowsIn(scope: AnyStateNode): string[] {
  const labels = new Map<string, string[]>();
  for (const transition of allTransitions()) {
    const { source } = transition;
    const target = targetOf(transition);
    if (target?.parent !== scope) continue;
    const arrow = `${source === scope ? anyStateIn(scope) : source.key} --> ${target.key}`;
    labels.set(arrow, [...(labels.get(arrow) ?? []), label(transition)]);
  }
  return [...labels].map(([arrow, texts]) => `${arrow}: ${texts.join(",<br/>")}`);
}

function inside(state: AnyStateNode): string[] {
  const children = Object.values(state.states).map(declare);
  if (state.type === "parallel") return children.flatMap((lines, index) => (index > 0 ? ["--", ...lines] : lines));
  const arrows = arrowsIn(state);
  const fromAny = arrows.some((arrow) => arrow.startsWith(anyStateIn(state)));
  return [
    ...(state.key in DIRECTIONS ? [`direction ${DIRECTIONS[state.key]}`] : []),
    ...(fromAny ? [`state "by default" as ${anyStateIn(state)}`] : []),
    `[*] --> ${state.config.initial}`,
    ...arrows,
    // Mermaid puts a state where it is mentioned last.
    ...children.flat(),
  ];
}

function declare(state: AnyStateNode): string[] {
  if (Object.keys(state.states).length === 0) return [state.key];
  return [`state ${state.key} {`, ...inside(state).map((line) => `  ${line}`), "}"];
}

export function mermaidSource(): string {
  return `stateDiagram-v2\n${inside(lifecycle.root)
    .map((line) => `  ${line}\n`)
    .join("")}`;
}
