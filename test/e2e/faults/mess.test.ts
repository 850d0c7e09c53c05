// What real folders hold. One bad file is named, and the rest stay fresh.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { commitAll, replaceIn, TINY } from "../../support/edits.ts";
import { liveSession } from "../../support/live.ts";
import { writeFiles } from "../../support/sandbox.ts";
import { expectFresh, indexedOn, onBackends, sandboxOn } from "./setting.ts";

const ODD_NAMES = ["a b/c d.py", 'it\'s "quoted".py', "[id]/:smile:.py", "çà/名前.py", "new\nline.py", "$x`y`{z}%s.py"];
const caller = (at: number) => `from lib import greet\n\n\ndef odd${at}():\n    return greet(1)\n`;

describe.each(onBackends("falkordb", "kuzudb"))("on %s", (backend) => {
  test("odd names, links, a nested repository and files that are no source give cgc's own graph", async () => {
    const sandbox = sandboxOn(backend);
    const root = sandbox.project('my "app" [id] é\'s', {
      ...TINY,
      ...Object.fromEntries(ODD_NAMES.map((name, at) => [name, caller(at)])),
      "nested/inner.py": caller(9),
      "binary.py": Buffer.from(Array.from({ length: 4096 }, (_, at) => (at * 97) % 256)),
      "broken.py": "def (((:\n",
      "broken.ipynb": "{ not json",
      "latin.py": Buffer.from("def caf\xe9():\n    pass\n", "latin1"),
      "huge.py": `TEXT = "${"x".repeat(3_000_000)}"\n`,
      "empty.py": "",
    });
    commitAll(join(root, "nested"));
    sandbox.project("outside", { "far.py": caller(10) });
    const links = {
      "near.py": "lib.py",
      "far.py": "../outside/far.py",
      "dangling.py": "gone",
      "loop.py": "loop.py",
      up: "..",
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
    execFileSync("mkfifo", [join(root, "fifo.py")]);

    const env = { CGC_LIFECYCLE_AUTO_CREATE: "true", CGC_INDEX_FOLLOW_LINKS: "true" };
    const session = liveSession(sandbox, root, { env });
    const first = await session.settled();
    expect(first).toMatchObject({ state: "clean", automaticRuns: 1 });
    expect(first.unparsed?.map(({ path }) => path)).toContain("broken.ipynb");

    replaceIn(root, ["lib.py", "far.py", ...ODD_NAMES], "greet", "hail");
    rmSync(join(root, "[id]"), { recursive: true });
    rmSync(join(root, "near.py"));
    await session.look();
    expect(await session.look()).toMatchObject({ state: "clean", automaticRuns: 2 });
    await expectFresh(sandbox, root);

    rmSync(join(root, "far.py"));
    expect(await session.look()).toMatchObject({ state: "clean" });
    await expectFresh(sandbox, root);
  });
});

describe.each(onBackends("ladybugdb"))("on %s", (backend) => {
  test("an unreadable file is named, the rest are synced, and it follows once it can be read", async () => {
    const { sandbox, root } = await indexedOn(backend, { ...TINY, "locked.py": caller(1) });
    chmodSync(join(root, "locked.py"), 0);
    replaceIn(root, "lib.py", "return name", "return 1");
    expect(await sandbox.restricted(["sync"], root)).toMatchObject({ code: 0 });
    const status = JSON.parse((await sandbox.restricted(["status", "--json"], root)).stdout);
    expect(status).toMatchObject({ state: "clean", unparsedFiles: [{ path: "locked.py" }] });

    chmodSync(join(root, "locked.py"), 0o644);
    expect((await sandbox.piCgc(["sync"], root)).stdout).toContain("synced 1 file");
    await expectFresh(sandbox, root);
  });

  test("an empty project is indexed, gains files and loses them all", async () => {
    const sandbox = sandboxOn(backend);
    const root = join(sandbox.folder, "app");
    mkdirSync(root);
    const session = liveSession(sandbox, root);
    expect(await session.command("index")).toMatchObject({ state: "clean", files: 0 });
    writeFiles(root, TINY);
    expect(await session.look()).toMatchObject({ state: "clean", files: 2 });
    writeFiles(root, { "lib.py": null, "app.py": null });
    expect(await session.look()).toMatchObject({ state: "clean", files: 0 });
    await expectFresh(sandbox, root);
  });

  test("a name that is not UTF-8 is named, and the rest stay fresh", async () => {
    const sandbox = sandboxOn(backend);
    const root = sandbox.project("app", TINY);
    writeFileSync(Buffer.from(`${root}/caf\xe9.py`, "latin1"), caller(1));
    const session = liveSession(sandbox, root);
    expect(await session.command("index")).toMatchObject({ state: "clean", unparsed: [{ path: "caf\ufffd.py" }] });
    replaceIn(root, "lib.py", "return name", "return 1");
    expect(await session.look()).toMatchObject({ state: "clean", lastAction: { written: 1 }, unparsedCount: 1 });
  });
});

test("on Ladybug, long files after a short one keep their line numbers", async () => {
  const long = `first = 1\n${"\n".repeat(147)}last = 1\n`;
  const files = { "a.py": "a = 1\nb = 2\n", "l.py": long, "m.py": long, "n.py": long };
  const { sandbox, root } = await indexedOn("ladybugdb", files);
  expect((await sandbox.dump(root)).filter((line) => /^N Variable \S+ last 149 /.test(line))).toHaveLength(3);
});

test("ignore files with CRLF or a BOM mean what they mean to git; Latin-1 is named, and the graph is kept", async () => {
  const files = { ...TINY, "one.py": caller(1), "two.py": caller(2), ".gitignore": "\ufeffone.py\r\ntwo.py\r\n" };
  const { sandbox, root } = await indexedOn("falkordb", files);
  const graph = await sandbox.dump(root);
  writeFiles(root, { ".gitignore": "one.py\ntwo.py\n" });
  expect(graph).toEqual(await sandbox.freshDump(root));

  writeFiles(root, { ".gitignore": Buffer.from("# caf\xe9\nlib.py\n", "latin1") });
  for (const CGC_BRIDGE of ["auto", "off"]) {
    const rebuilt = await sandbox.piCgc(["rebuild", "--yes"], root, { CGC_BRIDGE });
    expect(rebuilt).toMatchObject({ code: 1, stdout: expect.stringMatching(/\.gitignore is not UTF-8/) });
  }
  expect(await sandbox.dump(root)).toEqual(graph);
});
