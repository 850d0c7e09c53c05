// Published packages of real size, and the places in them that the benchmark edits.
import { cpSync, existsSync, globSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { run } from "../../test/support/run.ts";
import { venv } from "../../test/support/sandbox.ts";
import { cacheFolder } from "../tools.mjs";
import { fetched } from "./answers/fetch.ts";
import { succeeding } from "./corpus.ts";

export interface Place {
  file: string;
  /** A line inside a function's body. */
  anchor: string;
}

export interface Project {
  name: string;
  suffix: ".py" | ".ts";
  copyTo(root: string): Promise<void>;
  /** A file of ordinary size, with a function that other files call. */
  ordinary: Place & { definition: string };
  /** The large file that the project revolves around. */
  hub: Place;
}

/** The unpacked release, which is kept in the user's cache. `spec` is as pip or npm takes it. */
export async function release(spec: string): Promise<string> {
  const folder = join(cacheFolder, `release-${spec}`);
  if (existsSync(folder)) return folder;
  const draft = mkdtempSync(`${folder}-`);
  const inDraft = (program: string, ...args: string[]) =>
    succeeding(run(program, args, { cwd: draft, env: process.env }));
  if (spec.includes("==")) {
    const python = join(venv, "bin/python");
    await inDraft(python, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", spec);
    await inDraft(python, "-m", "zipfile", "--extract", ...readdirSync(draft), "package");
    for (const metadata of globSync(join(draft, "package/*.dist-info"))) rmSync(metadata, { recursive: true });
  } else {
    await inDraft("npm", "pack", spec);
    await inDraft("tar", "xzf", ...readdirSync(draft), "package/src");
  }
  renameSync(join(draft, "package"), folder);
  rmSync(draft, { recursive: true });
  return folder;
}

const copyOf = (spec: string) => async (root: string) => cpSync(await release(spec), root, { recursive: true });

export const DJANGO: Project = {
  name: "Django 5.1.4",
  suffix: ".py",
  copyTo: copyOf("django==5.1.4"),
  ordinary: { file: "django/utils/text.py", anchor: "        x = str(x)", definition: "def capfirst" },
  hub: { file: "django/db/models/query.py", anchor: "        self._fetch_all()" },
};

/** A project that is not edited. */
export type Tree = Pick<Project, "name" | "copyTo">;

export const DJANGO_WITH_TESTS: Tree = {
  name: "Django 5.1.4 with its tests",
  async copyTo(root) {
    const source = fetched({ language: "python", name: "django", spec: "django==5.1.4" });
    cpSync(source, root, { recursive: true, filter: (path) => !path.endsWith("/.git") });
  },
};

const HOMEASSISTANT_RELEASE = "homeassistant==2024.12.5";

export const HOMEASSISTANT: Project = {
  name: "homeassistant 2024.12.5",
  suffix: ".py",
  copyTo: copyOf(HOMEASSISTANT_RELEASE),
  ordinary: {
    file: "homeassistant/helpers/icon.py",
    anchor: '    icon = "mdi:battery"',
    definition: "def icon_for_battery_level",
  },
  hub: { file: "homeassistant/core.py", anchor: '    setattr(func, "_hass_callback", True)' },
};

/** Every tenth file, and those that are edited. */
export const HOMEASSISTANT_TENTH: Project = {
  ...HOMEASSISTANT,
  name: "a tenth of homeassistant",
  async copyTo(root) {
    const whole = await release(HOMEASSISTANT_RELEASE);
    const tenth = filesIn(whole).filter((_, at) => at % 10 === 0);
    for (const path of [...tenth, this.ordinary.file, this.hub.file]) cpSync(join(whole, path), join(root, path));
  },
};

export const EFFECT: Project = {
  name: "effect 3.12.0",
  suffix: ".ts",
  copyTo: copyOf("effect@3.12.0"),
  ordinary: {
    file: "src/internal/hashSet.ts",
    anchor: "    add(set, value)",
    definition: "export const beginMutation",
  },
  hub: { file: "src/internal/core.ts", anchor: "  const effect = new EffectPrimitive(OpCodes.OP_SYNC) as any" },
};

/** Relative to the folder, and sorted. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}
