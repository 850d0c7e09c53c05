// The folders that the MCP client works in, which the protocol calls roots.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { QUERY_WAIT } from "../../machines/limits.ts";
import { isObject } from "../config/json-file.ts";
import { isolated } from "../hud/isolated.ts";
import type { Params, Peer } from "./connection.ts";
import { metaOf } from "./protocol.ts";

function foldersIn(result: unknown): string[] {
  const roots: unknown[] = isObject(result) && Array.isArray(result.roots) ? result.roots : [];
  return roots.flatMap((root) => {
    const folder = isObject(root) && isolated(() => fileURLToPath(String(root.uri)));
    return folder && isolated(() => statSync(folder).isDirectory()) ? folder : [];
  });
}

const hasRootsIn = (capabilities: unknown) => isObject(capabilities) && isObject(capabilities.roots);

/** A stateless server sends no requests. It answers a call with this, and the client calls again with its roots. */
export class RootsNeeded extends Error {
  readonly result = { resultType: "input_required", inputRequests: { roots: { method: "roots/list" } } };
}

export function foldersOfStateless(method: string, params: Params): string[] {
  const { inputResponses: given } = params;
  if (isObject(given)) return foldersIn(given.roots);
  if (method === "tools/call" && hasRootsIn(metaOf(params, "clientCapabilities"))) throw new RootsNeeded();
  return [];
}

export function clientFolders(peer: Peer) {
  let hasRoots = false;
  let asked: Promise<string[]> | undefined;
  return {
    noteCapabilities(capabilities: unknown): void {
      hasRoots = hasRootsIn(capabilities);
    },
    /** Asks the client once, until it says that they have changed. */
    get(): Promise<string[]> {
      if (!hasRoots) return Promise.resolve([]);
      asked ??= peer.ask("roots/list", AbortSignal.timeout(QUERY_WAIT)).then(foldersIn);
      return asked;
    },
    forget(): void {
      asked = undefined;
    },
  };
}
