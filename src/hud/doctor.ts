// Doctor's checks, each with verdict, evidence and fix. They only read a status, so they work in every state.
import type { UnavailableReason } from "../../machines/report.ts";
import type { Status } from "../../machines/status.ts";
import { advise, adviseOnTools, adviseOnUserServer, type Caller } from "./explain.ts";
import { type Paint, type Tone, UNPAINTED } from "./look.ts";
import { adviseOnQuestions } from "./questions.ts";
import { graphSummary } from "./status-report.ts";
import { count, joined, plain } from "./text.ts";
import { wrapAtSpaces } from "./width.ts";
import { type HostStatus, hasGraph, lacksCgc, mendable } from "./words.ts";

interface Examination {
  status: HostStatus;
  caller: Caller;
  settings: {
    values: { "cgc.executable": string; "cgc.bridge": string; "mcp.serve": boolean };
    sources: Record<string, string>;
    warnings: string[];
    unused: { key: string }[];
  };
  /** A cgc server in Pi's own MCP configuration. */
  userServer: { name: string; file: string } | undefined;
  /** False in a host that takes no MCP server from an extension. */
  canServe?: boolean;
  /** Folders of source that stay out of the graph for their name. Undefined where they could not be looked for. */
  skippedFolders?: string[] | undefined;
  /** The roots of projects whose folder no longer exists. */
  goneProjects?: string[] | undefined;
}

interface Result {
  /** "unknown": an earlier failure, or how cgc is run, hides the answer. */
  verdict: "ok" | "warn" | "fail" | "unknown";
  evidence: string;
  fix: string | null;
}

export type Check = Result & { name: CheckName };

const ok = (evidence: string): Result => ({ verdict: "ok", evidence, fix: null });
const warn = (evidence: string, fix: string): Result => ({ verdict: "warn", evidence, fix });
const unknown = (evidence = "Not checked, because of another fault."): Result => ({
  verdict: "unknown",
  evidence,
  fix: null,
});

function executable({ status, settings }: Examination): Result {
  const program = status.executable ?? settings.values["cgc.executable"];
  return status.version
    ? ok(`${program}, version ${status.version}`)
    : unknown(`${program} has not reported its version.`);
}

function bridge({ status: { via, viaDetail }, settings }: Examination): Result {
  if (!via) return unknown();
  if (via === "bridge")
    return ok(
      joined(["The bridge, our Python helper that syncs file by file, runs", viaDetail && `in ${viaDetail}`], " "),
    );
  const fix =
    settings.values["cgc.bridge"] === "off"
      ? "Set cgc.bridge to auto."
      : "Set cgc.python to the interpreter that cgc is installed in.";
  return warn(
    `The bridge, our helper in cgc's Python, cannot run${viaDetail ? ` (${viaDetail})` : ""}, so a stale graph can only be rebuilt.`,
    fix,
  );
}

function grammars({ status }: Examination): Result {
  if (status.state === "unavailable") return unknown();
  if (hasGraph(status) && status.symbols) return ok("The graph holds symbols, and no grammar failed to load.");
  return unknown("No symbols have been parsed here yet.");
}

function backend({ status: { backend: used, backendAsked: asked } }: Examination): Result {
  if (!used) return unknown(asked && `cgc is set to ${asked}; no database was opened.`);
  if (!asked) return ok(`${used} is in use.`);
  if (asked === used) return ok(`cgc is set to ${used}, and uses it.`);
  return warn(`cgc is set to ${asked}, but uses ${used}.`, `Run cgc config db ${used}, or install ${asked} for cgc.`);
}

function database({ status: { database: address, context } }: Examination): Result {
  return address ? ok(joined([address, context && `(${context})`], " ")) : unknown();
}

function lock({ status }: Examination): Result {
  const unopened = status.state === "unavailable" || status.reason === "will-not-open";
  return unopened ? unknown() : ok("No other program has locked the database.");
}

