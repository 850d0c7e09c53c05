// The chart on the page: an overview of all states, with the transitions of one state in full.
// That is the active one, unless the user has picked another.
import type { AnyStateNode } from "xstate";
import { targetOf } from "../../src/trace/chart.ts";
import type { TraceStep } from "../../src/trace/format.ts";
import { transitionNamed } from "../deciding-guard.ts";
import { byId, element } from "../dom.ts";
import { chipWord } from "../legend.ts";
import { createCamera } from "./camera.ts";
import { showLabels, transitionText } from "./labels.ts";
import { arrowId, childrenOf, LISTED_REGIONS, OUTER_STATES, stateNamed, transitionsIn } from "./outline.ts";

type Shown = Pick<TraceStep, "active" | "taken">;

const all = <Kind extends HTMLElement | SVGElement>(selector: string) => [...document.querySelectorAll<Kind>(selector)];
const shapeOf = ({ key }: AnyStateNode) => document.querySelector<SVGGElement>(`#drawing [data-state="${key}"]`);

function listedState(state: AnyStateNode): HTMLElement {
  const word = chipWord(state);
  const button = element("button", { className: "state" }, state.key, word && element("small", {}, ` = ${word}`));
  button.dataset.state = state.key;
  return button;
}

function showTransitions(states: AnyStateNode[]): void {
  const items = [...new Set(states.toReversed().flatMap(transitionsIn))].map((each) => {
    const target = targetOf(each);
    const rule = element("b", {}, `${transitionText(each)}${target ? ` → ${target.key}` : ""}`);
    return element("li", {}, rule, element("div", {}, each.description ?? ""));
  });
  byId("transitions-of").textContent = `Transitions of ${states.map(({ key }) => key).join(" and ")}`;
  byId("transitions").replaceChildren(...items);
}

export function createChart() {
  byId("listed").append(
    ...LISTED_REGIONS.flatMap((region) => [element("b", {}, region.key), ...childrenOf(region).map(listedState)]),
    ...OUTER_STATES.map((state) => Object.assign(listedState(state), { className: "state outer" })),
  );
  const camera = createCamera();
  let shown: Shown = { active: [], taken: [] };
  let caption: string | undefined;
  let picked: AnyStateNode | undefined;

  function draw(): void {
    const active = shown.active.flatMap((name) => stateNamed(name) ?? []);
    const inFocus = picked ? [picked] : active.filter((state) => childrenOf(state).length === 0);
    const main = inFocus.findLast(shapeOf) ?? inFocus.at(-1);
    const transitions = inFocus.flatMap(transitionsIn);
    const taken = picked ? [] : shown.taken.flatMap(({ transition }) => transitionNamed(transition) ?? []);

    for (const shape of all(".state")) {
      shape.classList.toggle("active", shown.active.includes(shape.dataset.state ?? ""));
      shape.ariaPressed = `${shape.dataset.state === picked?.key}`;
    }
    for (const arrow of all(".arrow")) {
      const among = (some: typeof taken) => some.map(arrowId).includes(arrow.dataset.arrow ?? "");
      arrow.classList.toggle("open", among(transitions));
      arrow.classList.toggle("taken", among(taken));
      if (among(transitions) || among(taken)) arrow.parentNode?.append(arrow);
    }
    const description = main ? [element("b", {}, main.key), `: ${main.description ?? ""}`] : [];
    byId("caption").replaceChildren(...(caption && !picked ? [element("b", {}, caption)] : description));
    showTransitions(inFocus);
    camera.follow((main && shapeOf(main)?.getBBox()) ?? undefined);
    showLabels(transitions, camera.view());
  }

  for (const shape of all<HTMLElement>(".state")) {
    const state = stateNamed(shape.dataset.state);
    shape.onclick = () => {
      picked = picked === state ? undefined : state;
      draw();
    };
    if (shape instanceof HTMLButtonElement) continue;
    Object.assign(shape, { role: "button", tabIndex: 0 });
    shape.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      shape.dispatchEvent(new MouseEvent("click"));
    };
  }
  const zooms = { "zoom-in": () => camera.zoomBy(1), "zoom-out": () => camera.zoomBy(-1), "zoom-all": camera.showAll };
  for (const [id, change] of Object.entries(zooms)) {
    byId(id).onclick = () => {
      change();
      draw();
    };
  }
  new ResizeObserver(draw).observe(byId("frame"));

  return function showChart(step: Shown, storyCaption?: string): void {
    [shown, caption, picked] = [step, storyCaption, undefined];
    draw();
  };
}
