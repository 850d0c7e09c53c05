// Finds the links that `cgc index` would follow. Unlike the bridge, it cannot be told to skip one.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "./fingerprint.ts";
import { isLink, linkTest, realPathOf } from "./links.ts";
import { isWithin } from "./root.ts";
import { fileKinds, type Rules } from "./rules.ts";
import { entriesOf } from "./skipped-source.ts";
import { slices } from "./slices.ts";
import type { Layout, Scan } from "./workspace.ts";

/** The links with the name of a file that cgc reads whatever the ignore files say, in ignored folders too. */
async function linkedBuildFiles(root: string, rules: Rules, signal: AbortSignal): Promise<string[]> {
  const buildKindOf = fileKinds({ ...rules, parsed: [], bare: [], bareNames: [] });
  const isRead = (name: string) => buildKindOf(name) !== undefined || rules.parserInputs.includes(name);
  const time = slices(signal);
  const links: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    if (time.due()) await time.rest();
    for (const entry of entriesOf(join(root, folder))) {
      const path = folder + entry.name;
      if (entry.isDirectory() && entry.name !== ".git") folders.push(`${path}/`);
      else if (entry.isSymbolicLink() && isRead(entry.name) && statOf(join(root, path))?.isFile()) links.push(path);
    }
  }
  return links;
}

interface PlainCgcLinks {
  /** Paths of those that must not be followed. */
  skipped: string[];
  /** The targets of those that may be followed, and lead out of the root, by the link's path. */
  leavingRoot: Map<string, string>;
}

export async function linksOfPlainCgc(
  { root, rules }: Layout,
  scan: Scan,
  signal: AbortSignal,
): Promise<PlainCgcLinks> {
  const whySkipped = linkTest(root, rules.followLinks ?? false);
  const buildFiles = await linkedBuildFiles(root, rules, signal);
  const skipped = [
    ...[...scan.skippedLinks.keys()].filter((path) => !path.endsWith("/")),
    ...buildFiles.filter((path) => whySkipped(join(root, path))),
  ];
  // cgc would create this file, and so write wherever the link leads.
  const ignoreFile = join(root, ".cgcignore");
  if (isLink(ignoreFile) && !existsSync(ignoreFile)) skipped.push(".cgcignore");

  // The hash of a link ends in its target.
  const scanned = [...(scan.baseline?.files ?? []), ...scan.present].filter(([, { hash }]) => hash.includes("@"));
  const leavingRoot = new Map<string, string>();
  for (const path of [...scanned.map(([link]) => link).filter((link) => !scan.absent.includes(link)), ...buildFiles]) {
    const target = realPathOf(join(root, path));
    if (target && !isWithin(root, target)) leavingRoot.set(path, target);
  }
  return { skipped, leavingRoot };
}
