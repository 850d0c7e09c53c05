// The list of a run's steps. It scrolls by itself, so that the current step stays in view beside its details.
import { byId, element } from "./dom.ts";
import { stateNames } from "./show-step.ts";
import type { Frame } from "./simulation/simulate.ts";

export function listSteps(frames: Frame[], goTo: (index: number) => void): void {
  const began = frames[0]?.step.at ?? 0;
  const items = frames.map(({ step, live }, index) => {
    const cause = live?.move ?? `${((step.at - began) / 1000).toFixed(2)} s · ${step.event}`;
    const properties = { value: `${index}`, tabIndex: -1, onclick: () => goTo(index) };
    const entered = stateNames(step.active.filter((name) => !frames[index - 1]?.step.active.includes(name)));
    return element("li", {}, element("button", properties, entered ? `${cause} → ${entered}` : cause));
  });
  byId("steps").replaceChildren(...items);
}

export function markStep(position: number): void {
  const list = byId("steps");
  const buttons = [...list.querySelectorAll("button")];
  for (const [index, button] of buttons.entries()) button.ariaCurrent = index === position ? "step" : null;
  byId("position").textContent = `step ${position} of ${buttons.length - 1}`;
  // A button that is really disabled would drop the focus.
  byId("back").ariaDisabled = `${position === 0}`;
  byId("forward").ariaDisabled = `${position === buttons.length - 1}`;

  // Not scrollIntoView, which on a phone would scroll the whole page.
  const [frame, current] = [list, buttons[position] ?? list].map((each) => each.getBoundingClientRect()) as [
    DOMRect,
    DOMRect,
  ];
  if (current.top < frame.top || current.bottom > frame.bottom) {
    list.scrollTop += current.top - frame.top - (frame.height - current.height) / 2;
  }
}
