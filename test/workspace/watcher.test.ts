import { EventEmitter } from "node:events";
import * as fs from "node:fs";
import { relative } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { Files } from "../../src/session/files.ts";
import { Watcher } from "../../src/workspace/watcher.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { until } from "../support/until.ts";
import { changesIn, scan, useProject } from "./project.ts";

const { at, layout, write, synced } = useProject();

describe("on a real disk", () => {
  let stop: () => void;
  afterEach(() => stop());

  async function watched(content: Record<string, string>) {
    write(content);
    await synced(new Workspace(layout()));
    const files = new Files();
    const hints: string[] = [];
    stop = files.watch((hint) => hints.push(hint.type === "EDIT" ? hint.path : hint.type));
    const workspace = files.moveTo(layout());
    await scan(workspace);
    let marks = 0;
    return {
      files,
      hints,
      workspace,
      /** The hints since the last call. Events come in order, so a last one of its own shows that all are in. */
      async heard(): Promise<string[]> {
        const mark = `mark-${marks++}.py`;
        write({ [mark]: "" });
        write({ [mark]: null });
        await until(() => hints.includes(mark), { everyMs: 5 });
        return [...new Set(hints.splice(0))].filter((hint) => !hint.startsWith("mark-")).sort();
      },
    };
  }

  test("an edit, a new file and a removal are hints", async () => {
    const { heard, files, workspace } = await watched({ "a.py": "", "lib/b.py": "" });
    write({ "a.py": "1", "lib/b.py": null, "lib/notes.md": "" });
    expect(await heard()).toEqual(["a.py", "lib/b.py", "lib/notes.md"]);
    expect(files.report(await scan(workspace)).readings.watching).toBe(true);
  });

  test("ignored files, ignored folders and a bare file's content are none", async () => {
    const { heard } = await watched({ ".gitignore": "*.gen.py\n", "node_modules/a.py": "", "notes.md": "" });
    write({ "node_modules/a.py": "1", "dist/a.py": "", "a.gen.py": "", "notes.md": "1", ".git/index": "" });
    expect(await heard()).toEqual([]);
  });

  test("an atomic save is seen, and so is the next one", async () => {
    const { heard } = await watched({ "lib/a.py": "" });
    for (const content of ["1", "2"]) {
      write({ "lib/.a.py.swp": content });
      fs.renameSync(at("app/lib/.a.py.swp"), at("app/lib/a.py"));
      expect(await heard()).toEqual(["lib/a.py"]);
    }
  });

  test("a new folder is a hint, and the scan that follows watches all of it", async () => {
    const { heard, workspace } = await watched({});
    write({ "new/deep/a.py": "" });
    expect(await heard()).toEqual(["new"]);
    expect(changesIn(await scan(workspace))).toEqual(["added new/deep/a.py"]);
    write({ "new/deep/a.py": "1" });
    expect(await heard()).toEqual(["new/deep/a.py"]);
  });

  test("a moved folder is watched under its new name, and so is one that takes its place", async () => {
    const { heard, workspace } = await watched({ "old/deep/a.py": "" });
    fs.renameSync(at("app/old"), at("app/new"));
    write({ "old/deep/b.py": "" });
    expect(await heard()).toEqual(["new", "old"]);
    await scan(workspace);
    write({ "new/deep/a.py": "1", "old/deep/b.py": "1" });
    expect(await heard()).toEqual(["new/deep/a.py", "old/deep/b.py"]);
  });

  test("a root that is replaced, as by a fresh clone, is watched again", async () => {
    const { workspace, hints, heard } = await watched({ "lib/a.py": "" });
    fs.renameSync(at("app"), at("app.old"));
    write({ "lib/a.py": "" });
    await until(() => hints.splice(0).includes("LOOK"));
    await scan(workspace);
    write({ "lib/a.py": "1" });
    expect(await heard()).toEqual(["lib/a.py"]);
  });

  test("an edit of an ignore file is a hint, and the watches then follow it", async () => {
    const { heard, workspace } = await watched({ ".gitignore": "one/\n", "one/a.py": "", "two/a.py": "" });
    write({ ".gitignore": "two/\n" });
    expect(await heard()).toEqual([at("app/.gitignore")]);
    await scan(workspace);
    write({ "one/a.py": "1", "two/a.py": "1" });
    expect(await heard()).toEqual(["one/a.py"]);
  });

  test("so are a new .cgcignore, cgc's settings, and a baseline that another window wrote", async () => {
    const { heard } = await watched({});
    write({ ".cgcignore": "", "../cgc/.env": "" });
    await synced(new Workspace(layout()));
    expect(await heard()).toEqual([at("app/.cgcignore"), at("cgc/.env"), "LOOK"]);
  });
});

