import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { isTooFresh } from "../../src/workspace/fingerprint.ts";
import { walk } from "../../src/workspace/scan.ts";
import { selectionFor } from "../../src/workspace/selection.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { until } from "../support/until.ts";
import { changesIn, scan, useProject } from "./project.ts";

const { at, layout, write, synced } = useProject();
afterEach(() => void jest.restoreAllMocks());

const CLEAN = { state: "clean", reason: null };
const UNVERIFIED = { state: "drift", reason: "unverified" };
const found = async () => [...(await scan(new Workspace(layout()))).present.keys()].sort();
const fifo = (name: string) => execFileSync("mkfifo", [at("app", name)]);

function project(files: Record<string, string>): Promise<Workspace> {
  write(files);
  return synced(new Workspace(layout()));
}

/** One walk, with some of its callbacks replaced. */
async function walked(more: Partial<Parameters<typeof walk>[0]> = {}) {
  const { root, rules } = layout();
  const seen = { folders: [], files: [] };
  await walk({
    root,
    selection: selectionFor(root, rules),
    whySkipped: () => undefined,
    time: { due: () => false, rest: async () => undefined },
    mostFiles: 100,
    recall: () => undefined,
    onFolder: (path) => seen.folders.push(path),
    onFile: (path) => seen.files.push(path),
    ...more,
  });
  return { folders: seen.folders.sort(), files: seen.files.sort() };
}

describe("drift", () => {
  test("is what was added, modified and removed since the baseline", async () => {
    const workspace = await project({ "a.py": "1", "b.py": "1", "lib/c.py": "1" });
    expect((await scan(workspace)).finding).toEqual(CLEAN);
    write({ "a.py": "2", "b.py": null, "lib/new.py": "" });
    const result = await scan(workspace);
    expect(changesIn(result)).toEqual(["modified a.py", "removed b.py", "added lib/new.py"]);
    expect(result).toMatchObject({ finding: { reason: "files" }, drift: { added: 1, modified: 1, removed: 1 } });
  });

  test("is not a touch, the same bytes again, a bare file's content or a file that cgc does not read", async () => {
    const workspace = await project({ "a.py": "1", "b.py": "1", "notes.md": "1" });
    fs.utimesSync(at("app/a.py"), 1, 1);
    write({ "b.py": "1", "notes.md": "2", "data.bin": "", "plain.xml": "<plain/>" });
    expect((await scan(workspace)).finding).toEqual(CLEAN);
  });

  test("is a bare file that has become a link, whose nodes have another path", async () => {
    const workspace = await project({ "a.md": "", "b.md": "" });
    write({ "a.md": null });
    fs.symlinkSync("b.md", at("app/a.md"));
    expect(changesIn(await scan(workspace))).toEqual(["modified a.md"]);
  });

  test("is an edit that keeps size and mtime", async () => {
    write({ "a.py": "1" });
    fs.utimesSync(at("app/a.py"), 1, 1);
    await until(() => !isTooFresh(fs.statSync(at("app/a.py"))));
    const workspace = await project({});
    write({ "a.py": "2" });
    fs.utimesSync(at("app/a.py"), 1, 1);
    expect(changesIn(await scan(workspace))).toEqual(["modified a.py"]);
  });

  test("names 20 files, and counts them all", async () => {
    const workspace = await project({});
    write(Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`${index}.py`, ""])));
    const { drift } = await scan(workspace);
    expect([drift.added, drift.files.length]).toEqual([30, 20]);
  });

  test("is in doubt once cgc's own settings have changed", async () => {
    const workspace = await project({ "a.py": "" });
    fs.writeFileSync(at("cgc/.env"), "INDEX_SOURCE=false\n");
    expect((await scan(workspace)).finding).toEqual(UNVERIFIED);
  });
});

describe("ignore rules", () => {
  test("keep the walk out of ignored folders", async () => {
    write({ ".gitignore": "generated/\n", ".cgcignore": "/src/vendor\n", "src/a.py": "" });
    for (const folder of ["node_modules/x", "src/DIST", "src/generated/deep", "src/vendor"]) {
      write({ [`${folder}/a.py`]: "" });
    }
    expect(await walked()).toEqual({ folders: ["", "src"], files: [".gitignore", "src/a.py"] });
  });

  test("are read afresh by each scan, with CRLF too", async () => {
    const workspace = await project({ ".gitignore": "old/\r\n", "old/a.py": "", "new/a.py": "" });
    write({ ".gitignore": "new/\r\n" });
    expect(changesIn(await scan(workspace))).toEqual(["removed new/a.py", "added old/a.py"]);
  });

  test.each([
    ["is not UTF-8", () => write({ ".cgcignore": Buffer.from("caf\xe9/\n", "latin1") })],
    ["is larger than 1 MiB", () => write({ ".cgcignore": "#".repeat(2 ** 20 + 1) })],
    ["is not a regular file", () => fifo(".cgcignore")],
  ])("are refused by name if the file %s", async (why, make) => {
    make();
    const refusal = { reason: "ignore-file", message: expect.stringContaining(`.cgcignore ${why}`) };
    await expect(found()).rejects.toMatchObject(refusal);
  });
});

