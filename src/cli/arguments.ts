// What pi-cgc takes on its command line.
import { parseArgs } from "node:util";

export const HELP = `Usage: pi-cgc <command>

Keeps the CodeGraphContext graph of the current directory's project true.

  status [--json]   Compare the graph with the files. Changes nothing. The default.
  index             Build the graph, or sync it if there is one.
  sync              Rewrite the files where the graph differs.
  rebuild [--yes]   Build the graph anew. Says what it will do, and asks first.
  doctor [--json]   Check the set-up, with a fix for each fault. Changes nothing.
  mcp               Serve cgc's MCP tools on stdio, and keep the graph fresh.

  -h, --help        Show this text.
  -v, --version     Show the version.

Exit code: 0 when the graph ends up matching the files, 1 when not, 2 for a wrong call.`;

const FLAGS = { status: ["json"], index: [], sync: [], rebuild: ["yes"], doctor: ["json"], mcp: [] };

export interface Invocation {
  command: keyof typeof FLAGS | "help" | "version";
  json?: boolean;
  yes?: boolean;
}

/** Throws, saying what is wrong, on a wrong call. */
export function parseArguments(args: string[]): Invocation {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    strict: false,
    options: {
      yes: { type: "boolean", short: "y" },
      help: { type: "boolean", short: "h" },
      version: { type: "boolean", short: "v" },
    },
  });
  const [name = "status", extra] = positionals;
  if (values.help || name === "help") return { command: "help" };
  if (values.version) return { command: "version" };
  if (!Object.hasOwn(FLAGS, name)) throw new Error(`there is no command "${name}"`);

  const command = name as keyof typeof FLAGS;
  const allowed: string[] = FLAGS[command];
  for (const [flag, value] of Object.entries(values)) {
    if (!allowed.includes(flag)) throw new Error(`${command} has no option ${flag.length > 1 ? "--" : "-"}${flag}`);
    if (value !== true) throw new Error(`--${flag} takes no value`);
  }
  if (extra !== undefined) throw new Error(`${command} takes no argument; run it in the project's folder`);
  return { command, json: values.json === true, yes: values.yes === true };
}
