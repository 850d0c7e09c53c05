// Work through the bridge: the scan says which files differ from the baseline, and the bridge does the rest.
import type { RebuildPlan } from "../../machines/parts.ts";
import { type Facts, type Report, WorkFailure } from "../../machines/report.ts";
import { type Bridge, Refusal } from "../cgc/bridge.ts";
import type { Site } from "../workspace/workspace.ts";
import type { Surroundings, Way } from "./way.ts";
import type { Control, McpAnswer } from "./work.ts";

/** Each further round means that a sibling has just synced, or that the redis of another process has ended. */
const MOST_ROUNDS = 20;

interface Place extends Site, Required<Pick<Facts, "backend" | "backendAsked" | "database" | "context" | "version">> {
  /** Changes with the rules, so that the bridge can tell a scan that followed other ones. */
  key: string;
  scip: boolean;
}

interface Observed {
  serverTrouble: NonNullable<Facts["userServer"]>["trouble"];
}

interface Probed extends Observed {
  place: Place;
  graph: "known" | "doubtful" | "never-built" | "vanished";
}

export class BridgeWay implements Way {
  readonly #bridge: Bridge;
  readonly #around: Surroundings;
  #place: Place | undefined;

  constructor(bridge: Bridge, around: Surroundings) {
    this.#bridge = bridge;
    this.#around = around;
  }

  #ask<Result>(request: { op: string } & Record<string, unknown>, control: Pick<Control, "signal"> & Partial<Control>) {
    const { cwd, settings } = this.#around;
    const quick = request.op === "locate" || request.op === "probe";
    const timeoutMs = settings[quick ? "cgc.timeoutMs" : "cgc.maintenanceTimeoutMs"];
    const where = { cwd, context: settings["cgc.context"], root: this.#place?.root };
    return this.#bridge.ask<Result>({ ...where, ...request }, { ...control, timeoutMs });
  }

  #arrive(place: Place): Place {
    const { root, backend, backendAsked, database, context, version, scip } = place;
    const syncBlocked = scip ? "scip" : null;
    Object.assign(this.#around.facts, {
      root,
      backend,
      backendAsked,
      database,
      context,
      version,
      syncBlocked,
    } satisfies Facts);
    this.#around.files.moveTo(place);
    this.#place = place;
    return place;
  }

  #observe({ serverTrouble }: Observed): void {
    const { facts } = this.#around;
    facts.userServer &&= { ...facts.userServer, trouble: serverTrouble };
  }

  /** Needs no database, so that root and rules are known while it is held. */
  async #locate(control: Control, root = this.#place?.root): Promise<Place> {
    return this.#arrive((await this.#ask<{ place: Place }>({ op: "locate", root }, control)).place);
  }

  async #report(place: Place, { signal }: Control): Promise<Report> {
    const { files, facts } = this.#around;
    return files.report(await files.moveTo(place).scan(signal), facts);
  }

  /** Scans, and gives the bridge the result. */
  async #submit<Result>(request: { op: string } & Record<string, unknown>, place: Place, control: Control) {
    const { baseline, present, absent } = await this.#around.files.moveTo(place).scan(control.signal);
    const changes = { present: [...present].map(([path, { hash, stamp }]) => [path, hash, stamp]), absent };
    return this.#ask<Result>({ ...request, ...changes, key: place.key, revision: baseline?.revision ?? null }, control);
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
    this.#arrive(probed.place);
    this.#observe(probed);
    return probed;
  }

  check(control: Control): Promise<Report> {
    return this.#untilCurrent(async () => {
      const { place, graph } = await this.#probe(control);
      if (graph === "never-built" || graph === "vanished") return { finding: { state: "unindexed", reason: graph } };
      if (graph === "doubtful" && !place.scip) await this.#submit({ op: "audit" }, place, control);
      return this.#report(place, control);
    });
  }

  #write(mode: { create?: true; rebuild?: true }, control: Control): Promise<Report> {
    return this.#untilCurrent(async (again) => {
      const moved = again || this.#around.files.workspace?.outdated;
      const place = (!moved && this.#place) || (await this.#locate(control));
      if (place.scip) return this.#report(place, control);
      const done = await this.#submit<Observed & { written: number }>({ op: "sync", ...mode }, place, control);
      this.#observe(done);
      return { ...(await this.#report(place, control)), written: done.written };
    });
  }

  sync(control: Control): Promise<Report> {
    return this.#write({}, control);
  }

  async index(control: Control): Promise<Report> {
    await this.#ask({ op: "prepare" }, control);
    return this.#write({ create: true }, control);
  }

  async rebuild({ repair: { cure } }: RebuildPlan, control: Control): Promise<Report> {
    await this.#ask({ op: "prepare" }, control);
    // A workspace that cannot be scanned is no reason to move anything.
    await this.#around.files.workspace?.scan(control.signal);
    const cured =
      cure === "project" ? {} : await this.#ask<Pick<Report, "movedAside">>({ op: "repair", cure }, control);
    return { ...(await this.#write({ rebuild: true }, control)), ...cured };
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
