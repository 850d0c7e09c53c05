import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";

/** Differs whenever anything that cgc could read for this root does, wherever the root itself lies. */
export function treeKey(root: string): string {
  const hash = createHash("sha256").update(basename(root));
  const note = (path: string, content: string | Buffer) =>
    hash.update(`\0${relative(root, path)}\0${content.length}\0`).update(content);

  function walk(folder: string): void {
    for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (entry.name === ".git" || entry.name === ".codegraphcontext") note(path, "");
      else if (entry.isDirectory()) walk(path);
      else if (existsSync(path)) {
        // A target outside the root stays absolute in a dump, so it does here.
        if (entry.isSymbolicLink()) note(path, realpathSync(path).replace(`${root}/`, ""));
        if (statSync(path).isFile()) note(path, readFileSync(path));
      }
    }
  }

  walk(root);
  for (let folder = dirname(root); folder !== dirname(folder); folder = dirname(folder)) {
    for (const path of [join(folder, ".gitignore"), join(folder, ".cgcignore")]) {
      if (existsSync(path)) note(path, readFileSync(path));
    }
  }
  return hash.digest("hex");
}
