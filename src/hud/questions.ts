// Whether questions can be answered, in words. They need no graph, so this is apart from its six states.
import type { EngineReason, EngineTrouble } from "../../machines/engine-report.ts";
import type { Status } from "../../machines/status.ts";
import type { Caller } from "./explain.ts";
import { count, excerpt, number } from "./text.ts";

interface Advice {
  cause: string;
  next: string;
}

const CACHE_NEXT = "Make room there, make it yours, or set XDG_CACHE_HOME to another folder.";

function adviceFor(cgc: Caller): Record<EngineReason, [cause: string, next: string]> {
  return {
    "cache-damaged": ["The cache is damaged", "Delete its folder."],
    "cache-busy": ["Another process keeps the cache locked", "End that process."],
    "cache-unusable": ["The cache cannot be used", CACHE_NEXT],
    crashed: [
      "The thread that answers questions ended",
      "Ask about a less common name. If it happens again, please report it.",
    ],
    timeout: ["The question was stopped", "Ask again: what was parsed is kept."],
    grammars: ["The package lacks what it parses code with", "Install pi-codegraphcontext again."],
    "root-refused": ["This is no project", "Go to a project's folder."],
    "ignore-file": ["An ignore file cannot be used", "Correct that file."],
    denied: ["The project cannot be read", "Check its permissions."],
    "too-large": [
      "The project is too large for questions",
      "List what is no source in .gitignore, or start in a repository of its own.",
    ],
    "too-common": ["That name is too common", "Use git grep for it."],
    "bad-question": ["That cannot be answered", ""],
    "not-understood": ["The question met a fault of ours", `Please report it, with the output of ${cgc} doctor.`],
  };
}

export function adviseOnTrouble({ reason, detail }: EngineTrouble, cgc: Caller): Advice {
  const [cause, next] = adviceFor(cgc)[reason];
  const said = excerpt(detail).replace(/\.$/, "");
  const lacksSqlite = reason === "cache-unusable" && detail.includes("node:sqlite");
  return { cause: said ? `${cause}: ${said}.` : `${cause}.`, next: lacksSqlite ? "Node 22.19 or later has it." : next };
}

export function withoutCache(trouble: EngineTrouble, cgc: Caller): Advice {
  const { cause, next } = adviseOnTrouble(trouble, cgc);
  return { cause: `Questions are answered without a cache, which is slower. ${cause}`, next };
}

/** Undefined while nothing is known to be wrong. */
export function adviseOnQuestions(
  { reason, questions: { trouble, cacheTrouble } }: Status,
  cgc: Caller = "/cgc",
): Advice | undefined {
  if (!trouble) return cacheTrouble ? withoutCache(cacheTrouble, cgc) : undefined;
  // The advice on the graph has said why already.
  if (trouble.reason === reason && reason === "root-refused")
    return { cause: "Questions cannot be answered either.", next: "" };
  const { cause, next } = adviseOnTrouble(trouble, cgc);
  return { cause: `Questions cannot be answered. ${cause}`, next };
}

export function brokenUses({ questions: { broken } }: Status, cgc: Caller = "/cgc"): string | undefined {
  return broken > 0 ? `Edits have broken ${count(broken, "use")}. ${cgc} changes lists them.` : undefined;
}

/** Such as "reading 1,200/3,650", or "parsing 40" where the total is not known. */
export function taskProgress({ phase, done, total }: { phase: string; done: number; total: number }): string {
  return `${phase} ${number(done)}${total > 0 ? `/${number(total)}` : ""}`;
}
