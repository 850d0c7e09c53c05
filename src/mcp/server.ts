// The MCP server: the handshake, the list of tools, and which code answers each call.
import type { Readable, Writable } from "node:stream";
import { causeOf } from "../commands/failure.ts";
import { isObject } from "../config/json-file.ts";
import type { Caller } from "../hud/explain.ts";
import type { AskOptions } from "../session/question-queue.ts";
import type { Session } from "../session/session.ts";
import { CODES, connect, type Params, RpcError } from "./connection.ts";
import { createIndexJobs } from "./index-jobs.ts";
import { withProgress } from "./progress.ts";
import { asStateless, DISCOVERY, greeting, isStateless } from "./protocol.ts";
import { answerCall } from "./query.ts";
import { answerQuestion } from "./questions.ts";
import { failedResult, type ToolResult, withStructuredContent } from "./result.ts";
import { clientFolders, foldersOfStateless, RootsNeeded } from "./roots.ts";
import { CYPHER_TOOL, listed, QUESTION_TOOLS } from "./tools.ts";

export interface Serving {
  tools: "all" | "core";
  /** Some clients give the model the structured content in place of the text, at four times the size. */
  textOnly?: boolean;
  caller: Caller;
  /** Called for each request. A host that was started outside a project may ask for the client's folders. */
  session(folders: () => Promise<string[]>): Promise<Session>;
}

async function listTools({ tools, textOnly }: Serving, session: () => Promise<Session>, signal: AbortSignal) {
  // The questions need no cgc, so they are listed whatever is wrong with it.
  const cgcs = tools === "core" ? [CYPHER_TOOL] : await (await session()).work.listTools(signal).catch(() => []);
  return [...Object.values(QUESTION_TOOLS), ...cgcs].map((tool) => ({
    ...listed(tool),
    ...(textOnly && { outputSchema: undefined }),
  }));
}

/** Resolves when the input has ended, and what was asked by then has been answered. */
export function serveMcp(serving: Serving, input: Readable, output: Writable): Promise<void> {
  const { caller } = serving;
  const indexJobs = createIndexJobs(caller);

  async function callTool(
    params: Params,
    session: Session,
    options: AskOptions & { signal: AbortSignal },
  ): Promise<ToolResult> {
    const { signal } = options;
    const { name, arguments: given } = params;
    if (typeof name !== "string" || !isObject(given ?? {})) {
      throw new RpcError(CODES.badParams, "A call needs a name, and an object for its arguments.");
    }
    const call = { name, arguments: isObject(given) ? given : {} };
    const question = Object.values(QUESTION_TOOLS).find((tool) => tool.name === name);
    try {
      if (question) return await answerQuestion(question, call, session, options);
      const ask = () => answerCall(session, call, { signal, caller });
      if (name === CYPHER_TOOL.name) return withStructuredContent(await ask());
      if (serving.tools === "all") return (await indexJobs(session, call, signal)) ?? (await ask());
      return failedResult(`${JSON.stringify(name)} is not one of the core tools. For cgc's own, set mcp.tools to all.`);
    } catch (error) {
      return failedResult(`${question ? "" : "The code graph cannot answer. "}${causeOf(error, caller)}`);
    }
  }

  return connect(input, output, (peer) => {
    const folders = clientFolders(peer);

    async function respond(method: string, params: Params, signal: AbortSignal, getFolders: () => Promise<string[]>) {
      const session = () => serving.session(getFolders);
      if (method === "ping") return {};
      if (method === "server/discover") return DISCOVERY;
      if (method === "tools/list") return { tools: await listTools(serving, session, signal) };
      if (method === "tools/call") {
        const result = await withProgress(params, peer, async (onProgress) =>
          callTool(params, await session(), { signal, onProgress }),
        );
        return serving.textOnly ? { ...result, structuredContent: undefined } : result;
      }
      if (method !== "initialize") throw new RpcError(CODES.noMethod, `Method not found: ${method}`);
      folders.noteCapabilities(params.capabilities);
      return greeting(params);
    }

    return {
      onNotification: (method) => method === "notifications/roots/list_changed" && folders.forget(),
      async onRequest(method, params, signal) {
        if (method === "initialize" || !isStateless(params)) return respond(method, params, signal, folders.get);
        const result = await respond(method, params, signal, async () => foldersOfStateless(method, params)).catch(
          (error) => {
            if (error instanceof RootsNeeded) return error.result;
            throw error;
          },
        );
        return asStateless(method, result);
      },
    };
  });
}
