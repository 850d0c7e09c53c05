// A scratch HOME and project for each test of a file.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach } from "@jest/globals";
import { loadSettings } from "../../src/config/load.ts";
import { writeFiles } from "../support/sandbox.ts";

export function useScratch() {
  const scratch = {
    folder: "",
    home: "",
    project: "",
    userFile: "",
    projectFile: "",
    write({ user, project }: { user?: unknown; project?: unknown }) {
      const bytes = (content) =>
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content);
      if (user !== undefined) writeFiles("/", { [scratch.userFile]: bytes(user) });
      if (project !== undefined) writeFiles("/", { [scratch.projectFile]: bytes(project) });
    },
    load: (env = {}, cwd?: string) =>
      loadSettings({ cwd: cwd ?? scratch.project, env: { HOME: scratch.home, ...env } }),
  };
  beforeEach(() => {
    scratch.folder = realpathSync(mkdtempSync(join(tmpdir(), "cgc-settings-")));
    scratch.home = join(scratch.folder, "home");
    scratch.project = join(scratch.folder, "project");
    scratch.userFile = join(scratch.home, ".pi/agent/cgc.json");
    scratch.projectFile = join(scratch.project, ".pi/cgc.json");
    mkdirSync(join(scratch.project, ".git"), { recursive: true });
  });
  afterEach(() => rmSync(scratch.folder, { recursive: true }));
  return scratch;
}
