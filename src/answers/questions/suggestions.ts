import type { Project } from "../binding/project.ts";
export function suggestionsFor(_name: string, _project: Project): string[] {
  return [];
}
