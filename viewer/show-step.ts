// Shows one step in words: what the user saw, and why the machine did what it did.
import { guardOf, guardText, rivalsOf, type Transition, targetOf } from "../src/trace/chart.ts";
import type { Taken, TraceStep } from "../src/trace/format.ts";
import { stateNamed, transitionNamed } from "./chart/outline.ts";
import { conclusionOf } from "./conclusion.ts";
import { decidingGuard } from "./deciding-guard.ts";
import { byId, element } from "./dom.ts";
import { eventMeaning, guardMeaning } from "./meanings.ts";

/** The innermost of these states, and any that this chart does not know. */
export function stateNames(active: string[]): string {
  return active.filter((name) => Object.keys(stateNamed(name)?.states ?? {}).length === 0).join(" + ");
}

const answer = (name: string, isTrue: boolean) =>
  element("span", { className: isTrue ? "true" : "false" }, `${name}\u00a0${isTrue ? "✓" : "✗"}`);

const arrow = (transition: Transition) => `→ ${targetOf(transition)?.key ?? "stay"}`;

function markedGuard(transition: Transition, answers: Taken["guards"]): (Node | string)[] {
  return guardText(guardOf(transition))
    .split(/(\w+)/)
    .map((word) => (Object.hasOwn(answers, word) ? answer(word, answers[word] === true) : word));
}

function reason(step: TraceStep): HTMLElement[] {
  const decision = decidingGuard(step);
  const { guards = [], allowed = false } = decision ?? {};
  return [
    ...guards.map((name) => element("p", {}, answer(name, allowed), ` ${guardMeaning(name, allowed)}`)),
    element("p", {}, conclusionOf(step, decision)),
  ];
}

function taken({ transition: name }: Taken): HTMLElement {
  const transition = transitionNamed(name);
  const rule = element("b", {}, transition ? `${name} ${arrow(transition)}` : name);
  return element("li", {}, rule, ` · ${transition?.description ?? ""}`);
}

const guardLine = (transition: Transition, answers: Taken["guards"]) =>
  element("li", {}, ...markedGuard(transition, answers), ` ${arrow(transition)}`);

/** A line for the transition and for each rival before it, with what their guards answered. */
function guardsAsked({ transition: name, guards }: Taken): HTMLElement[] {
  const transition = transitionNamed(name);
  if (!transition) return [];
  const asked = rivalsOf(transition).slice(0, rivalsOf(transition).indexOf(transition) + 1);
  return asked.flatMap((each) => (each.guard ? guardLine(each, guards) : []));
}

function guardRefused({ transition: name, guards }: Taken): HTMLElement[] {
  const transition = transitionNamed(name);
  return transition ? [guardLine(transition, guards)] : [];
}

/** Another chart's rules have other numbers and meanings, so they are shown only as they were recorded. */
function asRecorded({ transition, guards }: Taken): HTMLElement {
  const answers = Object.entries(guards).flatMap(([name, isTrue]) => [" ", answer(name, isTrue)]);
  return element("li", {}, element("b", {}, transition), ...answers);
}

export function showStep(step: TraceStep, sameChart: boolean): void {
  byId("chip").textContent = step.chip;
  byId("advice").textContent = step.panel ?? "";
  byId("panel").hidden = !step.panel;
  byId("notices").replaceChildren(...step.notices.map((notice) => element("li", {}, notice)));
  byId("event").textContent = step.event;
  byId("active").textContent = stateNames(step.active);
  byId("event-meaning").textContent = eventMeaning(step.event);
  byId("other-chart").hidden = sameChart;
  byId("reason").replaceChildren(...(sameChart ? reason(step) : []));
  byId("taken").replaceChildren(...step.taken.map(sameChart ? taken : asRecorded));
  const asked = sameChart ? [...step.taken.flatMap(guardsAsked), ...(step.refused ?? []).flatMap(guardRefused)] : [];
  byId("guards").replaceChildren(...asked);
  byId("all-guards").hidden = asked.length === 0;
}