describe("awkward files", () => {
  test("a FIFO is passed over, and never opened", async () => {
    write({ "a.py": "" });
    for (const name of ["pipe.py", "pipe.md", ".gitignore"]) fifo(name);
    expect(await found()).toEqual(["a.py"]);
  });

  test("a file that becomes a FIFO mid-scan does not block it", async () => {
    write({ "a.py": "" });
    function recall(): undefined {
      write({ "a.py": null });
      fifo("a.py");
    }
    expect((await walked({ recall })).files).toEqual(["a.py"]);
  });

  test("links count if they lead to a file, and are not followed into folders", async () => {
    write({ "a.py": "", "../outside/b.py": "" });
    const links = {
      "out.py": "../outside/b.py",
      "gone.py": "nothing",
      "loop.py": "loop.py",
      again: ".",
      in: "../outside",
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, at("app", name));
    const rules = { ...layout().rules, followLinks: true };
    const { present, skippedLinks } = await scan(new Workspace({ ...layout(), rules }));
    expect([[...present.keys()].sort(), skippedLinks.size]).toEqual([["a.py", "out.py"], 0]);
  });

  test("links that lead outside are named unless they are ignored, and an ignore file is not read through one", async () => {
    write({ "a.py": "", ".gitignore": "/result\nignored.py\n", "../outside/b.py": "a.py\n" });
    const links = { "in.py": "a.py", door: "../outside", result: "../outside", "no-source": "../outside/b.py" };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, at("app", name));
    for (const name of ["out.py", "ignored.py", ".cgcignore"]) fs.symlinkSync("../outside/b.py", at("app", name));
    const { present, summary } = await scan(new Workspace(layout()));
    expect([...present.keys()].sort()).toEqual([".gitignore", "a.py", "in.py"]);
    expect(summary.skippedLinks.map(({ path }) => path)).toEqual([".cgcignore", "door/", "out.py"]);
  });

  test("a link is skipped from the scan after which a link further along its chain leads outside", async () => {
    write({ "lib/b.py": "", "../outside/b.py": "" });
    fs.symlinkSync("lib", at("app/door"));
    fs.symlinkSync("door/b.py", at("app/a.py"));
    const workspace = await synced(new Workspace(layout()));
    fs.unlinkSync(at("app/door"));
    fs.symlinkSync("../outside", at("app/door"));
    expect(changesIn(await scan(workspace))).toEqual(["removed a.py"]);
  });

  test("a link into an inner project is skipped, unless it lies in that project too", async () => {
    write({ "inner/a.py": "" });
    fs.symlinkSync("inner/a.py", at("app/outer.py"));
    fs.symlinkSync("a.py", at("app/inner/own.py"));
    const { skippedLinks } = await scan(new Workspace({ ...layout(), otherRoots: [at(), at("app/inner")] }));
    expect([...skippedLinks]).toEqual([["outer.py", `it is a link into another project, ${at("app/inner")}`]]);
  });

  test("any name survives the baseline", async () => {
    const names = ["a b.py", 'q"uote.py', "[id].py", "new\nline.py", "żółć.py", "back\\slash.py"];
    await project(Object.fromEntries(names.map((name) => [name, ""])));
    const { baseline, finding } = await scan(new Workspace(layout()));
    expect([[...baseline.files.keys()].sort(), finding]).toEqual([names.sort(), CLEAN]);
  });

  test("files and folders that vanish mid-scan are simply not there", async () => {
    write({ "a.py": "", "b.py": "", "lib/c.py": "" });
    // The first has been looked at but not read, the second is only listed, and the folder not yet entered.
    const recall = () => void write({ "a.py": null, "b.py": null, lib: null });
    expect((await walked({ recall })).files).toEqual([]);
  });

  test("a root that has gone is a failure, and not an empty project", async () => {
    const workspace = await project({ "a.py": "" });
    fs.rmSync(at("app"), { recursive: true });
    await expect(scan(workspace)).rejects.toMatchObject({
      reason: "root-refused",
      message: `${at("app")} no longer exists`,
    });
  });
});

