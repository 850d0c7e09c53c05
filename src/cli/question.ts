// The five questions in a shell. They need neither the machine nor the database.
import { answerOnce } from "../answers/answer-once.ts";
import { renderAnswer } from "../answers/render.ts";
import { answersOptions, type QuestionName, questionOf } from "../commands/question.ts";
import { printable } from "../hud/text.ts";
import { type Call, EXIT, print } from "./host.ts";
import { parseProgress } from "./progress.ts";

export async function ask(call: Call, name: QuestionName): Promise<number> {
  if (!process.getBuiltinModule?.("node:sqlite")) {
    throw new Error(`the questions need Node 22.19 or later, and this is ${process.version}. Put a newer one on PATH.`);
  }
  const { invocation, signal } = call;
  const options = answersOptions(call.configuration);
  const question = questionOf(name, invocation.operands, invocation, call.cwd);
  const progress = parseProgress(call.stderr);
  const answer = await answerOnce(options, question, { signal, onProgress: progress.show }).finally(progress.end);
  print(call.stdout, invocation.json ? printable(answer) : renderAnswer(answer, "shell"));
  return answer.known ? EXIT.done : EXIT.notDone;
}
