// Changes one key of a JSON file, atomically, and leaves its other keys, comments and layout as they are.
import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, type FormattingOptions, modify } from "jsonc-parser";
import { entriesOf } from "./entries.ts";
import { isObject, parseJson, readJsonFile, readText } from "./json-file.ts";
import type { LoadedSettings, Scope } from "./load.ts";
import type { Key, Value } from "./table.ts";

function replaceAtomically(file: string, text: string): void {
  const exists = existsSync(file);
  // People keep these files as links into a dotfiles folder.
  const target = exists ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}.${Date.now()}.tmp`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    // The old file may hold secrets: the draft is private until it takes over that file's mode.
    writeFileSync(draft, text, { flag: "wx", flush: true, mode: exists ? 0o600 : 0o666 });
    if (exists) chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

function layoutOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  return { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length, eol: text.includes("\r\n") ? "\r\n" : "\n" };
}

function valueAt(content: unknown, path: string[]): unknown {
  return path.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), content);
}

/** `undefined` removes the key. Throws, having changed nothing, when the file is not valid JSON. Writes UTF-8. */
export function editJsonFile(file: string, path: string[], value: unknown): void {
  const found = readText(file) ?? "";
  const content = parseJson(found, file);
  if (isDeepStrictEqual(valueAt(content, path), value)) return;

  const before = content === undefined ? `${found.trim()}\n{}\n`.trimStart() : found;
  const after = applyEdits(before, modify(before, path, value, { formattingOptions: layoutOf(before) }));
  // Of two equal keys, the edit goes to the first and readers take the last.
  if (JSON.stringify(valueAt(parseJson(after, file), path)) !== JSON.stringify(value)) {
    throw new Error(`${file} has a key of ${path.join(".")} twice; remove one`);
  }
  replaceAtomically(file, after);
}

function refuseLinkOutOfProject(file: string): void {
  const project = realpathSync(dirname(dirname(file))) + sep;
  const leaves = (path: string) => existsSync(path) && !realpathSync(path).startsWith(project);
  if (leaves(dirname(file)) || leaves(file)) throw new Error(`${file} is a link that leads out of the project`);
}

/** Sets a key in the spelling that the file already uses. `undefined` takes it out. */
export function saveSetting(files: LoadedSettings["files"], scope: Scope, key: Key, value: Value): void {
  const file = files[scope];
  if (scope === "project") refuseLinkOutOfProject(file);
  const content = readJsonFile(file) ?? {};
  if (!isObject(content)) throw new Error(`${file} does not hold a JSON object`);

  const spellings = entriesOf(content).flatMap(({ name, path }) => (name === key ? [path] : []));
  const dotted = Object.keys(content).some((name) => name.includes("."));
  if (spellings.length === 0) spellings.push(dotted ? [key] : key.split("."));
  for (const path of spellings) editJsonFile(file, path, value);
}
