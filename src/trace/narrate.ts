// Adds to recorded steps what a user saw at each: the chip and the notices.
import type { Status } from "../../machines/status.ts";
import { attachHud } from "../hud/hud.ts";
import { DEFAULT_LOOK, UNPAINTED } from "../hud/look.ts";
import { outcomeNotice } from "../hud/outcome.ts";
import type { TraceStep } from "./format.ts";
import type { RecordedStep } from "./recorder.ts";

export function narrate(steps: readonly RecordedStep[]): TraceStep[] {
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
  };
  attachHud(source, surface, DEFAULT_LOOK);

  return steps.map(({ status, ...step }, index) => {
    notices = [];
    show(status);
    const { lastAction } = status;
    const ended = index > 0 && lastAction?.id !== steps[index - 1]?.status.lastAction?.id;
    if (ended && lastAction?.by === "command") notices.push(outcomeNotice(lastAction, status).text);
    return { ...step, chip: step.active.includes("stopped") ? "" : chip, notices };
  });
}
