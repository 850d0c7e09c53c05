// Finds folders of source code that stay out of the graph only because of their name, such as `src/build`.
import { type Dirent, readdirSync } from "node:fs";
import { extname } from "node:path";
import { GitIgnores } from "./git-ignores.ts";
import type { Rules } from "./rules.ts";
import { selectionFor } from "./selection.ts";
import { slices } from "./slices.ts";

/** What these hold is never a project's own source. */
const NEVER_SOURCE = /^(\..*|node_modules|__pycache__|site-packages|.*\.egg-info)$/;

/** Empty for a folder that cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Folders that git ignores, and virtual environments, are not counted. */
export async function skippedSource(root: string, rules: Rules, signal: AbortSignal): Promise<string[]> {
  const git = new GitIgnores(root);
  const selection = selectionFor(root, rules, git);
  const skippedNames = [...rules.ignoredFolders.map((name) => `${name}/`), ...rules.defaultPatterns, "coverage/"];
  const time = slices(signal);
  const found = new Set<string>();

  /** `skipped` is the folder above this one at which the scan stops. */
  async function visit(folder: string, skipped?: string): Promise<void> {
    if (time.due()) await time.rest();
    const entries = entriesOf(`${root}/${folder}`);
    if (entries.some(({ name }) => name === "pyvenv.cfg" || name === "conda-meta")) return;
    for (const entry of entries) {
      const path = folder + entry.name;
      if (skipped && found.has(skipped)) return;
      if (!entry.isDirectory()) {
        if (skipped && rules.parsed.includes(extname(entry.name)) && !git.ignores(path)) found.add(skipped);
      } else if (!skipped && selection.entersFolder(path)) {
        await visit(`${path}/`);
      } else if (skipped || skippedNames.includes(`${entry.name.toLowerCase()}/`)) {
        if (!NEVER_SOURCE.test(entry.name) && !git.ignores(`${path}/`)) await visit(`${path}/`, skipped ?? path);
      }
    }
  }

  await visit("");
  return [...found].sort();
}
