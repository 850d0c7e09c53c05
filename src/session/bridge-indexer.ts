// Work through the bridge: the scan says which files differ from the baseline, and the bridge does the rest.
import { FILE_BUDGET, QUERY_WAIT } from "../../machines/limits.ts";
import type { RebuildPlan } from "../../machines/parts.ts";
import type { Readings, Report } from "../../machines/report.ts";
import type { Bridge, Fields, Op, Result } from "../cgc/bridge.ts";
import type { Probed, ProjectInfo, StoredProject, ToolAnswer } from "../cgc/protocol.ts";
import { readHeader } from "../workspace/baseline.ts";
import type { Indexer, IndexerOptions } from "./indexer.ts";
import type { CgcToolCall, Control } from "./work.ts";

type Asking = Pick<Control, "signal"> & Partial<Control>;

export class BridgeIndexer implements Indexer {
  readonly #bridge: Bridge;
  readonly #options: IndexerOptions;
  #project: ProjectInfo | undefined;
  /** Set while a run is under way, and kept if it fails: the next one then locates the project again. */
  #mustLocate = false;
  /** Kept until a rebuild has reported it, since one that starts over finds nothing left to move. */
  #movedAside: Report["movedAside"];

  constructor(bridge: Bridge, options: IndexerOptions) {
    this.#bridge = bridge;
    this.#options = options;
  }

  #ask<Name extends Op>(op: Name, fields: Fields<Name>, control: Asking): Promise<Result<Name>> {
    const { cwd, settings } = this.#options;
    const quick = op === "locate" || op === "probe" || op === "listProjects";
    const timeoutMs = settings[quick ? "cgc.timeoutMs" : "cgc.maintenanceTimeoutMs"];
    const waitMs = op === "callTool" ? QUERY_WAIT : timeoutMs;
    const followLinks = settings["index.followLinks"];
    const common = { cwd, context: settings["cgc.context"], root: this.#project?.root, followLinks, waitMs };
    return this.#bridge.ask(op, { ...common, ...fields }, { ...control, timeoutMs });
  }

  get #limits(): Fields<"probe"> {
    return { largestFile: this.#options.settings["index.maxFileMb"] * 1_000_000, fileBudgetMs: FILE_BUDGET };
  }

  #adopt(project: ProjectInfo): ProjectInfo {
    const { root, backend, backendAsked, database, context, version, scip } = project;
    const learnt: Readings = {
      root,
      backend,
      backendAsked,
      database,
      context,
      version,
      syncBlocked: scip ? "scip" : null,
    };
    Object.assign(this.#options.readings, learnt);
    this.#options.files.moveTo(project);
    this.#project = project;
    return project;
  }

  #noteServer(trouble: Probed["serverTrouble"]): void {
    const { readings } = this.#options;
    readings.userServer &&= { ...readings.userServer, trouble };
  }

  /** Needs no database, so that root and rules are known while it is locked. */
  async #locate(control: Control): Promise<ProjectInfo> {
    return this.#adopt(await this.#ask("locate", {}, control));
  }

  async #report(project: ProjectInfo, { signal }: Control): Promise<Report> {
    const { files, readings } = this.#options;
    return files.report(await files.moveTo(project).scan(signal), readings);
  }

  async #scan(project: ProjectInfo, { signal }: Control): Promise<Fields<"audit">> {
    const { baseline, present, absent, otherRoots } = await this.#options.files.moveTo(project).recentScan(signal);
    return {
      ...this.#limits,
      key: project.key,
      revision: baseline?.revision ?? null,
      present: [...present].map(([path, { hash, statKey }]) => [path, hash, statKey]),
      absent,
      otherRoots,
    };
  }

  /** A large database takes seconds to load. Meanwhile the slow first scan is made, and a likely run is got ready. */
  async #warmUp(project: ProjectInfo, mayCreate: boolean, { signal }: Control): Promise<void> {
    const workspace = this.#options.files.moveTo(project);
    if (workspace.isScanned) return;
    const hasBaseline = readHeader(project.baselineFile) !== undefined;
    const runIsLikely = hasBaseline ? (await workspace.scan(signal)).finding.state === "drift" : mayCreate;
    if (runIsLikely) await this.#ask("warmUp", {}, { signal });
  }

  async check(control: Control, mayCreate: boolean): Promise<Report> {
    const warmingUp = this.#warmUp(await this.#locate(control), mayCreate, control);
    const probing = this.#ask("probe", this.#limits, control);
    // Whatever is wrong with the files, the report's own scan finds it again.
    await Promise.allSettled([warmingUp, probing]);
    const { project, graph, serverTrouble } = await probing;
    this.#adopt(project);
    this.#noteServer(serverTrouble);
    if (graph === "never-built" || graph === "vanished") return { finding: { state: "unindexed", reason: graph } };
    if (graph === "doubtful" && !project.scip) await this.#ask("audit", await this.#scan(project, control), control);
    return this.#report(project, control);
  }

  async #write(mode: Fields<"sync">["mode"], retryRefused: boolean, control: Control): Promise<Report> {
    const moved = this.#mustLocate || this.#options.files.workspace?.outdated;
    const project = (!moved && this.#project) || (await this.#locate(control));
    if (project.scip) return this.#report(project, control);
    this.#mustLocate = true;
    const scanned = await this.#scan(project, control);
    const { written, serverTrouble } = await this.#ask("sync", { ...scanned, mode, retryRefused }, control);
    this.#mustLocate = false;
    this.#noteServer(serverTrouble);
    return { ...(await this.#report(project, control)), written };
  }

  sync(retryRefused: boolean, control: Control): Promise<Report> {
    return this.#write("update", retryRefused, control);
  }

  async index(control: Control): Promise<Report> {
    await this.#ask("prepare", {}, control);
    return this.#write("create", false, control);
  }

  async rebuild({ repair: { scope } }: RebuildPlan, control: Control): Promise<Report> {
    await this.#ask("prepare", {}, control);
    // A workspace that cannot be scanned is no reason to move anything.
    await this.#options.files.workspace?.scan(control.signal);
    const { moves = [] } = scope === "project" ? {} : await this.#ask("repair", { scope }, control);
    if (moves.length > 0)
      this.#movedAside = moves.map(({ source, destination }) => ({ from: source, to: destination }));
    const report = { ...(await this.#write("rebuild", false, control)), movedAside: this.#movedAside };
    this.#movedAside = undefined;
    return report;
  }

  async projects(control: Asking): Promise<StoredProject[]> {
    return (await this.#ask("listProjects", {}, control)).projects;
  }

  async remove(root: string, control: Control): Promise<void> {
    await this.#ask("remove", { target: root }, control);
  }

  async listTools(signal: AbortSignal): Promise<Record<string, unknown>[]> {
    return (await this.#ask("listTools", {}, { signal })).tools;
  }

  callTool(call: CgcToolCall, signal: AbortSignal): Promise<ToolAnswer> {
    return this.#ask("callTool", { ...call, timeLimitMs: this.#options.settings["mcp.queryTimeoutMs"] }, { signal });
  }

  /** For work through the CLI, which needs the database. */
  async release(control: Control): Promise<void> {
    await this.#ask("release", {}, control);
  }

  close(): Promise<void> {
    return this.#bridge.close();
  }
}
