// The versions of MCP. The older ones begin with a handshake. In the stateless one every request says its own version.
import manifest from "../../package.json" with { type: "json" };
import { isObject } from "../config/json-file.ts";
import { type Params, RpcError } from "./connection.ts";
import { INSTRUCTIONS } from "./tools.ts";

/** Newest first. */
const WITH_HANDSHAKE = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const STATELESS = "2026-07-28";
const UNSUPPORTED_VERSION = -32022;

const SERVER = { name: "CodeGraphContext", version: manifest.version };
const OFFER = { capabilities: { tools: {} }, instructions: INSTRUCTIONS };

/** One of the entries of `_meta` that the protocol reserves. */
export const metaOf = ({ _meta: meta }: Params, key: string): unknown =>
  isObject(meta) ? (meta[`io.modelcontextprotocol/${key}`] ?? meta[key]) : undefined;

export function greeting({ protocolVersion }: Params): object {
  return {
    protocolVersion: WITH_HANDSHAKE.find((known) => known === protocolVersion) ?? WITH_HANDSHAKE[0],
    // As cgc's own server has it, for the clients that were written against that.
    serverInfo: { ...SERVER, systemPrompt: INSTRUCTIONS, instructionsAvailable: true },
    ...OFFER,
  };
}

export const DISCOVERY = { supportedVersions: [STATELESS, ...WITH_HANDSHAKE], ...OFFER };

/** Throws for a version that is not spoken. */
export function isStateless(params: Params): boolean {
  const requested = metaOf(params, "protocolVersion");
  if (requested === undefined || DISCOVERY.supportedVersions.some((known) => known === requested))
    return requested === STATELESS;
  throw new RpcError(UNSUPPORTED_VERSION, "Unsupported protocol version", {
    supported: DISCOVERY.supportedVersions,
    requested,
  });
}

/** The list of tools grows when cgc is installed, so no client may keep it. */
export const asStateless = (method: string, result: object): object => ({
  resultType: "complete",
  ...(method !== "tools/call" && { ttlMs: 0, cacheScope: "private" }),
  _meta: { "io.modelcontextprotocol/serverInfo": SERVER },
  ...result,
});
