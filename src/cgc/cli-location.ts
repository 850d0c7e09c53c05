// Where no bridge can run: which database cgc would use, read from its files, since any cgc command would create it.
import { closeSync, existsSync, fstatSync, lstatSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { parse, YAMLError } from "yaml";
import { WorkFailure } from "../../machines/report.ts";
import { CONSTANTS } from "./constants.ts";

const SERVERS: Record<string, string> = CONSTANTS.serverAddressKeys;
/** All that a repository's own files may set here. Without a bridge, they cannot name a server. */
const PROJECT_KEYS = [...CONSTANTS.graphSettings, ...CONSTANTS.otherProjectSettings];
/** Their order is part of the digest in a stored baseline. */
const SHAPING_KEYS = [
  ...CONSTANTS.graphSettings.filter((key) => key !== "ENABLE_VECTOR_RESOLVE"),
  ...["IGNORE_DIRS", "ENABLE_VECTOR_RESOLVE", "SCIP_INDEXER"],
];

export interface CliLocation {
  context: string;
  backend: string;
  backendAsked: string;
  database: string;
  embedded: boolean;
  /** Holds the database, and the context's ignore file. */
  folder: string;
  /** The settings that shape the graph, where they are set. */
  shaping: Record<string, string>;
  settingsFiles: string[];
}

const textOf = (file: string) =>
  statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";

/** What cgc keeps in a `config.yaml`: the user's has the first three, a context or a project the others. */
interface Config {
  mode?: string;
  default_context?: string;
  contexts?: Record<string, Config | null>;
  database?: string;
  db_path?: string;
}

function readConfig(folder: string): Config {
  const file = join(folder, "config.yaml");
  try {
    return parse(textOf(file), { version: "1.1", uniqueKeys: false, logLevel: "error" }) ?? {};
  } catch (error) {
    // The error's own text quotes the file, which in per-repo mode can be a link to any file of the user's.
    const line = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
    throw new WorkFailure("misconfigured", `${file} is not valid YAML${line ? ` at line ${line}` : ""}`);
  }
}

export function isPerRepo(home: string): boolean {
  try {
    return readConfig(join(home, ".codegraphcontext")).mode === "per-repo";
  } catch {
    return false; // Locating the database reports that.
  }
}

function contextNamed({ contexts }: Config, name: string): Config {
  if (!contexts || !Object.hasOwn(contexts, name)) {
    throw new WorkFailure("misconfigured", `cgc has no context named ${name}`);
  }
  return contexts[name] ?? {};
}

/** Where cgc looks above a folder that has no `.env` of its own, up to the first that is there. */
function inheritedEnvFiles(root: string, userFile: string): string[] {
  const levels = Array.from({ length: CONSTANTS.envFileLevels }, (_, up) => join(root, "../".repeat(up)));
  const all = levels.flatMap((level) => [join(level, ".codegraphcontext", ".env"), join(level, ".env")]);
  const files = [...new Set(all)].filter((file) => file !== userFile);
  return files.slice(2, files.findIndex((file) => existsSync(file)) + 1 || undefined);
}

function projectSettings(files: string[]): Record<string, string | undefined> {
  const entries = files.flatMap((file) => Object.entries(parseEnv(textOf(file))));
  return Object.fromEntries(entries.filter(([key]) => PROJECT_KEYS.includes(key)));
}

/** Without credentials. */
function serverAddress(backend: string, settings: NodeJS.ProcessEnv): string {
  const address = (settings[SERVERS[backend] ?? ""] ?? "").replace(/(?<=:\/\/)[^/]*@/, "");
  if (backend === "falkordb-remote") return `${address}:${settings.FALKORDB_PORT || 6379}`;
  return [address, settings[`${backend.toUpperCase()}_DATABASE`]].filter(Boolean).join("/");
}

export function locateForCli(home: string, root: string, env: NodeJS.ProcessEnv, contextName?: string): CliLocation {
  const config = join(home, ".codegraphcontext");
  const shared = readConfig(config);
  const name = contextName ?? (shared.mode === "named" ? shared.default_context : undefined);
  const local = !name && shared.mode === "per-repo" ? join(root, ".codegraphcontext") : undefined;
  const folder = local ?? join(config, name ? `contexts/${name}` : "global");

  const userFile = join(config, ".env");
  const said = (key: string) => /^(1|true|yes)$/i.test(env[key]?.trim() ?? "");
  const readsProject = !said("CGC_IGNORE_PROJECT_ENV") && (shared.mode === "per-repo" || said("CGC_LOAD_PROJECT_ENV"));
  const projectFiles = readsProject ? [join(root, ".env"), join(root, ".codegraphcontext", ".env")] : [];
  const inherited = readsProject ? inheritedEnvFiles(root, userFile) : [];
  const settings = {
    ...projectSettings(inherited),
    ...parseEnv(textOf(userFile)),
    ...projectSettings(projectFiles),
    ...env,
  };
  const own = name ? contextNamed(shared, name) : local ? readConfig(local) : {};
  const configured = own.database ?? (env.CGC_RUNTIME_DB_TYPE || settings.DEFAULT_DATABASE || "falkordb");
  const asked = (env.CGC_RUNTIME_DB_TYPE || env.DEFAULT_DATABASE || configured).toLowerCase();
  const address = SERVERS[asked];
  if (
    ![asked, configured.toLowerCase()].every((backend) => backend in CONSTANTS.embeddedBackends || backend in SERVERS)
  ) {
    throw new WorkFailure("misconfigured", `cgc is set to the unknown database ${asked} (DEFAULT_DATABASE)`);
  }

  const file = settings.CGC_RUNTIME_DB_PATH || (name && own.db_path) || join(folder, "db", configured);
  if (
    local &&
    [local, dirname(file), file].some((part) => lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink())
  ) {
    throw new WorkFailure("misconfigured", `${local} leads to a database outside itself`);
  }
  // Without FalkorDB Lite, as on Python 3.11, cgc has put its graphs into Kuzu.
  const standIn = join(dirname(file), "kuzudb");
  const onStandIn = asked === "falkordb" && !existsSync(file) && existsSync(standIn);
  return {
    context: local ? "per-repo" : name ? `named:${name}` : "global",
    backend: onStandIn ? "kuzudb" : asked,
    backendAsked: asked,
    database: address ? serverAddress(asked, settings) : onStandIn ? standIn : file,
    embedded: !address,
    folder,
    shaping: Object.fromEntries(SHAPING_KEYS.flatMap((key) => (settings[key] ? [[key, settings[key]]] : []))),
    settingsFiles: [
      userFile,
      join(config, "config.yaml"),
      ...projectFiles,
      ...inherited,
      ...(local ? [join(local, "config.yaml")] : []),
    ],
  };
}

/** cgc would answer from a new Kuzu database instead of saying so. */
export function isBrokenRedisDump(file: string): boolean {
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    const bytes = Buffer.alloc(6);
    readSync(descriptor, bytes, 0, 5, 0);
    // The end mark comes before a checksum of eight bytes.
    readSync(descriptor, bytes, 5, 1, Math.max(0, size - 9));
    return bytes.toString("latin1") !== "REDIS\xff";
  } finally {
    closeSync(descriptor);
  }
}
