// Puts what the questions parse with into dist/grammars: tree-sitter's runtime, and the grammars that
// src/answers/syntax/grammars.json pins. As dependencies, their packages would take 380 MB and run native install
// scripts, so only the WebAssembly file and the licence are taken from each.
import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import spawn from "cross-spawn";
import { parseTar } from "nanotar";

const FOLDER = "dist/grammars";
/** The source that decides what is cached of a file. */
const EXTRACTOR = "src/answers";

/** @typedef {{ package: string, file: string, sha256: string }} Pin */
/** @type {Record<string, Pin>} */
const PINS = JSON.parse(readFileSync("src/answers/syntax/grammars.json", "utf8"));

/** @param {Uint8Array} bytes */
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
/** @param {string} name */
const fileOf = (name) => `${name}-${PINS[name]?.sha256.slice(0, 12)}.wasm.gz`;

/** The files of an npm package, from the user's own registry and npm cache. @param {string} spec */
function filesOfPackage(spec) {
  const scratch = mkdtempSync(join(tmpdir(), "pi-cgc-grammar-"));
  try {
    // Under `npm pack --dry-run`, this pack would inherit the flag and write nothing.
    const pack = ["pack", spec, "--ignore-scripts", "--dry-run=false", "--pack-destination", scratch];
    const { status, stderr, error } = spawn.sync("npm", pack, { cwd: scratch, encoding: "utf8" });
    if (status !== 0) throw new Error(`npm could not fetch the grammar ${spec}: ${error?.message ?? stderr}`);
    const [archive = ""] = readdirSync(scratch);
    return parseTar(gunzipSync(readFileSync(join(scratch, archive))));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** @param {string} spec @param {[string, Pin][]} grammars */
function fetchGrammars(spec, grammars) {
  const files = filesOfPackage(spec);
  const licence = files.find(({ name }) => /^package\/LICENSE/.test(name))?.data ?? "";
  for (const [name, pin] of grammars) {
    const bytes = files.find((file) => file.name === `package/${pin.file}`)?.data;
    if (!bytes || sha256(bytes) !== pin.sha256) throw new Error(`${spec} does not have the pinned ${pin.file}.`);
    writeFileSync(join(FOLDER, `${name}.LICENSE`), licence);
    writeFileSync(join(FOLDER, fileOf(name)), gzipSync(bytes));
  }
}

/** Part of every key in the cache of the questions, so that nothing there outlives the code and the grammars that made it. */
function extractorDigest() {
  const sources = readdirSync(EXTRACTOR, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const inputs = [...sources.sort(), join(FOLDER, "runtime.wasm")];
  return sha256(Buffer.concat(inputs.map((file) => readFileSync(file)))).slice(0, 12);
}

export function buildGrammars() {
  mkdirSync(FOLDER, { recursive: true });
  const wanted = Object.keys(PINS).map(fileOf);
  for (const name of readdirSync(FOLDER))
    if (name.endsWith(".gz") && !wanted.includes(name)) rmSync(join(FOLDER, name));
  const missing = Object.entries(PINS).filter(([name]) => !existsSync(join(FOLDER, fileOf(name))));
  for (const [spec, grammars] of Map.groupBy(missing, ([, pin]) => pin.package)) fetchGrammars(spec, grammars);
  copyFileSync(
    fileURLToPath(import.meta.resolve("web-tree-sitter/web-tree-sitter.wasm")),
    join(FOLDER, "runtime.wasm"),
  );
  writeFileSync(join(FOLDER, "extractor.txt"), extractorDigest());
}
