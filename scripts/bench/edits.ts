// Every kind of edit that the benchmark times. Each is a function of the round, so that two copies of a project stay equal.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { insertAfter } from "./corpus.ts";
import { filesIn, type Place, type Project } from "./projects.ts";

export interface Edit {
  name: string;
  /** A change that must be synced before this one can be made. It is not timed. */
  prepare?(root: string): void;
  apply(root: string, round: number): void;
}

const SNIPPETS = {
  ".py": {
    call: "len",
    definition: (name: string) => `def ${name}(value):\n    return str(value)\n\n\n`,
    anImport: (round: number) => `from os.path import join as join${round}\n`,
  },
  ".ts": {
    call: "String",
    definition: (name: string) => `export function ${name}(value: number) {\n  return String(value)\n}\n\n`,
    anImport: (round: number) => `import { join as join${round} } from "node:path"\n`,
  },
};
const BRANCH_FILES = 50;

function rewrite(file: string, change: (text: string) => string): void {
  writeFileSync(file, change(readFileSync(file, "utf8")));
}

export function bodyEdit(name: string, { suffix }: Project, { file, anchor }: Place): Edit {
  const indent = anchor.slice(0, anchor.search(/\S/));
  const apply = (root: string, round: number) =>
    insertAfter(join(root, file), anchor, `${indent}${SNIPPETS[suffix].call}("${round}")`);
  return { name, apply };
}

/** All but the last two move every definition below them to another line. */
export function oneFileEdits(project: Project): Edit[] {
  const { ordinary, suffix } = project;
  const { definition, anImport } = SNIPPETS[suffix];
  const inOrdinary = (name: string, change: (text: string, round: number) => string): Edit => ({
    name,
    apply: (root, round) => rewrite(join(root, ordinary.file), (text) => change(text, round)),
  });
  const renamed = `${ordinary.definition}2`;
  let removed: Buffer | undefined;
  return [
    bodyEdit("a line in a body", project, ordinary),
    inOrdinary("a new function", (text, round) => definition(`added${round}`) + text),
    inOrdinary("a new import", (text, round) => anImport(round) + text),
    inOrdinary("a function renamed", (text) =>
      text.includes(renamed) ? text.replace(renamed, ordinary.definition) : text.replace(ordinary.definition, renamed),
    ),
    {
      name: "a file added",
      apply: (root, round) =>
        writeFileSync(join(root, dirname(ordinary.file), `new${round}${suffix}`), definition(`fresh${round}`)),
    },
    {
      name: "a file removed",
      prepare(root) {
        removed ??= readFileSync(join(root, ordinary.file));
        writeFileSync(join(root, ordinary.file), removed);
      },
      apply: (root) => rmSync(join(root, ordinary.file)),
    },
  ];
}

/** A new function at the top of each of 50 files, spread evenly over the project. */
export function branchSwitch({ suffix }: Project): Edit {
  return {
    name: `${BRANCH_FILES} files changed`,
    apply(root, round) {
      const sources = filesIn(root).filter((path) => path.endsWith(suffix));
      for (let at = 0; at < BRANCH_FILES; at++) {
        const file = join(root, sources[Math.floor((at * sources.length) / BRANCH_FILES)] ?? "");
        rewrite(file, (text) => SNIPPETS[suffix].definition(`branch${round}_${at}`) + text);
      }
    },
  };
}
