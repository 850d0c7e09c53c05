// A scratch project under cgc's rules, with its files as a session sees them, and no cgc.
import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { afterEach, beforeEach } from "@jest/globals";
import { FILE_RULES, IGNORED_FOLDERS } from "../../src/cgc/cli-rules.ts";
import { writeBaseline } from "../../src/workspace/baseline.ts";
import type { Layout, Scan, Workspace } from "../../src/workspace/workspace.ts";
import { writeFiles } from "../support/sandbox.ts";
import { useFolder } from "../support/scratch-folder.ts";

export const scan = (workspace: Workspace) => workspace.scan(new AbortController().signal);
export const changesIn = ({ drift }: Scan) => drift.files.map(({ path, change }) => `${change} ${path}`);

export function useProject() {
  const at = useFolder();
  const { env } = process;
  afterEach(() => {
    process.env = env;
  });
  beforeEach(() => {
    // git's settings, which name the user's global ignore file, are found through HOME.
    process.env = { PATH: env.PATH, HOME: at("home") };
    for (const folder of ["app/.git", "cache", "cgc"]) mkdirSync(at(folder), { recursive: true });
  });

  const layout = (): Layout => ({
    root: at("app"),
    baselineFile: at("cache/baseline.jsonl"),
    rules: {
      ...FILE_RULES,
      ignoredFolders: IGNORED_FOLDERS.split(","),
      contextIgnoreFile: at("cgc/.cgcignore"),
      contextPatterns: [],
      settingsFiles: [at("cgc/.env")],
    },
  });

  return {
    at,
    layout,
    write: (files: Parameters<typeof writeFiles>[1]) => writeFiles(at("app"), files),

    /** Records the files as they are now, as a sync would, and scans again. */
    async synced(workspace: Workspace): Promise<Workspace> {
      const { baseline, present, absent } = await scan(workspace);
      const files = new Map([...(baseline?.files ?? []), ...present].filter(([path]) => !absent.includes(path)));
      const { root, baselineFile } = workspace.layout;
      const header = { revision: randomUUID(), root, database: "", tie: "", indexedAt: null, doubt: null, summary: {} };
      writeBaseline(baselineFile, { ...header, files });
      await scan(workspace);
      return workspace;
    },
  };
}
