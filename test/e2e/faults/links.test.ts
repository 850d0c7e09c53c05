// A repository can hold a link to any file of the user's. Nothing is read through it, and what was is cleared.
import { appendFileSync, cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { TINY } from "../../support/edits.ts";
import { databaseOf } from "../../support/holders.ts";
import { leaks, link, linkedProjects, removeLinks, SECRET, SKIPPED } from "../../support/linked-projects.ts";
import { liveSession } from "../../support/live.ts";
import { mcpClient } from "../../support/mcp.ts";
import { createSandbox, repository, type Sandbox, writeFiles } from "../../support/sandbox.ts";
import { expectFresh, onBackends, sandboxOn } from "./setting.ts";

const FOLLOW = { CGC_INDEX_FOLLOW_LINKS: "true" };
const DONE = { code: 0 };
const OWN = { onlyRoot: true };

/** With every edge that leads there, from any project. */
async function expectUntouched(sandbox: Sandbox, other: string): Promise<void> {
  await expectFresh(sandbox, other, OWN);
  expect(await sandbox.status(other)).toMatchObject({ state: "clean" });
}

async function expectAsWithoutLinks(sandbox: Sandbox, { app, other, twin }: ReturnType<typeof linkedProjects>) {
  expect(await leaks(sandbox)).toEqual([]);
  expect(await sandbox.dump(app, OWN)).toEqual(await sandbox.freshDump(twin, OWN));
  expect(await sandbox.status(app)).toMatchObject({ state: "clean" });
  await expectUntouched(sandbox, other);
}

describe.each(onBackends("falkordb"))("on %s", (backend) => {
  test("links that lead outside are skipped and named, whatever the project's settings say", async () => {
    const sandbox = sandboxOn(backend);
    const projects = linkedProjects(sandbox);
    const { app, other, twin } = projects;
    for (const root of [app, twin]) writeFiles(root, { ".pi/cgc.json": '{"index.followLinks": true}' });
    for (const root of [other, app]) expect(await sandbox.piCgc(["index"], root)).toMatchObject(DONE);
    await expectAsWithoutLinks(sandbox, projects);

    const { skipped, skippedLinks, checks } = JSON.parse((await sandbox.piCgc(["doctor", "--json"], app)).stdout);
    expect([skipped, skippedLinks.map(({ path }) => path)]).toEqual([SKIPPED.length, SKIPPED]);
    expect(checks.find(({ name }) => name === "links")).toMatchObject({
      verdict: "warn",
      evidence: expect.stringMatching(/c\.py.* and 6 more/),
      fix: expect.stringContaining("index.followLinks"),
    });
    expect((await sandbox.piCgc(["status"], app)).stdout).toMatch(/skipped +c\.py: it is a link that leads outside/);
  });
});

describe.each(onBackends("kuzudb"))("on %s", (backend) => {
  test("a link into a project that is indexed later stops being followed, and follows again after its removal", async () => {
    const sandbox = sandboxOn(backend);
    const top = sandbox.project("top", { "app/a.py": "", "lib/pkg/b.py": TINY["lib.py"] });
    const [app, lib] = [join(top, "app"), join(top, "lib")];
    link(app, { "b.py": "../lib/pkg/b.py" });
    // A folder below the git root is a project only if it was indexed before there was one, or by plain cgc.
    async function index(root: string): Promise<void> {
      writeFiles(top, { ".git": null });
      expect(await sandbox.piCgc(["index"], root)).toMatchObject(DONE);
      writeFiles(top, { ".git/HEAD": "" });
    }
    await index(app);
    const session = liveSession(sandbox, app);
    expect(await session.settled()).toMatchObject({ state: "clean", root: app, files: 2, skippedLinkCount: 0 });

    await index(lib);
    appendFileSync(join(lib, "pkg/b.py"), "\n\ndef later():\n    pass\n");
    expect(await sandbox.piCgc(["sync"], lib)).toMatchObject(DONE);
    const problem = `it is a link into another project, ${lib}`;
    expect(await session.look()).toMatchObject({ state: "clean", files: 1, skippedLinks: [{ path: "b.py", problem }] });
    await expectUntouched(sandbox, lib);

    expect(await sandbox.piCgc(["remove", "--yes", lib], app)).toMatchObject(DONE);
    expect(await session.command("sync")).toMatchObject({ state: "clean", files: 2, skippedLinkCount: 0 });
    await expectFresh(sandbox, app);
  });

  test("index.followLinks follows them, but not into another project, and turning it off clears them", async () => {
    const sandbox = sandboxOn(backend);
    const projects = linkedProjects(sandbox);
    const { app, other } = projects;
    for (const root of [other, app]) expect(await sandbox.piCgc(["index"], root, FOLLOW)).toMatchObject(DONE);
    expect((await leaks(sandbox)).join()).toMatch(/"name":"KEY"/);
    const { skippedLinks } = await sandbox.status(app, FOLLOW);
    expect(skippedLinks.map(({ path }) => path)).toEqual(["env.py", "shared.py", "unlisted.py"]);
    const listed = JSON.parse((await sandbox.piCgc(["list", "--json"], app, FOLLOW)).stdout);
    expect(listed.projects).toMatchObject([{ state: "clean" }, { state: "clean" }]);
    await expectUntouched(sandbox, other);

    expect(await sandbox.piCgc(["sync"], app)).toMatchObject(DONE);
    await expectAsWithoutLinks(sandbox, projects);
  });

  test("what plain cgc index has stored through them is cleared by the first sync", async () => {
    const sandbox = sandboxOn(backend);
    const projects = linkedProjects(sandbox);
    expect(await sandbox.piCgc(["index"], projects.other)).toMatchObject(DONE);
    expect(await sandbox.cgc(["index", projects.app], projects.app)).toMatchObject(DONE);
    expect(await leaks(sandbox)).not.toEqual([]);
    expect(await sandbox.piCgc(["sync"], projects.app)).toMatchObject(DONE);
    await expectAsWithoutLinks(sandbox, projects);
  });

  test("a file that two projects follow a link to stays until the second lets go, also after cgc delete", async () => {
    const sandbox = sandboxOn(backend);
    sandbox.project("outside", { secrets: `KEY = "${SECRET}"\n` });
    const [first, second] = ["first", "second"].map((name) => sandbox.project(name, TINY));
    for (const root of [first, second]) {
      link(root, { "c.py": "../outside/secrets" });
      expect(await sandbox.piCgc(["index"], root, FOLLOW)).toMatchObject(DONE);
    }
    expect(await sandbox.piCgc(["remove", "--yes"], first)).toMatchObject(DONE);
    await expectFresh(sandbox, second);

    expect(await sandbox.cgc(["delete", second, "--yes"], second, { ALLOW_DB_DELETION: "true" })).toMatchObject(DONE);
    rmSync(join(sandbox.home, ".cache"), { recursive: true });
    expect(await leaks(sandbox)).not.toEqual([]);
    expect(await sandbox.piCgc(["index"], second)).toMatchObject(DONE);
    expect(await leaks(sandbox)).toEqual([]);
  });

  test("Solidity is not parsed with remappings from outside, even if that link is ignored", async () => {
    const sandbox = sandboxOn(backend);
    sandbox.project("outside", { secrets: `TOKEN=${SECRET}\n` });
    const root = sandbox.project("app", { ".cgcignore": "*.txt\n", "a.sol": 'import "TOKEN/x.sol";\ncontract A {}\n' });
    link(root, { "remappings.txt": "../outside/secrets" });
    expect(await sandbox.piCgc(["index"], root, FOLLOW)).toMatchObject(DONE);
    expect(await leaks(sandbox)).not.toEqual([]);

    expect(await sandbox.piCgc(["sync"], root)).toMatchObject(DONE);
    expect(await leaks(sandbox)).toEqual([]);
    const unparsedFiles = [{ path: "a.sol", problem: expect.stringContaining("remappings.txt") }];
    expect(await sandbox.status(root)).toMatchObject({ state: "clean", unparsedFiles });

    rmSync(join(root, "remappings.txt"));
    expect(await sandbox.piCgc(["sync"], root)).toMatchObject(DONE);
    await expectFresh(sandbox, root);
  });

  test("without the bridge, cgc is not started on a project with a link that it would follow", async () => {
    const sandbox = sandboxOn(backend, { CGC_BRIDGE: "off" });
    const outside = sandbox.project("outside", { secrets: `KEY = "${SECRET}"\n` });
    const root = sandbox.project("app", TINY);
    const refusal = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });
    for (const [path, target] of [
      ["c.py", "secrets"],
      ["node_modules/x/pom.xml", "secrets"],
      [".gitignore", "secrets"],
      [".cgcignore", "created"],
    ]) {
      link(root, { [path]: join(outside, target) });
      expect(await sandbox.piCgc(["index", "--quiet"], root)).toMatchObject(refusal(`${path} leads outside`));
      rmSync(join(root, path));
    }
    expect([existsSync(databaseOf(sandbox)), existsSync(join(outside, "created"))]).toEqual([false, false]);

    link(root, { "c.py": "../outside/secrets", door: "../outside" });
    writeFiles(root, { ".cgcignore": "c.py\n" });
    expect(await sandbox.piCgc(["index"], root)).toMatchObject(DONE);
    expect(await leaks(sandbox)).toEqual([]);

    const second = sandbox.project("second", TINY);
    link(second, { "c.py": "../app/lib.py" });
    expect(await sandbox.piCgc(["index", "--quiet"], second, FOLLOW)).toMatchObject(
      refusal(`c.py leads into another project, ${root}`),
    );
  });

  test("cgc's own indexing tool is refused for a folder with such a link", async () => {
    const sandbox = sandboxOn(backend);
    const outside = sandbox.project("outside", { secrets: `KEY = "${SECRET}"\n` });
    const root = sandbox.project("app", { ...TINY, ".cgcignore": "vendor/\n", "vendor/x/a.py": "" });
    link(root, { "vendor/x/c.py": join(outside, "secrets") });
    expect(await sandbox.piCgc(["index"], root)).toMatchObject(DONE);
    const client = await mcpClient(sandbox, root);
    const add = () => client.json("add_code_to_graph", { repo_path: "vendor/x" });
    await expect(add()).rejects.toThrow("c.py is a link that leads outside");
    rmSync(join(root, "vendor/x/c.py"));
    expect(await add()).toMatchObject({ success: true });
  });
});

