// The agent's side: its edits are hints, and with the opt-in settings it is told about the graph.
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { BeforeAgentStartEvent, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { staleNote } from "../mcp/stale-note.ts";
import { toolPrefix } from "../mcp/user-config.ts";
import type { Active } from "./active.ts";

/** Constant, so that the provider's prefix cache holds. */
const GUIDANCE = [
  "This workspace has a CodeGraphContext code graph.",
  "Prefer it to grep for structure: callers and callees, call chains, class hierarchies, overrides, importers, dead code.",
  "Use the MCP tools analyze_code_relationships and find_code where you have them,",
  "else the shell: `cgc analyze callers NAME`, `cgc analyze calls NAME`, `cgc find name NAME`.",
  "Use grep for literal text, comments and configuration. The graph misses dynamic calls, so read the code before editing it.",
  "Do not index, update or watch this workspace yourself: that is done for you.",
].join(" ");

export function onPrompt({ session, settings }: Active, event: BeforeAgentStartEvent): undefined {
  session.send({ type: "LOOK" });
  const sections = event.systemPromptOptions?.sections;
  if (settings.values["agent.guidance"] && sections) sections.code_graph = GUIDANCE;
}

export function onToolResult({ session, settings, cwd }: Active, event: ToolResultEvent) {
  const given = event.toolName === "write" || event.toolName === "edit" ? event.input.path : undefined;
  const file =
    typeof given === "string" && !event.isError && resolve(cwd, given.replace(/^@/, "").replace(/^~(?=\/)/, homedir()));
  const path = file && session.work.concerns(file);
  session.send(path ? { type: "EDIT", path } : { type: "LOOK" });

  const status = session.status();
  const fromUserServer = status.userServer && event.toolName.startsWith(toolPrefix(status.userServer.name));
  const note = settings.values["agent.staleNotes"] && fromUserServer && staleNote(status);
  return note ? { content: [...event.content, { type: "text" as const, text: note }] } : undefined;
}
