// pi-cgc list, remove and prune. They work from any folder, also outside a project.
import { goneRoots, listText, NOTHING_TO_PRUNE, rootToRemove } from "../commands/projects.ts";
import { removalNotice } from "../hud/outcome.ts";
import { printable } from "../hud/text.ts";
import type { ProjectListing, Work } from "../session/work.ts";
import { followProgress, startFor } from "./graph.ts";
import { type Call, canAsk, EXIT, print, refuseUnasked } from "./host.ts";
import { runJson } from "./json.ts";
import { workOf } from "./work.ts";

const removalJson = (projects: string[], run: object | null) => printable({ format: 1, projects, run });

async function remove(call: Call, work: Work, roots: string[]): Promise<number> {
  const session = startFor(call, work);
  const endProgress = followProgress(call, session, "remove");
  const stop = () => void session.stop();
  call.signal.addEventListener("abort", stop);
  const status = await session.remove(roots);
  endProgress?.();
  await session.stop();
  const run = status.lastAction;
  if (!run || call.signal.aborted) throw new Error("stopped. Run the command again to remove what is left.");
  if (run.outcome === "declined" && !canAsk(call)) return refuseUnasked(call);
  print(
    call.stdout,
    call.invocation.json ? removalJson(roots, runJson(run)) : removalNotice(roots, run, status, "pi-cgc").text,
  );
  return run.outcome === "done" ? EXIT.done : EXIT.notDone;
}

function chosenRoots(call: Call, projects: ProjectListing[]): string[] {
  const { command, operands } = call.invocation;
  return command === "prune" ? goneRoots(projects) : [rootToRemove(projects, operands[0], call, "pi-cgc")];
}

export async function manageProjects(call: Call): Promise<number> {
  const { command, json } = call.invocation;
  const work = workOf(call);
  try {
    const projects = await work.projects(call);
    if (command === "list") {
      print(call.stdout, listText(projects, "pi-cgc", json));
      return EXIT.done;
    }
    const roots = chosenRoots(call, projects);
    if (roots.length > 0) return await remove(call, work, roots);
    print(call.stdout, json ? removalJson([], null) : NOTHING_TO_PRUNE);
    return EXIT.done;
  } finally {
    await work.close();
  }
}
