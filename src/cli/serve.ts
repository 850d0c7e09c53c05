// pi-cgc mcp. Started outside a project, it serves the project that the client names.
import { type Configuration, readConfiguration } from "../commands/configuration.ts";
import { policyOf } from "../config/load.ts";
import { type Serving, serveMcp } from "../mcp/server.ts";
import { type Session, startSession } from "../session/session.ts";
import { isInProject } from "../workspace/project-root.ts";
import { type Call, EXIT } from "./host.ts";
import { workOf } from "./work.ts";

function open(call: Call, configuration: Configuration): Session {
  const session = startSession({
    work: workOf({ ...call, configuration }),
    policy: policyOf(configuration.settings.values),
    watch: true,
    confirm: async () => false,
  });
  session.send({ type: "SERVE" });
  return session;
}

export async function serve(call: Call): Promise<number> {
  const { cwd, env, invocation, configuration, signal } = call;
  const isFixed = invocation.directory !== undefined || isInProject(cwd, env);
  const opened = new Map<string, Session>();
  const closing: Promise<unknown>[] = [];

  function projectIn(folder: string): Session {
    for (const [other, { stop }] of opened) if (other !== folder && opened.delete(other)) closing.push(stop());
    const here = () =>
      folder === cwd ? configuration : readConfiguration({ cwd: folder, env, environmentWins: true });
    const project = opened.get(folder) ?? open(call, here());
    opened.set(folder, project);
    return project;
  }

  const serving: Serving = {
    tools: invocation.tools ?? configuration.settings.values["mcp.tools"],
    caller: "pi-cgc",
    textOnly: invocation.text,
    async session(clientFolders) {
      const folders = isFixed ? [] : await clientFolders();
      return projectIn(folders.find((folder) => isInProject(folder, env)) ?? folders[0] ?? cwd);
    },
  };
  if (isFixed) projectIn(cwd);
  try {
    const told = new Promise((resolve) => (signal.aborted ? resolve(0) : signal.addEventListener("abort", resolve)));
    await Promise.race([serveMcp(serving, call.stdin, call.stdout), told]);
  } finally {
    await Promise.all([...closing, ...[...opened.values()].map(({ stop }) => stop())]);
  }
  return EXIT.done;
}
