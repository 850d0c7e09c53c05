// Small projects written as one text, in which a comment at the end of a line says what the answer has for it.

import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "@jest/globals";
import { BUDGETS } from "../../machines/limits.ts";
import { Engine } from "../../src/answers/host/engine.ts";
import type { ProjectOptions } from "../../src/answers/host/messages.ts";
import type { Answer, Question } from "../../src/answers/question.ts";
import { commitAll } from "../support/edits.ts";
import { writeFiles } from "../support/sandbox.ts";

/** Each file begins with a line `--- PATH`, and is indented as that line is. */
export function filesOf(text: string): Record<string, string> {
  const indent = /^( *)--- /m.exec(text)?.[1] ?? "";
  const [, ...parts] = text.replace(new RegExp(`^${indent}`, "gm"), "").split(/^--- (.*)\n/m);
  return Object.fromEntries(parts.flatMap((path, at) => (at % 2 === 0 ? [[path, parts[at + 1]]] : [])));
}

export const rowsOf = (uses: Answer["uses"]) => uses.map(({ file, line, certainty }) => `${file}:${line} ${certainty}`);

type Options = Partial<ProjectOptions> & { budgets?: Partial<typeof BUDGETS>; usesCache?: boolean };

/** A scratch folder for all tests of a file, with one cache. */
export function useProjects() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "cgc-test-")));
  const engines: Promise<Engine>[] = [];
  let count = 0;
  afterAll(async () => {
    for (const engine of engines) (await engine).close();
    rmSync(folder, { recursive: true });
  });

  /** The engine runs in the test's own thread. `parsed` counts the files that it has had to parse. */
  function open(root: string, { budgets, usesCache = true, ...given }: Options = {}) {
    const env = { ...process.env, XDG_CACHE_HOME: join(folder, "cache") };
    const options = { root, env, maxFileBytes: 10_000_000, followLinks: false, ...given };
    const engine = Engine.start({ usesCache, budgets: { ...BUDGETS, ...budgets } });
    engines.push(engine);
    let parsed = 0;
    const run = async (task) =>
      (await engine).run(task, options, ({ phase }) => (parsed += Number(phase === "parsing")));
    const ask = (question: Question) => run(question) as Promise<Answer>;
    const callers = async (symbol: string) => rowsOf((await ask({ question: "callers", symbol })).uses);
    const warmUp = async () => [...(await engine).warmUp(options)].length;
    return {
      root,
      options,
      run,
      ask,
      callers,
      warmUp,
      parsed: () => parsed,
      close: async () => (await engine).close(),
    };
  }

  function project(content: string | Record<string, string | Buffer>, options?: Options) {
    const root = join(folder, "projects", `p${++count}`);
    writeFiles(root, typeof content === "string" ? filesOf(content) : content);
    return open(root, options);
  }

  /** A committed project, and a way to edit it: each pair replaces a text in a file. */
  function repository(content: Parameters<typeof project>[0], options?: Options) {
    const made = project(content, options);
    commitAll(made.root);
    function edit(path: string, ...pairs: [old: string, replacement: string][]): void {
      let text = readFileSync(join(made.root, path), "utf8");
      for (const [old, replacement] of pairs) {
        expect(text).toContain(old);
        text = text.replace(old, () => replacement);
      }
      writeFiles(made.root, { [path]: text });
    }
    return { ...made, edit };
  }

  return { folder, open, project, repository };
}

function marked(files: Record<string, string>, mark: RegExp) {
  return Object.entries(files).flatMap(([file, text]) =>
    text.split("\n").flatMap((row, at) => {
      const word = mark.exec(row)?.[1];
      return word ? { file, line: at + 1, word } : [];
    }),
  );
}

/**
 * One test for each example. `<- target NAME` marks the definition, and `<- sure` and `<- possible` mark its callers.
 * No other line may be in the answer.
 */
export function testCallers(examples: Record<string, string>): void {
  const { project } = useProjects();
  const cases = Object.entries(examples).map(([title, text]) => ({ title, files: filesOf(text), ...project(text) }));

  test.each(cases.map((each) => [each.title, each] as const))("%s", async (_, { files, ask, close }) => {
    const [{ file, line, word: symbol }] = marked(files, /<- target (\S+)/);
    const { definitions, uses } = await ask({ question: "callers", symbol, file, line });
    await close();
    expect(definitions).toMatchObject([{ file, line }]);
    const expected = marked(files, /<- (sure|possible)\b/).map((row) => `${row.file}:${row.line} ${row.word}`);
    expect(rowsOf(uses).sort()).toEqual(expected.sort());
  });
}
