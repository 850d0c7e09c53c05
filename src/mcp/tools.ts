// What a model is told: the server's description and instructions, and the definitions of the tools.
// A model pays for these words with every request, so the `core` list stays under 4 KB.
import { ANSWER_SCHEMA, DEFAULT_DEPTH, DEFAULT_LIMIT, type Question } from "../answers/question.ts";
import { CONSTANTS } from "../cgc/constants.ts";

export const DESCRIPTION =
  "Answers where a name is defined, who calls it, what it calls and what a change reaches, up to date with every edit.";

export const INSTRUCTIONS = [
  DESCRIPTION,
  "Prefer symbol, callers, callees, impact and path to grep for such questions. A name may be Class.method or pkg.Func.",
  "Rows are sure or possible. Rely on sure rows, read the code behind possible ones, and heed the notes.",
  "Use grep for literal text and for names that are built at run time.",
  "Do not index or watch this project yourself: that is done for you.",
].join("\n");

export interface Parameter {
  type: "string" | "boolean" | "integer" | "object";
  description?: string;
  minimum?: number;
  default?: number;
}

export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, Parameter>; required: string[] };
}

const WHICH = {
  file: { type: "string", description: "File of the definition" },
  line: { type: "integer", minimum: 1, description: "Its line" },
} as const;
const LISTING = {
  symbol: { type: "string", description: "name, Class.method or pkg.Func" },
  ...WHICH,
  limit: { type: "integer", minimum: 1, default: DEFAULT_LIMIT },
  offset: { type: "integer", minimum: 0 },
} as const;
const DEPTH = { type: "integer", minimum: 1 } as const;

function tool(name: string, description: string, properties: Record<string, Parameter>, required = ["symbol"]): Tool {
  return { name, description, inputSchema: { type: "object", properties, required } };
}

export const QUESTION_TOOLS: Record<Question["question"], Tool> = {
  symbol: tool("symbol", "Where a name is defined, with its signature.", LISTING),
  callers: tool("callers", "Who calls or otherwise uses a name. Each row is sure or possible.", LISTING),
  references: tool("references", "Every place to edit for a rename.", { ...LISTING, all: { type: "boolean" } }),
  callees: tool("callees", "What a function calls, and where that is defined.", LISTING),
  impact: tool("impact", "What a change to a name can reach: callers by depth, tests apart.", {
    ...LISTING,
    depth: { ...DEPTH, default: DEFAULT_DEPTH },
  }),
  path: tool(
    "path",
    "A chain of calls from one function to another. file and line pick from.",
    { from: { type: "string" }, to: { type: "string" }, ...WHICH, depth: DEPTH },
    ["from", "to"],
  ),
};

export const CYPHER_TOOL = tool(
  "execute_cypher_query",
  "Read-only Cypher on the graph of all projects. Nodes: File, Function, Class, Module (name, absolute path, " +
    "line_number). Edges: CONTAINS, IMPORTS, INHERITS, CALLS (incomplete: use callers).",
  { cypher_query: { type: "string" }, params: { type: "object" } },
  ["cypher_query"],
);

const CYPHER_SCHEMA = { type: "object", properties: { results: { type: "array" }, notes: { type: "array" } } };

/** cgc's tools that change the database, a file or the server. */
const NOT_READ_ONLY = [
  ...CONSTANTS.writingTools,
  ...["generate_report", "watch_directory", "unwatch_directory", "switch_context"],
];

/** A definition, ours or cgc's, as it is listed. */
export function listed<Definition extends { name?: unknown }>(definition: Definition): Definition {
  const name = String(definition.name);
  const outputSchema = Object.hasOwn(QUESTION_TOOLS, name) ? ANSWER_SCHEMA : name === CYPHER_TOOL.name && CYPHER_SCHEMA;
  const annotations = { readOnlyHint: !NOT_READ_ONLY.includes(name) };
  return { ...definition, ...(outputSchema && { outputSchema }), annotations };
}
