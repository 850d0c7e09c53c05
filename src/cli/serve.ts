// pi-cgc mcp. Started outside a project, it serves the project that the client names.
import { type Configuration, readConfiguration } from "../commands/configuration.ts";
import { sessionAnswers } from "../commands/session-answers.ts";
import { policyOf } from "../config/load.ts";
import { type ServedProject, type Serving, serveMcp } from "../mcp/server.ts";
import { prepareAnswers } from "../mcp/warm-up.ts";
import { startSession } from "../session/session.ts";
import { isInProject } from "../workspace/project-root.ts";
import { type Call, EXIT } from "./host.ts";
import { workOf } from "./work.ts";

function open(call: Call, configuration: Configuration): ServedProject & { close(): Promise<unknown> } {
  const session = startSession({
    work: workOf({ ...call, configuration }),
    policy: policyOf(configuration.settings.values),
    watch: true,
    confirm: async () => false,
  });
  const answers = sessionAnswers(session, configuration);
  const project = { session, answers: answers.get, close: () => Promise.all([session.stop(), answers.close()]) };
  prepareAnswers(project);
  return project;
}

export async function serve(call: Call): Promise<number> {
  const { cwd, env, invocation, configuration, signal } = call;
  const isFixed = invocation.directory !== undefined || isInProject(cwd, env);
  const opened = new Map<string, ReturnType<typeof open>>();
  const closing: Promise<unknown>[] = [];

  function projectIn(folder: string): ServedProject {
    for (const [other, { close }] of opened) if (other !== folder && opened.delete(other)) closing.push(close());
    const here = () =>
      folder === cwd ? configuration : readConfiguration({ cwd: folder, env, environmentWins: true });
    const project = opened.get(folder) ?? open(call, here());
    opened.set(folder, project);
    return project;
  }

  const serving: Serving = {
    tools: invocation.tools ?? configuration.settings.values["mcp.tools"],
    caller: "pi-cgc",
    async project(clientFolders) {
      const folders = isFixed ? [] : await clientFolders();
      return projectIn(folders.find((folder) => isInProject(folder, env)) ?? folders[0] ?? cwd);
    },
  };
  if (isFixed) projectIn(cwd);
  try {
    const told = new Promise((resolve) => (signal.aborted ? resolve(0) : signal.addEventListener("abort", resolve)));
    await Promise.race([serveMcp(serving, call.stdin, call.stdout), told]);
  } finally {
    await Promise.all([...closing, ...[...opened.values()].map(({ close }) => close())]);
  }
  return EXIT.done;
}
