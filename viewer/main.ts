// The viewer's controls. It shows a list of frames, which come from a simulation or from a trace.
import type { Policy } from "../machines/context.ts";
import { byId, element, replaceButtons } from "./dom.ts";
import { readTrace } from "./read-trace.ts";
import { showStep, stateNames } from "./show-step.ts";
import { type Frame, simulate } from "./simulation/simulate.ts";
import type { Stimulus } from "./simulation/stimuli.ts";

let firstPolicy: Policy = { autoCreate: false, syncOnStart: true, autoSync: true, maxSyncsPerSession: 500 };
let script: Stimulus[] = [];
let frames: Frame[] = [];
let position = 0;

const settingInputs = [...byId("settings").querySelectorAll("input")];

function groupOf(stimulus: Stimulus): string {
  if (stimulus.kind === "event") return "Events";
  return stimulus.kind === "after" ? "Time passes" : `How ${stimulus.actor} ends`;
}

function showControls({ policy, enabled }: NonNullable<Frame["live"]>): void {
  const button = (stimulus: Stimulus) =>
    element("button", { value: stimulus.type, onclick: () => play(stimulus) }, stimulus.type.replace(/^\w+: /, ""));
  const groups = [...Map.groupBy(enabled, groupOf)].map(([name, stimuli]) =>
    element("fieldset", {}, element("legend", {}, name), ...stimuli.map(button)),
  );
  replaceButtons(byId("stimuli"), groups);
  byId<HTMLFieldSetElement>("settings").disabled = enabled.length === 0;
  for (const input of settingInputs) {
    const value = policy[input.name as keyof Policy];
    Object.assign(input, typeof value === "boolean" ? { checked: value } : { valueAsNumber: value });
  }
}

function showSteps(): void {
  const began = frames[0]?.step.at ?? 0;
  const items = frames.map(({ step, live }, index) => {
    const time = live ? "" : `${((step.at - began) / 1000).toFixed(2)} s · `;
    const properties = {
      value: `${index}`,
      onclick: () => goTo(index),
      ariaCurrent: index === position ? "step" : null,
    };
    return element("li", {}, element("button", properties, `${time}${step.event} → ${stateNames(step)}`));
  });
  replaceButtons(byId("steps"), items);
}

function goTo(index: number): void {
  const frame = frames[index];
  if (!frame) return;
  position = index;
  showStep(frame.step);
  showSteps();
  if (frame.live) showControls(frame.live);
  byId("controls").hidden = !frame.live;
  byId("position").textContent = `step ${position} of ${frames.length - 1}`;
  // A button that is really disabled would drop the focus.
  byId("back").ariaDisabled = `${position === 0}`;
  byId("forward").ariaDisabled = `${position === frames.length - 1}`;
}

function show(source: string, newFrames: Frame[], index: number): void {
  frames = newFrames;
  byId("source").textContent = source;
  byId("problem").textContent = "";
  goTo(index);
}

async function runScript(newScript: Stimulus[]): Promise<void> {
  script = newScript;
  show("Steps of this simulation", await simulate(firstPolicy, script), script.length);
}

/** After stepping back, this replaces the steps that came later. */
function play(stimulus: Stimulus): Promise<void> {
  return runScript([...script.slice(0, position), stimulus]);
}

for (const input of settingInputs) {
  input.onchange = () => {
    const current = frames[position]?.live?.policy;
    if (!current || !input.reportValidity()) return;
    const value = input.type === "checkbox" ? input.checked : input.valueAsNumber;
    const policy = { ...current, [input.name]: value };
    void play({ type: `set ${input.name} to ${value}`, kind: "event", event: { type: "POLICY", policy } });
  };
}

const traceInput = byId<HTMLInputElement>("trace");
traceInput.onchange = async () => {
  const file = traceInput.files?.[0];
  if (!file) return;
  try {
    const steps = await readTrace(file, byId("picture").dataset.fingerprint ?? "");
    show(
      `Steps of ${file.name}`,
      steps.map((step) => ({ step })),
      0,
    );
    byId("forward").focus();
  } catch (error) {
    byId("problem").textContent = `${file.name} was not loaded. ${error instanceof Error ? error.message : error}`;
  }
  // Otherwise choosing the same file again would do nothing.
  traceInput.value = "";
};

byId("back").onclick = () => goTo(position - 1);
byId("forward").onclick = () => goTo(position + 1);
byId("restart").onclick = () => {
  firstPolicy = frames[position]?.live?.policy ?? firstPolicy;
  void runScript([]);
};
document.onkeydown = ({ key, altKey, target }) => {
  const needsArrows = target instanceof Element && target.matches("input[type=number], main");
  if (altKey || needsArrows) return;
  if (key === "ArrowLeft") goTo(position - 1);
  if (key === "ArrowRight") goTo(position + 1);
};

// The picture brings a white background for pages that cannot recolour it.
byId("picture").querySelector("svg")?.style.removeProperty("background");
await runScript([]);
