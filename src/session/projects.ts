// The state of each project in the database, from a scan of its folder.
import { existsSync } from "node:fs";
import type { StoredProject } from "../cgc/protocol.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { ProjectListing } from "./work.ts";

async function stateOf({ root, inDatabase, verified, layout }: StoredProject, signal: AbortSignal) {
  if (!existsSync(root)) return "gone";
  if (!inDatabase) return "unindexed";
  const scan = verified ? await new Workspace(layout).scan(signal).catch(() => signal.throwIfAborted()) : undefined;
  return scan?.finding.state === "clean" ? "clean" : "drift";
}

export async function listingOf(stored: StoredProject[], signal: AbortSignal): Promise<ProjectListing[]> {
  const listing: ProjectListing[] = [];
  for (const project of stored) {
    const { root, files, symbols, syncedAt, cacheBytes } = project;
    const state = await stateOf(project, signal);
    listing.push({ root, state, exists: state !== "gone", files, symbols, syncedAt, cacheBytes });
  }
  return listing;
}