function mcp({ status, caller, settings, userServer, canServe = true }: Examination): Result {
  const trouble = adviseOnUserServer(status);
  if (trouble) return { verdict: "fail", evidence: trouble.cause, fix: trouble.next };
  const serving = settings.values["mcp.serve"];
  if (!userServer || (serving && !canServe)) {
    const agentTools = status.agentTools ?? (serving ? "served" : "none");
    const { cause = "", next } = adviseOnTools({ ...status, agentTools }, caller) ?? {};
    if (next) return warn(cause, next);
    return lacksCgc(status) ? unknown(cause) : ok(cause);
  }
  const own = `Your own server ${userServer.name} is set up in ${userServer.file}`;
  if (serving)
    return warn(`${own}, so this extension serves no tools of its own.`, `Run ${caller} setup to switch over.`);
  const locks = /kuzu|ladybug/i.test(status.backend ?? "");
  return locks ? warn(`${own}. While it runs, nothing can sync.`, `Run ${caller} setup.`) : ok(`${own}.`);
}

function graph({ status, caller }: Examination): Result {
  if (status.activity) return unknown(`cgc is ${status.activity} now.`);
  if (status.state !== "clean") return unknown();
  const evidence = `The graph matches ${status.root ?? "the files"}: ${graphSummary(status) || "no files"}.`;
  if (mendable(status).count === 0) return ok(evidence);
  const unparsed = `${count(mendable(status).count, "file")} could not be parsed.`;
  return warn(`${evidence} ${unparsed}`, `Run ${caller} status to see which, and why.`);
}

function watching({ status, caller }: Examination): Result {
  if (caller === "pi-cgc") return unknown("Only Pi and pi-cgc mcp watch files.");
  if (status.watching === undefined || !hasGraph(status)) return unknown("There is no graph to watch files for.");
  if (status.watching) return ok(`Files are watched; automatic sync is ${status.policy.autoSync ? "on" : "off"}.`);
  return warn(
    "Files are not watched, so outside edits show only at the next prompt or tool call.",
    "On Linux, raise fs.inotify.max_user_watches; or list large folders in .cgcignore.",
  );
}

const MOST_NAMED = 5;

