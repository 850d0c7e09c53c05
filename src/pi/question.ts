// The five questions as /cgc commands. The answer is for the user, and does not reach the model.
import { renderAnswer } from "../answers/render.ts";
import { type QuestionName, questionOf } from "../commands/question.ts";
import type { Options } from "../commands/syntax.ts";
import { printable } from "../hud/text.ts";
import type { Call } from "./call.ts";
import { cancellable } from "./runs.ts";

/** Parsing this many files takes long enough to need a word. */
const MANY_FILES = 100;

export async function ask(call: Call, name: QuestionName, operands: string[], options: Options): Promise<void> {
  const { active, say } = call;
  let told = false;

  function onProgress(_: number, total: number): void {
    if (!told && total >= MANY_FILES) say(`cgc is reading ${total} files first. The answer follows.`);
    told = true;
  }

  await cancellable(call, name, async (signal) => {
    const answer = await active.answers().ask(questionOf(name, operands, options, active.cwd), { signal, onProgress });
    say(options.json ? printable(answer) : renderAnswer(answer, "shell"), answer.known ? "info" : "warning");
  });
}
