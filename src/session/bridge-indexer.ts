// Work through the bridge: the scan says which files differ from the baseline, and the bridge does the rest.
import type { RebuildPlan } from "../../machines/parts.ts";
import { type Facts, type Report, WorkFailure } from "../../machines/report.ts";
import { type Bridge, Refusal } from "../cgc/bridge.ts";
import type { Layout } from "../workspace/workspace.ts";
import type { Indexer, IndexerOptions } from "./indexer.ts";
import type { Control, McpAnswer } from "./work.ts";

/** Each further round means that a sibling has just synced, or that the redis of another process has ended. */
const MOST_ROUNDS = 20;

interface Project
  extends Layout,
    Required<Pick<Facts, "backend" | "backendAsked" | "database" | "context" | "version">> {
  /** Changes with the rules, so that the bridge can tell a scan that followed other ones. */
  key: string;
  scip: boolean;
}

interface Observed {
  serverTrouble: NonNullable<Facts["userServer"]>["trouble"];
}

interface Probed extends Observed {
  project: Project;
  graph: "known" | "doubtful" | "never-built" | "vanished";
}

export class BridgeIndexer implements Indexer {
  readonly #bridge: Bridge;
  readonly #options: IndexerOptions;
  #project: Project | undefined;

  constructor(bridge: Bridge, options: IndexerOptions) {
    this.#bridge = bridge;
    this.#options = options;
  }

  #ask<Result>(request: { op: string } & Record<string, unknown>, control: Pick<Control, "signal"> & Partial<Control>) {
    const { cwd, settings } = this.#options;
    const quick = request.op === "locate" || request.op === "probe";
    const timeoutMs = settings[quick ? "cgc.timeoutMs" : "cgc.maintenanceTimeoutMs"];
    const where = { cwd, context: settings["cgc.context"], root: this.#project?.root };
    return this.#bridge.ask<Result>({ ...where, ...request }, { ...control, timeoutMs });
  }

  #arrive(project: Project): Project {
    const { root, backend, backendAsked, database, context, version, scip } = project;
    const syncBlocked = scip ? "scip" : null;
    Object.assign(this.#options.facts, {
      root,
      backend,
      backendAsked,
      database,
      context,
      version,
      syncBlocked,
    } satisfies Facts);
    this.#options.files.moveTo(project);
    this.#project = project;
    return project;
  }

  #observe({ serverTrouble }: Observed): void {
    const { facts } = this.#options;
    facts.userServer &&= { ...facts.userServer, trouble: serverTrouble };
  }

  /** Needs no database, so that root and rules are known while it is held. */
  async #locate(control: Control, root = this.#project?.root): Promise<Project> {
    return this.#arrive((await this.#ask<{ project: Project }>({ op: "locate", root }, control)).project);
  }

  async #report(project: Project, { signal }: Control): Promise<Report> {
    const { files, facts } = this.#options;
    return files.report(await files.moveTo(project).scan(signal), facts);
  }

  /** Scans, and gives the bridge the result. */
  async #submit<Result>(request: { op: string } & Record<string, unknown>, project: Project, control: Control) {
    const { baseline, present, absent } = await this.#options.files.moveTo(project).scan(control.signal);
    const changes = { present: [...present].map(([path, { hash, statKey }]) => [path, hash, statKey]), absent };
    return this.#ask<Result>(
      { ...request, ...changes, key: project.key, revision: baseline?.revision ?? null },
      control,
    );
  }

  async #untilCurrent(attempt: (again: boolean) => Promise<Report>): Promise<Report> {
    for (let round = 1; ; round++) {
      try {
        return await attempt(round > 1);
      } catch (error) {
        if (!(error instanceof Refusal && error.reason === "outdated")) throw error;
        if (round === MOST_ROUNDS) throw new WorkFailure("timeout", `it never stood still: ${error.message}`);
      }
    }
  }

  async #probe(control: Control): Promise<Probed> {
    await this.#locate(control);
    const probed = await this.#ask<Probed>({ op: "probe" }, control);
    this.#arrive(probed.project);
    this.#observe(probed);
    return probed;
  }

  check(control: Control): Promise<Report> {
    return this.#untilCurrent(async () => {
      const { project, graph } = await this.#probe(control);
      if (graph === "never-built" || graph === "vanished") return { finding: { state: "unindexed", reason: graph } };
      if (graph === "doubtful" && !project.scip) await this.#submit({ op: "audit" }, project, control);
      return this.#report(project, control);
    });
  }

  #write(mode: { create?: true; rebuild?: true }, control: Control): Promise<Report> {
    return this.#untilCurrent(async (again) => {
      const moved = again || this.#options.files.workspace?.outdated;
      const project = (!moved && this.#project) || (await this.#locate(control));
      if (project.scip) return this.#report(project, control);
      const done = await this.#submit<Observed & { written: number }>({ op: "sync", ...mode }, project, control);
      this.#observe(done);
      return { ...(await this.#report(project, control)), written: done.written };
    });
  }

  sync(control: Control): Promise<Report> {
    return this.#write({}, control);
  }

  async index(control: Control): Promise<Report> {
    await this.#ask({ op: "prepare" }, control);
    return this.#write({ create: true }, control);
  }

  async rebuild({ repair: { scope } }: RebuildPlan, control: Control): Promise<Report> {
    await this.#ask({ op: "prepare" }, control);
    // A workspace that cannot be scanned is no reason to move anything.
    await this.#options.files.workspace?.scan(control.signal);
    const repaired =
      scope === "project" ? {} : await this.#ask<Pick<Report, "movedAside">>({ op: "repair", scope }, control);
    return { ...(await this.#write({ rebuild: true }, control)), ...repaired };
  }

  askServer(method: string, params: unknown, signal: AbortSignal): Promise<McpAnswer> {
    return this.#ask({ op: method === "tools/call" ? "query" : "handshake", method, params }, { signal });
  }

  /** For work through the CLI, which needs the database. */
  async letGo(control: Control): Promise<void> {
    await this.#ask({ op: "release" }, control);
  }

  close(): Promise<void> {
    return this.#bridge.close();
  }
}
