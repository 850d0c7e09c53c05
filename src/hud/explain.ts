// The cause of every state and reason, and the one next step. The same words serve notices, the panel and doctor.
import type { DriftReason, UnavailableReason } from "../../machines/report.ts";
import type { Blocker, Status } from "../../machines/status.ts";
import { count, excerpt, joined, plain } from "./text.ts";
import { staleCount } from "./words.ts";

/** How the reader gives a command. */
export type Caller = "/cgc" | "pi-cgc";

interface Advice {
  cause: string;
  /** Blank when there is nothing to do. */
  next: string;
}

function unavailableAdvice(cgc: Caller): Record<UnavailableReason, [cause: string, next: string]> {
  const again = `then run ${cgc} status.`;
  // A session keeps the cgc.* settings that it began with.
  const afresh = cgc === "/cgc" ? "then run /reload." : again;
  return {
    unchecked: ["The graph has not been checked yet", `Run ${cgc} status.`],
    missing: [
      "The cgc program was not found",
      `Install it (pipx install codegraphcontext) or set cgc.executable to its path, ${afresh}`,
    ],
    "unsupported-version": [
      "This version of cgc is not supported",
      `Install a supported one (pipx install --force codegraphcontext==0.6.13), ${again}`,
    ],
    grammars: [
      "cgc cannot load its tree-sitter grammars, so an index would hold no symbols",
      `Let it download them, or install tree-sitter-language-pack==0.13.0 in its environment, ${again}`,
    ],
    "server-down": ["The database server does not answer", `Start it, or correct its address in cgc config, ${again}`],
    misconfigured: [
      "A setting keeps cgc from working",
      `Correct it in cgc.json or in cgc's own configuration (cgc config show), ${afresh}`,
    ],
    fallback: [
      "cgc would silently use another database than the one it is set to",
      `Mend that backend, or choose another with cgc config db, ${again}`,
    ],
    "root-refused": [
      "A home folder, its parents and a filesystem root are never indexed",
      "Start in a project's folder.",
    ],
    "ignore-file": ["cgc cannot use an ignore file", `Mend it and save it as UTF-8, ${again}`],
    "too-large": [
      "The workspace is too large",
      `List generated and vendored folders in .cgcignore, or start in a smaller project, ${again}`,
    ],
    denied: ["cgc was denied permission", `Correct the owner or mode of that path, ${again}`],
    "disk-full": ["The disk is full", `Free some space, ${again}`],
    "out-of-memory": ["cgc ran out of memory", `Free some, or list large folders in .cgcignore, ${again}`],
    timeout: ["cgc did not answer in time", `Run ${cgc} status to try again, or raise the cgc.*TimeoutMs setting.`],
    crashed: ["cgc ended unexpectedly", `Run ${cgc} status to try again; if it recurs, run cgc doctor.`],
    "not-understood": [
      "cgc's output was not understood",
      `Check that cgc.executable is CodeGraphContext and that cgc list works, ${afresh}`,
    ],
  };
}

const CORRUPTIONS = {
  "will-not-open": "The database is corrupt and will not open",
  damaged: "This project's graph is corrupt",
  "no-symbols": "This project's graph is corrupt: it lists files but none of their symbols",
};

const DRIFTS: Record<DriftReason, string> = {
  files: "The graph differs from the files",
  "foreign-write": "Something else has written to this project's graph",
  interrupted: "A run stopped part-way",
  unverified: "The graph has not been compared with the files",
  unscanned: "A file has just changed",
};

function sentence(cause: string, detail?: string): string {
  const evidence = excerpt(detail ?? "").replace(/(?<!\.)\.$/, "");
  return evidence ? `${cause} (${evidence}).` : `${cause}.`;
}

export function adviseOnFailure(failure: { reason: UnavailableReason; detail?: string }, cgc: Caller): Advice {
  const [cause, next] = unavailableAdvice(cgc)[failure.reason];
  return { cause: sentence(cause, failure.detail), next };
}

