// Reads JSON files as people save them, with comments and trailing commas.
import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

const LARGEST_FILE = 1024 * 1024;

/** Settings are UTF-8. The first release also read UTF-16 and Windows-1252, so such files must keep working. */
function encodingOf(bytes: Buffer): string {
  const [first, second] = bytes;
  // JSON begins with an ASCII character, so a zero byte gives UTF-16 away even with no BOM.
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return isUtf8(bytes) ? "utf-8" : "windows-1252";
}

/** Undefined when there is no such file. */
export function readText(file: string): string | undefined {
  try {
    const stats = statSync(file);
    // A repository can put a pipe or a link to a device here, and reading that would never end.
    if (!stats.isFile()) throw new Error(`${file} is not a regular file`);
    if (stats.size > LARGEST_FILE) throw new Error(`${file} is larger than 1 MB`);
    const bytes = readFileSync(file);
    return new TextDecoder(encodingOf(bytes)).decode(bytes);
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
