// One root's files, compared with its baseline.
import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { crc32 } from "node:zlib";
import type { Drift, Finding, Readings, StaleFile } from "../../machines/report.ts";
import { type Baseline, readBaseline } from "./baseline.ts";
import { CONTENT_UNUSED, statKeyOf, statOf } from "./fingerprint.ts";
import { GitIgnores } from "./git-ignores.ts";
import { ignoreFilePaths } from "./ignore-files.ts";
import { type Known, pathsBut } from "./known-files.ts";
import { LEADS_OUTSIDE, linkTest } from "./links.ts";
import { relativeTo } from "./root.ts";
import type { Rules } from "./rules.ts";
import { MOST_FILES, type Walk, walk } from "./scan.ts";
import type { Selected } from "./selected.ts";
import { type Selection, selectionFor } from "./selection.ts";
import { slices } from "./slices.ts";
import type { Watcher } from "./watcher.ts";

const NAMED_FILES = 20;
const WATCHED_LINKS = 200;
const RECENT_MS = 50;

export interface Layout {
  root: string;
  baselineFile: string;
  rules: Rules;
  /** The roots of the other projects in the database, if they are known. No link is followed into one. */
  otherRoots?: string[] | null;
}

export interface Scan {
  baseline: Baseline | undefined;
  /** The files whose hash or stat key is not the baseline's, and those that are gone. */
  present: Map<string, Known>;
  absent: string[];
  /** cgc's own settings have changed since the layout was found. */
  outdated: boolean;
  finding: Finding;
  drift: Drift;
  /** The baseline's summary, with the skipped links, and the folders that could not be read among the unparsed files. */
  summary: Readings;
  /** The projects that no link was followed into. */
  otherRoots: string[];
  /** Why each link was not followed, by its path. That of a link to a folder ends in a slash. */
  skippedLinks: Map<string, string>;
}

function statKeysOf(files: string[]): string {
  return files
    .map(statOf)
    .map((stats) => stats && statKeyOf(stats))
    .join();
}

/** The stat key counts too: a file that was changed and changed back may be in the graph as it was in between. */
function checksumOf(root: string, path: string, file: Known): number {
  const tooFresh = file.statKey === "" && file.hash !== CONTENT_UNUSED;
  if (tooFresh) return crc32(path + file.hash + statKeysOf([join(root, path)]) + file.hash.replace(/^[^@]*/, ""));
  file.checksum ??= crc32(path + file.hash + file.statKey);
  return file.checksum;
}

function findingOf(baseline: Baseline | undefined, outdated: boolean, stale: number): Finding {
  if (!baseline || outdated) return { state: "drift", reason: "unverified" };
  const reason = baseline.doubt ?? (stale > 0 ? "files" : null);
  return reason ? { state: "drift", reason } : { state: "clean", reason };
}

function summaryOf(
  baseline: Baseline | undefined,
  unreadable: Map<string, string>,
  links: Scan["skippedLinks"],
): Readings {
  const { unparsed = [], unparsedCount = 0 } = baseline?.summary ?? {};
  const folders = [...unreadable].sort().map(([folder, problem]) => ({ path: `${folder}/`, problem }));
  return {
    ...baseline?.summary,
    unparsed: [...folders, ...unparsed].slice(0, NAMED_FILES),
    unparsedCount: unparsedCount + folders.length,
    skippedLinks: [...links]
      .sort()
      .slice(0, NAMED_FILES)
      .map(([path, problem]) => ({ path, problem })),
    skippedLinkCount: links.size,
  };
}

export class Workspace {
  readonly layout: Layout;
  readonly #watcher: Watcher | undefined;
  readonly #mostFiles: number;
  readonly #settingsStatKeys: string;
  #otherRoots: string[];
  #baseline: Baseline | undefined;
  #selection: Selection | undefined;
  #git: GitIgnores | undefined;
  #selected: Map<string, Selected> | undefined;
  #last: { scan: Scan; endedAt: number } | undefined;
  /** Hashes of files whose stat key is not the baseline's, so that each is read once. */
  #hashed = new Map<string, Known>();

  constructor(layout: Layout, watcher?: Watcher, mostFiles = MOST_FILES) {
    this.layout = layout;
    this.#otherRoots = layout.otherRoots ?? [];
    this.#watcher = watcher;
    this.#mostFiles = mostFiles;
    this.#settingsStatKeys = statKeysOf(layout.rules.settingsFiles);
  }

  get outdated(): boolean {
    return statKeysOf(this.layout.rules.settingsFiles) !== this.#settingsStatKeys;
  }

  get isScanned(): boolean {
    return this.#selected !== undefined;
  }

