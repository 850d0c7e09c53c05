// Files that are too large to parse, or to keep the words of, are searched when a question is asked.
import { closeSync, openSync, readSync } from "node:fs";
import type { Project, SourceFile } from "../binding/project.ts";
import type { BoundUse } from "../binding/verdict.ts";
import { TOO_LARGE } from "../facts/facts.ts";

const CHUNK_BYTES = 4 * 1024 * 1024;
const WORD_BYTE = /[\w$]/;

function linesWith(word: string, path: string): number[] {
  const needle = Buffer.from(word).toString("latin1");
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const lines = new Set<number>();
  const descriptor = openSync(path, "r");
  try {
    let line = 1;
    // The end of the last chunk is read again, so that a word across two is found.
    let carried = " ";
    for (let length = 1; length > 0; ) {
      length = readSync(descriptor, chunk);
      const text = carried + (length > 0 ? chunk.toString("latin1", 0, length) : " ");
      const end = Math.max(1, text.length - needle.length);
      let counted = 1;
      const countTo = (to: number) => {
        for (; counted < to; counted++) if (text.charCodeAt(counted) === 10) line++;
      };
      for (let at = text.indexOf(needle, 1); at >= 0 && at < end; at = text.indexOf(needle, at + 1)) {
        countTo(at);
        if (!WORD_BYTE.test(`${text[at - 1]}${text[at + needle.length]}`)) lines.add(line);
      }
      countTo(end);
      carried = text.slice(end - 1);
    }
  } finally {
    closeSync(descriptor);
  }
  return [...lines];
}

function mentionsIn(file: SourceFile, name: string, root: string): BoundUse[] {
  try {
    return linesWith(name, `${root}/${file.path}`).map((line) => ({
      name,
      line,
      role: "mention",
      scope: 0,
      file,
      values: [],
    }));
  } catch {
    // It has gone since the question began.
    return [];
  }
}

export function mentionsInLargeFiles(name: string, project: Project): BoundUse[] {
  const files = project.once("large files", () =>
    [...project.files.values()].filter(({ unparsed }) => unparsed === TOO_LARGE),
  );
  return name === ""
    ? []
    : project.once(`large ${name}`, () => files.flatMap((file) => mentionsIn(file, name, project.root)));
}
