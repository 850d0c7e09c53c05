// The jars that a Java package is compiled and tested with.
import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { Package } from "./answers/packages.ts";
import { keptFolder } from "./kept.ts";
import { inScratch, output } from "./programs.ts";

const copyArtifact = (artifact: string, to: string) =>
  output("mvn", ["-q", "dependency:copy", `-Dartifact=${artifact}`, `-DoutputDirectory=${to}`], to);

const jarsIn = (folder: string) => readdirSync(folder).map((jar) => join(folder, jar));

/** Those that its published pom names, for tests too. */
export function dependenciesOf({ name, spec }: Package): string[] {
  const download = (to: string) =>
    inScratch((scratch) => {
      copyArtifact(`${spec}:pom`, scratch);
      renameSync(join(scratch, readdirSync(scratch)[0]), join(scratch, "pom.xml"));
      output("mvn", ["-q", "dependency:copy-dependencies", `-DoutputDirectory=${to}`], scratch);
    });
  return jarsIn(keptFolder(`jars/${name}`, download));
}

export function junitConsole(): string {
  const artifact = "org.junit.platform:junit-platform-console-standalone:1.11.3";
  return jarsIn(keptFolder("jars/junit-console", (to) => copyArtifact(artifact, to)))[0];
}
