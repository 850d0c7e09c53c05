// The answer to the status command, in both hosts.
import type { Status } from "../../machines/status.ts";
import { adviseOnTools, adviseOnUserServer, type Caller, explain } from "./explain.ts";
import { listedFiles } from "./files.ts";
import { adviseOnQuestions, brokenUses } from "./questions.ts";
import { count, joined, moment, number, plain } from "./text.ts";
import { type HostStatus, hasGraph, staleKinds, stateWord } from "./words.ts";

const MOST_FILES = 10;

export function graphSummary(status: Status): string {
  if (!hasGraph(status)) return "";
  const { files, symbols, syncedAt } = status;
  return joined(
    [files && count(files, "file"), symbols && count(symbols, "symbol"), syncedAt && `synced ${moment(syncedAt)}`],
    ", ",
  );
}

export function statusReport(status: HostStatus, cgc: Caller = "/cgc"): string {
  const { files, total } = listedFiles(status);
  const shown = files.slice(0, MOST_FILES);
  const server = adviseOnUserServer(status);
  const tools = adviseOnTools(status, cgc);
  const questions = adviseOnQuestions(status, cgc);
  const rows: [label: string, value: string | null | undefined][] = [
    ["root", status.root],
    ["database", joined([status.backend, status.context, status.database], ", ")],
    ["sync", status.via === "cli" ? `not possible, only a rebuild, since ${status.viaDetail}` : ""],
    ["watching", status.watching === false ? "off; changes are found at each prompt and after each tool" : ""],
    ["graph", graphSummary(status)],
    ["stale", hasGraph(status) ? staleKinds(status) : ""],
    ...shown.map(({ label, path, problem }): [string, string] => [label, joined([path, problem], ": ")]),
    ["", shown.length > 0 && total > shown.length ? `and ${number(total - shown.length)} more` : ""],
    ["questions", questions ? `${questions.cause} ${questions.next}` : "can be answered"],
    ["broken", brokenUses(status, cgc)],
    ["agent", tools && joined([tools.cause, hasGraph(status) && tools.next], " ")],
    ["server", server && `${server.cause} ${server.next}`],
  ];
  const lines = rows.map(([label, value]) => value && `  ${label.padEnd(10)}${plain(value)}`);
  return joined([`cgc ${stateWord(status)}: ${explain(status, cgc)}`, ...lines], "\n");
}
