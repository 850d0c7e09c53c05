// Adds to recorded steps what a user saw at each: the chip, the panel, the notices and an open question.
// It has no words of its own: all come from the functions that the product calls.
import type { Status } from "../../machines/status.ts";
import { attachHud } from "../hud/hud.ts";
import { DEFAULT_LOOK, UNPAINTED } from "../hud/look.ts";
import { outcomeNotice } from "../hud/outcome.ts";
import { panelOf } from "../hud/panel.ts";
import { removalQuestion } from "../hud/projects.ts";
import { rebuildQuestion } from "../hud/rebuild-question.ts";
import type { Dialog, TraceStep } from "./format.ts";
import type { RecordedStep } from "./recorder.ts";
import { outcomeKey } from "./shown.ts";

function dialogFor(consent: NonNullable<RecordedStep["consent"]>): Dialog {
  return "remove" in consent ? removalQuestion(consent.remove) : rebuildQuestion(consent.rebuild);
}

/** `wasShown` says, by its key, whether a notice that was due reached the user. */
export function narrate(steps: readonly RecordedStep[], wasShown: (key: string) => boolean = () => true): TraceStep[] {
  let show: (status: Status) => void = () => undefined;
  let chip = "";
  let notices: string[] = [];
  const source = {
    subscribe(listener: typeof show) {
      show = listener;
      return () => undefined;
    },
  };
  const surface = {
    paint: UNPAINTED,
    setChip: (text = "") => {
      chip = text;
    },
    setPanel: () => undefined,
    warn: (text: string) => notices.push(text),
    mutes: (key: string) => !wasShown(key),
  };
  attachHud(source, surface, DEFAULT_LOOK);

  return steps.map(({ status, consent, ...step }, index) => {
    notices = [];
    show(status);
    const { lastAction } = status;
    const ended = index > 0 && lastAction?.id !== steps[index - 1]?.status.lastAction?.id;
    if (ended && lastAction?.by === "command" && wasShown(outcomeKey(lastAction))) {
      notices.push(outcomeNotice(lastAction, status).text);
    }
    if (step.active.includes("stopped")) return { ...step, chip: "", notices: [] };
    const panel = panelOf(status, DEFAULT_LOOK).next;
    return { ...step, chip, notices, ...(panel && { panel }), ...(consent && { dialog: dialogFor(consent) }) };
  });
}
