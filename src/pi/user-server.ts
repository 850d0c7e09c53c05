// A `cgc mcp start` of the user's own, which opens the database before we do.
import { setTimeout as pause } from "node:timers/promises";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { toolPrefix, type UserServer } from "../mcp/user-config.ts";

const POLL_MS = 100;

/** Pi has no event for this. The machine aborts the wait, at the latest when the session ends and `pi` goes stale. */
export async function untilConnected(pi: ExtensionAPI, server: UserServer, signal: AbortSignal): Promise<void> {
  const wanted = `${toolPrefix(server.name)}analyze_code_relationships`;
  do {
    await pause(POLL_MS, undefined, { signal });
  } while (!pi.getAllTools().some(({ name, exposure }) => name === wanted && exposure !== "hidden"));
}
