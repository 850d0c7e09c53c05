// Shows one step: in the picture, as the user saw it, and as the guards decided it.
import {
  allTransitions,
  guardOf,
  guardText,
  rivalsOf,
  type Transition,
  targetOf,
  transitionName,
} from "../src/trace/chart.ts";
import type { Taken, TraceStep } from "../src/trace/format.ts";
import { byId, element } from "./dom.ts";

const CONTAINERS = ["session", "verdict", "work", "listening"];
const TRANSITIONS = new Map(allTransitions().map((each) => [transitionName(each), each]));

export const stateNames = ({ active }: TraceStep) => active.filter((name) => !CONTAINERS.includes(name)).join(" + ");

function markPicture({ active, taken }: TraceStep): void {
  const picture = byId("picture");
  const arrows = taken.flatMap(({ transition }) => {
    const found = TRANSITIONS.get(transition);
    // Mermaid names an arrow by its ends. A parent's rule starts at its "by default" box.
    return found ? ["", "any_"].map((box) => `e:${box}${found.source.key}>${targetOf(found)?.key}`) : [];
  });
  for (const node of picture.querySelectorAll<SVGElement>(".node")) {
    node.classList.toggle("active", active.includes(node.dataset.id ?? ""));
  }
  for (const arrow of picture.querySelectorAll<SVGElement>(".transition")) {
    for (const part of picture.querySelectorAll(`[data-id="${arrow.dataset.id}"]`)) {
      part.classList.toggle("taken", arrows.includes(arrow.dataset.ast ?? ""));
    }
  }
}

function markedGuard(transition: Transition, answers: Taken["guards"]): (Node | string)[] {
  return guardText(guardOf(transition))
    .split(/(\w+)/)
    .map((word) => {
      if (!Object.hasOwn(answers, word)) return word;
      const holds = answers[word];
      return element("span", { className: holds ? "holds" : "fails" }, `${word}\u00a0${holds ? "✓" : "✗"}`);
    });
}

function explanation({ transition: name, guards }: Taken): HTMLElement[] {
  const transition = TRANSITIONS.get(name);
  if (!transition) return [];
  const arrow = (each: Transition) => `→ ${targetOf(each)?.key ?? "stay"}`;
  const rivals = rivalsOf(transition);
  // A report names its own verdict, so the other five need no mention.
  const passedOver = transition.eventType === "JUDGED" ? [] : rivals.slice(0, rivals.indexOf(transition));
  const item = element(
    "li",
    {},
    element("b", {}, `${name} ${arrow(transition)}`),
    element("div", {}, transition.description ?? ""),
    element("div", { className: "guard" }, ...markedGuard(transition, guards)),
    ...passedOver.map((rival) => element("small", {}, `not ${arrow(rival)}: `, ...markedGuard(rival, guards))),
  );
  return [item];
}

export function showStep(step: TraceStep): void {
  markPicture(step);
  byId("chip").textContent = step.chip;
  byId("notices").replaceChildren(...step.notices.map((notice) => element("li", {}, notice)));
  byId("event").textContent = step.event;
  byId("active").textContent = stateNames(step);
  byId("taken").replaceChildren(...step.taken.flatMap(explanation));
}
