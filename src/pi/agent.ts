// The agent's side: its edits are hints, and with the opt-in settings it is told about the graph.

import { homedir } from "node:os";
import { resolve } from "node:path";
import type { BeforeAgentStartEvent, ToolCallEvent, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import { FIRST_REVIEW_WAIT, NOTE_WAIT } from "../../machines/limits.ts";
import { isObject } from "../config/json-file.ts";
import { staleNote } from "../mcp/stale-note.ts";
import { HOW_TO_ASK } from "../mcp/tools.ts";
import { toolPrefix } from "../mcp/user-config.ts";
import type { Active } from "./active.ts";
import { searchNote, within } from "./notes.ts";
import { searchedIdentifier } from "./searches.ts";

/** Constant, so that the provider's prefix cache holds. */
const GUIDANCE = [
  "Ask about this project's code with the code graph's tools, or in the shell, as in `pi-cgc show Oven.bake`.",
  "Their answers include your own edits.",
  ...HOW_TO_ASK,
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

const mayEdit = ({ toolName }: { toolName: string }) =>
  !/^(?:read|grep|find|ls)$|^cgc_|^mcp__codegraph__/.test(toolName);

export function onToolCall({ editNotes }: Active, event: ToolCallEvent): Promise<undefined> | undefined {
  const isSearch = searchedIdentifier(event.toolName, event.input) !== undefined;
  return editNotes && mayEdit(event) && !isSearch
    ? within(FIRST_REVIEW_WAIT, editNotes.started).then(() => undefined)
    : undefined;
}

function withNotes(event: ToolResultEvent, notes: (string | false | undefined)[]) {
  const lines = notes.filter((note) => typeof note === "string").map((text) => ({ type: "text" as const, text }));
  if (lines.length === 0) return undefined;
  // Pi drops the structured content of a result whose content is replaced, and a script reads only that.
  const { structuredContent: whole } = event;
  const structuredContent =
    isObject(whole) && Array.isArray(whole.content) ? { ...whole, content: [...whole.content, ...lines] } : whole;
  return { content: [...event.content, ...lines], structuredContent };
}

export function onToolResult({ session, configuration: { settings }, cwd, editNotes }: Active, event: ToolResultEvent) {
  const given = event.toolName === "write" || event.toolName === "edit" ? event.input.path : undefined;
  const file =
    typeof given === "string" && !event.isError && resolve(cwd, given.replace(/^@/, "").replace(/^~(?=\/)/, homedir()));
  const path = file && session.work.concerns(file);
  session.send(path ? { type: "EDIT", path } : { type: "LOOK" });

  const status = session.status();
  const fromUserServer = status.userServer && event.toolName.startsWith(toolPrefix(status.userServer.name));
  const stale = settings.values["agent.staleNotes"] && fromUserServer && staleNote(status);
  const word = settings.values["agent.searchNotes"] && searchedIdentifier(event.toolName, event.input);
  if (!word && !editNotes) return withNotes(event, [stale]);
  const waits = [
    word && within(NOTE_WAIT, searchNote(word, session)),
    editNotes && mayEdit(event) && within(NOTE_WAIT, editNotes.review()),
  ] as const;
  return Promise.all(waits).then(([ofSearch]) => withNotes(event, [stale, ofSearch || undefined, editNotes?.take()]));
}
