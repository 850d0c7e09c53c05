// What other tools give as the calling files of a definition. Each is told its file, and no list is cut.
import { join, relative } from "node:path";
import { venv } from "../../../test/support/sandbox.ts";
import { withCodegraph } from "../codegraph.ts";
import { succeeding } from "../corpus.ts";
import { piCgc, withCopy } from "../product.ts";
import { outputOfAnyExit } from "../programs.ts";
import { connect } from "./client.ts";
import type { Target } from "./truth.ts";

/** The output of `git grep -nw`. */
export const grep = (root: string, name: string) => outputOfAnyExit("git", ["grep", "-nwF", "-e", name], root).stdout;

/** Through its library, which is what `codegraph callers` prints. That also lets us pick the definition by line. */
export const codegraphCallers = (root: string, targets: Target[]) =>
  withCodegraph(root, async ({ open }) => {
    const graph = await open();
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
  withCopy(root, async (sandbox, copy) => {
    await succeeding(piCgc(sandbox, copy, "index"));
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
