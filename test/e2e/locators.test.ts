// The bridge finds the database with cgc's own code. Without a bridge it is found from the same files, and must be the same.
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { locateForCli } from "../../src/cgc/cli-location.ts";
import { createSandbox, repository, type Sandbox, venv, writeFiles } from "../support/sandbox.ts";

const LOCATE = `
import dataclasses, json, pathlib, sys
from bridge.host.location import locate
print(json.dumps(dataclasses.asdict(locate(pathlib.Path.cwd(), sys.argv[1] or None)), default=str))`;

const CONFIG = "h/.codegraphcontext/config.yaml";
const USER = "h/.codegraphcontext/.env";
const NAMED =
  "mode: named\ndefault_context: work\ncontexts:\n  work:\n    database: kuzudb\n  play:\n    database: falkordb\n";
const PER_REPO = { [CONFIG]: "mode: per-repo\n" };

let sandbox: Sandbox;
afterEach(() => sandbox.dispose());

test.each(
  [
    ["a new user", {}],
    ["a backend in the user's .env", { [USER]: 'export DEFAULT_DATABASE="kuzudb" # mine\r\nINDEX_SOURCE=false\r\n' }],
    ["variables that override it", { [USER]: "DEFAULT_DATABASE=kuzudb" }, { CGC_RUNTIME_DB_TYPE: "ladybugdb" }],
    ["a server", { [USER]: "DEFAULT_DATABASE=neo4j\nNEO4J_URI=bolt://me:secret@localhost:7687\nNEO4J_DATABASE=code" }],
    ["a FalkorDB server", { [USER]: "DEFAULT_DATABASE=falkordb-remote\nFALKORDB_HOST=localhost" }],
    ["the default context", { [CONFIG]: NAMED }],
    ["a context that is asked for", { [CONFIG]: NAMED }, {}, "play"],
    [
      "YAML as people edit it",
      {
        [CONFIG]:
          "\ufeff# mode: global\r\nmode: 'named' # mine\r\ndefault_context: work\r\ncontexts: { work: { database: kuzudb } }\r\n",
      },
    ],
    ["per-repo mode", { ...PER_REPO, "a/app/.codegraphcontext/config.yaml": "database: kuzudb\n" }],
    [
      "a project's .env",
      { ...PER_REPO, "a/app/.env": "DEFAULT_DATABASE=kuzudb\nINDEX_SOURCE=false", "a/.env": "REDACT_SECRETS=true" },
    ],
    ["a parent folder's .env", { ...PER_REPO, "a/.env": "INDEX_SOURCE=false" }],
    [
      "a project's .env that is turned off",
      { ...PER_REPO, "a/app/.env": "INDEX_SOURCE=false" },
      { CGC_IGNORE_PROJECT_ENV: "1" },
    ],
    ["a project's .env that is turned on", { "a/app/.env": "INDEX_SOURCE=false" }, { CGC_LOAD_PROJECT_ENV: "true" }],
  ].map(([title, files, env = {}, context = ""]) => ({ title, files, env, context })),
)("both locators agree on $title", async ({ files, env, context }) => {
  sandbox = createSandbox({ env });
  const root = sandbox.project("a/app", { ".git/HEAD": "" });
  writeFiles(sandbox.folder, files);
  const ran = await sandbox.exec(join(venv, "bin/python"), ["-c", LOCATE, context], root, {
    PYTHONPATH: join(repository, "src"),
  });
  expect(ran).toMatchObject({ code: 0 });
  const bridge = JSON.parse(ran.stdout);
  const cli = locateForCli(sandbox.home, root, sandbox.env, context || undefined);
  expect(cli).toMatchObject({
    context: bridge.context,
    backend: bridge.backend,
    backendAsked: bridge.backend_asked,
    database: bridge.database,
    settingsFiles: bridge.settings_files,
  });
  expect(join(cli.folder, ".cgcignore")).toBe(bridge.ignore_file);
  const defaults = { INDEX_SOURCE: "true", REDACT_SECRETS: "false" };
  expect(bridge.settings).toMatchObject({ ...defaults, ...cli.shaping });
});
