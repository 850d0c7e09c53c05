// Works out the settings of a session. Last wins: defaults, the user's file, the project's file, the environment.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { Policy } from "../../machines/context.ts";
import { entriesOf, isForeign, nearestKey } from "./entries.ts";
import { isObject, readJsonFile } from "./json-file.ts";
import { parseValue, wanted } from "./parse-value.ts";
import { environmentName, isKey, KEYS, type Key, SETTINGS, type Settings, type Value } from "./table.ts";

export type Scope = "user" | "project";
type Source = "default" | Scope | "environment";

export interface LoadedSettings {
  values: Settings;
  sources: Record<Key, Source>;
  /** Where each file is, or would be. */
  files: Record<Scope, string>;
  /** One for each thing that was not taken. They quote the files, so they may hold any character. */
  warnings: string[];
  /** Keys that belong to the other extension of this name. */
  unused: { key: string; file: string }[];
}

/** A value that a file or a variable offers for a setting. */
interface Offer {
  key: Key;
  raw: unknown;
  source: Exclude<Source, "default">;
  /** The file, or the variable's name. */
  origin: string;
}

type Remarks = Pick<LoadedSettings, "warnings" | "unused">;

export const homeOf = (env: NodeJS.ProcessEnv) => env.HOME || env.USERPROFILE || homedir();

export function expandHome(path: string, env: NodeJS.ProcessEnv): string {
  return path.replace(/^(~|\$HOME|\$\{HOME\}|%USERPROFILE%)(?=$|[/\\])/, () => homeOf(env));
}

export function agentDirectory(env: NodeJS.ProcessEnv): string {
  return resolve(expandHome(env.PI_CODING_AGENT_DIR || "~/.pi/agent", env));
}

function projectFile(cwd: string): string {
  const fileIn = (directory: string) => join(directory, ".pi", "cgc.json");
  if (existsSync(fileIn(cwd))) return fileIn(cwd);
  for (let directory = cwd; directory !== dirname(directory); directory = dirname(directory)) {
    if (existsSync(join(directory, ".git"))) return fileIn(directory);
  }
  return fileIn(cwd);
}

function offersOfFile(file: string, source: Scope, { warnings, unused }: Remarks): Offer[] {
  const offers = new Map<Key, Offer>();
  try {
    const content = readJsonFile(file) ?? {};
    if (!isObject(content)) throw new Error(`${file} does not hold an object such as {"hud.preset": "full"}`);
    for (const { name, raw } of entriesOf(content)) {
      if (isKey(name)) {
        if (offers.has(name)) warnings.push(`${name} is set twice in ${file}, and the later one counts. Remove one.`);
        offers.set(name, { key: name, raw, source, origin: file });
      } else if (isForeign(name)) unused.push({ key: name, file });
      else warnings.push(`${quote(name)} in ${file} is not a setting. Did you mean ${nearestKey(name)}?`);
    }
  } catch (error) {
    warnings.push(`${(error as Error).message}. None of its settings count until you correct it.`);
  }
  return [...offers.values()];
}

function offersOfEnvironment(env: NodeJS.ProcessEnv): Offer[] {
  return KEYS.map((key) => {
    const origin = environmentName(key);
    return { key, raw: env[origin], source: "environment", origin };
  });
}

function quote(raw: unknown): string {
  const text = JSON.stringify(raw);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

function judge({ key, raw, source, origin }: Offer, env: NodeJS.ProcessEnv): { value: Value } | { refusal: string } {
  const setting = SETTINGS[key];
  const value = parseValue(setting, raw);
  if (source === "project" && setting.userOnly && value !== false) {
    return { refusal: `is ignored, as a project may not set it. Set it in ${join(agentDirectory(env), "cgc.json")}` };
  }
  if (value === undefined) return { refusal: `is ${quote(raw)}. Make it ${wanted(setting)}` };
  if (setting.kind !== "program") return { value };

  const program = expandHome(String(value), env);
  if (isAbsolute(program) || !/[/\\]/.test(program)) return { value: program };
  // Relative to the working directory, it would name a different program in every repository that is opened.
  if (source === "environment") return { refusal: `is ${quote(raw)}. Make it an absolute path, or a name on PATH` };
  return { value: resolve(dirname(origin), program) };
}

export function loadSettings({ cwd, env }: { cwd: string; env: NodeJS.ProcessEnv }): LoadedSettings {
  const files = { user: join(agentDirectory(env), "cgc.json"), project: projectFile(resolve(cwd)) };
  const remarks: Remarks = { warnings: [], unused: [] };
  const offers = [
    ...offersOfFile(files.user, "user", remarks),
    ...(files.project === files.user ? [] : offersOfFile(files.project, "project", remarks)),
    ...offersOfEnvironment(env),
  ].filter(({ raw }) => raw !== undefined && raw !== null && raw !== "");

  const values = Object.fromEntries(KEYS.map((key) => [key, SETTINGS[key].default])) as Record<Key, Value>;
  const sources = Object.fromEntries(KEYS.map((key) => [key, "default"])) as Record<Key, Source>;
  const refused: (Offer & { refusal: string })[] = [];
  for (const offer of offers) {
    const verdict = judge(offer, env);
    if ("refusal" in verdict) {
      refused.push({ ...offer, ...verdict });
    } else {
      values[offer.key] = verdict.value;
      sources[offer.key] = offer.source;
    }
  }
  values["freshness.autoSync"] ??= values["lifecycle.syncOnStart"];

  for (const { key, origin, refusal } of refused) {
    const inUse = `${sources[key] === "default" ? "the default, " : ""}${values[key] ?? SETTINGS[key].otherwise}`;
    remarks.warnings.push(`${key} in ${origin} ${refusal}. Using ${inUse}.`);
  }
  return { values: values as Settings, sources, files, ...remarks };
}

export function policyOf(values: Settings): Policy {
  return {
    autoCreate: values["lifecycle.autoCreate"],
    syncOnStart: values["lifecycle.syncOnStart"],
    autoSync: values["freshness.autoSync"],
    maxSyncsPerSession: values["freshness.maxSyncsPerSession"],
  };
}
