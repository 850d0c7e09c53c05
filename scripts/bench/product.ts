// How the benchmark asks questions: as a user does, by `pi-cgc` and its MCP tools. So any build can be measured.
import { join, resolve } from "node:path";
import { createSandbox, repository, type Sandbox } from "../../test/support/sandbox.ts";
import { connect } from "./answers/client.ts";
import { BUILD } from "./flags.ts";
import { copyTree, output } from "./programs.ts";

const CLI = resolve(BUILD ?? join(repository, "dist/cli.js"));
const NO_LIMIT = 1e6;

type Certainty = "sure" | "possible";

export interface Use {
  file: string;
  line: number;
  kind: string;
  certainty: Certainty;
  reason?: string;
}

/** The fields of the questions' JSON that are scored. A list that a question does not have is empty. */
export interface Answer {
  known?: boolean;
  /** A name has the classes around it, such as `Oven.bake`. */
  definitions: { name: string; file: string; line: number }[];
  uses: Use[];
  tests: { file: string; certainty: Certainty }[];
  changed: { name: string; file: string; change: string }[];
  broken: { file: string; line: number; name: string; problem: string; certainty: Certainty }[];
  nextOffset?: number;
  /** What a model reads. */
  text: string;
}

const LISTS = ["definitions", "uses", "tests", "changed", "broken"] as const;

type Arguments = Partial<
  Record<"symbol" | "file" | "since" | "words", string> & Record<"line" | "limit" | "offset", number> & { all: boolean }
>;

export interface Server {
  has(question: string): boolean;
  /** One call, as a model makes it. Throws if there is no answer; "that name is unknown" is one. */
  ask(question: string, given: Arguments): Promise<Answer>;
  /** Every page of the answer, as one. */
  askForAll(question: string, given: Arguments): Promise<Answer>;
}

/** What a row of the table says in place of a figure. */
export const lacking = (question: string) => `this build has no \`${question}\``;

export const piCgc = (sandbox: Sandbox, root: string, ...args: string[]) =>
  sandbox.exec(process.execPath, [CLI, ...args], root);

/** The bytes that have been stored in this HOME's cache. */
export const cacheSize = ({ home }: Sandbox) => Number.parseInt(output("du", ["-sb", ".cache"], home), 10);

/** A scratch HOME for us or a rival, for as long as `use` takes. */
export async function withSandbox<Result>(use: (sandbox: Sandbox) => Promise<Result>): Promise<Result> {
  const sandbox = createSandbox({ backend: "falkordb", env: { PYTHONSAFEPATH: "1", DO_NOT_TRACK: "1" } });
  return use(sandbox).finally(sandbox.dispose);
}

/** A scratch HOME, and a copy of the project that may be written to. */
export const withCopy = <Result>(root: string, use: (sandbox: Sandbox, copy: string) => Promise<Result>) =>
  withSandbox((sandbox) => {
    const copy = join(sandbox.folder, "project");
    copyTree(root, copy);
    return use(sandbox, copy);
  });

export async function withServer<Result>(sandbox: Sandbox, root: string, use: (server: Server) => Promise<Result>) {
  const client = await connect(sandbox, root, [process.execPath, CLI, "mcp", "--tools", "core"]);
  const tools = await client.toolNames();

  async function ask(question: string, given: Arguments): Promise<Answer> {
    const { content, structuredContent } = await client.call(question, given);
    const text = content.map((part) => part.text).join("\n");
    if (!structuredContent) throw new Error(`${question} ${JSON.stringify(given)} failed: ${text}`);
    return { ...Object.fromEntries(LISTS.map((list) => [list, []])), ...structuredContent, text };
  }

  async function askForAll(question: string, given: Arguments): Promise<Answer> {
    const page = await ask(question, { ...given, limit: NO_LIMIT });
    if (page.nextOffset === undefined) return page;
    const rest = await askForAll(question, { ...given, offset: page.nextOffset });
    const lists = Object.fromEntries(LISTS.map((list) => [list, [...page[list], ...rest[list]]]));
    return { ...rest, ...lists, text: page.text + rest.text };
  }

  return use({ has: (question) => tools.includes(question), ask, askForAll }).finally(client.close);
}

/** Serves `root` from a HOME of its own. */
export const served = <Result>(root: string, use: (server: Server) => Promise<Result>) =>
  withSandbox((sandbox) => withServer(sandbox, root, use));
