// The truth from rustc: each function of a copy is marked `#[deprecated]`, and a warning then names it at each use.
// Each body also gets a deprecated use of its own, whose warning shows that no `cfg` has left that body out.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inCopyOf, outputOfAnyExit, trackedFiles } from "../../programs.ts";
import type { Site, Truth } from "../truth.ts";
import { functionsOf, namesOf, type RustFunction, tokensOf } from "./rust-tokens.ts";

const PROBE = "{ #[deprecated] struct Compiled; let _ = Compiled; }";
/** The second `#[deprecated]` of an item would be an error. */
const OWN_MARK = /#\[deprecated\b(?:"(?:\\[\s\S]|[^"\\])*"|[^\]"])*\]/g;
const KEY_IN_WARNING = /: (\S+\.rs:\d+:(\w+))$/;

/** Adds no line, so that line numbers stay those of the original. */
function marked(file: string, original: string): string {
  const source = original.replace(OWN_MARK, (mark) => mark.replace(/[^\n]/g, " "));
  const insertions = functionsOf(tokensOf(source)).flatMap(({ first, name, body }) => {
    const mark = { at: first.start, text: `#[deprecated(note = "${file}:${name.line}:${name.text}")] ` };
    const hasInnerAttribute = body && /^\{(\s|\/\/.*\n)*(#!|\/\/!)/.test(source.slice(body.open.start));
    return body && !hasInnerAttribute ? [mark, { at: body.open.start + 1, text: PROBE }] : [mark];
  });
  return insertions
    .sort((a, b) => b.at - a.at)
    .reduce((text, each) => text.slice(0, each.at) + each.text + text.slice(each.at), source);
}

/** The text of each warning, by the file and the byte at which its name ends. */
function warningsIn(root: string): Map<string, string[]> {
  const flags = 'build.rustflags=["--cap-lints=warn", "--force-warn=deprecated"]';
  const check = ["check", "--lib", "--tests", "--examples", "--message-format=json", "--config", flags];
  const { stdout, stderr } = outputOfAnyExit("cargo", check, root);
  const warnings = new Map<string, string[]>();
  for (const line of stdout.split("\n").filter(Boolean)) {
    const { message } = JSON.parse(line);
    if (message?.level === "error") throw new Error(`The marked copy does not compile:\n${message.rendered}`);
    if (message?.code?.code !== "deprecated") continue;
    const { file_name: file, byte_end: end } = message.spans.find((span) => span.is_primary);
    const place = `${join(file)}:${end}`;
    warnings.set(place, [...(warnings.get(place) ?? []), message.message]);
  }
  if (!stdout.includes('"success":true')) throw new Error(stderr);
  return warnings;
}

function sitesOf(file: string, source: string, warnings: Map<string, string[]>): Site[] {
  const tokens = tokensOf(source);
  const functions = functionsOf(tokens).filter(({ body }) => body);
  const isWhollyCompiled = ({ body: { open, close } }: RustFunction) =>
    warnings.has(`${file}:${open.start + 1 + PROBE.lastIndexOf(";")}`) &&
    !/#\[cfg|macro_rules!/.test(source.slice(open.start, close.start));

  return namesOf(tokens).map(({ text: name, start, line, isCall }) => {
    // What is declared inside a function inherits its mark, so the warning must be about the function itself.
    const keys = (warnings.get(`${file}:${start + name.length}`) ?? []).flatMap((warning) => {
      const [, key, marked] = KEY_IN_WARNING.exec(warning) ?? [];
      return key && new RegExp(`\\b${marked}\`: `).test(warning) ? key : [];
    });
    const around = functions.findLast(({ first, body }) => first.start <= start && start < body.close.start);
    // rustc does not warn a function of its own mark.
    const wouldWarn = around && isWhollyCompiled(around) && around.name.text !== name;
    const means = keys.length > 0 || wouldWarn ? [...new Set(keys)] : null;
    return { name, file, line, isCall, means };
  });
}

export const rustTruth = (root: string) =>
  inCopyOf(root, (copy): Truth => {
    const files = trackedFiles(root).filter((file) => file.endsWith(".rs"));
    const read = (folder: string, file: string) => readFileSync(join(folder, file), "latin1");
    for (const file of files) writeFileSync(join(copy, file), marked(file, read(root, file)), "latin1");
    const warnings = warningsIn(copy);
    const targets = files.flatMap((file) =>
      functionsOf(tokensOf(read(root, file))).map(({ name }) => ({ name: name.text, file, line: name.line })),
    );
    const names = new Set(targets.map(({ name }) => name));
    const sites = files.flatMap((file) => sitesOf(file, read(copy, file), warnings));
    return { files, targets, sites: sites.filter(({ name, means }) => names.has(name) || means?.length) };
  });
