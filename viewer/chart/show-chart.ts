// The chart on the page: an overview of all states, with the transitions of one state in full.
// That is the active one of the region that the step is about, unless the user has picked another.
import type { AnyStateNode } from "xstate";
import { targetOf } from "../../src/trace/chart.ts";
import type { TraceStep } from "../../src/trace/format.ts";
import { byId, element } from "../dom.ts";
import { chipWord } from "../legend.ts";
import { createCamera } from "./camera.ts";
import { showLabels, transitionText } from "./labels.ts";
import {
  arrowId,
  childrenOf,
  LISTED_REGIONS,
  leavesNamed,
  OUTER_STATES,
  regionOf,
  stateNamed,
  subjectOf,
  transitionsIn,
  transitionsNamed,
} from "./outline.ts";

type Shown = Pick<TraceStep, "active" | "taken" | "refused">;

const all = <Kind extends HTMLElement | SVGElement>(selector: string) => [...document.querySelectorAll<Kind>(selector)];
const shapeOf = ({ key }: AnyStateNode) => document.querySelector<SVGGElement>(`#drawing [data-state="${key}"]`);

function listedState(state: AnyStateNode): HTMLElement {
  const word = chipWord(state);
  const button = element("button", { className: "state" }, state.key, word && element("small", {}, ` = ${word}`));
  button.dataset.state = state.key;
  return button;
}

function showTransitions(states: AnyStateNode[]): void {
  const items = [...new Set(states.flatMap(transitionsIn))].map((each) => {
    const target = targetOf(each);
    const rule = element("b", {}, `${transitionText(each)}${target ? ` → ${target.key}` : ""}`);
    return element("li", {}, rule, element("div", {}, each.description ?? ""));
  });
  byId("transitions-of").textContent = `Transitions of ${states.map(({ key }) => key).join(" + ")}`;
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
    const active = leavesNamed(shown.active);
    const main = picked ?? active.find((state) => regionOf(state) === subjectOf(shown)) ?? active.at(-1);
    const transitions = main ? transitionsIn(main) : [];
    const taken = picked ? [] : transitionsNamed(shown.taken);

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
    showTransitions(picked ? [picked] : active.toSorted((a, b) => Number(b === main) - Number(a === main)));
    camera.follow((main && shapeOf(main)?.getBBox()) ?? undefined);
    showLabels(transitions, camera.view());
    byId("zoom-all").textContent = camera.isFitted() ? "Follow" : "Fit";
  }

  for (const shape of all<HTMLElement>(".state")) {
    const state = stateNamed(shape.dataset.state);
    shape.onclick = () => {
      picked = picked === state ? undefined : state;
      camera.endTinyFit();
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
  const zooms = {
    "zoom-in": () => camera.zoomBy(1),
    "zoom-out": () => camera.zoomBy(-1),
    "zoom-all": camera.toggleFit,
  };
  for (const [id, change] of Object.entries(zooms)) {
    byId(id).onclick = () => {
      change();
      draw();
    };
  }
  new ResizeObserver(draw).observe(byId("frame"));

  return function showChart(step: Shown, storyCaption?: string): void {
    [shown, caption, picked] = [step, storyCaption, undefined];
    camera.endTinyFit();
    draw();
  };
}
