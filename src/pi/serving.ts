// Gives Pi our MCP server through a relay, so that the machine still owns every cgc process.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Configuration } from "../commands/configuration.ts";
import { type Serving, serveMcp } from "../mcp/server.ts";
import { DESCRIPTION } from "../mcp/tools.ts";
import type { Session } from "../session/session.ts";

/** Not "cgc": an entry of that name in mcp.json would win over ours, even when it is disabled. */
export const SERVER_NAME = "codegraph";

/** Returns the function that stops serving. */
export function serve(pi: ExtensionAPI, session: Session, { settings, inherited }: Configuration): () => void {
  const serving: Serving = { tools: settings.values["mcp.tools"], caller: "/cgc", session: async () => session };
  const folder = mkdtempSync(join(tmpdir(), "pi-cgc-"));
  const address = process.platform === "win32" ? `\\\\.\\pipe\\pi-cgc-${randomUUID()}` : join(folder, "mcp");
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)));
    serveMcp(serving, socket, socket).catch(() => socket.destroy());
  });
  server
    .on("error", () => undefined)
    .listen(address)
    .unref();

  pi.registerMcpServer(SERVER_NAME, {
    command: process.versions.bun ? "node" : process.execPath,
    args: [fileURLToPath(new URL("relay.js", import.meta.url)), address],
    description: DESCRIPTION,
    // What the user hid on their own server stays hidden, whatever a project's settings say.
    exposure: inherited?.exposure === "hidden" ? "hidden" : settings.values["mcp.exposure"],
    toolExposure: inherited?.toolExposure as Parameters<ExtensionAPI["registerMcpServer"]>[1]["toolExposure"],
  });
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
    rmSync(folder, { recursive: true, force: true });
  };
}