describe("with the system's watches faked", () => {
  const FILES = {
    "src/deep/a.py": "",
    "src/dist/b.py": "",
    "node_modules/x/c.py": "",
    ".gitignore": "gen/",
    "gen/d.py": "",
  };

  async function watched({ platform = "linux", limit = Number.POSITIVE_INFINITY }) {
    const open = new Set();
    const heard: string[] = [];
    function watch(folder: string, { recursive }, tell) {
      if (open.size >= limit) throw Object.assign(new Error("System limit reached"), { code: "ENOSPC" });
      const handle = Object.assign(new EventEmitter(), { folder, recursive, tell, close: () => open.delete(handle) });
      open.add(handle);
      return handle;
    }
    const events = {
      onEntry: (path, name) => heard.push(`${path} (${name})`),
      onSingleFile: (file) => heard.push(file),
      onDoubt: () => heard.push("doubt"),
    };
    write(FILES);
    const watcher = new Watcher(events, watch, platform);
    const workspace = await synced(new Workspace(layout(), watcher));
    const folders = () => [...new Set([...open].map(({ folder }) => relative(at(), folder)))].sort();
    return { watcher, workspace, heard, open, folders, root: [...open][0] };
  }

  test("no ignored folder is watched, and closing leaves no watch", async () => {
    const { watcher, workspace, folders } = await watched({});
    expect(folders()).toEqual(["app", "app/src", "app/src/deep", "cache", "cgc"]);
    watcher.close();
    await scan(workspace);
    expect(folders()).toEqual([]);
  });

  test("at the system's limit all watches are given back, and the scan still finds everything", async () => {
    const { watcher, workspace, open } = await watched({ limit: 2 });
    write({ "src/deep/a.py": "1", "src/new/e.py": "" });
    expect(changesIn(await scan(workspace))).toEqual(["modified src/deep/a.py", "added src/new/e.py"]);
    expect([watcher.working, open.size]).toEqual([false, 0]);
  });

  test("an event without a name, or a watch that breaks, asks for a scan", async () => {
    const { watcher, workspace, root, heard } = await watched({});
    root.tell("change", null);
    root.emit("error", new Error("lost"));
    expect([heard, watcher.watches("")]).toEqual([["doubt", "doubt"], false]);
    await scan(workspace);
    expect(watcher.watches("")).toBe(true);
  });

  test.each([
    ["darwin", "/"],
    ["win32", "\\"],
  ])("on %s one watch covers the tree, and what it says of ignored folders is dropped", async (platform, slash) => {
    const { root, heard, folders } = await watched({ platform });
    expect([folders(), root.recursive]).toEqual([["app", "cache", "cgc"], true]);
    for (const path of Object.keys(FILES)) root.tell("change", path.replaceAll("/", slash));
    expect(heard).toEqual(["src/deep/a.py (a.py)", ".gitignore (.gitignore)"]);
  });
});

test("a watcher that has stopped working is reported as `watching: false`", async () => {
  const files = new Files();
  files.watch(() => undefined)();
  expect(files.report(await scan(files.moveTo(layout()))).readings.watching).toBe(false);
});
