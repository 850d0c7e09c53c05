// cgc's tools that rest on its call edges, which miss some calls and invent others.
// Those that list calls or dead code get their rows from the questions. The others get a note that names a better one.
import { statSync } from "node:fs";
import { posix } from "node:path";
import { DEFAULT_DEPTH, type Question, type Use } from "../answers/question.ts";
import type { Session } from "../session/session.ts";
import type { CgcToolCall } from "../session/work.ts";
import { isWithin } from "../workspace/root.ts";
import { calleeRow, callerRow, chainRows, edgeRow, type InGraph } from "./cgc-rows.ts";
import { isPartOfProject, realPathIn } from "./paths.ts";

const RELATIONSHIPS = "analyze_code_relationships";
const CHAINS = ["call_chain", "path", "chain"];
const DEAD_CODE = ["find_dead_code", "dead_code", "unused", "unreachable"];
/** As in cgc: the length of a chain unless `context` gives one, and the most edges of a search by depth. */
const [CHAIN_LENGTH, MOST_EDGES] = [5, 500];

const LISTS = new Map([
  ["find_callers", { question: "callers", rowOf: callerRow }],
  ["find_callees", { question: "callees", rowOf: calleeRow }],
  ["find_all_callers", { question: "impact", rowOf: edgeRow }],
  ["find_all_callees", { question: "callees", rowOf: edgeRow }],
] as const);

const BETTER_QUESTION = new Map<string, string>([
  ...Array.from(LISTS, ([kind, { question }]) => [kind, question] as const),
  ...CHAINS.map((kind) => [kind, "path"] as const),
  ...[...DEAD_CODE, "generate_report"].map((kind) => [kind, "callers"] as const),
  ["simulate_metrics", "impact"],
  ["simulate_architectural_change", "impact"],
]);

interface Corrected {
  call: CgcToolCall;
  notes: string[];
}

const kindOf = ({ name, arguments: given }: CgcToolCall) =>
  name === RELATIONSHIPS ? String(given.query_type).trim().toLowerCase() : name;

function withCaveat(call: CgcToolCall): Corrected {
  const inCypher = /\b(HEURISTIC_)?CALLS\b/.test(String(call.arguments.cypher_query));
  const better = inCypher ? "callers" : BETTER_QUESTION.get(kindOf(call));
  const caveat = `The graph's call edges are incomplete, and some are guesses. Confirm with the tool "${better}".`;
  return { call, notes: better ? [caveat] : [] };
}

export async function corrected(asked: CgcToolCall, session: Session, signal: AbortSignal): Promise<Corrected> {
  const { root } = session.status();
  const kind = kindOf(asked);
  if ((asked.name !== RELATIONSHIPS && kind !== "find_dead_code") || root === null) return withCaveat(asked);
  const { target, context, repo_path, path, graph_name, depth } = asked.arguments;
  const folder = realPathIn(root, String(repo_path || path || "."));
  // A folder that the project ignores, such as a worktree, may be a project of its own.
  const isOwn = !graph_name && isPartOfProject(session, root, folder);
  const given = typeof context === "string" && context !== "" ? context : undefined;
  const real = given && realPathIn(isOwn ? root : folder, given);
  const file = real && statSync(real, { throwIfNoEntry: false })?.isFile() ? real.replaceAll("\\", "/") : given;
  const inGraph: InGraph = (relative) => posix.join(root.replaceAll("\\", "/"), relative);
  const symbol = isOwn && typeof target === "string" ? target.trim() : "";

  const used =
    isOwn && DEAD_CODE.includes(kind) ? await session.ask({ aside: "used functions" }, { signal }) : undefined;
  if (used) return { call: { ...asked, rows: used.map((each) => ({ ...each, file: inGraph(each.file) })) }, notes: [] };

  const [from, to] = CHAINS.includes(kind) ? symbol.split("->").map((name) => name.trim()) : [];
  if (from && to) {
    const length = /^\d+$/.test(String(context)) ? Number(context) : CHAIN_LENGTH;
    const answer = await session.ask({ question: "path", from, to, depth: length, details: true }, { signal });
    const only = answer.total > 0 ? ["This is the surest and shortest chain. There may be others."] : [];
    return { call: { ...asked, rows: chainRows(answer, inGraph) }, notes: [...only, ...answer.notes] };
  }

  const list = LISTS.get(kind as "find_callers");
  if (!list || !symbol)
    return withCaveat(file === given ? asked : { ...asked, arguments: { ...asked.arguments, context: file } });
  const isDeep = list.rowOf === edgeRow;
  const options = isDeep ? { depth: Math.max(1, Number(depth) || DEFAULT_DEPTH) } : { details: true };
  const question = { question: list.question, symbol, file, limit: Number.MAX_SAFE_INTEGER, ...options } as Question;
  const answer = await session.ask(question, { signal });
  const whereOf = (use: Use) => (list.question === "callees" ? use.target : use);
  const rows = [...answer.uses, ...((answer.tests ?? []) as Use[])]
    .filter((use) => whereOf(use) && isWithin(folder, inGraph(whereOf(use)?.file ?? "")))
    .map((use) => list.rowOf(use, answer, inGraph));
  const cut =
    isDeep && rows.length > MOST_EDGES
      ? [`Only ${MOST_EDGES} of ${rows.length} calls are listed. The tool "${list.question}" has all.`]
      : [];
  return { call: { ...asked, rows: isDeep ? rows.slice(0, MOST_EDGES) : rows }, notes: [...cut, ...answer.notes] };
}
