// What a model is told: the server's description and instructions, and the definitions of the tools.
// A model pays for these words with every request, so the `core` list stays under 7 KB.
import { answerSchema, DEFAULT_DEPTH, DEFAULT_LIMIT, type Question } from "../answers/question.ts";
import { CONSTANTS } from "../cgc/constants.ts";

export const DESCRIPTION =
  "Finds and shows code, lists who uses it, and tells what a change broke and which tests to run. Always up to date.";

/** When to ask what. The same words are the guidance in Pi's system prompt. */
export const HOW_TO_ASK = [
  "To find code, `search` a few words or `outline` a file or folder. To read it, `show` its name, not its whole file.",
  "Before you change it, ask `callers`, or `references` for a rename. After your edits, ask `changes`, then run what `tests` lists.",
  "A name may be Class.method or pkg.Func. Rely on sure rows, read the code behind possible ones, and heed the notes.",
  "Use grep for literal text. Do not index or watch this project yourself: that is done for you.",
];

export const INSTRUCTIONS = [DESCRIPTION, ...HOW_TO_ASK].join("\n");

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
  file: { type: "string", description: "Its file" },
  line: { type: "integer", minimum: 1, description: "Its line" },
} as const;
const PAGING = { limit: { type: "integer", minimum: 1 }, offset: { type: "integer", minimum: 0 } } as const;
const about = (description: string) => ({ symbol: { type: "string", description }, ...WHICH, ...PAGING }) as const;
const LISTING = { ...about("name or Class.method"), limit: { ...PAGING.limit, default: DEFAULT_LIMIT } } as const;
const SINCE = { type: "string", description: "A commit, else HEAD" } as const;
const DEPTH = { type: "integer", minimum: 1 } as const;

function tool(name: string, description: string, properties: Record<string, Parameter>, required = ["symbol"]): Tool {
  return { name, description, inputSchema: { type: "object", properties, required } };
}

export const QUESTION_TOOLS: Record<Question["question"], Tool> = {
  search: tool(
    "search",
    "Find definitions by words from their names, docs or strings, best first.",
    { words: { type: "string" }, file: { type: "string", description: "Only in this folder" }, ...PAGING },
    ["words"],
  ),
  outline: tool(
    "outline",
    "Signatures and line ranges in a file or class, or a map of a folder or the project.",
    about("A path or a class"),
    [],
  ),
  show: tool(
    "show",
    "Numbered source of definitions, with their callers in brief.",
    about("Names or FILE:LINE, space-separated"),
  ),
  symbol: tool("symbol", "Where a function, class, field or constant is defined, and its overrides.", LISTING),
  callers: tool("callers", "Who calls or otherwise uses a name. Each row is sure or possible.", LISTING),
  references: tool("references", "Every place to edit for a rename.", { ...LISTING, all: { type: "boolean" } }),
  callees: tool("callees", "What a function calls, and where that is defined.", LISTING),
  impact: tool("impact", "What a change to a name can reach: callers by depth.", {
    ...LISTING,
    depth: { ...DEPTH, default: DEFAULT_DEPTH },
  }),
  path: tool(
    "path",
    "A chain of calls from one function to another. file and line pick from.",
    { from: { type: "string" }, to: { type: "string" }, ...WHICH, depth: DEPTH },
    ["from", "to"],
  ),
  changes: tool(
    "changes",
    "After edits: what changed, which uses that broke, and the tests to run.",
    { since: SINCE, ...PAGING },
    [],
  ),
  tests: tool(
    "tests",
    "Test files to run, nearest first. With no symbol, for the uncommitted change.",
    { ...about("A name or a path"), since: SINCE },
    [],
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
  const outputSchema = Object.hasOwn(QUESTION_TOOLS, name)
    ? answerSchema(name)
    : name === CYPHER_TOOL.name && CYPHER_SCHEMA;
  const annotations = { readOnlyHint: !NOT_READ_ONLY.includes(name) };
  return { ...definition, ...(outputSchema && { outputSchema }), annotations };
}
