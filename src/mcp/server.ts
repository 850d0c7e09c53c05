// The MCP server: the handshake, the list of tools, and the way of each call to what answers it.
import type { Readable, Writable } from "node:stream";
import manifest from "../../package.json" with { type: "json" };
import { isObject } from "../config/json-file.ts";
import type { Caller } from "../hud/explain.ts";
import type { Session } from "../session/session.ts";
import { CODES, connect, type Params, RpcError } from "./connection.ts";
import { createIndexJobs } from "./index-jobs.ts";
import { answerCall } from "./query.ts";
import { failedResult, type ToolResult } from "./result.ts";

/** Newest first. */
const PROTOCOL_VERSIONS = ["2025-06-18", "2025-03-26", "2024-11-05"];
const DEFAULT_PROTOCOL = "2025-03-26";
const INSTRUCTIONS = "A code graph of this project, kept up to date as its files change.";

/** Resolves when the input has ended, and what was asked by then has been answered. */
export function serveMcp(session: Session, input: Readable, output: Writable, caller: Caller = "/cgc"): Promise<void> {
  const indexJobs = createIndexJobs(session, caller);

  async function callTool({ name, arguments: given = {} }: Params, signal: AbortSignal): Promise<ToolResult> {
    if (typeof name !== "string" || !isObject(given)) throw new RpcError(CODES.badParams, "A call needs a name.");
    const call = { name, arguments: given };
    try {
      return (await indexJobs(call, signal)) ?? (await answerCall(session, call, { signal, caller }));
    } catch (error) {
      return failedResult(`The code graph cannot answer: ${(error as Error).message}. Run "pi-cgc doctor" to see why.`);
    }
  }

  return connect(input, output, () => async (method, params, signal) => {
    if (method === "ping") return {};
    if (method === "tools/list") return { tools: await session.work.listTools(signal) };
    if (method === "tools/call") return callTool(params, signal);
    if (method !== "initialize") throw new RpcError(CODES.noMethod, `Method not found: ${method}`);
    return {
      protocolVersion: PROTOCOL_VERSIONS.find((known) => known === params.protocolVersion) ?? DEFAULT_PROTOCOL,
      serverInfo: { name: "CodeGraphContext", version: manifest.version },
      capabilities: { tools: {} },
      instructions: INSTRUCTIONS,
    };
  });
}
