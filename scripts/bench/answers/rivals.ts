// What other tools give as the calling files of a definition. Each is told its file, and no list is cut.
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { createSandbox, type Sandbox, venv } from "../../../test/support/sandbox.ts";
import { succeeding } from "../corpus.ts";
import { connect } from "./client.ts";
import { npmTool } from "./packages.ts";
import type { Target } from "./truth.ts";

export const codegraphPackage = () => npmTool("@colbymchenry/codegraph", "1.6.1");

/** The output of `git grep -nw`. */
export const grep = (root: string, name: string) =>
  spawnSync("git", ["grep", "-nwF", "-e", name], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 30 }).stdout;

/** Both tools write into the project. */
async function inCopy(root: string, ask: (sandbox: Sandbox, copy: string) => Promise<string[][]>) {
  const sandbox = createSandbox({ backend: "falkordb", env: { PYTHONSAFEPATH: "1", DO_NOT_TRACK: "1" } });
  const copy = join(sandbox.folder, "project");
  cpSync(root, copy, { recursive: true });
  return ask(sandbox, copy).finally(sandbox.dispose);
}

/** Through its library, which is what `codegraph callers` prints. That also lets us pick the definition by line. */
export const codegraphCallers = (root: string, targets: Target[]) =>
  inCopy(root, async (sandbox, copy) => {
    await succeeding(sandbox.exec(process.execPath, [join(codegraphPackage(), "npm-shim.js"), "init"], copy));
    const graph = await createRequire(import.meta.url)(codegraphPackage()).CodeGraph.open(copy);
    const answers = targets.map(({ name, file, line }) =>
      graph
        .getNodesInFile(file)
        .filter((node) => node.name === name && node.startLine <= line && line <= node.endLine)
        .flatMap(({ id }) => graph.getCallers(id))
        .filter(({ edge }) => edge.kind !== "imports")
        .map(({ node }) => node.filePath),
    );
    graph.close();
    return answers;
  });

/** From cgc's own server. Our index is equal to cgc's, and is built faster. */
export const cgcCallers = (root: string, targets: Target[]) =>
  inCopy(root, async (sandbox, copy) => {
    await succeeding(sandbox.piCgc(["index"], copy));
    const unlimited = { TOOL_RESULT_LIMITS: JSON.stringify({ find_callers: 1e6 }), MAX_TOOL_RESPONSE_TOKENS: "0" };
    const server = await connect(sandbox, copy, [join(venv, "bin/cgc"), "mcp", "start"], unlimited);
    const answers = [];
    for (const { name, file } of targets) {
      const question = { query_type: "find_callers", target: name, context: join(copy, file) };
      const { content } = await server.call("analyze_code_relationships", question);
      const rows = JSON.parse(content[0].text).results.results;
      answers.push(
        rows.map((row) =>
          row.caller_file_path.startsWith("/") ? relative(copy, row.caller_file_path) : row.caller_file_path,
        ),
      );
    }
    await server.close();
    return answers;
  });
