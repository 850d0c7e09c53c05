// The Linux kernel as a git repository, from Debian's package. That gives only its latest 6.1.x.
import { globSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { keptFolder } from "./kept.ts";
import { commit, inScratch, output } from "./programs.ts";

function unpackInto(root: string, scratch: string): void {
  output("apt-get", ["download", "linux-source-6.1"], scratch);
  output("dpkg-deb", ["--extract", ...readdirSync(scratch), "."], scratch);
  const [archive] = globSync(join(scratch, "usr/src/linux-source-*.tar.xz"));
  output("tar", ["-xf", archive, "--strip-components=1", "--no-same-owner"], root);
}

/** It is 1.5 GB, so it is asked where it lies. */
export const linux = () =>
  keptFolder("packages/linux", (root) => {
    inScratch((scratch) => unpackInto(root, scratch));
    // Debian adds a rule that ignores everything but its own folder.
    const ignored = join(root, ".gitignore");
    writeFileSync(ignored, readFileSync(ignored, "utf8").replace(/^\/\*$/m, ""));
    commit(root, "linux-source-6.1");
  });
