// The published packages that answers are scored on. Each is fetched once, with its tests where they are published.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../../tools.mjs";

export const BENCH_CACHE = join(cacheFolder, "answers-bench");

export interface Package {
  language: "python" | "typescript" | "go" | "java";
  name: string;
  /** As its registry's client takes it. */
  spec: string;
  /** Its misses were never looked at while the rules were written. */
  heldOut?: true;
}

export const PACKAGES: Package[] = [
  { language: "python", name: "flask", spec: "flask==3.1.0" },
  { language: "python", name: "httpx", spec: "httpx==0.27.2" },
  { language: "python", name: "jinja", spec: "jinja2==3.1.4" },
  { language: "python", name: "requests", spec: "requests==2.32.3", heldOut: true },
  { language: "python", name: "click", spec: "click==8.1.7", heldOut: true },
  { language: "typescript", name: "rxjs", spec: "rxjs@7.8.2" },
  { language: "typescript", name: "zod", spec: "zod@4.1.12" },
  { language: "typescript", name: "query-core", spec: "@tanstack/query-core@5.90.2" },
  { language: "typescript", name: "mobx", spec: "mobx@6.13.5" },
  { language: "typescript", name: "ajv", spec: "ajv@8.17.1", heldOut: true },
  { language: "go", name: "gin", spec: "github.com/gin-gonic/gin@v1.10.0" },
  { language: "go", name: "zap", spec: "go.uber.org/zap@v1.27.0" },
  { language: "go", name: "bbolt", spec: "go.etcd.io/bbolt@v1.3.11" },
  { language: "go", name: "client_golang", spec: "github.com/prometheus/client_golang@v1.20.5", heldOut: true },
  { language: "java", name: "gson", spec: "com.google.code.gson:gson:2.11.0" },
  { language: "java", name: "jsoup", spec: "org.jsoup:jsoup:1.18.1" },
  { language: "java", name: "commons-io", spec: "commons-io:commons-io:2.17.0" },
  { language: "java", name: "commons-text", spec: "org.apache.commons:commons-text:1.12.0", heldOut: true },
];

export function output(program: string, args: string[], cwd: string): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 30, stdio: ["ignore", "pipe", "pipe"] });
}

/** Returns the folder of an npm package that only the benchmark needs. */
export function npmTool(name: string, version: string): string {
  const prefix = join(BENCH_CACHE, "tools");
  const folder = join(prefix, "node_modules", name);
  mkdirSync(prefix, { recursive: true });
  if (!existsSync(folder)) output("npm", ["install", "--prefix", prefix, "--save-exact", `${name}@${version}`], prefix);
  return folder;
}

function unpack(from: string, to: string): void {
  const [archive = ""] = readdirSync(from).filter((name) => /\.t(?:ar\.)?gz$/.test(name));
  output("tar", ["-xzf", join(from, archive), "--strip-components=1", "--no-same-owner"], to);
}

const FETCH: Record<Package["language"], (spec: string, scratch: string, to: string) => void> = {
  python(spec, scratch, to) {
    output("python", ["-m", "pip", "download", "--no-deps", "--no-binary", spec.split("==")[0], spec], scratch);
    unpack(scratch, to);
  },
  typescript(spec, scratch, to) {
    output("npm", ["pack", spec], scratch);
    unpack(scratch, scratch);
    // The rest is built from this folder, and its repository does not have it.
    const source = existsSync(join(scratch, "src")) ? "src" : "lib";
    for (const name of [source, "package.json"]) cpSync(join(scratch, name), join(to, name), { recursive: true });
  },
  go(spec, scratch, to) {
    cpSync(JSON.parse(output("go", ["mod", "download", "-json", spec], scratch)).Dir, to, { recursive: true });
    output("chmod", ["-R", "u+w", "."], to);
  },
  java(spec, scratch, to) {
    const parts = spec.includes("commons") ? { main: "sources", test: "test-sources" } : { main: "sources" };
    for (const [part, classifier] of Object.entries(parts)) {
      const into = `-DoutputDirectory=${join(to, "src", part, "java")}`;
      output("mvn", ["-q", "dependency:unpack", `-Dartifact=${spec}:jar:${classifier}`, into], scratch);
    }
  },
};

/** Returns the root of the package, which is a git repository. */
export function fetched({ language, name, spec }: Package): string {
  const root = join(BENCH_CACHE, "packages", name);
  if (existsSync(root)) return root;
  const [scratch, partial] = [`${root}.download`, `${root}.partial`];
  for (const folder of [scratch, partial]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
  }
  FETCH[language](spec, scratch, partial);
  output("git", ["init", "-q"], partial);
  output("git", ["add", "."], partial);
  output("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", spec], partial);
  rmSync(scratch, { recursive: true });
  renameSync(partial, root);
  return root;
}
