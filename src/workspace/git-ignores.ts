// What git ignores under a root: every `.gitignore`, `info/exclude` and the user's global file, less what git tracks.
// Paths are relative to the root, with forward slashes, and a folder's ends in a slash.
import { type Dirent, existsSync } from "node:fs";
import { join } from "node:path";
import ignore from "ignore";
import { bytesOf, type GitRepository, gitRepositoryAt } from "./git-repository.ts";
import { refuseIfTooLarge } from "./ignore-files.ts";
import { isLink } from "./links.ts";
import { prefilter } from "./patterns.ts";
import { foldersUpToGit, relativeTo } from "./root.ts";

type Matcher = (pathFromTop: string) => boolean;

/** The rules that hold in one folder. */
interface Scope {
  repository: GitRepository;
  /** Turns a path from the root into one from the top of the repository. */
  fromTop(path: string): string;
  /** All rules from the top down to this folder, as if they stood in one file at the top. */
  rules: string;
  matcher: Matcher | undefined;
  inWorktree: boolean;
}

const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);

/** The rules of an ignore file in `folder`, rewritten to mean the same at the top of the repository. */
function rulesIn(file: string, folder: string): string {
  refuseIfTooLarge(file);
  const prefix = `/${folder.replace(/[\\*?[\]]/g, "\\$&").replace(/[\r\n]/g, "?")}`;
  const lines = new TextDecoder().decode(bytesOf(file)).split(/\r?\n/);
  const rewritten = lines.flatMap((line) => {
    const [, negation, pattern = ""] = /^(!?)(.*)$/s.exec(line) ?? [];
    if (line.startsWith("#") || /^\/* *$/.test(pattern)) return [];
    if (folder === "") return `${line}\n`;
    const anchored = pattern.trimEnd().slice(0, -1).includes("/");
    return `${negation}${prefix}${anchored ? pattern.replace(/^\//, "") : `**/${pattern}`}\n`;
  });
  return rewritten.join("");
}

/** git does not follow a link at a `.gitignore`, though it does at `info/exclude` and the user's global file. */
function gitignoreRules(folder: string, fromTop: string): string {
  const file = join(folder, ".gitignore");
  return isLink(file) ? "" : rulesIn(file, fromTop);
}

function matcherOf(rules: string, { ignoresCase }: GitRepository): Matcher {
  const library = ignore({ ignoreCase: ignoresCase, allowRelativePaths: true }).add(rules);
  const excluding = rules.split("\n").filter((line) => line !== "" && !line.startsWith("!"));
  const mayMatch = prefilter(excluding.map((line) => line.trimEnd()));
  return (path) => mayMatch.test(path) && library.ignores(path);
}

/** Reads each ignore file once, when it is first needed. Make a new one for each walk. */
export class GitIgnores {
  readonly #root: string;
  readonly #scopes = new Map<string, Scope>();
  /** By their rules, and whether letter case counts. A matcher remembers its answers, which makes the next walk cheap. */
  readonly #matchers = new Map<string, Matcher>();
  readonly #earlierMatchers: Map<string, Matcher> | undefined;
  /** The ignore files outside the folders of a walk, for a watcher. */
  readonly excludeFiles: string[] = [];

  constructor(root: string, earlier?: GitIgnores) {
    this.#root = root;
    this.#earlierMatchers = earlier ? earlier.#matchers : undefined;
    this.#scopes.set("", this.#rootScope());
  }

  #extended(scope: Scope, more: string): Scope {
    if (more === "") return scope;
    const rules = scope.rules + more;
    const key = `${scope.repository.ignoresCase}\n${rules}`;
    const matcher = this.#matchers.get(key) ?? this.#earlierMatchers?.get(key) ?? matcherOf(rules, scope.repository);
    this.#matchers.set(key, matcher);
    return { ...scope, rules, matcher };
  }

  #topScope(repository: GitRepository, fromTop: Scope["fromTop"]): Scope {
    this.excludeFiles.push(...repository.excludeFiles.filter((file) => existsSync(file)));
    const rules = repository.excludeFiles.map((file) => rulesIn(file, "")).join("");
    return this.#extended({ repository, fromTop, rules: "", matcher: undefined, inWorktree: false }, rules);
  }

  #rootScope(): Scope {
    const [top = this.#root, ...below] = foldersUpToGit(this.#root).reverse();
    const fromTop = (folder: string) => (folder === top ? "" : `${relativeTo(top, folder)}/`);
    const rulesOf = (folder: string) => gitignoreRules(folder, fromTop(folder));
    const root = fromTop(this.#root);
    const above = this.#topScope(gitRepositoryAt(top), (path) => root + path);
    const all = this.#extended(above, [top, ...below].map(rulesOf).join(""));
    // Whoever indexes a folder that git ignores wants its files, so the rules above it do not count.
    return root && all.matcher?.(root)
      ? this.#extended({ ...above, rules: "", matcher: undefined }, rulesOf(this.#root))
      : all;
  }

  #scopeOf(folder: string, has = (name: string) => existsSync(join(this.#root, folder, name))): Scope {
    let scope = this.#scopes.get(folder);
    if (scope) return scope;
    scope = this.#scopeOf(parentOf(folder));
    if (!scope.inWorktree && has(".git")) {
      const repository = gitRepositoryAt(join(this.#root, folder));
      // A submodule or an inner clone is part of the project, under its own rules.
      scope = repository.isWorktree
        ? { ...scope, inWorktree: true }
        : this.#topScope(repository, (path) => path.slice(folder.length));
    }
    if (!scope.inWorktree && has(".gitignore")) {
      scope = this.#extended(scope, gitignoreRules(join(this.#root, folder), scope.fromTop(folder)));
    }
    this.#scopes.set(folder, scope);
    return scope;
  }

  /** Optional: a walk that has listed a folder anyway saves two system calls for it. Returns all that counts there. */
  listed(folder: string, entries: Dirent[]): string[] {
    const { rules, repository, inWorktree } = this.#scopeOf(folder, (name) => entries.some((e) => e.name === name));
    return [rules, repository.version, `${inWorktree}`];
  }

  /** Whether the path lies inside another worktree, which is never part of this project. */
  inWorktree(path: string): boolean {
    return this.#scopeOf(parentOf(path)).inWorktree;
  }

  tracks(path: string): boolean {
    const { fromTop, repository } = this.#scopeOf(parentOf(path));
    return repository.tracks(fromTop(path));
  }

  /** True inside another worktree too. */
  ignores(path: string): boolean {
    const { inWorktree, matcher, fromTop, repository } = this.#scopeOf(parentOf(path));
    return inWorktree || (matcher?.(fromTop(path)) === true && !repository.tracks(fromTop(path)));
  }
}
