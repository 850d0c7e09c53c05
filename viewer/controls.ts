// What the user of a simulation can make happen: stimuli, answers to a question, and settings.
import type { Policy } from "../machines/context.ts";
import { byId, element, replaceButtons } from "./dom.ts";
import { eventMeaning } from "./meanings.ts";
import type { Frame, Move } from "./simulation/simulate.ts";
import { type Stimulus, triggerOf } from "./simulation/stimuli.ts";

function groupOf(stimulus: Stimulus): string {
  if (stimulus.kind === "event") return "Something happens";
  return stimulus.kind === "after" ? "Time passes" : `How ${stimulus.actor} ends`;
}

/** A move changes the page, so the second half of a double click would hit whatever has come to lie there. */
function ignoreDoubleClicks(): void {
  let firstWasMove = false;
  const filter = (event: MouseEvent) => {
    if (event.detail < 2) firstWasMove = event.target instanceof Element && event.target.matches("button.move");
    else if (firstWasMove) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  document.addEventListener("click", filter, { capture: true });
}

export function createControls(play: (move: Move) => void) {
  const settings = byId<HTMLFieldSetElement>("settings");
  const inputs = [...settings.querySelectorAll("input")];
  let policy: Policy | undefined;

  function showSetting(input: HTMLInputElement): void {
    const value = policy?.[input.name as keyof Policy];
    if (typeof value === "boolean") input.checked = value;
    else if (value !== undefined && value !== input.valueAsNumber) input.valueAsNumber = value;
  }

  for (const input of inputs) {
    // Not on "change": that comes between the press and the release of the next click, and would move its button.
    input.oninput = () => {
      const value = input.type === "checkbox" ? input.checked : input.valueAsNumber;
      if (input.validity.valid) play({ setting: input.name as keyof Policy, value });
    };
    input.onblur = () => showSetting(input);
  }
  ignoreDoubleClicks();

  const moveButton = (move: string, label: string, title = "") =>
    element("button", { className: "move", value: move, title, onclick: () => play(move) }, label);
  const button = (stimulus: Stimulus) =>
    moveButton(stimulus.type, stimulus.type.replace(/^\w+: /, ""), eventMeaning(triggerOf(stimulus)));

  /** As in Pi, No comes first. */
  const dialog = ({ title, text }: { title: string; text: string }) => [
    element("b", {}, title),
    element("p", {}, text),
    moveButton("confirm: no", "No"),
    moveButton("confirm: yes", "Yes"),
  ];

  return function showControls(live: Frame["live"]): void {
    byId("controls").hidden = !live;
    byId("recorded").hidden = Boolean(live);
    const groups = [...Map.groupBy(live?.enabled ?? [], groupOf)].map(([name, stimuli]) =>
      element("fieldset", {}, element("legend", {}, name), ...stimuli.map(button)),
    );
    replaceButtons(byId("stimuli"), groups);
    replaceButtons(byId("question"), live?.question ? dialog(live.question) : []);
    settings.disabled = groups.length === 0;
    policy = live?.policy;
    for (const input of inputs) showSetting(input);
  };
}
