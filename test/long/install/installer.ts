// Runs npm, pip and their kin in a sandbox's HOME, with the registries and download caches of whoever runs the tests.
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { cacheFolder } from "../../../scripts/tools.mjs";
import { type Env, run } from "../../support/run.ts";
import type { Sandbox } from "../../support/sandbox.ts";

const CACHES = dirname(cacheFolder);

/** Resolves with what the program printed, and rejects unless it succeeds. */
export async function install(sandbox: Sandbox, [program = "", ...args]: string[], cwd = sandbox.folder, more?: Env) {
  const env = {
    // `npm run` leaves variables behind that would tie a nested npm to this checkout.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"))),
    ...sandbox.env,
    PI_OFFLINE: undefined,
    npm_config_userconfig: join(homedir(), ".npmrc"),
    npm_config_cache: join(homedir(), ".npm"),
    npm_config_audit: "false",
    npm_config_prefer_offline: "true",
    // This one holds falkordblite, which takes minutes to compile.
    PIP_CACHE_DIR: process.env.PIP_CACHE_DIR ?? join(CACHES, "pip"),
    UV_CACHE_DIR: process.env.UV_CACHE_DIR ?? join(CACHES, "uv"),
    ...more,
  };
  const { code, stdout, stderr } = await run(program, args, { cwd, env });
  if (code !== 0) throw new Error(`${[program, ...args].join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}
