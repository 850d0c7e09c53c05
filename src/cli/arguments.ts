// What pi-cgc takes on its command line.
import { PROJECTS_ABOUT } from "../commands/projects.ts";
import { NAME_HELP, QUESTION_SYNTAX } from "../commands/question.ts";
import { checked, commandLines, type Options, type Syntax, splitArguments } from "../commands/syntax.ts";

const COMMANDS = {
  setup: { options: ["yes"], about: "Install cgc, index the project and give an agent the tools" },
  ...QUESTION_SYNTAX,
  status: { options: ["json"], about: "Compare the graph with the files (the default command)" },
  index: { options: ["json", "quiet"], about: "Build the graph, or sync it if there is one" },
  sync: { options: ["json", "quiet", "if-indexed"], about: "Bring the graph up to date" },
  rebuild: { options: ["yes", "json", "quiet"], about: "Delete the graph and build it again" },
  list: { options: ["json"], about: PROJECTS_ABOUT.list },
  remove: { operands: ["[DIR]"], options: ["yes", "json"], about: PROJECTS_ABOUT.remove },
  prune: { options: ["yes", "json"], about: PROJECTS_ABOUT.prune },
  doctor: { options: ["json"], about: "Check the set-up, with a fix for each fault" },
  mcp: { options: ["tools", "text"], about: "Serve the tools to an MCP client on stdio" },
} as const satisfies Record<string, Syntax>;

export type CommandName = keyof typeof COMMANDS;

export const HELP = `Usage: pi-cgc [-C DIR] <command> [options]

Answers questions about a project's code, and keeps its code graph up to date.

${commandLines(COMMANDS).join("\n")}

${NAME_HELP}

  --file PATH      Pick the definition of NAME in this file,
  --line N         or on this line.
  --limit N        Show at most N rows,
  --offset N       after skipping N.
  --depth N        Follow calls this far (impact, path).
  --all            List comments and other things of that name too (references).
  --since REF      Compare with this commit instead of HEAD (changes, tests).
  --check          Exit 1 if something is surely broken (changes).
  --files          Print bare paths, for a test runner (tests).
  --json           Print JSON (every command but setup and mcp).
  -q, --quiet      Print nothing unless it fails (index, sync, rebuild).
  --if-indexed     Do nothing, and exit 0, in a project with no graph (sync).
  -y, --yes        Do not ask first (setup, rebuild, remove, prune).
  --tools all|core Which tools to serve (mcp).
  --text           Answer with text alone, and no structured content (mcp).
  -C DIR           Run as if started in DIR.
  -h, --help       Show this text.
  -v, --version    Show the version.

Exit code: 0 when the graph matches the files or the question was answered,
1 when not (an unknown NAME too), 2 for a wrong call.`;

export interface Invocation extends Options {
  command: CommandName | "help" | "version";
  operands: string[];
}

/** Throws, saying what is wrong, on a wrong call. */
export function parseArguments(args: string[]): Invocation {
  const { values, positionals } = splitArguments(args);
  const [name = "status", ...operands] = positionals;
  if (values.help || name === "help") return { command: "help", operands };
  if (values.version) return { command: "version", operands };
  if (!Object.hasOwn(COMMANDS, name)) throw new Error(`there is no command "${name}"`);

  const command = name as CommandName;
  const syntax: Syntax = COMMANDS[command];
  if (!syntax.operands && operands.length > 0) {
    throw new Error(`${command} takes no argument; for another project, use -C DIR`);
  }
  const options = checked(command, { ...syntax, options: [...(syntax.options ?? []), "directory"] }, values, operands);
  return { command, operands, ...options };
}
