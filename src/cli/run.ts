// pi-cgc: from its arguments to one command, and from that to an exit code.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { readConfiguration } from "../commands/configuration.ts";
import { causeOf } from "../commands/failure.ts";
import { isQuestion } from "../commands/question.ts";
import { isolated } from "../hud/isolated.ts";
import { type CommandName, HELP, type Invocation, parseArguments } from "./arguments.ts";
import { type Call, complain, EXIT, type Host, print } from "./host.ts";

/** Each command loads only its own code, so that a question starts sooner. */
async function perform(call: Call, command: CommandName): Promise<number> {
  if (isQuestion(command)) return (await import("./question.ts")).ask(call, command);
  if (command === "mcp") return (await import("./serve.ts")).serve(call);
  if (command === "setup") return (await import("./setup.ts")).setup(call);
  if (command === "list" || command === "remove" || command === "prune") {
    return (await import("./projects.ts")).manageProjects(call);
  }
  const graph = await import("./graph.ts");
  return command === "status" || command === "doctor" ? graph[command](call) : graph.run(call, command);
}

/** Resolves with the exit code. */
export async function runCli(args: string[], host: Host): Promise<number> {
  let invocation: Invocation;
  try {
    invocation = parseArguments(args);
  } catch (error) {
    complain(host, `${(error as Error).message}. See pi-cgc --help.`);
    return EXIT.wrongCall;
  }
  const { command, directory } = invocation;
  if (command === "help" || command === "version") {
    print(host.stdout, command === "help" ? HELP : manifest.version);
    return EXIT.done;
  }
  const cwd = resolve(host.cwd, directory ?? "");
  if (directory !== undefined && !isolated(() => statSync(cwd).isDirectory())) {
    complain(host, `-C needs a folder, and there is none at ${cwd}.`);
    return EXIT.wrongCall;
  }
  try {
    const configuration = readConfiguration({ cwd, env: host.env, environmentWins: true });
    if (command !== "doctor") for (const warning of configuration.settings.warnings) complain(host, warning);
    return await perform({ ...host, cwd, invocation, configuration }, command);
  } catch (error) {
    complain(host, error === host.signal.reason ? "stopped." : causeOf(error, "pi-cgc"));
    return EXIT.notDone;
  }
}
