import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The bridge's Python lives in src/bridge, whether this runs from src/cgc or bundled in dist. */
export function bridgeFile(name: string): string {
  const here = fileURLToPath(new URL(".", import.meta.url));
  const fromBundle = join(here, "..", "src", "bridge", name);
  return existsSync(fromBundle) ? fromBundle : join(here, "..", "bridge", name);
}
