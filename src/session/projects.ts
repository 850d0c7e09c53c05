// The projects that anything is stored for: a graph, a cache of it, or the facts that questions are answered from.
import { existsSync } from "node:fs";
import type { KnownRoot } from "../answers/store/database.ts";
import type { StoredProject } from "../cgc/protocol.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { ProjectListing } from "./work.ts";

async function stateOf({ root, inDatabase, verified, layout }: StoredProject, signal: AbortSignal) {
  if (!existsSync(root)) return "gone";
  if (!inDatabase) return "unindexed";
  const scan = verified ? await new Workspace(layout).scan(signal).catch(() => signal.throwIfAborted()) : undefined;
  return scan?.finding.state === "clean" ? "clean" : "drift";
}

/** Sorted by root. Each state comes from a scan of the project's folder. */
export async function listingOf(
  stored: StoredProject[],
  cached: KnownRoot[],
  signal: AbortSignal,
): Promise<ProjectListing[]> {
  const listing = new Map<string, ProjectListing>();
  for (const { root, files } of cached) {
    const exists = existsSync(root);
    const state = exists ? "unindexed" : "gone";
    listing.set(root, { root, state, exists, files, symbols: 0, syncedAt: null, cacheBytes: 0 });
  }
  for (const project of stored) {
    const { root, files, symbols, syncedAt, cacheBytes } = project;
    const state = await stateOf(project, signal);
    listing.set(root, { root, state, exists: state !== "gone", files, symbols, syncedAt, cacheBytes });
  }
  return [...listing.values()].sort((a, b) => (a.root < b.root ? -1 : 1));
}
