// The cause of every state and reason, and the one next step. The same words serve notices, the panel and doctor.
import type { DriftReason, Holder, UnavailableReason } from "../../machines/report.ts";
import type { Blocker, Status } from "../../machines/status.ts";
import shared from "../bridge/core/constants.json" with { type: "json" };
import { count, excerpt, joined, plain } from "./text.ts";
import { type HostStatus, lacksCgc, phaseInFull, staleCount } from "./words.ts";

/** How the reader gives a command. */
export type Caller = "/cgc" | "pi-cgc";

/** The releases that the product is tested with. */
export const CGC_PACKAGE = `codegraphcontext==${shared.testedCgc}`;
export const GRAMMARS_PACKAGE = "tree-sitter-language-pack==0.13.0";

/** What installs both by hand. */
export function pipxCommands(...flags: string[]): string {
  const install = ["pipx install", ...flags, CGC_PACKAGE].join(" ");
  return `${install} && pipx runpip codegraphcontext install ${GRAMMARS_PACKAGE}`;
}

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
      `Install it with ${cgc} setup. If you have it already, set cgc.executable to its path, ${afresh}`,
    ],
    "unsupported-version": [
      "This version of cgc is not supported",
      `Install a supported one (${pipxCommands("--force")}), ${again}`,
    ],
    grammars: [
      "cgc cannot load the grammars that it parses code with",
      `It downloads them on first use: connect to the internet, or install ${GRAMMARS_PACKAGE} beside it, ${again}`,
    ],
    "server-down": ["The database server does not answer", `Start it, or correct its address in cgc config, ${again}`],
    misconfigured: [
      "A setting stops cgc from working",
      `Correct it in cgc.json or in cgc's own configuration (cgc config show), ${afresh}`,
    ],
    fallback: [
      "cgc would silently use another database than the one it is set to",
      `Fix that database, or choose another with cgc config db, ${again}`,
    ],
    "root-refused": [
      "There is no project here",
      cgc === "/cgc" ? "Start Pi in a project's folder." : "Run it in a project's folder, or name one with -C.",
    ],
    "ignore-file": ["cgc cannot use an ignore file", `Correct it and save it as UTF-8, ${again}`],
    "outside-link": [
      "cgc's command line has to build this graph, and cannot skip a link",
      `Remove the link, list it in .cgcignore unless it is a build or ignore file, or turn on index.followLinks, ${afresh}`,
    ],
    "too-large": [
      "The project is too large",
      `List generated and vendored folders in .cgcignore, start in a smaller project, or raise index.maxSourceFiles, ${again}`,
    ],
    denied: ["cgc was denied permission", `Correct the owner or permissions of that path, ${again}`],
    "disk-full": ["The disk is full", `Free some space, ${again}`],
    "out-of-memory": ["cgc ran out of memory", `Close other programs, or list large folders in .cgcignore, ${again}`],
    timeout: [
      "cgc did not answer in time",
      `Run ${cgc} status to try again, or raise cgc.timeoutMs or cgc.maintenanceTimeoutMs.`,
    ],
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
  "foreign-write": "Another program has changed this project's graph",
  interrupted: "An index or sync stopped part-way",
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

function stepOutOfDrift({ blocker, activity, lastAction, policy, viaDetail }: Status, cgc: Caller): string {
  if (activity) return "";
  const failure = lastAction?.failure;
  const whenOff = policy.autoSync
    ? "Run /cgc sync, or turn on lifecycle.syncOnStart in /cgc config. The next edit syncs it too."
    : "Run /cgc sync, or turn on freshness.autoSync in /cgc config.";
  const steps: Record<Blocker, string> = {
    "no-bridge": sentence(
      `Run ${cgc} rebuild. A sync needs the bridge, our helper in cgc's Python, and no bridge can run here`,
      viaDetail,
    ),
    scip: `Run ${cgc} rebuild: cgc is set to index with SCIP, and such a graph cannot be synced file by file.`,
    failed: sentence(`Run ${cgc} sync to try again; the last one failed`, failure?.detail),
    cancelled: `Run ${cgc} sync to go on.`,
    budget: `Run ${cgc} sync, or raise freshness.maxSyncsPerSession: this session has used up its automatic syncs.`,
    // The command line turns automatic work off for itself, whatever the settings say.
    off: cgc === "/cgc" ? whenOff : `Run ${cgc} sync.`,
    churn: `Run ${cgc} sync, or list files that keep changing in .cgcignore.`,
  };
  return blocker ? steps[blocker] : `Run ${cgc} sync.`;
}

