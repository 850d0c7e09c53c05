// The questions as commands: from the words that were typed to a `Question`.
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { QUESTIONS, type Question } from "../answers/question.ts";
import type { Options, Syntax } from "./syntax.ts";

export type QuestionName = Question["question"];

const LISTING = ["file", "line", "limit", "offset", "json"] as const;

export const QUESTION_SYNTAX = {
  symbol: { operands: ["NAME"], options: LISTING, about: "Show where NAME is defined, with its signature" },
  callers: { operands: ["NAME"], options: LISTING, about: "List the calls and other uses of NAME" },
  references: {
    operands: ["NAME"],
    options: [...LISTING, "all"],
    about: "List every place that a rename must look at",
  },
  callees: { operands: ["NAME"], options: LISTING, about: "List what NAME calls" },
  impact: { operands: ["NAME"], options: [...LISTING, "depth"], about: "List its callers, theirs, and the tests" },
  path: { operands: ["FROM", "TO"], options: ["file", "line", "depth", "json"], about: "Show a chain of calls" },
} as const satisfies Record<QuestionName, Syntax>;

export const isQuestion = (name: string): name is QuestionName => (QUESTIONS as readonly string[]).includes(name);

export function questionOf(question: QuestionName, operands: string[], options: Options, cwd: string): Question {
  const [symbol = "", to = ""] = operands;
  const { file: given, line, limit, offset, depth, all } = options;
  // A path that is not in the current folder may still be one from the root, or the end of one.
  const file = given && existsSync(resolve(cwd, given)) ? realpathSync.native(resolve(cwd, given)) : given;
  if (question === "path") return { question, from: symbol, to, file, line, depth };
  return {
    question,
    symbol,
    file,
    line,
    limit,
    offset,
    ...(question === "impact" && { depth }),
    ...(question === "references" && { all }),
  };
}
