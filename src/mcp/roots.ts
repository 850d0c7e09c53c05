// The folders that the MCP client works in, which the protocol calls roots.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { QUERY_WAIT } from "../../machines/limits.ts";
import { isObject } from "../config/json-file.ts";
import { isolated } from "../hud/isolated.ts";
import type { AskPeer } from "./connection.ts";

function foldersIn(result: unknown): string[] {
  const roots: unknown[] = isObject(result) && Array.isArray(result.roots) ? result.roots : [];
  return roots.flatMap((root) => {
    const folder = isObject(root) && isolated(() => fileURLToPath(String(root.uri)));
    return folder && isolated(() => statSync(folder).isDirectory()) ? folder : [];
  });
}

export function clientFolders(askPeer: AskPeer) {
  let hasRoots = false;
  let asked: Promise<string[]> | undefined;
  return {
    noteCapabilities(capabilities: unknown): void {
      hasRoots = isObject(capabilities) && isObject(capabilities.roots);
    },
    /** Asks the client once, until it says that they have changed. */
    get(): Promise<string[]> {
      if (!hasRoots) return Promise.resolve([]);
      asked ??= askPeer("roots/list", AbortSignal.timeout(QUERY_WAIT)).then(foldersIn);
      return asked;
    },
    forget(): void {
      asked = undefined;
    },
  };
}
