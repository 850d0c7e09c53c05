// What the project's composer.json files say is loaded, and from where.
import { joined } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";

interface Autoload {
  files?: string[];
  "psr-0"?: object;
  "psr-4"?: object;
}

function parseComposer(text: string): { files: string[]; prefixes: string[] } {
  const manifest: Record<string, Autoload | undefined> = JSON.parse(text);
  const parts = [manifest.autoload, manifest["autoload-dev"]];
  return {
    files: parts.flatMap((part) => part?.files ?? []).map(String),
    prefixes: parts.flatMap((part) => Object.keys({ ...part?.["psr-0"], ...part?.["psr-4"] })),
  };
}

const manifestsOf = (project: Project) => [...project.manifestsNamed("composer.json", parseComposer)];

/** The paths of the files that run at every start. */
export const alwaysLoaded = (project: Project): string[] =>
  manifestsOf(project).flatMap(([folder, { files }]) => files.map((file) => joined(folder, file)));

/** Whether the classes of a namespace are loaded from the project's own folders. */
export const isOwnNamespace = (namespace: string, project: Project): boolean =>
  manifestsOf(project).some(([, { prefixes }]) => prefixes.some((each) => each && `${namespace}\\`.startsWith(each)));
