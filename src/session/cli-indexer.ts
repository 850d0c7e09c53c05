// Work through the cgc CLI. A graph is known to be true only if we built it, and nothing has changed since.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, join } from "node:path";
import type { RebuildPlan } from "../../machines/parts.ts";
import { type Readings, type Report, WorkFailure } from "../../machines/report.ts";
import { CliCommands, createLocalContext, moveAside, repairFor } from "../cgc/cli-commands.ts";
import { type CliLocation, isPerRepo, locateForCli } from "../cgc/cli-location.ts";
import { versionIn } from "../cgc/cli-output.ts";
import { FILE_RULES, IGNORED_FOLDERS } from "../cgc/cli-rules.ts";
import { CONSTANTS } from "../cgc/constants.ts";
import { withLease } from "../cgc/lease.ts";
import { Refusal } from "../cgc/refusal.ts";
import { type Baseline, writeBaseline } from "../workspace/baseline.ts";
import { linksOfPlainCgc } from "../workspace/plain-cgc-links.ts";
import { foldersUpToGit, isRefused, isWithin } from "../workspace/root.ts";
import type { Scan, Workspace } from "../workspace/workspace.ts";
import type { Indexer, IndexerOptions } from "./indexer.ts";
import type { Control } from "./work.ts";

/** Where cgc finds a function in any of these, an index with none has lost its symbols. */
const ALWAYS_HAS_A_FUNCTION = [".py"];

interface Project {
  candidates: string[];
  location: CliLocation;
  workspace: Workspace;
  /** Of cgc's version and the settings that shape the graph. The baseline stores it as `tie`. */
  settingsDigest: string;
}

const digest = (value: unknown) => createHash("sha1").update(JSON.stringify(value)).digest("hex").slice(0, 20);

function filesOf({ baseline, present, absent }: Scan): Baseline["files"] {
  const files = new Map([...(baseline?.files ?? []), ...present]);
  for (const path of absent) files.delete(path);
  return files;
}

function record(
  { workspace, location, settingsDigest }: Project,
  known: Pick<Baseline, "indexedAt" | "doubt" | "summary" | "files">,
): void {
  const { root, baselineFile } = workspace.layout;
  writeBaseline(baselineFile, {
    ...known,
    revision: randomUUID(),
    root,
    database: location.database,
    tie: settingsDigest,
  });
}

const linkRefusal = (link: string, where: string) => new WorkFailure("outside-link", `${link} leads ${where}`);

/** `targets` are by link. cgc would write each file's nodes under the path of its target. */
async function refuseLinksIntoOtherProjects(commands: CliCommands, targets: Map<string, string>): Promise<void> {
  const folders = new Set<string>();
  for (let folder of targets.values()) {
    for (; folder !== dirname(folder); folder = dirname(folder)) folders.add(dirname(folder));
  }
  const other = folders.size > 0 ? await commands.findRoot([...folders]) : undefined;
  for (const [link, target] of targets) {
    if (other && isWithin(other.root, target)) throw linkRefusal(link, `into another project, ${other.root}`);
  }
}

export class CliIndexer implements Indexer {
  readonly #options: IndexerOptions;
  readonly #program: { executable: string; env: NodeJS.ProcessEnv };
  readonly #cache: string;
  #version: string | undefined;

  constructor(options: IndexerOptions, program: { executable: string; env: NodeJS.ProcessEnv }, cache: string) {
    this.#options = options;
    this.#program = program;
    this.#cache = cache;
  }

  async #checkedVersion(signal: AbortSignal): Promise<string> {
    const { runner, cwd, settings, readings } = this.#options;
    const { executable: command, env } = this.#program;
    const timeoutMs = settings["cgc.versionProbeTimeoutMs"];
    this.#version ??= versionIn(await runner.run({ command, args: ["--version"], cwd, env, signal, timeoutMs }));
    readings.version = this.#version;
    if (this.#version.localeCompare(CONSTANTS.oldestCgc, "en", { numeric: true }) >= 0) return this.#version;
    const detail = `cgc ${this.#version} is too old; install codegraphcontext==${CONSTANTS.testedCgc}`;
    throw new WorkFailure("unsupported-version", detail);
  }

