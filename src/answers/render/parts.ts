// What the texts of all answers are made of.
import type { Location, Use } from "../question.ts";

/** Where the text is read, which decides how it names an option. */
export type Surface = "shell" | "mcp";

export const at = ({ file, line }: Pick<Location, "file" | "line">) => `${file}:${line}`;
export const option = (surface: Surface, name: string) => (surface === "shell" ? `--${name}` : name);
export const words = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join(" ");

export function grouped<Row>(rows: Row[], key: (row: Row) => string): [string, Row[]][] {
  return [...Map.groupBy(rows, key)];
}

/** Rows that read the same share a line: `7,9 morning`. */
export function byFile<Row extends Pick<Use, "file" | "line">>(rows: Row[], describe: (row: Row) => string): string[] {
  return grouped(rows, ({ file }) => file).flatMap(([file, within]) => [
    file,
    ...grouped(within, describe).map(([text, same]) => `  ${same.map(({ line }) => line).join(",")} ${text}`.trimEnd()),
  ]);
}

export function sections<Row extends Pick<Use, "file" | "line">>(
  rows: Row[],
  title: (row: Row) => string,
  describe: (row: Row) => string,
): string[] {
  return grouped(rows, title).flatMap(([text, within]) => [`${text}:`, ...byFile(within, describe)]);
}

export const bytesOf = (lines: string[]) => new TextEncoder().encode(lines.join("\n")).length;

/** The lines of as many of the first rows as fit a budget, and how many rows those are. */
export function within<Row>(budget: number, rows: Row[], linesOf: (rows: Row[]) => string[]): [string[], number] {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (bytesOf(linesOf(rows.slice(0, middle))) <= budget) low = middle;
    else high = middle - 1;
  }
  return [linesOf(rows.slice(0, low)), low];
}
