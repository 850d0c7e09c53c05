// Runs KotlinTruth.java on Kotlin's compiler, with the package's dependencies from Maven.
import { readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { inScratch, output } from "../../programs.ts";
import type { Package } from "../packages.ts";
import type { Truth } from "../truth.ts";
import { condaTool } from "./conda.ts";

const elements = (values: Record<string, string>) =>
  Object.entries(values)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join("");

export function kotlinTruth(root: string, { spec }: Package): Truth {
  const library = join(condaTool("kotlin", "2.1.0", "--no-deps"), "libexec/kotlin/lib");
  const [groupId, artifactId, version] = spec.split(":");
  return inScratch((scratch) => {
    const dependencies = elements({ dependency: elements({ groupId, artifactId, version }) });
    const project = elements({ modelVersion: "4.0.0", groupId: "a", artifactId: "a", version: "1", dependencies });
    writeFileSync(join(scratch, "pom.xml"), elements({ project }));
    const copy = ["dependency:copy-dependencies", "-DoutputDirectory=.", `-DexcludeArtifactIds=${artifactId}`];
    output("mvn", ["-q", ...copy], scratch);
    const jars = readdirSync(scratch).flatMap((name) => (name.endsWith(".jar") ? join(scratch, name) : []));
    const compiler = ["kotlin-compiler.jar", "kotlin-stdlib.jar"].map((name) => join(library, name));
    const program = join(import.meta.dirname, "KotlinTruth.java");
    return JSON.parse(output("java", ["-Xmx2g", "-cp", compiler.join(delimiter), program, ...jars], root));
  });
}
