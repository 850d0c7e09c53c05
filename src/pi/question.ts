// The questions as /cgc commands. The answer is for the user, and does not reach the model.
import { type QuestionName, questionOf, textOf } from "../commands/question.ts";
import type { Options } from "../commands/syntax.ts";
import { projectRoot } from "../workspace/project-root.ts";
import type { Call } from "./call.ts";
import { cancellable } from "./runs.ts";

/** After this long, the user is told that the answer is on its way. */
const PATIENCE_MS = 1_000;

export async function ask(call: Call, name: QuestionName, operands: string[], options: Options): Promise<void> {
  const { active, say } = call;
  const { cwd, env } = active.configuration;
  let due = performance.now() + PATIENCE_MS;

  function onProgress(): void {
    if (performance.now() < due) return;
    due = Number.POSITIVE_INFINITY;
    say("cgc is reading the project's files first. The answer follows.");
  }

  await cancellable(call, name, async (signal) => {
    const answer = await active.session.ask(questionOf(name, operands, options, active.cwd), { signal, onProgress });
    const text = textOf(answer, options, { root: projectRoot(cwd, env), cwd: active.cwd }) || answer.notes.join(" ");
    // A notice would be replaced by the next one.
    if (active.keep && answer.known && call.current())
      active.keep({ asked: ["/cgc", name, ...operands].join(" "), text });
    else say(text, answer.known ? "info" : "warning");
  });
}
