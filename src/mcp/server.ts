// The MCP server: the handshake, the list of tools, and which code answers each call.
import type { Readable, Writable } from "node:stream";
import { NoBridge } from "../../machines/report.ts";
import manifest from "../../package.json" with { type: "json" };
import { causeOf } from "../commands/failure.ts";
import { isObject } from "../config/json-file.ts";
import type { Caller } from "../hud/explain.ts";
import type { Session } from "../session/session.ts";
import { CODES, connect, type Params, RpcError } from "./connection.ts";
import { createIndexJobs } from "./index-jobs.ts";
import { answerCall } from "./query.ts";
import { answerQuestion } from "./questions.ts";
import { failedResult, type ToolResult, withStructuredContent } from "./result.ts";
import { clientFolders } from "./roots.ts";
import { CYPHER_TOOL, INSTRUCTIONS, listed, QUESTION_TOOLS } from "./tools.ts";

/** Newest first. */
const PROTOCOL_VERSIONS = ["2025-06-18", "2025-03-26", "2024-11-05"];
const DEFAULT_PROTOCOL = "2025-03-26";

export interface Serving {
  tools: "all" | "core";
  caller: Caller;
  /** Called for each request. A host that was started outside a project may ask for the client's folders. */
  session(folders: () => Promise<string[]>): Promise<Session>;
}

async function listTools({ tools }: Serving, session: () => Promise<Session>, signal: AbortSignal) {
  const ours = Object.values(QUESTION_TOOLS);
  if (tools === "core") return [...ours, CYPHER_TOOL].map(listed);
  const cgcs = await (await session()).work.listTools(signal).catch((error) => {
    if (error instanceof NoBridge) return [];
    throw error;
  });
  return [...ours.map(listed), ...cgcs.map(listed)];
}

function greeting({ protocolVersion }: Params): object {
  return {
    protocolVersion: PROTOCOL_VERSIONS.find((known) => known === protocolVersion) ?? DEFAULT_PROTOCOL,
    // As cgc's own server has it, for the clients that were written against that.
    serverInfo: {
      name: "CodeGraphContext",
      version: manifest.version,
      systemPrompt: INSTRUCTIONS,
      instructionsAvailable: true,
    },
    capabilities: { tools: {} },
    instructions: INSTRUCTIONS,
  };
}

/** Resolves when the input has ended, and what was asked by then has been answered. */
export function serveMcp(serving: Serving, input: Readable, output: Writable): Promise<void> {
  const { caller } = serving;
  const indexJobs = createIndexJobs(caller);

  async function callTool(params: Params, session: Session, signal: AbortSignal): Promise<ToolResult> {
    const { name, arguments: given } = params;
    if (typeof name !== "string" || !isObject(given ?? {})) {
      throw new RpcError(CODES.badParams, "A call needs a name, and an object for its arguments.");
    }
    const call = { name, arguments: isObject(given) ? given : {} };
    const question = Object.values(QUESTION_TOOLS).find((tool) => tool.name === name);
    try {
      if (question) return await answerQuestion(question, call, session, { signal });
      const ask = () => answerCall(session, call, { signal, caller });
      if (name === CYPHER_TOOL.name) return withStructuredContent(await ask());
      if (serving.tools === "all") return (await indexJobs(session, call, signal)) ?? (await ask());
      return failedResult(`${JSON.stringify(name)} is not one of the core tools. For cgc's own, set mcp.tools to all.`);
    } catch (error) {
      return failedResult(`${question ? "" : "The code graph cannot answer. "}${causeOf(error, caller)}`);
    }
  }

  return connect(input, output, (askPeer) => {
    const folders = clientFolders(askPeer);
    const session = () => serving.session(folders.get);
    return {
      onNotification: (method) => method === "notifications/roots/list_changed" && folders.forget(),
      async onRequest(method, params, signal) {
        if (method === "ping") return {};
        if (method === "tools/list") return { tools: await listTools(serving, session, signal) };
        if (method === "tools/call") return callTool(params, await session(), signal);
        if (method !== "initialize") throw new RpcError(CODES.noMethod, `Method not found: ${method}`);
        folders.noteCapabilities(params.capabilities);
        return greeting(params);
      },
    };
  });
}