test("one file over the limit is refused, and ignored files do not count", async () => {
  write({ "a.py": "", "b.md": "", "c.bin": "", "node_modules/d.py": "" });
  const workspace = new Workspace(layout(), undefined, 1);
  expect((await scan(workspace)).present.size).toBe(2);
  write({ "e.py": "" });
  const refusal = { reason: "too-large", message: `${at("app")} has more than 1 source files` };
  await expect(scan(workspace)).rejects.toMatchObject(refusal);
});

test("a project that has a graph is not refused for the limit on a first index", async () => {
  write({ "a.py": "", "b.py": "" });
  await synced(new Workspace(layout()));
  expect((await scan(new Workspace(layout(), undefined, 1))).finding.state).toBe("clean");
});

test("files that cgc only lists have five times the limit", async () => {
  write({ "a.py": "", "b.md": "", "c.md": "", "d.md": "", "e.md": "" });
  const workspace = new Workspace(layout(), undefined, 1);
  expect((await scan(workspace)).present.size).toBe(5);
  write({ "f.md": "" });
  await expect(scan(workspace)).rejects.toMatchObject({ message: `${at("app")} has more than 5 files to index` });
});

test("a cancelled scan stops at the end of its slice", async () => {
  write({ "a.py": "" });
  let now = 0;
  jest.spyOn(performance, "now").mockImplementation(() => (now += 10));
  await expect(new Workspace(layout()).scan(AbortSignal.abort("cancelled"))).rejects.toBe("cancelled");
});

describe("a baseline", () => {
  test("that is cut short at any byte is none, so nothing is called clean", async () => {
    await project({ "a.py": "", "b.py": "" });
    const whole = fs.readFileSync(layout().baselineFile);
    for (let length = 0; length < whole.length; length++) {
      fs.writeFileSync(layout().baselineFile, whole.subarray(0, length));
      expect(await scan(new Workspace(layout()))).toMatchObject({ baseline: undefined, finding: UNVERIFIED });
    }
  });

  test.each([
    ["is of a future format", (text: string) => text.replace('"format":1', '"format":2')],
    ["is junk", () => "\0\0\0\n".repeat(3)],
    ["is JSON of another kind", () => "null\n[]\n"],
  ])("that %s is none, even for a session that knew the old one", async (_, spoil) => {
    const workspace = await project({ "a.py": "" });
    fs.writeFileSync(layout().baselineFile, spoil(fs.readFileSync(layout().baselineFile, "utf8")));
    expect(await scan(workspace)).toMatchObject({ baseline: undefined, finding: UNVERIFIED });
  });

  test("that says how it differs from the session's is read no further, and any other is read whole", async () => {
    const workspace = await project({ "a.py": "", "b.py": "", "c.py": "" });
    const [first, ...rest] = fs.readFileSync(layout().baselineFile, "utf8").split("\n");
    const header = JSON.parse(first);
    async function after(revision: string, since: string) {
      const changes = { since: [since], entries: [["a.py", "", ""], ["b.py"], ["d.py", "hash", ""]] };
      fs.writeFileSync(layout().baselineFile, [JSON.stringify({ ...header, revision, changes }), ...rest].join("\n"));
      return changesIn(await scan(workspace));
    }
    expect(await after("second", header.revision)).toEqual(["modified a.py", "added b.py", "removed d.py"]);
    expect(await after("third", "another window's")).toEqual([]);
  });

  test("is private, and neither it nor the scan leaves another file anywhere", async () => {
    await project({ "a.py": "" });
    expect(fs.statSync(layout().baselineFile).mode & 0o777).toBe(0o600);
    const everything = fs.readdirSync(at(), { recursive: true }).sort();
    expect(everything).toEqual(["app", "app/.git", "app/a.py", "cache", "cache/baseline.jsonl", "cgc"]);
  });
});

describe("on a disk that ignores letter case", () => {
  test("a rename that changes only the case is drift, since the graph's paths have one", async () => {
    const workspace = await project({ "cart.py": "" });
    fs.renameSync(at("app/cart.py"), at("app/Cart.py"));
    expect(changesIn(await scan(workspace))).toEqual(["added Cart.py", "removed cart.py"]);
  });

  test("a tool's path in another case still concerns the workspace", async () => {
    const workspace = await project({ "src/a.py": "" });
    jest.spyOn(fs.realpathSync, "native").mockImplementation((path) => path.replace("APP/Src", "app/src"));
    expect(workspace.concerns(at("APP/Src/a.py"))).toBe("src/a.py");
  });
});

test("a written file concerns the workspace only if it can mean drift", async () => {
  const workspace = await project({ "a.py": "", "notes.md": "" });
  const written = ["app/a.py", "app/new.md", "app/notes.md", "app/a.bin", "app/dist/a.py", "app2/a.py"];
  expect(written.flatMap((path) => workspace.concerns(at(path)) ?? [])).toEqual(["a.py", "new.md"]);
});