  async #locate(signal: AbortSignal, knownRoot?: string): Promise<Project> {
    const { cwd, settings, readings, files } = this.#options;
    const version = await this.#checkedVersion(signal);
    // Only the native call gives a path the letter case that it has on disk.
    const home = realpathSync.native(this.#program.env.HOME ?? homedir());
    const folders = foldersUpToGit(realpathSync.native(cwd));
    const top = folders.at(-1) ?? cwd;
    const all = isRefused(top, home) ? folders.slice(0, 1).filter((folder) => !isRefused(folder, home)) : folders;
    const local = isPerRepo(home) && all.find((folder) => existsSync(join(folder, ".codegraphcontext")));
    const root = knownRoot ?? (local || all.at(-1));
    if (!root) throw new WorkFailure("root-refused", `${cwd} is a home folder, one above it, or the root of a disk`);

    const location = locateForCli(home, root, this.#program.env, settings["cgc.context"]);
    const { backend, backendAsked, database, context, shaping, settingsFiles } = location;
    const scip = shaping.SCIP_INDEXER?.toLowerCase() === "true";
    const syncBlocked = scip ? "scip" : "no-bridge";
    Object.assign(readings, { root, backend, backendAsked, database, context, syncBlocked } satisfies Readings);
    const rules = {
      ...FILE_RULES,
      ignoredFolders: (shaping.IGNORE_DIRS ?? IGNORED_FOLDERS).split(",").map((name) => name.trim().toLowerCase()),
      contextIgnoreFile: join(location.folder, ".cgcignore"),
      contextPatterns: [],
      plainCgc: true,
      followLinks: settings["index.followLinks"],
      settingsFiles,
    };
    const baselineFile = join(this.#cache, digest([root, backendAsked, location.folder]), "cli-baseline.jsonl");
    const workspace = files.moveTo({ root, baselineFile, rules });
    return {
      candidates: context === "per-repo" ? [root] : all,
      location,
      workspace,
      settingsDigest: digest([version, shaping]),
    };
  }

  #withCommands<T>(
    { location }: Project,
    signal: AbortSignal,
    waitMs: number,
    use: (commands: CliCommands) => Promise<T>,
  ): Promise<T> {
    const { runner, settings } = this.#options;
    const folder = dirname(location.database);
    return withLease(location.embedded && existsSync(folder) ? folder : this.#cache, { signal, waitMs }, (holding) =>
      use(
        new CliCommands({
          ...this.#program,
          runner,
          location,
          signal,
          holding,
          neutralFolder: join(this.#cache, "neutral"),
          timeoutMs: settings["cgc.timeoutMs"],
          maintenanceTimeoutMs: settings["cgc.maintenanceTimeoutMs"],
        }),
      ),
    );
  }

  /** `built` holds the files as they were when an index of ours began that has just ended. */
  async #judge(commands: CliCommands, guess: Project, signal: AbortSignal, built?: Baseline["files"]): Promise<Report> {
    const found = await commands.findRoot(guess.candidates);
    const project = await this.#locate(signal, found?.root);
    const { location, workspace, settingsDigest } = project;
    const { baseline } = await workspace.scan(signal);
    if (!found) return { finding: { state: "unindexed", reason: baseline?.indexedAt ? "vanished" : "never-built" } };

    const { functions, cutOff } = await commands.count(found.root);
    const repair = repairFor(location, "project");
    if (cutOff > 0 && (built || baseline?.doubt !== "interrupted")) {
      throw new Refusal({ reason: "damaged", detail: `${cutOff} functions are cut off from their files`, repair });
    }
    if (built && functions === 0 && [...built].some(([path]) => ALWAYS_HAS_A_FUNCTION.includes(extname(path)))) {
      throw new Refusal({ reason: "no-symbols", detail: "cgc stored no symbols; its grammars may not load", repair });
    }
    const { indexedAt } = found;
    if (built) {
      const summary = { files: built.size, functions, syncedAt: Date.now() };
      record(project, { indexedAt, doubt: null, summary, files: built });
    } else if (baseline && !baseline.doubt) {
      const foreign = baseline.indexedAt !== indexedAt || baseline.summary.functions !== functions;
      const doubt = foreign ? "foreign-write" : baseline.tie === settingsDigest ? null : "unverified";
      if (doubt) record(project, { ...baseline, indexedAt, doubt });
    }
    return this.#options.files.report(await workspace.scan(signal), this.#options.readings);
  }

  async check({ signal }: Control): Promise<Report> {
    const project = await this.#locate(signal);
    const waitMs = this.#options.settings["cgc.timeoutMs"];
    return this.#withCommands(project, signal, waitMs, (commands) => this.#judge(commands, project, signal));
  }

  async #build({ signal, onProgress }: Control, plan?: RebuildPlan): Promise<Report> {
    createLocalContext((await this.#locate(signal, this.#options.readings.root)).location);
    const project = await this.#locate(signal, this.#options.readings.root);
    const { root } = project.workspace.layout;
    const waitMs = this.#options.settings["cgc.maintenanceTimeoutMs"];
    return this.#withCommands(project, signal, waitMs, async (commands) => {
      const scan = await project.workspace.scan(signal);
      const files = filesOf(scan);
      const links = await linksOfPlainCgc(project.workspace.layout, scan, signal);
      if (links.skipped[0]) throw linkRefusal(links.skipped[0], "outside the project");
      const movedAside = plan && plan.repair.scope !== "project" ? await this.#repair(commands, plan, root) : undefined;
      await refuseLinksIntoOtherProjects(commands, links.leavingRoot);
      record(project, { indexedAt: scan.baseline?.indexedAt ?? null, doubt: "interrupted", summary: {}, files });
      onProgress({ phase: "writing", done: 0, total: 0 });
      await commands.index(root, { force: plan !== undefined });

      // cgc's first run has only now made its own ignore file, and may have settled on another backend.
      const after = await this.#locate(signal, root);
      const chosen = filesOf(await after.workspace.scan(signal));
      const built = new Map([...files].filter(([path]) => chosen.get(path) || !existsSync(join(root, path))));
      const report = await this.#judge(commands.at(after.location), after, signal, built);
      return { ...report, written: built.size, movedAside };
    });
  }

  /** Looks again first: since the question, somebody may have taken or mended the database. */
  async #repair(commands: CliCommands, { repair }: RebuildPlan, root: string): Promise<Report["movedAside"]> {
    try {
      await commands.findRoot([root]);
      return undefined;
    } catch (error) {
      if (error instanceof Refusal && error.refused.repair?.scope === repair.scope)
        return moveAside(error.refused.repair);
      throw error;
    }
  }

  index(control: Control): Promise<Report> {
    return this.#build(control);
  }

  rebuild(plan: RebuildPlan, control: Control): Promise<Report> {
    return this.#build(control, plan);
  }
}
