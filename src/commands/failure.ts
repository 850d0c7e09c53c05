// The words for an error that ends a command.
import { describeFailure, WorkFailure } from "../../machines/report.ts";
import { adviseOnFailure, type Caller } from "../hud/explain.ts";
import { excerpt } from "../hud/text.ts";

export function causeOf(error: unknown, caller: Caller): string {
  const failure = describeFailure(error);
  if (!(error instanceof WorkFailure)) return excerpt(failure.detail);
  const { cause, next } = adviseOnFailure(failure, caller);
  return `${cause} ${next}`;
}
