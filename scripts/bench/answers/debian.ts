// Debian's source packages, fetched with lists of its own, so that the machine's settings for apt stay as they are.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { keptFolder } from "../kept.ts";
import { output } from "../programs.ts";

const settings = (folder: string) =>
  [
    `Dir::Etc::SourceList=${folder}/sources.list`,
    `Dir::Etc::SourceParts=${folder}/none`,
    `Dir::State::Lists=${folder}/lists`,
    `Dir::Cache=${folder}`,
  ].flatMap((each) => ["-o", each]);

function listSources(folder: string): void {
  const targets = ["indextargets", "--no-release-info", "--format", "deb-src $(REPO_URI) $(RELEASE) main"];
  const lines = output("apt-get", targets, folder).match(/^.*\/debian\/ \w+ main$/gm) ?? [];
  writeFileSync(join(folder, "sources.list"), [...new Set(lines)].join("\n"));
  for (const name of ["none", "lists/partial"]) mkdirSync(join(folder, name), { recursive: true });
  output("apt-get", [...settings(folder), "update"], folder);
}

/** Unpacks the makers' own source of `NAME=VERSION`, without Debian's patches. */
export function fetchDebianSource(spec: string, scratch: string, to: string): void {
  const lists = keptFolder("apt-sources", listSources);
  output("apt-get", [...settings(lists), "source", "--download-only", "--tar-only", spec], scratch);
  const [archive = ""] = readdirSync(scratch).filter((name) => /\.orig\.tar\.\w+$/.test(name));
  output("tar", ["-xf", join(scratch, archive), "--strip-components=1", "--no-same-owner"], to);
}
