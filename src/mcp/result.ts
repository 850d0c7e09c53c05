// A tool call and its result, as MCP has them.
import { isObject } from "../config/json-file.ts";
import { isolated } from "../hud/isolated.ts";

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

export interface ToolResult {
  content: { type: "text"; text: string }[];
  structuredContent?: object;
  isError?: true;
}

export const textResult = (...texts: string[]): ToolResult => ({
  content: texts.map((text) => ({ type: "text", text })),
});

/** A tool's failure is a result, so that the model reads the cause. */
export const failedResult = (...texts: string[]): ToolResult => ({ ...textResult(...texts), isError: true });

/** Adds the JSON of cgc's text as data, with the notes, since a script may read nothing else. */
export function withStructuredContent(result: ToolResult): ToolResult {
  if (result.isError) return result;
  const [text = "", ...notes] = result.content.map((part) => part.text);
  // The text is no JSON if cgc has cut it, or is set to another output format.
  const data: unknown = isolated(() => JSON.parse(text));
  return { ...result, structuredContent: { ...(isObject(data) ? data : { text }), notes } };
}
