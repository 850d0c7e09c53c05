// A session's view of its files: the workspace as last found, the watcher on it, and what both have to report.
import type { Facts, Report } from "../../machines/report.ts";
import { Watcher } from "../workspace/watcher.ts";
import { type Scan, type Site, Workspace } from "../workspace/workspace.ts";
import type { Hint } from "./work.ts";

export class Files {
  #workspace: Workspace | undefined;
  #watcher: Watcher | undefined;
  #ownRuns = 0;

  get workspace(): Workspace | undefined {
    return this.#workspace;
  }

  /** Keeps the workspace, and so the hashes that it has worked out, unless the site has changed. */
  moveTo({ root, baselineFile, rules }: Site): Workspace {
    const site = { root, baselineFile, rules };
    const last = this.#workspace;
    if (last && !last.outdated && JSON.stringify(last.site) === JSON.stringify(site)) return last;
    if (last?.site.root !== root) this.#watcher?.reset();
    this.#workspace = new Workspace(site, this.#watcher);
    return this.#workspace;
  }

  watch(onHint: (hint: Hint) => void): () => void {
    const watcher = new Watcher({
      onEntry: (path, name, renamed) => {
        if (this.#workspace?.matters(path, name, renamed)) onHint({ type: "EDIT", path });
      },
      onSingleFile: (file) => {
        if (file !== this.#workspace?.site.baselineFile) onHint({ type: "EDIT", path: file });
        // Another window has synced, or is rebuilding.
        else if (this.#ownRuns === 0) onHint({ type: "LOOK" });
      },
      onDoubt: () => onHint({ type: "LOOK" }),
    });
    this.#watcher = watcher;
    return () => watcher.close();
  }

  /** For work that writes the baseline and then reads it, and so needs no hint about it. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#ownRuns++;
    try {
      return await work();
    } finally {
      this.#ownRuns--;
    }
  }

  report({ finding, drift, baseline }: Scan, facts: Facts = {}): Report {
    const watching = this.#watcher && { watching: this.#watcher.working };
    // No sync can run there, and the graph may not be one that the baseline describes.
    const unknowable = facts.syncBlocked === "scip";
    return {
      finding: unknowable ? { state: "drift", reason: "unverified" } : finding,
      drift,
      facts: { ...baseline?.summary, ...watching, ...facts },
    };
  }
}
