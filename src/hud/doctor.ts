// Doctor's checks, each with verdict, evidence and fix. They only read a status, so they work in every state.
import type { UnavailableReason } from "../../machines/report.ts";
import type { Status } from "../../machines/status.ts";
import { advise, adviseOnUserServer, type Caller } from "./explain.ts";
import { type Paint, type Tone, UNPAINTED } from "./look.ts";
import { graphSummary } from "./status-report.ts";
import { joined, plain } from "./text.ts";
import { hasGraph, unparsedWords } from "./words.ts";

interface Examination {
  status: Status;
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
}

interface Result {
  /** "unknown": an earlier failure, or the way cgc is run, hides the answer. */
  verdict: "ok" | "warn" | "fail" | "unknown";
  evidence: string;
  fix: string | null;
}

export type Check = Result & { name: CheckName };

const ok = (evidence: string): Result => ({ verdict: "ok", evidence, fix: null });
const warn = (evidence: string, fix: string): Result => ({ verdict: "warn", evidence, fix });
const unknown = (evidence = "Not reached."): Result => ({ verdict: "unknown", evidence, fix: null });

function executable({ status, settings }: Examination): Result {
  const program = status.executable ?? settings.values["cgc.executable"];
  return status.version ? ok(`${program}, version ${status.version}`) : unknown(`${program} has not told its version.`);
}

function bridge({ status: { via, viaDetail }, settings }: Examination): Result {
  if (!via) return unknown();
  if (via === "bridge") return ok(joined(["Runs", viaDetail && `in ${viaDetail}`], " "));
  const fix =
    settings.values["cgc.bridge"] === "off"
      ? "Set cgc.bridge to auto."
      : "Set cgc.python to the interpreter that cgc is installed in.";
  return warn(`No bridge, so no per-file sync${viaDetail ? ` (${viaDetail})` : ""}.`, fix);
}

function grammars({ status }: Examination): Result {
  if (status.state === "unavailable") return unknown();
  if (hasGraph(status) && status.symbols) return ok("The graph holds symbols, and no grammar failed to load.");
  return unknown("No symbols have been parsed here yet.");
}

function backend({ status: { backend: used, backendAsked: asked } }: Examination): Result {
  if (!used) return unknown(asked && `${asked} is asked for; none was opened.`);
  if (!asked) return ok(`${used} is in use.`);
  if (asked === used) return ok(`${used} is asked for and in use.`);
  return warn(`${asked} is asked for, but ${used} is in use.`, "Choose a backend that works with cgc config db.");
}

function database({ status: { database: address, context } }: Examination): Result {
  return address ? ok(joined([address, context && `(${context})`], " ")) : unknown();
}

function lock({ status }: Examination): Result {
  const unopened = status.state === "unavailable" || status.reason === "will-not-open";
  return unopened ? unknown() : ok("No other process shuts this one out.");
}

function mcp({ status, settings, userServer, canServe = true }: Examination): Result {
  const trouble = adviseOnUserServer(status);
  if (trouble) return { verdict: "fail", evidence: trouble.cause, fix: trouble.next };
  if (!canServe && !userServer) {
    return warn("This host takes no MCP server from an extension.", "Give its MCP client pi-cgc mcp.");
  }
  const serving = canServe && settings.values["mcp.serve"];
  if (!userServer) {
    return serving
      ? ok("This extension serves cgc's tools to Pi.")
      : warn("Pi has no cgc server, so the agent has no graph tools.", "Run /cgc setup in Pi.");
  }
  const own = `Your own server ${userServer.name} is set up in ${userServer.file}`;
  if (serving) return warn(`${own}, so mcp.serve starts none.`, "Run /cgc setup in Pi to switch over.");
  const locks = /kuzu|ladybug/i.test(status.backend ?? "");
  return locks ? warn(`${own}. While it runs, nothing can sync.`, "Run /cgc setup in Pi.") : ok(`${own}.`);
}

function graph({ status, caller }: Examination): Result {
  if (status.activity) return unknown(`cgc is ${status.activity} now.`);
  if (status.state !== "clean") return unknown();
  const evidence = `Matches ${status.root ?? "the files"}: ${graphSummary(status) || "no files"}.`;
  const unparsed = unparsedWords(status);
  return unparsed ? warn(`${evidence} ${unparsed}.`, `Run ${caller} status to see which, and why.`) : ok(evidence);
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

function settings({ settings: { sources, warnings, unused } }: Examination): Result {
  const set = Object.entries(sources).flatMap(([key, source]) => (source === "default" ? [] : `${key} (${source})`));
  const evidence = joined(
    [
      ...warnings,
      set.length > 0 ? `Set: ${set.join(", ")}.` : "All are at their defaults.",
      unused.length > 0 && `Unused: ${unused.map(({ key }) => key).join(", ")}.`,
    ],
    " ",
  );
  return warnings.length > 0 ? warn(evidence, "Correct them as described, or use /cgc config in Pi.") : ok(evidence);
}

const CHECKS = { executable, bridge, grammars, backend, database, lock, mcp, graph, watching, settings };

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

export function doctorReport(checks: Check[], paint: Paint = UNPAINTED): string {
  const lines = checks.flatMap(({ name, verdict, evidence, fix }) => [
    paint(TONES[verdict], verdict.padEnd(8)) + paint("text", name.padEnd(12)) + paint("muted", evidence),
    fix && paint("accent", "fix: ".padStart(20)) + paint("text", fix),
  ]);
  return joined(lines, "\n");
}
