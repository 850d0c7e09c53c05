// The truth from pyright: "go to definition" on each name, through its language server.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { npmTool, output } from "../packages.ts";
import type { Truth } from "../truth.ts";

export async function pythonTruth(root: string): Promise<Truth> {
  const rpc = createRequire(import.meta.url)(join(npmTool("vscode-jsonrpc", "8.2.1"), "node.js"));
  const server = spawn(process.execPath, [join(npmTool("pyright", "1.1.414"), "langserver.index.js"), "--stdio"]);
  const connection = rpc.createMessageConnection(server.stdout, server.stdin);
  connection.listen();
  const workspaceFolders = [{ uri: pathToFileURL(root).href, name: "package" }];
  await connection.sendRequest("initialize", { processId: process.pid, workspaceFolders, capabilities: {} });
  await connection.sendNotification("initialized", {});
  await connection.sendNotification("workspace/didChangeConfiguration", {
    settings: { python: { analysis: { extraPaths: [join(root, "src")] } } },
  });

  const sources = new Map<string, string[]>();
  function keysOf({ uri, range: { start, end } }): string[] {
    const file = relative(root, fileURLToPath(uri));
    if (file.startsWith("..")) return [];
    if (!sources.has(file)) sources.set(file, readFileSync(join(root, file), "utf8").split("\n"));
    return [`${file}:${start.line + 1}:${sources.get(file)[start.line].slice(start.character, end.character)}`];
  }

  const truth = JSON.parse(output("python", ["-P", join(import.meta.dirname, "names.py")], root));
  for (const site of truth.sites) {
    const found = await connection.sendRequest("textDocument/definition", {
      textDocument: { uri: pathToFileURL(join(root, site.file)).href },
      position: { line: site.line - 1, character: site.column },
    });
    site.means = found?.length ? found.flatMap(keysOf) : null;
  }
  connection.dispose();
  server.kill();
  return truth;
}
