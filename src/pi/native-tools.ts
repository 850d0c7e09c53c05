// The questions as Pi's own kind of tool, for a host that takes no MCP server from an extension.
import type { ExtensionAPI, ToolDefinition } from "@earendil-works/pi-coding-agent";
import { causeOf } from "../commands/failure.ts";
import { answerQuestion } from "../mcp/questions.ts";
import { QUESTION_TOOLS } from "../mcp/tools.ts";
import type { Active } from "./active.ts";
import { toolDrawing } from "./drawing.ts";

/** A host may have a `search` of its own. */
const PREFIX = "cgc_";

/** A tool cannot be taken back, so each call finds the session that is running then. */
export function registerNativeTools(pi: ExtensionAPI, getActive: () => Active | undefined): void {
  for (const tool of Object.values(QUESTION_TOOLS)) {
    pi.registerTool({
      name: PREFIX + tool.name,
      label: `cgc ${tool.name}`,
      description: tool.description,
      // TypeBox's schemas are JSON Schema, and importing it from the host would slow every start.
      parameters: tool.inputSchema as ToolDefinition["parameters"],
      ...toolDrawing(tool.name),
      async execute(_, given, signal) {
        const active = getActive();
        if (active?.agentTools !== "served") throw new Error("The code graph's tools are turned off.");
        const call = { name: tool.name, arguments: { ...(given as object) } };
        const { content, isError } = await answerQuestion(tool, call, active.session, { signal }).catch((error) => {
          throw new Error(causeOf(error, "/cgc"));
        });
        if (isError) throw new Error(content[0]?.text);
        return { content, details: undefined };
      },
    });
  }
}
