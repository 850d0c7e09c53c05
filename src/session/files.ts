// A session's view of its files: the workspace as last found, the watcher on it, and what both have to report.
import { dirname } from "node:path";
import type { Readings, Report } from "../../machines/report.ts";
import { statOf } from "../workspace/fingerprint.ts";
import { Watcher } from "../workspace/watcher.ts";
import { type Layout, type Scan, Workspace } from "../workspace/workspace.ts";
import type { Hint } from "./work.ts";

export class Files {
  #workspace: Workspace | undefined;
  #watcher: Watcher | undefined;
  #onHint: ((hint: Hint) => void) | undefined;
  #ownRuns = 0;
  #awaitingGraph = false;
  readonly #mostFiles: number | undefined;

  constructor(mostFiles?: number) {
    this.#mostFiles = mostFiles;
  }

  get workspace(): Workspace | undefined {
    return this.#workspace;
  }

  /** Keeps the workspace, and so the hashes that it has worked out, unless the layout has changed. */
  moveTo({ root, baselineFile, rules, otherRoots }: Layout): Workspace {
    const layout = { root, baselineFile, rules };
    const last = this.#workspace;
    const isSame = last && !last.outdated && JSON.stringify(last.layout) === JSON.stringify(layout);
    if (last?.layout.root !== root) this.#watcher?.reset();
    this.#workspace = isSame ? last : new Workspace(layout, this.#watcher, this.#mostFiles);
    if (otherRoots) this.#workspace.setOtherRoots(otherRoots);
    return this.#workspace;
  }

  watch(onHint: (hint: Hint) => void): () => void {
    const watcher = new Watcher({
      onEntry: (path, name, renamed) => {
        if (this.#workspace?.matters(path, name, renamed)) onHint({ type: "EDIT", path });
      },
      onSingleFile: (file) => {
        if (this.#awaitingGraph) onHint({ type: "GRAPH_CHANGED" });
        else if (file !== this.#workspace?.layout.baselineFile) onHint({ type: "EDIT", path: file });
        // Another window has synced or is rebuilding. If the baseline is gone, the graph may be going too.
        else if (this.#ownRuns === 0) onHint({ type: statOf(file) ? "LOOK" : "GRAPH_CHANGED" });
      },
      onDoubt: () => onHint({ type: "LOOK" }),
    });
    this.#watcher = watcher;
    this.#onHint = onHint;
    return () => watcher.close();
  }

  /**
   * While there is no graph: watches for the baseline that another window's index writes, or has written `since`,
   * and cgc's settings, which may come to name another database.
   */
  awaitGraph(since: number): void {
    if (!this.#workspace || !this.#watcher) return;
    const { baselineFile: file, rules } = this.#workspace.layout;
    this.#awaitingGraph = true;
    this.#watcher.reset();
    this.#watcher.settle([dirname(file), file, ...rules.settingsFiles]);
    if (Number(statOf(file)?.mtimeMs) > since) this.#onHint?.({ type: "GRAPH_CHANGED" });
  }

  /** For work that writes the baseline and then reads it, and so needs no hint about it. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#ownRuns++;
    this.#awaitingGraph = false;
    try {
      return await work();
    } finally {
      this.#ownRuns--;
    }
  }

  report({ finding, drift, summary }: Scan, readings: Readings = {}): Report {
    const watching = this.#watcher && { watching: this.#watcher.working };
    // No sync can run there, and the graph may not be one that the baseline describes.
    const unknowable = readings.syncBlocked === "scip";
    return {
      finding: unknowable ? { state: "drift", reason: "unverified" } : finding,
      drift,
      readings: { ...summary, ...watching, ...readings },
    };
  }
}