  /** Other projects come and go, which is no reason to forget the hashes of this one's files. */
  setOtherRoots(roots: string[]): void {
    if (roots.join("\0") !== this.#otherRoots.join("\0")) this.#last = undefined;
    this.#otherRoots = roots;
  }

  async scan(signal: AbortSignal): Promise<Scan> {
    const { root, rules, baselineFile } = this.layout;
    const otherRoots = this.#otherRoots;
    const time = slices(signal);
    this.#baseline = await readBaseline(baselineFile, this.#baseline, time);
    const git = new GitIgnores(root, this.#git);
    this.#git = git;
    this.#selection = selectionFor(root, rules, git);
    const baseline = this.#baseline;
    const known = baseline?.files ?? new Map<string, Known>();

    const hashed = new Map<string, Known>();
    const present = new Map<string, Known>();
    const unreadable = new Map<string, string>();
    const fromRoot = (file: string) => relative(root, file).replaceAll(sep, "/");
    const skippedLinks = new Map(this.#selection.skippedIgnoreFiles.map((file) => [fromRoot(file), LEADS_OUTSIDE]));
    const seen: Known[] = [];
    const linkTargets: string[] = [];
    const drift = { added: 0, modified: 0, removed: 0, files: [] as StaleFile[] };
    let pathsSum = 0;
    let diskSum = 0;

    function note(path: string, change: StaleFile["change"]): void {
      drift[change]++;
      pathsSum += crc32(path);
      if (drift.files.length < NAMED_FILES) drift.files.push({ path, change });
    }

    const options: Walk = {
      root,
      time,
      selection: this.#selection,
      whySkipped: linkTest(root, rules.followLinks ?? false, otherRoots),
      // A project that has its graph keeps it, however it grows.
      mostFiles: baseline ? MOST_FILES : this.#mostFiles,
      recall: (path) => this.#hashed.get(path) ?? known.get(path),
      onFolder: (folder) => this.#watcher?.visit(root, folder),
      onUnreadable: (folder, problem) => unreadable.set(folder, problem),
      onSkippedLink: (path, problem) => skippedLinks.set(path, problem),
      onFile(path, found) {
        const entry = known.get(path);
        const same = entry === found || (entry?.hash === found.hash && entry.statKey === found.statKey);
        if (!same) hashed.set(path, found);
        if (found.hash === "") return;
        diskSum += checksumOf(root, path, same && entry ? entry : { ...found });
        if (found.hash !== CONTENT_UNUSED && found.hash.includes("@"))
          linkTargets.push(found.hash.slice(found.hash.indexOf("@") + 1));
        if (entry) seen.push(entry);
        if (!same) present.set(path, found);
        if (baseline && entry?.hash !== found.hash) note(path, entry ? "modified" : "added");
      },
    };
    this.#selected = await walk(options, this.#selected);
    this.#hashed = hashed;

    const absent = seen.length < known.size ? pathsBut(seen, known) : [];
    for (const path of absent) note(path, "removed");

    const singles = [...ignoreFilePaths(root, rules), ...git.excludeFiles, ...rules.settingsFiles, baselineFile];
    this.#watcher?.settle([...singles, ...linkTargets.slice(0, WATCHED_LINKS)]);
    const { outdated } = this;
    drift.files.sort((a, b) => (a.path < b.path ? -1 : 1));
    const scan = {
      baseline,
      present,
      absent,
      outdated,
      otherRoots,
      skippedLinks,
      summary: summaryOf(baseline, unreadable, skippedLinks),
      finding: findingOf(baseline, outdated, drift.added + drift.modified + drift.removed),
      drift: { ...drift, pathsKey: `${pathsSum}`, diskKey: `${diskSum + crc32(statKeysOf(rules.settingsFiles))}` },
    };
    this.#last = { scan, endedAt: performance.now() };
    return scan;
  }

  /** For the start of a run, which mostly follows a scan at once. The scan at its end finds what this one misses. */
  async recentScan(signal: AbortSignal): Promise<Scan> {
    const last = this.#last;
    this.#last = undefined;
    return last && performance.now() - last.endedAt < RECENT_MS ? last.scan : this.scan(signal);
  }

  /** Whether a watch event on this root-relative path can mean drift. */
  matters(path: string, name: string, renamed: boolean): boolean {
    const selection = this.#selection;
    if (!selection) return false;
    // Below the root, these change which files count. The root's own are watched singly.
    if (path !== name && (name === ".gitignore" || (name === ".git" && renamed))) return true;
    const kind = selection.kindOf(path, name);
    if (kind !== undefined) return renamed || kind !== "bare";
    if (!renamed) return false;
    const isFolder = this.#watcher?.watches(path) || statOf(join(this.layout.root, path))?.isDirectory();
    return isFolder === true && selection.entersFolder(path);
  }

  /** The root-relative form of a file that was just written, if that can mean drift. */
  concerns(file: string): string | undefined {
    let real = resolve(file);
    try {
      real = join(realpathSync.native(dirname(real)), basename(real));
    } catch {
      // Its folder is gone; the path as given will do.
    }
    const path = relativeTo(this.layout.root, real);
    if (path === undefined) return undefined;
    const names = path.split("/");
    const visited = names
      .slice(0, -1)
      .every((_, at) => this.#selection?.entersFolder(names.slice(0, at + 1).join("/")));
    return visited && this.matters(path, basename(real), !this.#baseline?.files.get(path)) ? path : undefined;
  }
}