function some(names: string[], total = names.length): string {
  const more = total - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function folders({ skippedFolders, status }: Examination): Result {
  if (!skippedFolders) return unknown();
  const [first] = skippedFolders;
  if (first === undefined) return ok("No folder of source code is skipped for its name.");
  const line = `!/${first.replace(/[\\*?[]/g, "\\$&")}/`;
  return warn(
    `cgc skips folders with certain names (its IGNORE_DIRS setting), so the source in ${some(skippedFolders)} is not in the graph.`,
    status.via === "cli"
      ? `To index one, take its name out of IGNORE_DIRS (cgc config set) and out of cgc's own .cgcignore, and add ${line} to the project's.`
      : `To index one, add a line such as ${line} to the project's .cgcignore. If it is generated, add it to .gitignore.`,
  );
}

function links({ status }: Examination): Result {
  const { skippedLinks = [], skippedLinkCount } = status;
  if (!hasGraph(status) || skippedLinkCount === undefined) return unknown("There is no graph to look for links in.");
  if (skippedLinkCount === 0) return ok("No link is skipped.");
  const paths = skippedLinks.map(({ path }) => path);
  return warn(
    `Skipped for leading outside the project or into another: ${some(paths, skippedLinkCount)}.`,
    "If you trust them, turn on index.followLinks in your own cgc.json; the graph still follows no link to a folder or into another project. Else list them in .cgcignore.",
  );
}

function projects({ goneProjects, caller, status }: Examination): Result {
  if (status.via === "cli") return unknown("Projects cannot be listed without the bridge.");
  if (!goneProjects) return unknown(status.activity ? `Not checked while cgc is ${status.activity}.` : undefined);
  if (goneProjects.length === 0) return ok("Every project's folder still exists.");
  const evidence = `The folder is gone for ${count(goneProjects.length, "project")}: ${some(goneProjects)}.`;
  return warn(evidence, `Run ${caller} prune to delete their graphs and caches.`);
}

function settings({ caller, settings: { sources, warnings, unused } }: Examination): Result {
  const set = Object.entries(sources).flatMap(([key, source]) => (source === "default" ? [] : `${key} (${source})`));
  const evidence = joined(
    [
      ...warnings,
      set.length > 0 ? `Changed from the default: ${set.join(", ")}.` : "All are at their defaults.",
      unused.length > 0 && `Unused: ${unused.map(({ key }) => key).join(", ")}.`,
    ],
    " ",
  );
  const fix = `Correct them as described${caller === "/cgc" ? ", or use /cgc config" : ""}.`;
  return warnings.length > 0 ? warn(evidence, fix) : ok(evidence);
}

function questions({ status, caller }: Examination): Result {
  const advice = adviseOnQuestions(status, caller);
  if (!advice) return ok("Questions can be answered. They need neither cgc nor a graph.");
  return { verdict: status.questions.trouble ? "fail" : "warn", evidence: advice.cause, fix: advice.next };
}

const CHECKS = {
  executable,
  bridge,
  grammars,
  backend,
  database,
  lock,
  mcp,
  graph,
  questions,
  folders,
  links,
  projects,
  watching,
  settings,
};

type CheckName = keyof typeof CHECKS;

const BLAME: Record<UnavailableReason, CheckName> = {
  unchecked: "graph",
  missing: "executable",
  "unsupported-version": "executable",
  "not-understood": "executable",
  crashed: "executable",
  timeout: "executable",
  grammars: "grammars",
  fallback: "backend",
  misconfigured: "backend",
  "server-down": "database",
  denied: "database",
  "disk-full": "database",
  "out-of-memory": "database",
  "root-refused": "graph",
  "ignore-file": "graph",
  "outside-link": "links",
  "too-large": "graph",
};

/** The one check that answers for a state other than clean. */
function culprit(status: Status): CheckName | undefined {
  if (status.activity || status.state === "clean") return undefined;
  if (status.state === "unavailable") return BLAME[status.reason];
  if (status.state === "busy") return "lock";
  return status.reason === "will-not-open" ? "database" : "graph";
}

function blamed({ status, caller }: Examination, found: Result): Result {
  const { cause, next } = advise(status, caller);
  const verdict = status.state === "unavailable" || status.state === "corrupt" ? "fail" : "warn";
  const seen = found.verdict !== "unknown" && status.state !== "busy" && `Found: ${found.evidence}`;
  return { verdict, evidence: joined([cause, seen], " "), fix: next };
}

export function examine(examination: Examination): Check[] {
  return (Object.keys(CHECKS) as CheckName[]).map((name) => {
    const found = CHECKS[name](examination);
    const { verdict, evidence, fix } = name === culprit(examination.status) ? blamed(examination, found) : found;
    return { name, verdict, evidence: plain(evidence), fix: fix && plain(fix) };
  });
}

const TONES: Record<Result["verdict"], Tone> = { ok: "success", warn: "warning", fail: "error", unknown: "dim" };

const MARGIN = 20;
/** With less room than this beside the margin, the terminal's own wrapping wastes less. */
const NARROWEST_TEXT = 40;

/** Given a terminal's `width`, long text goes on under itself, so that the verdicts stay a column of their own. */
export function doctorReport(checks: Check[], paint: Paint = UNPAINTED, width = 0): string {
  const room = width - MARGIN >= NARROWEST_TEXT ? width - MARGIN : Number.POSITIVE_INFINITY;
  const column = (tone: Tone, text: string) =>
    wrapAtSpaces(text, room)
      .map((line) => paint(tone, line))
      .join(`\n${" ".repeat(MARGIN)}`);
  const lines = checks.flatMap(({ name, verdict, evidence, fix }) => [
    paint(TONES[verdict], verdict.padEnd(8)) + paint("text", name.padEnd(MARGIN - 8)) + column("muted", evidence),
    fix && paint("accent", "fix: ".padStart(MARGIN)) + column("text", fix),
  ]);
  return joined(lines, "\n");
}
