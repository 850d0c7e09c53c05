// The questions of a long-lived host, about the same root as its session.
import type { Answers } from "../answers/answers.ts";
import type { Session } from "../session/session.ts";
import { projectRoot } from "../workspace/project-root.ts";
import type { Configuration } from "./configuration.ts";
import { answersFor } from "./question.ts";

export function sessionAnswers(session: Session, configuration: Configuration) {
  const byRoot = new Map<string, Answers>();
  return {
    /** Throws outside a project. Until cgc has named the root, it is worked out from the files. */
    get(): Answers {
      const status = session.status();
      const root = (status.backend && status.root) || projectRoot(configuration.cwd, configuration.env);
      const answers = byRoot.get(root) ?? answersFor(configuration, root);
      byRoot.set(root, answers);
      return answers;
    },
    close: () => Promise.all([...byRoot.values()].map((answers) => answers.close())),
  };
}
