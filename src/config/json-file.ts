// Reads JSON files as people save them, with comments and trailing commas.
import { readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

const LARGEST_FILE = 1024 * 1024;

/** The text of a file in UTF-8, or in UTF-16 with a byte order mark. Any other encoding could only be guessed. */
function decoded(bytes: Buffer, file: string): string {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    // No JSON has a NUL, but UTF-16 without a mark and UTF-32 decode to text that is full of them.
    if (!text.includes("\0")) return text;
  } catch {
    // The same message serves.
  }
  throw new Error(`${file} is not UTF-8 text. Save it as UTF-8`);
}

/** Undefined when there is no such file. */
export function readText(file: string): string | undefined {
  try {
    const stats = statSync(file);
    // A repository can put a pipe or a link to a device here, and reading that would never end.
    if (!stats.isFile()) throw new Error(`${file} is not a regular file`);
    if (stats.size > LARGEST_FILE) throw new Error(`${file} is larger than 1 MB`);
    return decoded(readFileSync(file), file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return undefined;
    throw code ? new Error(`${file} cannot be read (${code})`) : error;
  }
}

export function parseJson(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
  const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  const position = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  throw new Error(`${file} is not valid JSON (${problem.toLowerCase()} at ${position})`);
}

/** Undefined when the file is absent or empty. Throws, naming file and cause, when it cannot be read. */
export function readJsonFile(file: string): unknown {
  return parseJson(readText(file) ?? "", file);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
