// The questions in a shell. They run under the statechart's engine region alone, so neither cgc nor a graph is needed.
import { printable } from "../answers/render/render.ts";
import { type QuestionName, questionOf, textOf } from "../commands/question.ts";
import { withoutCache } from "../hud/questions.ts";
import { openAnswers, projectOptions } from "../session/answers.ts";
import { projectRoot } from "../workspace/project-root.ts";
import { type Call, complain, EXIT, print } from "./host.ts";
import { questionProgress } from "./progress.ts";

export async function ask(call: Call, name: QuestionName): Promise<number> {
  // A git hook may find an older Node first on its PATH.
  if (Number.parseInt(process.versions.node, 10) < 22) {
    throw new Error(`the questions need Node 22.19 or later, and this is ${process.version}. Put a newer one on PATH.`);
  }
  const { invocation, signal } = call;
  const { cwd, env, settings } = call.configuration;
  const root = projectRoot(cwd, env);
  const answers = openAnswers(projectOptions(root, env, settings.values));
  const question = questionOf(name, invocation.operands, invocation, call.cwd);
  const progress = questionProgress(call.stderr);
  try {
    const answer = await answers.ask(question, { signal, onProgress: progress.show }).finally(progress.end);
    const trouble = answers.cacheTrouble();
    if (trouble) complain(call, Object.values(withoutCache(trouble, "pi-cgc")).join(" "));
    const text = textOf(answer, invocation, { root, cwd: call.cwd });
    if (text) print(call.stdout, text);
    if (invocation.files && !invocation.json) for (const note of answer.notes) complain(call, printable(note));
    return answer.known && !(invocation.check && answer.totals?.surelyBroken) ? EXIT.done : EXIT.notDone;
  } finally {
    await answers.close();
  }
}
