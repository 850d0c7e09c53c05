// One call of a question's tool. It is answered from the facts, so it waits for neither cgc nor the graph.

import { isAbsolute } from "node:path";
import type { Question } from "../answers/question.ts";
import { renderAnswer } from "../answers/render/render.ts";
import type { AskOptions } from "../session/question-queue.ts";
import type { Session } from "../session/session.ts";
import { realPathIn } from "./paths.ts";
import { failedResult, type ToolCall, type ToolResult, textResult } from "./result.ts";
import type { Parameter, Tool } from "./tools.ts";

function faultOf(name: string, value: unknown, { type, minimum = 0 }: Parameter): string | undefined {
  if (type === "boolean") return typeof value === "boolean" ? undefined : `${name} must be true or false.`;
  if (type === "string") return typeof value === "string" && value.trim() !== "" ? undefined : `${name} must be text.`;
  return Number.isInteger(value) && Number(value) >= minimum
    ? undefined
    : `${name} must be a whole number, ${minimum} or more.`;
}

export async function answerQuestion(
  { name, inputSchema: { properties, required } }: Tool,
  { arguments: all }: ToolCall,
  session: Session,
  options: AskOptions,
): Promise<ToolResult> {
  // Some models send null or "" for what they leave out.
  const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null && value !== ""));
  const faults = [
    ...required.filter((key) => !Object.hasOwn(given, key)).map((key) => `${name} needs ${key}.`),
    ...Object.entries(given).flatMap(([key, value]) => {
      const parameter = Object.hasOwn(properties, key) && properties[key];
      if (parameter) return faultOf(key, value, parameter) ?? [];
      return `${name} has no argument ${JSON.stringify(key)}. It takes ${Object.keys(properties).join(", ")}.`;
    }),
  ];
  if (faults.length > 0) return failedResult(faults.join(" "));

  for (const key of ["file", "symbol"])
    if (typeof given[key] === "string" && isAbsolute(given[key])) given[key] = realPathIn("/", given[key]);
  const answer = await session.ask({ ...given, question: name } as Question, options);
  return {
    ...(answer.known ? textResult : failedResult)(renderAnswer(answer, "mcp", given)),
    structuredContent: answer,
  };
}
