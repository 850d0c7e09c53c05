// The questions as commands: from the words that were typed to a `Question`, and from its answer to what is printed.
import { existsSync, realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { type Answer, QUESTIONS, type Question } from "../answers/question.ts";
import { printable as printableLine, renderAnswer } from "../answers/render/render.ts";
import { printable } from "../hud/text.ts";
import type { Options, Syntax } from "./syntax.ts";

export type QuestionName = Question["question"];

const PAGING = ["limit", "offset", "json"] as const;
const LISTING = ["file", "line", ...PAGING] as const;

export const QUESTION_SYNTAX = {
  search: { operands: ["WORDS..."], options: ["file", ...PAGING], about: "Find definitions by a few words" },
  outline: { operands: ["[WHAT]"], options: LISTING, about: "List what a file, class or folder defines" },
  show: { operands: ["NAME..."], options: LISTING, about: "Show the source of each NAME or FILE:LINE" },
  symbol: { operands: ["NAME"], options: LISTING, about: "Show where NAME is defined, and what overrides it" },
  callers: { operands: ["NAME"], options: LISTING, about: "List the calls and other uses of NAME" },
  references: {
    operands: ["NAME"],
    options: [...LISTING, "all"],
    about: "List every place that a rename must look at",
  },
  callees: { operands: ["NAME"], options: LISTING, about: "List what NAME calls" },
  impact: { operands: ["NAME"], options: [...LISTING, "depth"], about: "List its callers, and theirs" },
  path: { operands: ["FROM", "TO"], options: ["file", "line", "depth", "json"], about: "Show a chain of calls" },
  changes: {
    options: ["since", "check", ...PAGING],
    about: "Review the uncommitted change: what it broke, what to test",
  },
  tests: {
    operands: ["[WHAT]"],
    options: [...LISTING, "since", "files"],
    about: "List the tests to run for a name, a file or the change",
  },
} as const satisfies Record<QuestionName, Syntax>;

export const NAME_HELP = "NAME is a function, class, method, field or constant, such as bake, Oven.bake or pkg.Func.";

export const isQuestion = (name: string): name is QuestionName => (QUESTIONS as readonly string[]).includes(name);

/** A path that is not in the current folder may still be one from the root, or the end of one. */
const located = (given: string, cwd: string) =>
  existsSync(resolve(cwd, given)) ? realpathSync.native(resolve(cwd, given)) : given;

export function questionOf(question: QuestionName, operands: string[], options: Options, cwd: string): Question {
  const [symbol = "", to = ""] = operands;
  const { line, limit, offset, depth, all, since } = options;
  const file = options.file && located(options.file, cwd);
  // A bare word is a name first.
  const nameOrPath = operands[0] && (/[./\\]/.test(symbol) ? located(symbol, cwd) : symbol);
  switch (question) {
    case "search":
      return { question, words: operands.join(" "), file, limit, offset };
    case "outline":
      return { question, symbol: nameOrPath, file, line, limit, offset };
    case "show": {
      const places = operands.map((each) => each.replace(/^.*[^:](?=:\d+$)/, (path) => located(path, cwd)));
      return { question, symbol: operands.join(" "), operands: places, file, line, limit, offset };
    }
    case "path":
      return { question, from: symbol, to, file, line, depth };
    case "changes":
      return { question, since, limit, offset };
    case "tests":
      // A runner that is given part of the list would pass for the whole.
      return {
        question,
        symbol: nameOrPath,
        file,
        line,
        since,
        offset,
        limit: limit ?? (options.files ? Number.MAX_SAFE_INTEGER : undefined),
      };
    default:
      return { question, symbol, file, line, limit, offset, ...(depth && { depth }), ...(all && { all }) };
  }
}

/** With `files`, bare paths from `cwd`, where a test runner would be started. */
export function textOf(answer: Answer, options: Options, where: { root: string; cwd: string }): string {
  if (options.json) return printable(answer);
  if (!options.files) return renderAnswer(answer, "shell", options);
  const fromHere = (file: string) =>
    relative(realpathSync.native(where.cwd), resolve(where.root, file)).replace(/^-/, "./-");
  return (answer.tests ?? []).map(({ file }) => printableLine(fromHere(file))).join("\n");
}
