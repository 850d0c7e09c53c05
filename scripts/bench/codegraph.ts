// The indexer that we are compared with.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../test/support/run.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { cacheFolder } from "../tools.mjs";
import { succeeding } from "./corpus.ts";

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
  return (command: "init" | "sync") => succeeding(sandbox.exec(program, [command], root, { DO_NOT_TRACK: "1" }));
}
