// The other programs that load Pi's extensions get the chip, the sync and the commands.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { cacheFolder, PINNED_CGC } from "../../../scripts/tools.mjs";
import { replaceIn } from "../../support/edits.ts";
import { type PiOptions, piTerminal } from "../../support/pi.ts";
import { createSandbox, type Sandbox, writeFiles } from "../../support/sandbox.ts";
import { install } from "./installer.ts";
import { expectExact, READY, staleProject } from "./main-job.ts";

let sandbox: Sandbox;
beforeEach(() => {
  // FalkorDB needs a loopback address, which oh-my-pi is not given.
  sandbox = createSandbox({ backend: "kuzudb" });
});
afterEach(() => sandbox.dispose());

/** Kept in the user's cache, since each is hundreds of megabytes. Resolves with the folder of their programs. */
async function installed(...packages: string[]): Promise<string> {
  const folder = join(cacheFolder, "hosts", packages.join("+").replaceAll("/", "-"));
  if (!existsSync(join(folder, "package-lock.json"))) {
    writeFiles(folder, { "package.json": "{}" });
    await install(sandbox, ["npm", "install", "--ignore-scripts", ...packages], folder);
    // The only install script that is needed: it links the binary for this platform.
    await install(sandbox, ["npm", "rebuild", "bun"], folder);
  }
  return join(folder, "node_modules/.bin");
}

const HOSTS: Record<string, () => Promise<PiOptions>> = {
  async "@mariozechner/pi-coding-agent"() {
    const bin = await installed("@mariozechner/pi-coding-agent@0.73.1");
    return { host: [process.execPath, join(bin, "pi")] };
  },
  async "oh-my-pi"() {
    const bin = await installed("@oh-my-pi/pi-coding-agent@18.2.3", "bun@1.4.4");
    // It has no offline mode, and looks for updates and model servers, so it runs with no network at all.
    const offline = ["--map-root-user", "--net"];
    return { host: ["unshare", ...offline, join(bin, "bun"), join(bin, "omp")], env: { OMP_SKIP_SETUP: "1" } };
  },
};

test.each(Object.entries(HOSTS))("%s shows the chip, syncs, and serves /cgc", async (_, prepare) => {
  const root = await staleProject(sandbox);
  // A host that cannot serve MCP must do the rest all the same.
  writeFiles(sandbox.agentDir, { "cgc.json": '{ "freshness.autoSync": false, "mcp.serve": true }' });
  const pi = piTerminal(sandbox, root, await prepare());
  await pi.waitFor(READY);

  await pi.submit("/new");
  await pi.waitFor("New session started");
  // Its answer also tells that the new session's first check is over, which would sync an edit by itself.
  await pi.submit("/cgc doctor");
  expect(await pi.waitFor(PINNED_CGC)).toContain("has the graph's tools");
  await pi.waitFor(READY);

  replaceIn(root, ["lib.py", "app.py"], "hail", "wave");
  await pi.waitFor(/cgc \S* ?stale/);
  await pi.submit("/cgc sync");
  await pi.waitFor(/synced 2 files/);
  await pi.waitFor(READY);

  await pi.submit("/cgc setup");
  await pi.waitFor("Set up the code graph?");
  pi.press("Down");
  pi.press("Enter");
  await pi.waitFor("Setup is complete");
  await pi.submit("/cgc rebuild");
  await pi.waitFor(/No\s[\s\S]*Yes/);
  pi.press("Enter");
  await pi.waitFor(/declined|cancelled|nothing was changed/i);

  expect(await pi.quit()).toBe(0);
  await expectExact(sandbox, root);
});

/** A model on the loopback address that calls one tool, and then repeats its result. */
async function repeatingModel(tool: string) {
  const server = createServer(async (request, response) => {
    const { messages, tools = [] } = await json(request);
    const result = messages.findLast(({ role }) => role === "tool");
    const call = { index: 0, id: "c", type: "function", function: { name: tool, arguments: '{"symbol":"hail"}' } };
    const isOffered = tools.some((each) => each.function.name === tool);
    const delta = result || !isOffered ? { content: `got ${JSON.stringify(result?.content)}` } : { tool_calls: [call] };
    const choices = [{ index: 0, delta, finish_reason: delta.content ? "stop" : "tool_calls" }];
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  sandbox.onDispose(() => server.close().closeAllConnections());
  const local = {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    api: "openai-completions",
    apiKey: "none",
    models: [{ id: "m" }],
  };
  writeFiles(sandbox.agentDir, { "models.json": JSON.stringify({ providers: { local } }) });
}

test.each([
  ["@mariozechner/pi-coding-agent@0.73.1", "cgc_callers"],
  ["@earendil-works/pi-coding-agent@1.10.0", "mcp__codegraph__callers"],
])("the agent of %s can call %s", async (host, tool) => {
  const root = await staleProject(sandbox);
  writeFiles(sandbox.agentDir, { "cgc.json": '{ "mcp.serve": true, "mcp.tools": "core", "mcp.exposure": "direct" }' });
  await repeatingModel(tool);
  const options = { host: [process.execPath, join(await installed(host), "pi")], args: ["--model", "local/m"] };
  const pi = piTerminal(sandbox, root, options);
  await pi.waitFor(READY);
  await pi.submit("who calls it?");
  await pi.waitFor(/cgc callers hail[\s\S]*got .*app\.py/);
});
