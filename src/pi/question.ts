// The questions as /cgc commands. The answer is for the user, and does not reach the model.
import { renderAnswer } from "../answers/render.ts";
import { type QuestionName, questionOf } from "../commands/question.ts";
import type { Options } from "../commands/syntax.ts";
import { printable } from "../hud/text.ts";
import type { Call } from "./call.ts";
import { cancellable } from "./runs.ts";

/** After this long, the user is told that the answer is on its way. */
const PATIENCE_MS = 1_000;

export async function ask(call: Call, name: QuestionName, operands: string[], options: Options): Promise<void> {
  const { active, say } = call;
  let due = performance.now() + PATIENCE_MS;

  function onProgress(): void {
    if (performance.now() < due) return;
    due = Number.POSITIVE_INFINITY;
    say("cgc is reading the project's files first. The answer follows.");
  }

  await cancellable(call, name, async (signal) => {
    const answer = await active.session.ask(questionOf(name, operands, options, active.cwd), { signal, onProgress });
    say(options.json ? printable(answer) : renderAnswer(answer, "shell"), answer.known ? "info" : "warning");
  });
}
