// A project's files at one moment. Any change to a file makes a new Project, so whatever is worked out from one can be
// remembered for as long as it lasts. It does no I/O of its own: the host supplies the sources.
import { EngineFailure } from "../../../machines/engine-report.ts";
import type { Budgets } from "../../../machines/limits.ts";
import { conflictsIn } from "../facts/conflicts.ts";
import type { Entity } from "./entity.ts";
import { fileNameOf, folderOf } from "./paths.ts";
import { type SourceFile, wordOf } from "./source-file.ts";

export interface Sources {
  root: string;
  /** In the order of their paths. */
  files: SourceFile[];
  /** Each link to a file or folder of the project, with the path that it leads to. */
  links: Map<string, string>;
  /** What could hold uses of any name, and cannot be searched. */
  unsearched: { path: string; why: string }[];
  /** From the index of words, without reading: every file that has the word, and a few that do not. */
  mayHave(word: string): SourceFile[];
  /** A file that git ignores or that lies above the root, such as a generated tsconfig. Undefined if there is none. */
  readUnlisted(path: string): string | undefined;
}

function byPath({ files, links }: Sources): Map<string, SourceFile> {
  const all = new Map<string, SourceFile>();
  for (const file of files) all.set(file.path, file);
  for (const [link, target] of links) {
    const [own, folder] = [all.get(target), `${target}/`];
    const behind = own ? [own] : files.filter(({ path }) => path.startsWith(folder));
    for (const file of behind) all.set(link + file.path.slice(target.length), file);
  }
  return all;
}

export class Project {
  readonly sources: Sources;
  readonly budgets: Budgets;
  /** A file that a link leads to is here under both paths. */
  readonly files: Map<string, SourceFile>;
  /** The manifests that binding needed and could not rely on, each with the reason. */
  readonly brokenManifests = new Map<string, string>();
  readonly #remembered = new Map<string, unknown>();

  constructor(sources: Sources, budgets: Budgets) {
    this.sources = sources;
    this.budgets = budgets;
    this.files = byPath(sources);
  }

  /** Computes a thing once. The key starts with a word that is its caller's alone. */
  once<Result>(key: string, compute: () => Result): Result {
    const known = this.#remembered.get(key);
    if (known !== undefined || this.#remembered.has(key)) return known as Result;
    const result = compute();
    this.#remembered.set(key, result);
    return result;
  }

  /** What `parse` makes of a file such as package.json. Undefined if it is missing, or `parse` throws. */
  manifest<Parsed>(path: string, parse: (text: string) => Parsed): Parsed | undefined {
    return this.once(`manifest ${parse.name} ${path}`, () => {
      const text = this.files.get(path)?.text ?? this.sources.readUnlisted(path);
      const conflicted = text && conflictsIn(text);
      if (conflicted) this.brokenManifests.set(path, "merge conflict");
      try {
        return text === undefined ? undefined : parse(conflicted ? conflicted.ourSide : text);
      } catch {
        // Imports that depend on it stay unresolved, so their uses are possible.
        return undefined;
      }
    });
  }

  /** The paths of all files of this name. */
  pathsNamed(name: string): string[] {
    return this.once(`named ${name}`, () =>
      [...this.files.keys()].filter((path) => path.endsWith(name) && fileNameOf(path) === name),
    );
  }

  /** Every manifest of this name that `parse` accepts, by its folder. */
  manifestsNamed<Parsed>(name: string, parse: (text: string) => Parsed): Map<string, Parsed> {
    return this.once(`manifests ${name}`, () => {
      const parsed = this.pathsNamed(name).map((path) => [folderOf(path), this.manifest(path, parse)] as const);
      return new Map(parsed.filter((entry): entry is [string, Parsed] => entry[1] !== undefined));
    });
  }

  /** Every file that has the word, and a few that do not. It costs no reading, so it can be narrowed first. */
  candidates(word: string): SourceFile[] {
    return this.once(`candidates ${word}`, () => this.sources.mayHave(word));
  }

  #affordable(word: string, files: SourceFile[]): SourceFile[] {
    const bytes = files.reduce((sum, { content }) => sum + (content.isParsed ? content.size : 0), 0);
    if (bytes <= this.budgets.parsedBytes) return files;
    const count = files.length.toLocaleString("en");
    const most = `${this.budgets.parsedBytes / 1e6} MB`;
    throw new EngineFailure(
      "too-common",
      `${word} stands in about ${count} files, and at most ${most} are parsed for one name`,
    );
  }

  /** The files that have the word. */
  filesWith(word: string): SourceFile[] {
    return this.once(`files ${word}`, () =>
      this.#affordable(word, this.candidates(word)).filter((file) => file.has(word)),
    );
  }

  /** The parsed files of a family that have the word. A pattern that their text must match saves parsing the rest. */
  codeWith(word: string, family: string, pattern?: RegExp): SourceFile[] {
    return this.once(`code ${family} ${word} ${pattern?.source}`, () => {
      const code = this.candidates(word).filter(
        ({ language, content }) => content.isParsed && language.family === family,
      );
      return (pattern ? code : this.#affordable(word, code)).filter((file) => file.has(word, pattern));
    });
  }

  #componentsNamed(name: string): SourceFile[] {
    const byName = this.once("components", () =>
      Map.groupBy(this.sources.files, ({ language, path }) => language.modules.componentName?.(path)),
    );
    return byName.get(name) ?? [];
  }

  /** Everything of this name that a question can be about. */
  definitions(name: string): Entity[] {
    return this.once(`definitions ${name}`, () => {
      const files = new Set([...this.filesWith(wordOf(name)), ...this.#componentsNamed(name)]);
      return [...files].flatMap((file) =>
        file.content.isParsed ? file.entitiesNamed(name).filter(({ range }) => range) : [],
      );
    });
  }
}
