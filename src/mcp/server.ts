// MCP over a pair of streams. cgc's own server, in the bridge, gives the answers; this only carries them.
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import type { Session } from "../session/session.ts";
import type { McpAnswer } from "../session/work.ts";
import { answerCall, refusal, type ToolCall } from "./query.ts";

interface Request {
  id?: string | number | null;
  method?: string;
  params?: ToolCall & { requestId?: string | number };
}

function parse(line: string): Request | undefined {
  try {
    const message: unknown = JSON.parse(line);
    return typeof message === "object" && message !== null ? message : undefined;
  } catch {
    return undefined;
  }
}

async function answer(session: Session, method: string, params: ToolCall, signal: AbortSignal): Promise<McpAnswer> {
  try {
    if (method === "ping") return { result: {} };
    return await (method === "tools/call"
      ? answerCall(session, params, signal)
      : session.work.askServer(method, params, signal));
  } catch (error) {
    return refusal(`The code graph cannot answer: ${(error as Error).message}. Run "pi-cgc doctor" to see why.`);
  }
}

/** Resolves when the input has ended, and what was asked by then has been answered. */
export async function serveMcp(session: Session, input: Readable, output: Writable): Promise<void> {
  const open = new Map<unknown, { cancel: AbortController; answered: Promise<void> }>();
  const send = (id: Request["id"], reply: McpAnswer) =>
    output.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...reply })}\n`);
  output.on("error", () => undefined);

  for await (const line of createInterface({ input })) {
    const request = parse(line);
    if (!request && line.trim() !== "") send(null, { error: { code: -32700, message: "Parse error" } });
    const { id, method, params } = request ?? {};
    if (method === "notifications/cancelled") open.get(params?.requestId)?.cancel.abort();
    if (id === undefined || id === null || method === undefined) continue;
    const cancel = new AbortController();
    const answered = answer(session, method, params ?? {}, cancel.signal).then((reply) => {
      open.delete(id);
      if (!cancel.signal.aborted) send(id, reply);
    });
    open.set(id, { cancel, answered });
  }
  await Promise.all([...open.values()].map(({ answered }) => answered));
}
