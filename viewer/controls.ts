// What the user of a simulation can make happen: stimuli, answers to a question, and settings.
import type { Policy } from "../machines/context.ts";
import type { Dialog } from "../src/trace/format.ts";
import { byId, element } from "./dom.ts";
import { keepingFocus } from "./focus.ts";
import { eventMeaning } from "./meanings.ts";
import type { Frame, Move } from "./simulation/simulate.ts";
import { isForEngine, type Stimulus, triggerOf } from "./simulation/stimuli.ts";

function groupOf(stimulus: Stimulus): string {
  if (stimulus.kind === "event") return isForEngine(stimulus) ? "Questions" : "Something happens";
  return stimulus.kind === "after" ? "Time passes" : `How ${stimulus.actor} ends`;
}

/** What the machine is waiting for comes first. */
const RANK: Record<Stimulus["kind"], number> = { done: 0, failed: 0, after: 1, event: 2 };

/** The stimulus that answers an open dialog, which a recorded one lacks. */
const answerAmong = (enabled: Stimulus[], output: boolean) =>
  enabled.find((each) => each.kind === "done" && each.output === output);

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
  const dialog = ({ title, text }: Dialog, enabled: Stimulus[]) => [
    element("b", {}, title),
    element("p", {}, text),
    ...[false, true].flatMap((consents) => {
      const answer = answerAmong(enabled, consents);
      return answer ? moveButton(answer.type, consents ? "Yes" : "No") : [];
    }),
  ];

  return function showControls({ step, live }: Frame): void {
    byId("controls").hidden = !live;
    byId("recorded").hidden = Boolean(live);
    const enabled = live?.enabled.toSorted((a, b) => RANK[a.kind] - RANK[b.kind]) ?? [];
    const groups = [...Map.groupBy(enabled, groupOf)].map(([name, stimuli]) =>
      element("fieldset", {}, element("legend", {}, name), ...stimuli.map(button)),
    );
    keepingFocus(() => {
      byId("stimuli").replaceChildren(...groups);
      byId("question").replaceChildren(...(step.dialog ? dialog(step.dialog, enabled) : []));
    });
    settings.disabled = groups.length === 0;
    policy = live?.policy;
    for (const input of inputs) showSetting(input);
  };
}
