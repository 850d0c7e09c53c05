// One question in the calling thread, for a process that does nothing else. A thread would take longer to start
// than most answers do.
import { describeFailure, WorkFailure } from "../../machines/report.ts";
import { type AnswersOptions, type AskOptions, openAnswers } from "./answers.ts";
import { Engine } from "./engine.ts";
import type { Answer, Question } from "./question.ts";

export async function answerOnce(
  options: AnswersOptions,
  question: Question,
  control: Required<AskOptions>,
): Promise<Answer> {
  const engine = new Engine({ ...options, hasSmallStack: true });
  try {
    return (await engine.run(question, control)) as Answer;
  } catch (error) {
    control.signal.throwIfAborted();
    const { reason, detail } = describeFailure(error);
    if (!(error instanceof RangeError)) throw new WorkFailure(reason, detail);
  } finally {
    engine.close();
  }
  // The code is nested too deeply for this thread's stack.
  const answers = openAnswers(options);
  return answers.ask(question, control).finally(answers.close);
}