test.each(["auto", "off"])("with cgc.bridge %s, a linked config.yaml that is no YAML is not quoted", async (bridge) => {
  const sandbox = sandboxOn("kuzudb", { CGC_BRIDGE: bridge });
  writeFiles(sandbox.home, { ".codegraphcontext/config.yaml": "mode: per-repo\n", secrets: `a: b\n[${SECRET}: : {` });
  const root = sandbox.project("app", TINY);
  link(root, { ".codegraphcontext/config.yaml": join(sandbox.home, "secrets") });
  const { reason, message } = await sandbox.status(root);
  expect([reason, message]).toEqual(["misconfigured", expect.stringContaining("is not valid YAML at line 2")]);
  expect(message).not.toContain(SECRET);
});

describe("what release 3ec067d has stored through links", () => {
  let sandbox: Sandbox;
  afterEach(() => sandbox.dispose());

  async function upgraded(stored = "links") {
    // The graph and the names of the cache's folders hold the projects' paths.
    sandbox = createSandbox({ folder: "/tmp/pi-cgc-links" });
    const released = join(repository, "test/release/3ec067d", stored);
    cpSync(join(released, "falkordb.rdb"), databaseOf(sandbox));
    cpSync(join(released, "cache"), join(sandbox.home, ".cache/pi-codegraphcontext"), { recursive: true });
    expect((await leaks(sandbox)).join()).toMatch(/"name":"UNLISTED"/);
    return linkedProjects(sandbox);
  }

  test("is cleared by the next sync, which rewrites no other file", async () => {
    const projects = await upgraded();
    expect((await leaks(sandbox)).join()).toMatch(/"name":"KEY".*parses\.sqlite/);
    const { stdout } = await sandbox.piCgc(["sync", "--json"], projects.app);
    const linksToFiles = SKIPPED.filter((path) => !path.endsWith("/"));
    expect(JSON.parse(stdout).run).toMatchObject({ action: "sync", outcome: "done", written: linksToFiles.length });
    await expectAsWithoutLinks(sandbox, projects);
  });

  test("is cleared by a sync after the cache and the links were deleted", async () => {
    const projects = await upgraded();
    rmSync(join(sandbox.home, ".cache"), { recursive: true });
    removeLinks(projects.app);
    expect(await sandbox.piCgc(["sync"], projects.app)).toMatchObject(DONE);
    await expectAsWithoutLinks(sandbox, projects);
  });

  test("is found and cleared where that release has synced the deletion of the links, and left some behind", async () => {
    const projects = await upgraded("links-deleted");
    removeLinks(projects.app);
    expect(await sandbox.status(projects.app)).toMatchObject({ state: "drift", staleFiles: [] });
    expect(await sandbox.piCgc(["sync"], projects.app)).toMatchObject(DONE);
    await expectAsWithoutLinks(sandbox, projects);
  });

  test("is cleared by a rebuild", async () => {
    const projects = await upgraded();
    expect(await sandbox.piCgc(["rebuild", "--yes"], projects.app)).toMatchObject(DONE);
    await expectAsWithoutLinks(sandbox, projects);
  });

  test("is cleared by a removal, also once the project's folder is gone", async () => {
    const { app, other } = await upgraded();
    rmSync(app, { recursive: true });
    expect(await sandbox.piCgc(["prune", "--yes"], other)).toMatchObject(DONE);
    expect(await leaks(sandbox)).toEqual([]);
    await expectFresh(sandbox, other);
    expect(await sandbox.status(other)).toMatchObject({ state: "clean" });
  });
});
