// Takes a package from its registry, with its tests where they are published.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { keptFolder } from "../kept.ts";
import { commit, inScratch, output } from "../programs.ts";
import { fetchDebianSource } from "./debian.ts";
import type { Language, Package } from "./packages.ts";

function unpack(from: string, to: string): void {
  const [archive = ""] = readdirSync(from).filter((name) => /\.t(?:ar\.)?gz$/.test(name));
  output("tar", ["-xzf", join(from, archive), "--strip-components=1", "--no-same-owner"], to);
}

const FETCH: Record<Language, (each: Package, scratch: string, to: string) => void> = {
  python({ spec }, scratch, to) {
    output("python", ["-m", "pip", "download", "--no-deps", "--no-binary", spec.split("==")[0], spec], scratch);
    unpack(scratch, to);
  },
  php: ({ spec }, scratch, to) => fetchDebianSource(spec, scratch, to),
  // What was built from the source is left out, since the repository does not have it.
  typescript({ spec, application, built = "dist", paths }, scratch, to) {
    output("npm", ["pack", spec], scratch);
    if (application) {
      unpack(scratch, to);
      rmSync(join(to, built), { recursive: true, force: true });
      return;
    }
    unpack(scratch, scratch);
    const source = existsSync(join(scratch, "src")) ? "src" : "lib";
    for (const name of [source, "package.json"]) cpSync(join(scratch, name), join(to, name), { recursive: true });
    if (paths) writeFileSync(join(to, "tsconfig.json"), JSON.stringify({ compilerOptions: { paths } }, null, 2));
  },
  go({ spec }, scratch, to) {
    cpSync(JSON.parse(output("go", ["mod", "download", "-json", spec], scratch)).Dir, to, { recursive: true });
    output("chmod", ["-R", "u+w", "."], to);
  },
  java({ spec }, scratch, to) {
    const parts = spec.includes("commons") ? { main: "sources", test: "test-sources" } : { main: "sources" };
    for (const [part, classifier] of Object.entries(parts)) {
      const into = `-DoutputDirectory=${join(to, "src", part, "java")}`;
      output("mvn", ["-q", "dependency:unpack", `-Dartifact=${spec}:jar:${classifier}`, into], scratch);
    }
  },
  kotlin: (each, scratch, to) => FETCH.java(each, scratch, to),
  csharp: ({ spec }, scratch, to) => fetchDebianSource(spec, scratch, to),
  // Cargo downloads a crate only as a dependency.
  rust({ spec }, scratch, to) {
    const [name, version] = spec.split("@");
    const manifest = `[package]\nname = "fetching"\nedition = "2021"\n[dependencies]\n${name} = "=${version}"\n`;
    mkdirSync(join(scratch, "src"));
    writeFileSync(join(scratch, "src/lib.rs"), "");
    writeFileSync(join(scratch, "Cargo.toml"), manifest);
    const { packages } = JSON.parse(output("cargo", ["metadata", "--format-version=1"], scratch));
    const crate = packages.find((each) => each.name === name && each.version === version);
    cpSync(dirname(crate.manifest_path), to, { recursive: true });
  },
};

export const fetchInto = (each: Package, to: string) => inScratch((scratch) => FETCH[each.language](each, scratch, to));

/** Returns the root of the package, which is a git repository and is fetched once. */
export const fetched = (each: Package) =>
  keptFolder(`packages/${each.name}`, (root) => {
    fetchInto(each, root);
    commit(root, each.spec);
  });
