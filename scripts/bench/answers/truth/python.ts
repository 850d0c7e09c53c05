// The truth from pyright: "go to definition" on each name, through its language server.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { npmTool, output } from "../../programs.ts";
import type { Truth } from "../truth.ts";

export async function pythonTruth(root: string): Promise<Truth> {
  const rpc = createRequire(import.meta.url)(join(npmTool("vscode-jsonrpc", "8.2.1"), "node.js"));
  const server = spawn(process.execPath, [join(npmTool("pyright", "1.1.414"), "langserver.index.js"), "--stdio"]);
  const connection = rpc.createMessageConnection(server.stdout, server.stdin);
  // Settings that the server asks for are in place before it answers anything. Those sent unasked may come too late.
  const analysis = { extraPaths: [join(root, "src")] };
  const settings = { python: { analysis }, "python.analysis": analysis };
  connection.onRequest("workspace/configuration", ({ items }) => items.map(({ section }) => settings[section] ?? null));
  connection.listen();
  const workspaceFolders = [{ uri: pathToFileURL(root).href, name: "package" }];
  const capabilities = { workspace: { configuration: true } };
  await connection.sendRequest("initialize", { processId: process.pid, workspaceFolders, capabilities });
  await connection.sendNotification("initialized", {});
  await connection.sendNotification("workspace/didChangeConfiguration", { settings });

  const sources = new Map<string, string[]>();
  function keysOf({ uri, range: { start, end } }): string[] {
    const file = relative(root, fileURLToPath(uri));
    if (file.startsWith("..")) return [];
    if (!sources.has(file)) sources.set(file, readFileSync(join(root, file), "utf8").split(/\r\n?|\n/));
    // Where a module is named like a library that it imports, pyright may give a place in the one as in the other.
    return [`${file}:${start.line + 1}:${sources.get(file)[start.line]?.slice(start.character, end.character)}`];
  }

  const truth = JSON.parse(output("python", ["-P", join(import.meta.dirname, "names.py")], root));
  const toBind = truth.sites.filter(({ means }) => means === undefined);
  for (const [file, sites] of Map.groupBy(toBind, ({ file }) => file)) {
    const uri = pathToFileURL(join(root, file)).href;
    // The server lists the folder in the background, and says "no definition" in a file that it has not met yet.
    const opened = { uri, languageId: "python", version: 1, text: readFileSync(join(root, file), "utf8") };
    await connection.sendNotification("textDocument/didOpen", { textDocument: opened });
    for (const site of sites) {
      const position = { line: site.line - 1, character: site.column };
      const found = await connection.sendRequest("textDocument/definition", { textDocument: { uri }, position });
      site.means = found?.length ? found.flatMap(keysOf) : null;
    }
    await connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
  }
  connection.dispose();
  server.kill();

  // After `bake = Oven.bake`, pyright binds `bake()` to the variable.
  const held = new Map(truth.sites.filter((site) => site.assignedTo).map((site) => [site.assignedTo, site.means]));
  for (const site of truth.sites) site.holds = site.means?.flatMap((key) => held.get(key) ?? []);
  return truth;
}
