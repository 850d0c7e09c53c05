// A project with links of every kind that lead out of it, beside another project and a folder that is none.
// test/release/3ec067d has what that release stored of exactly these files, so they must not change.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { TINY } from "./edits.ts";
import type { Sandbox } from "./sandbox.ts";

/** In every file that only a link leads to, and in no file of either project that cgc parses. */
export const SECRET = "hunter2";

const OWN = {
  ...TINY,
  ".git/HEAD": "",
  ".cgcignore": "vendor/\n",
  "use.py": "from shared import share\n\n\ndef use():\n    return share(), reveal()\n",
  "Stock.java": "interface Stock {\n  int count();\n}\n",
};

const LINKS = {
  "c.py": "../outside/secrets",
  "chain.py": "hop",
  hop: "../outside/chained",
  door: "../outside",
  "through.py": "door/behind",
  "README.md": `../outside/${SECRET}.md`,
  "pom.xml": "../outside/pom.xml",
  "settings.gradle": "../outside/gradle",
  "vendor/build.gradle": "../../outside/gradle",
  "StockMapper.xml": "../outside/mapper",
  "shared.py": "../other/pkg/shared.py",
  "env.py": "../other/.env",
  "unlisted.py": "../other/unlisted",
};

/** The links that the scan comes across, and names. */
export const SKIPPED = Object.keys(LINKS)
  .filter((path) => path !== "hop" && !path.startsWith("vendor/"))
  .map((path) => (path === "door" ? "door/" : path))
  .sort();

export function link(root: string, links: Record<string, string>): void {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(target, join(root, path));
  }
}

export function removeLinks(app: string): void {
  for (const path of Object.keys(LINKS)) unlinkSync(join(app, path));
}

/** `twin` has the files of `app`, and none of its links. */
export function linkedProjects(sandbox: Sandbox): { app: string; other: string; twin: string } {
  sandbox.project("outside", {
    secrets: `import ${SECRET}_module\n\nKEY = "${SECRET}"\n\n\ndef reveal():\n    return greet(KEY)\n`,
    chained: `CHAINED = "${SECRET}"\n`,
    behind: `BEHIND = "${SECRET}"\n`,
    [`${SECRET}.md`]: "",
    "pom.xml": `<project><groupId>g</groupId><artifactId>${SECRET}</artifactId><dependencies><dependency><groupId>h</groupId><artifactId>${SECRET}-lib</artifactId></dependency></dependencies></project>`,
    gradle: `implementation 'g:${SECRET}-gradle:1'\n`,
    mapper: `<mapper namespace="Stock"><select id="count">SELECT 1 FROM ${SECRET}_table</select></mapper>`,
  });
  const other = sandbox.project("other", {
    "pkg/shared.py": "from lib import greet\n\n\ndef share():\n    return greet('all')\n",
    ".env": `TOKEN = "${SECRET}"\n`,
    unlisted: `UNLISTED = "${SECRET}"\n`,
  });
  const [app, twin] = ["app", "twin/app"].map((name) => sandbox.project(name, OWN));
  link(app, LINKS);
  return { app, other, twin };
}

/** The nodes and edges of the database, and the files of the cache, that have the secret in them. */
export async function leaks(sandbox: Sandbox): Promise<string[]> {
  const { nodes, edges } = await sandbox.readGraph(sandbox.folder);
  const grep = ["-c", 'grep -rls "$0" .cache || true', SECRET];
  const cached = execFileSync("sh", grep, { cwd: sandbox.home, encoding: "utf8" }).split("\n").filter(Boolean);
  return [
    ...[...nodes, ...edges].map((each) => JSON.stringify(each)).filter((text) => text.includes(SECRET)),
    ...cached,
  ];
}
