// How a scored part goes through its projects: a row for each, then one for the tuned and one for the held-out.
import type { Package } from "./answers/packages.ts";
import { isPicked } from "./flags.ts";
import type { Row } from "./measure.ts";

export interface Scoring<Project, Result> {
  /** What a row's name begins with, such as "callers". */
  title: string;
  measure(project: Project): Promise<Result>;
  /** The figures of these results together. */
  describe(results: Result[]): string;
}

const groupOf = ({ heldOut }: Package) => (heldOut ? "held-out" : "tuned");

/** A language or "applications" picks only tuned projects, since those words are used for tuning. */
function isWanted(project: Package): boolean {
  const kinds = [project.language, project.application ? "applications" : "libraries"];
  return isPicked(project.name, groupOf(project), ...(project.heldOut ? [] : kinds));
}

export async function scoreEach<Project extends Package, Result>(
  projects: Project[],
  { title, measure, describe }: Scoring<Project, Result>,
  report: (row: Row) => void,
): Promise<void> {
  const groups = new Map<string, Result[]>();
  for (const project of projects.filter(isWanted)) {
    const result = await measure(project);
    const remarks = [project.application, project.heldOut && "held out"].filter(Boolean).join(", ");
    report({ measure: `${title} in ${project.spec}${remarks && ` (${remarks})`}`, result: describe([result]) });
    groups.set(groupOf(project), [...(groups.get(groupOf(project)) ?? []), result]);
  }
  for (const [group, results] of groups)
    if (results.length > 1) report({ measure: `${title} in all ${group} projects`, result: describe(results) });
}
