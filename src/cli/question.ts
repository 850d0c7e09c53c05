// The five questions in a shell. They need neither the machine nor the database.
import { renderAnswer } from "../answers/render.ts";
import { answersFor, type QuestionName, questionOf } from "../commands/question.ts";
import { printable } from "../hud/text.ts";
import { type Call, EXIT, print } from "./host.ts";
import { parseProgress } from "./progress.ts";

export async function ask(call: Call, name: QuestionName): Promise<number> {
  const { invocation, signal } = call;
  const answers = answersFor(call.configuration);
  const progress = parseProgress(call.stderr);
  try {
    const question = questionOf(name, invocation.operands, invocation, call.cwd);
    const answer = await answers.ask(question, { signal, onProgress: progress.show }).finally(progress.end);
    print(call.stdout, invocation.json ? printable(answer) : renderAnswer(answer, "shell"));
    return answer.known ? EXIT.done : EXIT.notDone;
  } finally {
    await answers.close();
  }
}