/** Who keeps us from the database, as a sentence without its full stop. */
export function lockedBy({ holder, detail }: { holder?: Holder; detail?: string }): string {
  if (holder) return `Process ${holder.pid} (${excerpt(holder.command, 160)}) holds the lock on the database`;
  return `Another process holds the lock on the database${detail ? ` (${excerpt(detail, 200)})` : ""}`;
}

function adviseOnHolder(status: Extract<Status, { state: "busy" }>, cgc: Caller): Advice {
  const { holder } = status;
  const stale = staleCount(status);
  const cause = `${lockedBy(status)}${stale ? `, and ${count(stale, "file")} cannot be synced` : ""}.`;
  if (!holder && cgc === "/cgc") return { cause, next: "Wait: cgc tries again by itself. /cgc sync tries at once." };
  if (!holder || !/\bmcp\s+start\b/.test(holder.command)) {
    return { cause, next: `Run ${cgc} sync when it has finished.` };
  }
  const share = cgc === "/cgc" ? "Run /cgc setup" : "Run pi-cgc setup, and use pi-cgc mcp as the server,";
  return { cause, next: `${share} to share the database between queries and syncs.` };
}

function adviseOnNoGraph({ reason, lastAction, activity, agentTools }: HostStatus, cgc: Caller): Advice {
  const cause =
    reason === "vanished" ? "This project's graph is no longer in the database." : "This project has no graph yet.";
  if (activity) return { cause, next: "" };
  // A sync or a removal that has failed is not why there is no graph.
  if (lastAction?.failure && (lastAction.action === "index" || lastAction.action === "rebuild")) {
    const failure = adviseOnFailure(lastAction.failure, cgc);
    return { cause: `Indexing failed. ${failure.cause}`, next: `Run ${cgc} index to try again.` };
  }
  if (reason === "vanished") return { cause, next: `Run ${cgc} index.` };
  if ((agentTools ?? "none") !== "none") return { cause, next: `Run ${cgc} index to build it.` };
  const next =
    cgc === "/cgc"
      ? "Run /cgc setup to index it and give the agent its tools, or /cgc index for the graph alone."
      : "Run pi-cgc index. To give an agent the graph's tools as well, run pi-cgc setup.";
  return { cause, next };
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
  const { activity, progress } = status;
  const work = activity && `cgc is ${activity} now${progress ? ` (${phaseInFull(progress)})` : ""}.`;
  return joined([cause, work ?? next], " ");
}

/** Whether the agent can ask the graph anything. Undefined where the host has not said. */
export function adviseOnTools(status: HostStatus, cgc: Caller = "/cgc"): Advice | undefined {
  const agent = cgc === "/cgc" ? "The agent" : "Pi's agent";
  if (!status.agentTools) return undefined;
  if (status.agentTools === "none") {
    return { cause: `${agent} has no graph tools.`, next: `Run ${cgc} setup to give the agent the tools.` };
  }
  if (lacksCgc(status) && status.agentTools !== "hidden") {
    const has = status.agentTools === "served" ? "has the questions, and gets Cypher" : "gets the graph's tools";
    return { cause: `${agent} ${has} only once cgc works.`, next: "" };
  }
  const causes = {
    served: `${agent} has the graph's tools.`,
    "own-server": `${agent} has cgc's tools from your own MCP server.`,
    hidden: `${agent} cannot reach the graph's tools, since your mcp.json hides them.`,
  };
  return { cause: causes[status.agentTools], next: "" };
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
