// A session's view of its files: the workspace as last found, the watcher on it, and what both have to report.
import type { Facts, Report } from "../../machines/report.ts";
import { Watcher } from "../workspace/watcher.ts";
import { type Layout, type Scan, Workspace } from "../workspace/workspace.ts";
import type { Hint } from "./work.ts";

export class Files {
  #workspace: Workspace | undefined;
  #watcher: Watcher | undefined;
  #ownRuns = 0;

  get workspace(): Workspace | undefined {
    return this.#workspace;
  }

  /** Keeps the workspace, and so the hashes that it has worked out, unless the layout has changed. */
  moveTo({ root, baselineFile, rules }: Layout): Workspace {
    const layout = { root, baselineFile, rules };
    const last = this.#workspace;
    if (last && !last.outdated && JSON.stringify(last.layout) === JSON.stringify(layout)) return last;
    if (last?.layout.root !== root) this.#watcher?.reset();
    this.#workspace = new Workspace(layout, this.#watcher);
    return this.#workspace;
  }

  watch(onHint: (hint: Hint) => void): () => void {
    const watcher = new Watcher({
      onEntry: (path, name, renamed) => {
        if (this.#workspace?.matters(path, name, renamed)) onHint({ type: "EDIT", path });
      },
      onSingleFile: (file) => {
        if (file !== this.#workspace?.layout.baselineFile) onHint({ type: "EDIT", path: file });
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

  report({ finding, drift, summary }: Scan, facts: Facts = {}): Report {
    const watching = this.#watcher && { watching: this.#watcher.working };
    // No sync can run there, and the graph may not be one that the baseline describes.
    const unknowable = facts.syncBlocked === "scip";
    return {
      finding: unknowable ? { state: "drift", reason: "unverified" } : finding,
      drift,
      facts: { ...summary, ...watching, ...facts },
    };
  }
}
