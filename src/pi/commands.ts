// /cgc: its subcommands, their completion, and the rule that none of them holds Pi or throws into it.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { closest } from "fastest-levenshtein";
import { QUESTIONS } from "../answers/question.ts";
import { causeOf } from "../commands/failure.ts";
import { PROJECTS_ABOUT } from "../commands/projects.ts";
import { isQuestion, NAME_HELP, QUESTION_SYNTAX } from "../commands/question.ts";
import { checked, commandLines, type Options, type Syntax, splitArguments } from "../commands/syntax.ts";
import { PRESETS } from "../config/table.ts";
import { statusReport } from "../hud/status-report.ts";
import { excerpt } from "../hud/text.ts";
import type { Active } from "./active.ts";
import { type Call, callOf, freshStatus } from "./call.ts";
import { choosePreset, configure } from "./config-menu.ts";
import { doctor } from "./doctor.ts";
import { modeOf } from "./mode.ts";
import { within } from "./notes.ts";
import { list, prune, remove } from "./projects.ts";
import { ask } from "./question.ts";
import { cancel, run } from "./runs.ts";
import { runSetup } from "./setup.ts";

/** Pi shows no completions while it waits for ours. */
const COMPLETION_WAIT_MS = 3_000;

interface Subcommand extends Syntax {
  /** What completion offers after the name. With an operand, these are all that it may be. */
  words?: readonly string[];
  serve(call: Call, operands: string[], options: Options): void | Promise<void>;
}

const questions = QUESTIONS.map((name): [string, Subcommand] => [
  name,
  { ...QUESTION_SYNTAX[name], serve: (call, operands, options) => ask(call, name, operands, options) },
]);

const SUBCOMMANDS: Record<string, Subcommand> = {
  status: {
    about: "Compare the graph with the files",
    serve: async (call) => call.say(statusReport({ ...(await freshStatus(call)), agentTools: call.active.agentTools })),
  },
  setup: { about: "Install cgc, index, and give the agent the tools", serve: runSetup },
  ...Object.fromEntries(questions),
  index: { about: "Build the graph, or sync it if there is one", serve: (call) => run(call, "index") },
  sync: { about: "Bring the graph up to date", serve: (call) => run(call, "sync") },
  rebuild: { about: "Delete the graph and build it again, after asking", serve: (call) => run(call, "rebuild") },
  list: { about: PROJECTS_ABOUT.list, options: ["json"], serve: (call, _, { json }) => list(call, json) },
  remove: { about: PROJECTS_ABOUT.remove, operands: ["[DIR]"], serve: (call, [folder]) => remove(call, folder) },
  prune: { about: PROJECTS_ABOUT.prune, serve: prune },
  cancel: { about: "Stop the running work", serve: cancel },
  doctor: {
    about: "Check the set-up, with a fix for each fault",
    options: ["trace"],
    words: ["--trace"],
    serve: (call, _, { trace = false }) => doctor(call, trace),
  },
  config: { about: "Show and change settings", serve: configure },
  hud: {
    about: "Open or close the panel, or choose how much is shown",
    operands: ["[PRESET]"],
    words: PRESETS,
    serve: (call, [preset]) => choosePreset(call, preset?.toLowerCase()),
  },
  help: { about: "Show this list", serve: ({ say }) => say(helpText()) },
};

function helpText(): string {
  return [
    "/cgc answers questions about this project's code, and keeps its code graph up to date.",
    ...commandLines(SUBCOMMANDS),
    NAME_HELP,
    "Questions take --file PATH and --line N to pick one definition, --limit N, --offset N, --depth N and --json.",
    "references takes --all, and changes and tests take --since REF.",
    `PRESET is one of ${PRESETS.join(", ")}.`,
  ].join("\n");
}

function complete(typed: string) {
  const prefix = typed.trimStart().replace(/\s+/g, " ").toLowerCase();
  const items = Object.entries(SUBCOMMANDS)
    .flatMap(([name, { about, words = [] }]) =>
      prefix.includes(" ")
        ? words.map((word) => ({ value: `${name} ${word}`, label: word }))
        : [{ value: name, label: name, description: about }],
    )
    .filter(({ value }) => value.startsWith(prefix));
  // While a popup is open, Enter accepts its item instead of running the command.
  return items.length === 0 || items.some(({ value }) => value === prefix) ? null : items;
}

/** The names that the last word of a question may become. */
async function completeName(typed: string, active: Active | undefined) {
  const [, head = "", name = "", start = ""] = /^(\s*(\w+)\s+(?:\S+\s+)*)([\w$.]{2,})$/.exec(typed) ?? [];
  const takesName =
    isQuestion(name) &&
    name !== "search" &&
    name !== "changes" &&
    !/\s--(?:file|since|line|limit|offset|depth)\s+$/.test(head);
  const names =
    active && takesName
      ? await within(COMPLETION_WAIT_MS, active.session.ask({ aside: "complete", start }))
      : undefined;
  return !names?.length || names.includes(start) ? null : names.map((each) => ({ value: head + each, label: each }));
}

/** Quotes keep a path with spaces together. */
const wordsIn = (typed: string) =>
  (typed.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));

/** Throws, saying what is wrong, on a wrong call. */
function parse(typed: string) {
  const { values, positionals } = splitArguments(wordsIn(typed));
  if (values.help) return { name: "help", operands: [], options: {} };
  const [given = "status", ...operands] = positionals;
  const name = given.toLowerCase();
  const subcommand = Object.hasOwn(SUBCOMMANDS, name) ? SUBCOMMANDS[name] : undefined;
  if (!subcommand) {
    throw new Error(`there is no command "${given}"; the nearest is ${closest(name, Object.keys(SUBCOMMANDS))}`);
  }
  const options = checked(name, subcommand, values, operands);
  const { words } = subcommand;
  if (words && operands.some((operand) => !words.includes(operand.toLowerCase()))) {
    throw new Error(`${name} takes one of ${words.join(", ")}`);
  }
  return { name, operands, options };
}

async function serve(call: Call, typed: string): Promise<void> {
  let parsed: ReturnType<typeof parse>;
  try {
    parsed = parse(typed);
  } catch (error) {
    return call.say(`/cgc: ${excerpt((error as Error).message, 200)}. See /cgc help.`, "warning");
  }
  const { name, operands, options } = parsed;
  try {
    await SUBCOMMANDS[name]?.serve(call, operands, options);
  } catch (error) {
    call.say(`/cgc ${name} failed: ${causeOf(error, "/cgc")}`, "warning");
  }
}

export function registerCommands(pi: ExtensionAPI, getActive: () => Active | undefined): void {
  pi.registerCommand("cgc", {
    description: "Set up, ask, sync or repair the code graph",
    getArgumentCompletions: (typed) =>
      isQuestion(/^\s*(\w+)\s/.exec(typed)?.[1] ?? "") ? completeName(typed, getActive()) : complete(typed),
    async handler(typed, ctx) {
      const active = getActive();
      if (!active) return ctx.ui.notify("cgc has not started in this session. Run /reload.", "warning");
      const headless = modeOf(ctx) === "headless";
      const served = serve(callOf(ctx, active, getActive), typed);
      // Without a UI, Pi exits as soon as the handler returns.
      if (headless) await served;
    },
  });
}
