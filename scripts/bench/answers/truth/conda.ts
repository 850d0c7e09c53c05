// Compilers from conda-forge that only the benchmark needs.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { BENCH_CACHE } from "../../kept.ts";
import { output } from "../../programs.ts";

/** Returns the folder that the package is installed in. */
export function condaTool(name: string, version: string, ...flags: string[]): string {
  const folder = join(BENCH_CACHE, "tools", `${name}-${version}`);
  const create = ["create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", ...flags];
  if (!existsSync(join(folder, "bin"))) output("micromamba", [...create, `${name}=${version}`], BENCH_CACHE);
  return folder;
}
