// JSON-RPC over a pair of streams, a message a line: batches, cancellation, and requests to the other side.
// The official SDK reads no batches, and would add its schemas to the bundle that Pi loads.
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { isObject } from "../config/json-file.ts";

export type Params = Record<string, unknown>;

export const CODES = { parse: -32700, invalid: -32600, noMethod: -32601, badParams: -32602, internal: -32603 };

/** Becomes the `error` of a response. */
export class RpcError extends Error {
  readonly code: number;
  readonly data: object | undefined;

  constructor(code: number, message: string, data?: object) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

/** The other side. */
export interface Peer {
  /** Resolves with its result, or with undefined on an error or an abort. */
  ask(method: string, signal: AbortSignal): Promise<unknown>;
  notify(method: string, params: Params): void;
}

export interface Handler {
  onRequest(method: string, params: Params, signal: AbortSignal): Promise<object>;
  onNotification(method: string): void;
}

const failure = (id: unknown, code: number, message: string, data?: object) => ({
  jsonrpc: "2.0",
  id,
  error: { code, message, data },
});

/** Resolves when the input has ended, and what was asked by then has been answered. */
export async function connect(input: Readable, output: Writable, open: (peer: Peer) => Handler): Promise<void> {
  const running = new Map<unknown, AbortController>();
  const awaited = new Map<unknown, (result: unknown) => void>();
  const unanswered = new Set<Promise<void>>();
  let lastId = 0;
  const send = (message: object) => void output.write(`${JSON.stringify(message)}\n`);
  output.on("error", () => undefined);

  const handler = open({
    notify: (method, params) => send({ jsonrpc: "2.0", method, params }),
    ask: (method, signal) =>
      new Promise((resolve) => {
        awaited.set(++lastId, resolve);
        signal.addEventListener("abort", () => resolve(undefined));
        send({ jsonrpc: "2.0", id: lastId, method });
      }),
  });

  /** Resolves with the response, if the message needs one. */
  async function receive(message: unknown): Promise<object | undefined> {
    if (!isObject(message)) return failure(null, CODES.invalid, "A request must be an object.");
    const { id, method } = message;
    const params = isObject(message.params) ? message.params : {};
    if (typeof method !== "string") {
      if ("result" in message || "error" in message) return void awaited.get(id)?.(message.result);
      return failure(id ?? null, CODES.invalid, "A request must name a method.");
    }
    if (method === "notifications/cancelled") running.get(params.requestId)?.abort();
    if (id === undefined || id === null) return void handler.onNotification(method);
    const cancel = new AbortController();
    running.set(id, cancel);
    const response = await handler.onRequest(method, params, cancel.signal).then(
      (result) => ({ jsonrpc: "2.0", id, result }),
      (error: Error) =>
        error instanceof RpcError
          ? failure(id, error.code, error.message, error.data)
          : failure(id, CODES.internal, error.message),
    );
    running.delete(id);
    return cancel.signal.aborted ? undefined : response;
  }

  async function respond(line: string): Promise<void> {
    let parsed: unknown;
    try {
      parsed = JSON.parse(line);
    } catch {
      return send(failure(null, CODES.parse, "Parse error"));
    }
    const batch = Array.isArray(parsed) && parsed.length > 0 ? parsed : undefined;
    const responses = (await Promise.all((batch ?? [parsed]).map(receive))).filter((each) => each !== undefined);
    if (responses[0]) send(batch ? responses : responses[0]);
  }

  for await (const line of createInterface({ input })) {
    if (line.trim() === "") continue;
    const answered = respond(line).finally(() => unanswered.delete(answered));
    unanswered.add(answered);
  }
  for (const resolve of awaited.values()) resolve(undefined);
  await Promise.all(unanswered);
}
