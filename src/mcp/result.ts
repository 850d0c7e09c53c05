// A tool call and its result, as MCP has them.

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
