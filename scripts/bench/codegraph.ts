// The indexer that we are compared with.
import { existsSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { run } from "../../test/support/run.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { cacheFolder } from "../tools.mjs";
import { succeeding } from "./corpus.ts";
import { withCopy } from "./product.ts";

const CODEGRAPH = "@colbymchenry/codegraph@1.6.1";
const folder = join(cacheFolder, "codegraph");

export const isCodegraph = (command: string) => command.includes(`${folder}/`);

/** Installs it in the user's cache, and returns the function that runs it in `root`. */
export async function codegraphIn(sandbox: Sandbox, root: string) {
  const program = join(folder, "node_modules/.bin/codegraph");
  if (!existsSync(program)) {
    mkdirSync(folder, { recursive: true });
    await succeeding(run("npm", ["install", "--prefix", folder, CODEGRAPH], { cwd: folder, env: process.env }));
  }
  return (...args: string[]) => succeeding(sandbox.exec(program, args, root, { DO_NOT_TRACK: "1" }));
}

interface Node {
  id: string;
  name: string;
  filePath: string;
  startLine: number;
  endLine: number;
}

interface CodeGraph {
  getNodesInFile(file: string): Node[];
  getCallers(id: string): { node: Node; edge: { kind: string } }[];
  searchNodes(words: string, options: { limit: number }): { node: Node }[];
  close(): void;
}

interface Indexed {
  /** Runs `codegraph`, and returns what it prints. */
  ask(...args: string[]): Promise<string>;
  /** The index, through codegraph's library. */
  open(): Promise<CodeGraph>;
}

/** Indexes a copy of the project, since codegraph writes into it. */
export const withCodegraph = <Result>(root: string, use: (indexed: Indexed) => Promise<Result>) =>
  withCopy(root, async (sandbox, copy) => {
    const codegraph = await codegraphIn(sandbox, copy);
    await codegraph("init");
    return use({
      ask: async (...args) => (await codegraph(...args)).stdout,
      open: () => createRequire(join(folder, "/"))("@colbymchenry/codegraph").CodeGraph.open(copy),
    });
  });