function stepOutOfDrift({ blocker, activity, lastAction }: Status, cgc: Caller): string {
  if (activity) return "";
  const failure = lastAction?.failure;
  const steps: Record<Blocker, string> = {
    "no-bridge": `Run ${cgc} rebuild: with no bridge there is no sync (${cgc} doctor says why).`,
    scip: `Run ${cgc} rebuild: a graph that SCIP builds cannot be synced file by file.`,
    failed: sentence(`Run ${cgc} sync to try again; the last one failed`, failure?.detail),
    cancelled: `Run ${cgc} sync to go on.`,
    budget: `Run ${cgc} sync, or raise freshness.maxSyncsPerSession: this session's automatic syncs are spent.`,
    // The command line turns automatic work off for itself, whatever the settings say.
    off: cgc === "/cgc" ? "Run /cgc sync, or turn on freshness.autoSync in /cgc config." : `Run ${cgc} sync.`,
    churn: `Run ${cgc} sync, or list files that keep changing in .cgcignore.`,
  };
  return blocker ? steps[blocker] : `Run ${cgc} sync.`;
}

function adviseOnHolder(status: Extract<Status, { state: "busy" }>, cgc: Caller): Advice {
  const { holder } = status;
  const who = holder ? `Process ${holder.pid} (${excerpt(holder.command, 160)})` : "Another process";
  const stale = staleCount(status);
  const cause = `${who} holds the lock on the database${stale ? `, and ${count(stale, "file")} cannot be synced` : ""}.`;
  if (!holder || !/\bmcp\s+start\b/.test(holder.command)) {
    return { cause, next: `Run ${cgc} sync when it has finished.` };
  }
  const share = cgc === "/cgc" ? "Run /cgc setup" : "Run /cgc setup in Pi, or use pi-cgc mcp as the server,";
  return { cause, next: `${share} to share the database between queries and syncs.` };
}

function adviseOnNoGraph({ reason, lastAction, policy, activity }: Status, cgc: Caller): Advice {
  const cause = reason === "vanished" ? "This workspace's graph has vanished." : "This workspace has no graph yet.";
  if (activity) return { cause, next: "" };
  if (lastAction?.failure) {
    const failure = adviseOnFailure(lastAction.failure, cgc);
    return { cause: `Indexing failed. ${failure.cause}`, next: `Run ${cgc} index to try again.` };
  }
  const offerAutoCreate = cgc === "/cgc" && reason === "never-built" && !policy.autoCreate;
  const offer = offerAutoCreate ? ", or turn on lifecycle.autoCreate in /cgc config to index new workspaces" : "";
  return { cause, next: `Run ${cgc} index${offer}.` };
}

export function advise(status: Status, cgc: Caller = "/cgc"): Advice {
  switch (status.state) {
    case "unavailable":
      return adviseOnFailure(status, cgc);
    case "unindexed":
      return adviseOnNoGraph(status, cgc);
    case "busy":
      return adviseOnHolder(status, cgc);
    case "corrupt":
      return {
        cause: sentence(CORRUPTIONS[status.reason], status.detail),
        next: `Run ${cgc} rebuild; it says what it will do before it does it.`,
      };
    case "drift": {
      const stale = staleCount(status);
      const counted = status.reason === "files" && stale > 0;
      const cause = counted ? `The graph is out of date for ${count(stale, "file")}` : DRIFTS[status.reason];
      return { cause: sentence(cause), next: stepOutOfDrift(status, cgc) };
    }
    case "clean":
      return { cause: "The graph matches the files.", next: "" };
  }
}

/** Cause and next step, for any status. */
export function explain(status: Status, cgc: Caller = "/cgc"): string {
  const { cause, next } = advise(status, cgc);
  return joined([cause, status.activity ? `Wait: cgc is ${status.activity}.` : next], " ");
}

export function adviseOnUserServer({ userServer }: Status): Advice | undefined {
  if (!userServer?.trouble) return undefined;
  const name = plain(userServer.name);
  const trouble =
    userServer.trouble === "fell-back"
      ? "has fallen back to another database, so its answers are not from this graph"
      : "has lost its database";
  return { cause: `Your MCP server ${name} ${trouble}.`, next: `Run /mcp reconnect ${name}.` };
}
