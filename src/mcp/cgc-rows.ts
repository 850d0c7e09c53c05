// Answers in the rows that cgc's own tools have, each with `certainty` and its kin added.
import type { Answer, Use } from "../answers/question.ts";

/** Makes a path from the root into the absolute one that the graph has. */
export type InGraph = (file: string) => string;

/** cgc knows a function by its own name, without its class. */
const bareName = (name: string | null | undefined) => name?.slice(name.lastIndexOf(".") + 1) ?? "<module>";
const added = ({ certainty, kind, reason }: Use) => ({ certainty, kind, ...(reason && { reason }) });
const ofCall = (use: Use) => ({ call_line_number: use.line, call_args: use.args ?? [] });

export function callerRow(use: Use, { definitions }: Answer, inGraph: InGraph) {
  const target = definitions[use.definition ?? -1];
  return {
    caller_function: bareName(use.in),
    caller_file_path: inGraph(use.file),
    caller_line_number: use.inLine ?? 1,
    ...ofCall(use),
    caller_is_dependency: false,
    target_file_path: target ? inGraph(target.file) : null,
    ...added(use),
  };
}

export function calleeRow(use: Use, _: Answer, inGraph: InGraph) {
  const { name, file = "", line } = use.target ?? {};
  return {
    called_function: bareName(name),
    called_file_path: inGraph(file),
    called_line_number: line,
    called_docstring: null,
    called_is_dependency: false,
    ...ofCall(use),
    full_call_name: use.text,
    ...added(use),
  };
}

export function edgeRow(use: Use, { symbol }: Answer, inGraph: InGraph) {
  return {
    caller_name: bareName(use.in),
    caller_path: inGraph(use.file),
    callee_name: bareName(use.target?.name ?? symbol),
    callee_path: use.target ? inGraph(use.target.file) : null,
    line: use.line,
    ...added(use),
  };
}

export function chainRows({ uses, certainty }: Answer, inGraph: InGraph) {
  const [first] = uses;
  if (!first) return [];
  const functions = [
    { name: first.in, file: first.file, line: first.inLine },
    ...uses.flatMap(({ target }) => target ?? []),
  ];
  return [
    {
      function_chain: functions.map(({ name, file, line }) => ({
        name: bareName(name),
        path: inGraph(file),
        line_number: line,
        is_dependency: false,
      })),
      call_details: uses.map((use) => ({
        call_line: use.line,
        args: use.args ?? [],
        full_call_name: use.text,
        ...added(use),
      })),
      chain_length: uses.length,
      certainty,
    },
  ];
}
