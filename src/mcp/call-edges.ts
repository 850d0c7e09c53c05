// cgc's tools that rest on its call edges, which miss some calls and invent others.
// find_callers and find_callees get their rows from the facts. The others get a note that names the better question.
import { statSync } from "node:fs";
import { posix } from "node:path";
import type { Answer, Use } from "../answers/question.ts";
import type { Session } from "../session/session.ts";
import type { CgcToolCall } from "../session/work.ts";
import { isWithin } from "../workspace/root.ts";
import { isPartOfProject, realPathIn } from "./paths.ts";

const RELATIONSHIPS = "analyze_code_relationships";
const FROM_FACTS: Record<string, "callers" | "callees"> = { find_callers: "callers", find_callees: "callees" };
const BETTER_QUESTION: Record<string, string> = {
  ...FROM_FACTS,
  find_all_callers: "impact",
  find_all_callees: "callees",
  ...{ call_chain: "path", path: "path", chain: "path" },
  ...{ find_dead_code: "callers", dead_code: "callers", unused: "callers", unreachable: "callers" },
  ...{ generate_report: "callers", simulate_metrics: "impact", simulate_architectural_change: "impact" },
};

interface Corrected {
  call: CgcToolCall;
  notes: string[];
}

const kindOf = ({ name, arguments: given }: CgcToolCall) =>
  name === RELATIONSHIPS ? String(given.query_type).trim().toLowerCase() : name;
const lookUp = <Value>(table: Record<string, Value>, key: string) =>
  Object.hasOwn(table, key) ? table[key] : undefined;

function withCaveat(call: CgcToolCall): Corrected {
  const inCypher = /\b(HEURISTIC_)?CALLS\b/.test(String(call.arguments.cypher_query));
  const better = inCypher ? "callers" : lookUp(BETTER_QUESTION, kindOf(call));
  const caveat = `The graph's call edges are incomplete, and some are guesses. Confirm with the tool "${better}".`;
  return { call, notes: better ? [caveat] : [] };
}

/** cgc knows a function by its own name, without its class. */
const bareName = (name: string) => name.slice(name.lastIndexOf(".") + 1);

function rowOf(use: Use, { question, definitions }: Answer, inGraph: (file: string) => string) {
  const shared = { call_line_number: use.line, call_args: use.args ?? [] };
  const added = { certainty: use.certainty, kind: use.kind, ...(use.reason && { reason: use.reason }) };
  if (question === "callees" && use.target) {
    const { name, file, line } = use.target;
    const called = { called_function: bareName(name), called_file_path: inGraph(file), called_line_number: line };
    return {
      ...called,
      called_docstring: null,
      called_is_dependency: false,
      ...shared,
      full_call_name: use.text,
      ...added,
    };
  }
  const target = definitions[use.definition ?? -1];
  return {
    caller_function: use.in === null ? "<module>" : bareName(use.in),
    caller_file_path: inGraph(use.file),
    caller_line_number: use.inLine ?? 1,
    ...shared,
    caller_is_dependency: false,
    target_file_path: target ? inGraph(target.file) : null,
    ...added,
  };
}

export async function corrected(asked: CgcToolCall, session: Session, signal: AbortSignal): Promise<Corrected> {
  const { root } = session.status();
  if (asked.name !== RELATIONSHIPS || root === null) return withCaveat(asked);
  const { target, context, repo_path, path, graph_name } = asked.arguments;
  const folder = realPathIn(root, String(repo_path || path || "."));
  // A folder that the project ignores, such as a worktree, may be a project of its own.
  const isOwn = !graph_name && isPartOfProject(session, root, folder);
  const given = typeof context === "string" && context !== "" ? context : undefined;
  const real = given && realPathIn(isOwn ? root : folder, given);
  const file = real && statSync(real, { throwIfNoEntry: false })?.isFile() ? real.replaceAll("\\", "/") : given;

  const question = lookUp(FROM_FACTS, kindOf(asked));
  if (!question || !isOwn || typeof target !== "string" || target.trim() === "") {
    return withCaveat(file === given ? asked : { ...asked, arguments: { ...asked.arguments, context: file } });
  }
  const limit = Number.MAX_SAFE_INTEGER;
  const answer = await session.ask({ question, symbol: target, file, limit, details: true }, { signal });
  const inGraph = (relative: string) => posix.join(root.replaceAll("\\", "/"), relative);
  const rows = answer.uses
    .filter((use) => (question === "callers" || use.target) && isWithin(folder, inGraph((use.target ?? use).file)))
    .map((use) => rowOf(use, answer, inGraph));
  return { call: { ...asked, rows }, notes: answer.notes };
}
