// The environment that every cgc process gets.
import path from "node:path";

/** A relative entry would be looked up in the workspace, whose code must never run. */
export function absoluteEntries(list: string | undefined, paths = path): string[] {
  const entries = (list ?? "").split(paths.delimiter);
  const unquoted = paths.sep === "\\" ? entries.map((entry) => entry.replaceAll('"', "")) : entries;
  return unquoted.filter((entry) => paths.isAbsolute(entry));
}

export function cgcEnvironment(given: NodeJS.ProcessEnv, paths = path): NodeJS.ProcessEnv {
  // Windows ignores the case of names, and a copy would not: its `Path` would stay beside our `PATH`.
  const spelt = (name: string) => (paths.sep === "\\" ? name.toUpperCase() : name);
  const env = Object.fromEntries(Object.entries(given).map(([name, value]) => [spelt(name), value]));
  const searchPaths = ["PATH", "PYTHONPATH", "LD_LIBRARY_PATH"]
    .filter((name) => env[name] !== undefined)
    .map((name) => [name, absoluteEntries(env[name], paths).join(paths.delimiter) || undefined]);
  return {
    ...env,
    ...Object.fromEntries(searchPaths),
    // FalkorDB's worker would import from its working directory.
    PYTHONSAFEPATH: "1",
    // Windows would run a `git.exe` of the workspace, in which the bridge works.
    NoDefaultCurrentDirectoryInExePath: "1",
    // `cgc index` would never exit.
    ENABLE_AUTO_WATCH: "false",
    // cgc prints through rich, which would wrap and colour.
    COLUMNS: "10000",
    TTY_COMPATIBLE: "0",
    FORCE_COLOR: undefined,
    PYTHONIOENCODING: "utf-8",
  };
}
