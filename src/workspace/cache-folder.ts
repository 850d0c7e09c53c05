// Where baselines and parse results are kept: private to the user, and never in a workspace.
import { accessSync, constants, lstatSync, mkdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { WorkFailure } from "../../machines/report.ts";

const NAME = "pi-codegraphcontext";

export function usualCacheFolder(env: NodeJS.ProcessEnv, platform = process.platform): string {
  const { join, isAbsolute } = platform === "win32" ? path.win32 : path.posix;
  if (env.XDG_CACHE_HOME && isAbsolute(env.XDG_CACHE_HOME)) return join(env.XDG_CACHE_HOME, NAME);
  if (platform === "win32") return join(env.LOCALAPPDATA ?? join(homedir(), "AppData", "Local"), NAME);
  return join(env.HOME ?? homedir(), platform === "darwin" ? "Library/Caches" : ".cache", NAME);
}

/** Falls back to the temporary folder where the usual one cannot be written to. */
export function cacheFolder(env: NodeJS.ProcessEnv): string {
  const user = process.getuid?.();
  const usual = usualCacheFolder(env);
  const spare = path.join(env.TMPDIR ?? tmpdir(), `${NAME}-${user ?? "cache"}`);
  for (const folder of [usual, spare]) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      accessSync(folder, constants.W_OK);
      // Parse results are loaded as pickles, so nobody else may be able to put one there.
      const { uid, mode } = lstatSync(folder);
      if (folder === usual || user === undefined || (uid === user && (mode & 0o077) === 0)) return folder;
    } catch {
      // Try the next.
    }
  }
  throw new WorkFailure("denied", `neither ${usual} nor ${spare} can be written to`);
}
