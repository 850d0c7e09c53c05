// Which files a project has: all that git does not ignore, and those that `.cgcignore` brings back.
import { type Dirent, existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { EngineFailure } from "../../../machines/engine-report.ts";
import { FILE_RULES } from "../../cgc/cli-rules.ts";
import { statOf, versionOf } from "../../workspace/fingerprint.ts";
import { GitIgnores } from "../../workspace/git-ignores.ts";
import { bytesOf } from "../../workspace/git-repository.ts";
import { leadsOutside, linkBoundary } from "../../workspace/links.ts";
import { ignoreTest, negatedPaths, patternsIn } from "../../workspace/patterns.ts";
import { foldersUpToGit, relativeTo } from "../../workspace/root.ts";
import { decode } from "./text.ts";

/** Other people's code and caches. Unless git tracks them, they are left out also where no `.gitignore` says so. */
const INSTALLED = /^(?:node_modules|site-packages|__pycache__)$/;
const MARKS_ENVIRONMENT = /^(?:pyvenv\.cfg|conda-meta)$/;
/** Where a build puts copies of the source, if the folder lies in the root or beside a manifest. */
const BUILD_OUTPUT = /^(?:dist|build|target|out|obj)$/;
const BUILDS = /^(?:package\.json|pyproject\.toml|setup\.py|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|.*\.csproj)$/;

export interface ListingOptions {
  root: string;
  followLinks: boolean;
  mostFiles: number;
  env: NodeJS.ProcessEnv;
}

export interface ListedFile {
  path: string;
  /** It is a copy or somebody else's, or `.cgcignore` lists it, so it is searched and not parsed. */
  isSkipped: boolean;
}

/** A file or folder that could hold uses of any name, and was not searched. */
export interface Unsearched {
  path: string;
  why: string;
}

export interface Listing {
  files: ListedFile[];
  /** Each link to something that is listed under its own path, with that path. */
  links: Map<string, string>;
  unsearched: Unsearched[];
  /** The version of every folder and ignore file. While none changes, the listing holds. */
  inputs: Map<string, string>;
  entries: Map<string, Dirent[]>;
  git: GitIgnores;
}

export function isCurrent({ inputs }: Listing): boolean {
  for (const [path, version] of inputs) if (versionOf(path) !== version) return false;
  return true;
}

/** What the project's `.cgcignore` says, apart from the lines that cgc itself writes into a new one. */
function ownRules(root: string) {
  const file = foldersUpToGit(root)
    .map((folder) => join(folder, ".cgcignore"))
    .find((each) => existsSync(each));
  const patterns = patternsIn(file ? decode(bytesOf(file)) : "").filter(
    (line) => !FILE_RULES.defaultPatterns.includes(line),
  );
  const kept = negatedPaths(patterns);
  return {
    test: patterns.length > 0 ? ignoreTest(patterns) : () => undefined,
    leadsToKept: (folder: string) => kept.some((path) => path.startsWith(folder)),
  };
}

export function listFiles({ root, followLinks, mostFiles, env }: ListingOptions, earlier?: Listing): Listing {
  const git = new GitIgnores(root, earlier?.git);
  const listing: Listing = { files: [], links: new Map(), unsearched: [], inputs: new Map(), entries: new Map(), git };
  const dependOn = (path: string) => listing.inputs.set(path, versionOf(path));
  for (const folder of foldersUpToGit(root)) {
    for (const name of [".gitignore", ".cgcignore", ".git/index", ".git/info/exclude"]) dependOn(join(folder, name));
  }
  git.excludeFiles.forEach(dependOn);
  const rules = ownRules(root);
  const isIgnored = (path: string) =>
    git.ignores(path) && (git.inWorktree(path) || (rules.test(path) !== "kept" && !rules.leadsToKept(path)));
  const boundary = linkBoundary(root, env);
  const followed = new Map<string, string>();

  function entriesOf(folder: string): Dirent[] {
    const path = `${root}/${folder}`;
    dependOn(path);
    try {
      const known = earlier?.inputs.get(path) === listing.inputs.get(path) ? earlier?.entries.get(folder) : undefined;
      const entries = known ?? readdirSync(path, { withFileTypes: true });
      listing.entries.set(folder, entries);
      return entries;
    } catch (error) {
      if (folder === "") throw new EngineFailure("denied", `${root} cannot be read: ${(error as Error).message}`);
      listing.unsearched.push({
        path: folder,
        why: folder.includes("\ufffd") ? "its name is not UTF-8" : "unreadable",
      });
      return [];
    }
  }

  /** What a link stands for, or undefined if it is not to be read under its own path. */
  function follow(path: string): "file" | "folder" | undefined {
    const link = `${root}/${path}`;
    const stats = statOf(link);
    dependOn(link);
    if (!stats || !(stats.isFile() || stats.isDirectory())) return undefined;
    const slash = stats.isDirectory() ? "/" : "";
    if (!followLinks && leadsOutside(boundary, link)) {
      listing.unsearched.push({ path: path + slash, why: "a link that leads out of the project" });
      return undefined;
    }
    const target = realpathSync.native(link);
    const inRoot = relativeTo(root, target);
    // A link to a folder around the project would list everything twice, or without end.
    if (relativeTo(target, root) !== undefined) return undefined;
    const listedAs = inRoot !== undefined && !isIgnored(inRoot + slash) ? inRoot : followed.get(target);
    if (listedAs !== undefined) listing.links.set(path, listedAs);
    else followed.set(target, path);
    return listedAs !== undefined ? undefined : slash ? "folder" : "file";
  }

  const folders = [{ folder: "", isSkipped: false, isOutput: false }];
  for (const { folder, isSkipped: isInSkipped, isOutput } of folders) {
    const entries = entriesOf(folder);
    const has = (pattern: RegExp) => entries.some(({ name }) => pattern.test(name));
    git.listed(folder, entries);
    if (folder !== "" && has(MARKS_ENVIRONMENT) && !git.tracks(folder)) continue;
    const isSkipped = isInSkipped || (isOutput && !has(/^__init__\.py$|\.go$/));
    for (const entry of entries) {
      const path = folder + entry.name;
      if (entry.name === ".git") continue;
      if (entry.name === ".gitignore") dependOn(`${root}/${path}`);
      const isInstalled = INSTALLED.test(entry.name);
      if (isIgnored(entry.isDirectory() ? `${path}/` : path) || (isInstalled && !git.tracks(`${path}/`))) continue;
      const kind = entry.isSymbolicLink() ? follow(path) : entry.isDirectory() ? "folder" : entry.isFile() && "file";
      if (kind === "file") {
        const said = rules.test(path);
        listing.files.push({ path, isSkipped: said ? said === "ignored" : isSkipped });
      } else if (kind === "folder") {
        const mayBeOutput = BUILD_OUTPUT.test(entry.name) && (folder === "" || has(BUILDS));
        folders.push({ folder: `${path}/`, isSkipped: isSkipped || isInstalled, isOutput: mayBeOutput });
      }
    }
    if (listing.files.length > mostFiles)
      throw new EngineFailure("too-large", `${root} has more than ${mostFiles.toLocaleString("en")} files`);
  }
  return listing;
}
