// Where no bridge can run: which database cgc would use, read from its files, since any cgc command would create it.
import { closeSync, existsSync, fstatSync, lstatSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { WorkFailure } from "../../machines/report.ts";

const EMBEDDED = ["falkordb", "kuzudb", "ladybugdb"];
const SERVERS: Record<string, string> = {
  neo4j: "NEO4J_URI",
  nornic: "NORNIC_URI",
  "falkordb-remote": "FALKORDB_HOST",
};
/** All that a repository's own files may set here. */
const PROJECT_KEYS = [
  "INDEX_SOURCE",
  "SKIP_EXTERNAL_RESOLUTION",
  "ENABLE_INHERIT_RESOLVE",
  "REDACT_SECRETS",
  "IGNORE_DIRS",
];
const SHAPING_KEYS = [...PROJECT_KEYS, "ENABLE_VECTOR_RESOLVE", "SCIP_INDEXER"];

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
const valueIn = (yaml: string, key: string) =>
  new RegExp(`^ *${key}: *['"]?([^'"\\r\\n]*)`, "m").exec(yaml)?.[1] || undefined;

export const isPerRepo = (home: string) =>
  valueIn(textOf(join(home, ".codegraphcontext", "config.yaml")), "mode") === "per-repo";

/** cgc writes this file itself, each context as a block indented by four. */
function contextBlock(yaml: string, name: string): string {
  const lines = yaml.split("\n");
  const start = lines.indexOf(`  ${name}:`);
  if (start < 0) throw new WorkFailure("misconfigured", `cgc has no context named ${name}`);
  const end = lines.findIndex((line, at) => at > start && !line.startsWith("    "));
  return lines.slice(start + 1, end < 0 ? undefined : end).join("\n");
}

export function locateForCli(home: string, root: string, env: NodeJS.ProcessEnv, contextName?: string): CliLocation {
  const config = join(home, ".codegraphcontext");
  const yaml = textOf(join(config, "config.yaml"));
  const name = contextName ?? (valueIn(yaml, "mode") === "named" ? valueIn(yaml, "default_context") : undefined);
  const local = !name && isPerRepo(home) ? join(root, ".codegraphcontext") : undefined;
  const folder = local ?? join(config, name ? `contexts/${name}` : "global");

  const projectFiles = local ? [join(root, ".env"), join(local, ".env")] : [];
  const fromProject = projectFiles.flatMap((file) => Object.entries(parseEnv(textOf(file))));
  const settings = {
    ...parseEnv(textOf(join(config, ".env"))),
    ...Object.fromEntries(fromProject.filter(([key]) => PROJECT_KEYS.includes(key))),
    ...env,
  };
  const own = name ? contextBlock(yaml, name) : local ? textOf(join(local, "config.yaml")) : "";
  const configured = valueIn(own, "database") ?? (env.CGC_RUNTIME_DB_TYPE || settings.DEFAULT_DATABASE || "falkordb");
  const asked = (env.CGC_RUNTIME_DB_TYPE || env.DEFAULT_DATABASE || configured).toLowerCase();
  const address = SERVERS[asked];
  if (![asked, configured.toLowerCase()].every((backend) => EMBEDDED.includes(backend) || backend in SERVERS)) {
    throw new WorkFailure("misconfigured", `cgc is set to the unknown database ${asked} (DEFAULT_DATABASE)`);
  }

  const file = settings.CGC_RUNTIME_DB_PATH || (name && valueIn(own, "db_path")) || join(folder, "db", configured);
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
    database: address ? (settings[address] ?? "").replace(/(?<=:\/\/)[^/]*@/, "") : onStandIn ? standIn : file,
    embedded: !address,
    folder,
    shaping: Object.fromEntries(SHAPING_KEYS.flatMap((key) => (settings[key] ? [[key, settings[key]]] : []))),
    settingsFiles: [join(config, ".env"), ...projectFiles],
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
