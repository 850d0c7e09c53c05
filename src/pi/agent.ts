// The agent's side: its edits are hints, and with the opt-in settings it is told about the graph.
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { BeforeAgentStartEvent, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { isObject } from "../config/json-file.ts";
import { staleNote } from "../mcp/stale-note.ts";
import { toolPrefix } from "../mcp/user-config.ts";
import type { Active } from "./active.ts";

/** Constant, so that the provider's prefix cache holds. */
const GUIDANCE = [
  "This project has a code graph that is kept up to date, also with your own edits.",
  "For questions of structure, ask it before you grep:",
  "`symbol` (where a name is defined), `callers` (who uses it), `callees` (what it calls),",
  "`impact` (what a change to it can reach, and which tests) and `path` (how one function reaches another).",
  "Use the MCP tools of those names where you have them, else the shell: `pi-cgc callers Oven.bake`.",
  "A name may be qualified, as in Class.method or pkg.Func; file and line pick one definition.",
  "Rely on `sure` rows. Read the code behind `possible` rows, and heed the notes.",
  "Use grep for literal text, comments, configuration and names that are built at run time.",
  "Do not index, update or watch this project yourself: that is done for you.",
].join(" ");

/** For a user whose own cgc server is the agent's only access to the graph. */
const OWN_SERVER_GUIDANCE = [
  "This project has a CodeGraphContext code graph.",
  "For callers, callees, class hierarchies and importers, use the MCP tools analyze_code_relationships and find_code.",
  "They miss some calls, so confirm with grep before you rely on a list being complete.",
  "Do not index, update or watch this project yourself: that is done for you.",
].join(" ");

export function onPrompt({ session, configuration, agentTools }: Active, event: BeforeAgentStartEvent): undefined {
  session.send({ type: "LOOK" });
  const sections = event.systemPromptOptions?.sections;
  if (!configuration.settings.values["agent.guidance"] || !sections) return;
  sections.code_graph = agentTools === "own-server" ? OWN_SERVER_GUIDANCE : GUIDANCE;
}

export function onToolResult({ session, configuration: { settings }, cwd }: Active, event: ToolResultEvent) {
  const given = event.toolName === "write" || event.toolName === "edit" ? event.input.path : undefined;
  const file =
    typeof given === "string" && !event.isError && resolve(cwd, given.replace(/^@/, "").replace(/^~(?=\/)/, homedir()));
  const path = file && session.work.concerns(file);
  session.send(path ? { type: "EDIT", path } : { type: "LOOK" });

  const status = session.status();
  const fromUserServer = status.userServer && event.toolName.startsWith(toolPrefix(status.userServer.name));
  const note = settings.values["agent.staleNotes"] && fromUserServer && staleNote(status);
  if (!note) return undefined;
  // Pi drops the structured content of a result whose content is replaced, and a script reads only that.
  const line = { type: "text" as const, text: note };
  const { structuredContent: whole } = event;
  const structuredContent =
    isObject(whole) && Array.isArray(whole.content) ? { ...whole, content: [...whole.content, line] } : whole;
  return { content: [...event.content, line], structuredContent };
}
