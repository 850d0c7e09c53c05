// /cgc list, remove and prune.
import { goneRoots, listText, NOTHING_TO_PRUNE, rootToRemove } from "../commands/projects.ts";
import { removalNotice } from "../hud/outcome.ts";
import type { ProjectListing } from "../session/work.ts";
import type { Call } from "./call.ts";
import { cancellable, outcomeOf } from "./runs.ts";

/** Undefined if it was cancelled. */
async function projectsFor(call: Call, name: string): Promise<ProjectListing[] | undefined> {
  const { session } = call.active;
  const { activity } = session.status();
  if (activity && activity !== "checking") call.say(`cgc is ${activity}. /cgc ${name} follows when that has ended.`);
  let projects: ProjectListing[] | undefined;
  const finished = await cancellable(call, name, async (signal) => {
    projects = await session.work.projects({ signal });
  });
  return finished ? projects : undefined;
}

async function removeAll(call: Call, roots: string[]): Promise<void> {
  const status = await outcomeOf(call, "remove", roots);
  if (!status) return;
  const { text, level } = removalNotice(roots, status.lastAction, status);
  call.say(text, level);
}

export async function list(call: Call, json: boolean | undefined): Promise<void> {
  const projects = await projectsFor(call, "list");
  if (projects) call.say(listText(projects, "/cgc", json));
}

export async function remove(call: Call, folder: string | undefined): Promise<void> {
  const { cwd, configuration } = call.active;
  const projects = await projectsFor(call, "remove");
  if (projects) await removeAll(call, [rootToRemove(projects, folder, { cwd, env: configuration.env }, "/cgc")]);
}

export async function prune(call: Call): Promise<void> {
  const projects = await projectsFor(call, "prune");
  if (!projects) return;
  const roots = goneRoots(projects);
  return roots.length > 0 ? removeAll(call, roots) : call.say(NOTHING_TO_PRUNE);
}
