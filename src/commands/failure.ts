// The words for an error that ends a command.
import { EngineFailure, troubleOf } from "../../machines/engine-report.ts";
import { describeFailure, NoBridge, WorkFailure } from "../../machines/report.ts";
import { meaningOf, Refusal } from "../cgc/refusal.ts";
import { adviseOnFailure, type Caller, lockedBy } from "../hud/explain.ts";
import { adviseOnTrouble } from "../hud/questions.ts";
import { excerpt } from "../hud/text.ts";

function causeOfRefusal(refusal: Refusal, caller: Caller): string {
  const meaning = meaningOf(refusal);
  if (meaning instanceof WorkFailure) return causeOf(meaning, caller);
  if (meaning.state === "busy") return `${lockedBy(meaning)}. Try again when it has finished.`;
  return `The database cannot be read (${excerpt(refusal.message)}). ${caller} doctor says what to do.`;
}

export function causeOf(error: unknown, caller: Caller): string {
  if (error instanceof Refusal) return causeOfRefusal(error, caller);
  if (error instanceof EngineFailure)
    return Object.values(adviseOnTrouble(troubleOf(error), caller))
      .join(" ")
      .trim();
  const failure = describeFailure(error);
  if (error instanceof NoBridge) {
    return `This needs the bridge, our helper in cgc's Python, and no bridge can run here (${excerpt(failure.detail)}). ${caller} doctor says what to do.`;
  }
  if (!(error instanceof WorkFailure)) return excerpt(failure.detail);
  const { cause, next } = adviseOnFailure(failure, caller);
  return `${cause} ${next}`;
}
