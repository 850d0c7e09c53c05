// The edges that come from text outside code: a string that names a function, a module or a template, a word in a
// template or a macro, and the signs that a test reaches the project from outside.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf, isType, keyOf } from "../../binding/entity.ts";
import { fileNameOf } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import { isDistinctive } from "../../binding/ruling.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { isTestPath } from "../test-files.ts";
import { linker, type RunBuilder } from "./builder.ts";
import { Cost } from "./graph.ts";
import { type Unit, unitsOf } from "./units.ts";
import { globalKey, memberKey } from "./uses.ts";

/** The keys of the junctions that widen a list, with what each says of a test. */
export const REQUEST = "request";
export const PROCESS = "process";
export const WIDENING = { [REQUEST]: "sends a request", [PROCESS]: "starts a process" };

const WORDS = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const LONGEST_NAME = 200;
/** A name or a path that more files than this end in says nothing. */
const MOST_NAMED_FILES = 20;
const STARTS_PROCESS =
  /\b(?:subprocess\.\w+|os\.system|pytester\.\w+|(?:spawn|exec|execFile|execa|fork)Sync|execa|spawn|execFile|exec\.Command\w*|new ProcessBuilder|Command::\w+|Process\.Start|proc_open|shell_exec)\(/g;
const SENDS_REQUEST =
  /\b(?:\w*[cC]lient|page|cy|request|requests|browser|driver|selenium|mvc|mockMvc|\w*[rR]estTemplate)\s*(?:\.|->)\s*(?:get|post|put|patch|delete|head|open|request|goto|visit|perform|exchange|\w+For(?:Object|Entity))\w*\(|\bfetch\(|\bsupertest\b|@(?:SpringBoot|WebMvc|Quarkus|Micronaut)Test\b/g;
/** A look-up of a member, or of a global, by a name that is computed. */
const OF_OWN_MEMBER = /\bgetattr\(\s*(?:self|cls)\s*,\s*[^"'\s]|\bthis\s*\[[^\]"']+\]\s*\(|\$this->[{$]/g;
const OF_OWN_GLOBAL = /\bglobals\(\)|\bsys\.modules\[__name__\]/g;

export const prefixKey = (prefix: string) => `prefix ${prefix}`;
export const reflectionKey = (of: Entity | SourceFile) => `reflection ${"path" in of ? of.path : keyOf(of)}`;

/** The starts of a name that a string may give, to be completed at run time: `visit_` of `visit_Name`, `on` of `onClick`. */
export const prefixesOf = (name: string): string[] =>
  Array.from(name.matchAll(/(?<=[^_]_)(?=.)|(?<=\p{Ll})(?=\p{Lu})/gu), ({ index }) => name.slice(0, index));

/** The files whose path ends in a name such as `mail/digest.html`, or whose module is one such as `app.urls`. */
function filesNamed(text: string, project: Project): SourceFile[] {
  const withoutEnding = (path: string) => path.replace(/(?:\/(?:__init__|__main__|index))?\.\w+$/, "");
  const byEnd = project.once("files by end", () => ({
    name: Map.groupBy(project.sources.files, ({ path }) => fileNameOf(path)),
    module: Map.groupBy(
      project.sources.files.filter(({ content }) => content.isParsed),
      ({ path }) => fileNameOf(withoutEnding(path)),
    ),
  }));
  const path = `/${text.replace(/^[./]+/, "")}`;
  const module = path.replaceAll(".", "/");
  const found = [
    ...(byEnd.name.get(fileNameOf(path)) ?? []).filter((file) => path.includes(".") && `/${file.path}`.endsWith(path)),
    ...(byEnd.module.get(fileNameOf(module)) ?? []).filter(
      (file) => module.lastIndexOf("/") > 0 && `/${withoutEnding(file.path)}`.endsWith(module),
    ),
  ];
  return found.length > MOST_NAMED_FILES ? [] : found;
}

function classAround(unit: Unit | undefined): Entity | undefined {
  if (!unit) return undefined;
  const holder = holderOf(unit.entity);
  return holder && isType(holder) ? holder : classAround(unit.outer);
}

/** Returns the files that it names. */
export function linkStrings(file: SourceFile, runs: RunBuilder, { project }: Binder): SourceFile[] {
  const { text } = file;
  const { around } = unitsOf(file);
  const link = linker(runs);
  const named: SourceFile[] = [];
  const nodeAt = (at: number) => {
    const unit = around(at);
    return unit ? runs.of(unit.entity) : runs.ofFile(file);
  };
  const toJunction = (at: number, key: string, cost: Cost = Cost.implicit, label?: string) =>
    link(nodeAt(at), runs.junction(key, label), cost, file.lineAt(at));

  function toFiles(at: number, name: string): boolean {
    const files = filesNamed(name, project);
    for (const each of files) link(nodeAt(at), runs.ofFile(each), Cost.implicit, file.lineAt(at));
    named.push(...files);
    return files.length > 0;
  }

  function inCode(start: number, end: number): void {
    for (const { 0: word, index } of text.slice(start, end).matchAll(WORDS))
      for (const key of [memberKey(word), globalKey(word)]) toJunction(start + index, key);
  }

  function inString(start: number, end: number): void {
    const content = text.slice(start, end).replace(/^\w?["'`]+|["'`]+$/g, "");
    const [, prefix] = /^(\w+?)(?:%s|\{\w*\}|\$\{.*)?$/.exec(content) ?? [];
    const isCompleted = prefix !== content || /^["'`]?\s*(?:\+|\.\s*\$)|^\$?\{/.test(text.slice(end, end + 6));
    if (prefix && (isCompleted || prefix.endsWith("_"))) toJunction(start, prefixKey(prefix));
    if (/\{[{%]/.test(content)) inCode(start, end);
    // A program may write code, and run it.
    for (const [, called = ""] of content.matchAll(/(?<![\w.])([A-Z]\w+|[a-z]+_\w+)\(/g))
      toJunction(start, globalKey(called), Cost.load);
    for (const own of file.content.isParsed ? file.named(0, content) : [])
      if (own.range) link(nodeAt(start), runs.of(own), Cost.load);
    if (content.length > LONGEST_NAME || !/^[\w$.:#@/\\-]+$/.test(content) || toFiles(start, content)) return;
    const parts = content.match(WORDS) ?? [];
    if (content.includes("/") || content.includes("-")) return;
    // `pkg.module.Class` names a module of the project, and whatever reads it may be a framework.
    const isInModule = parts.length > 2 && toFiles(start, parts.slice(0, -1).join("."));
    for (const part of parts.slice(-2)) {
      toJunction(start, memberKey(part));
      if (parts.length > 1 || isDistinctive(part) || /^\p{Lu}/u.test(part)) toJunction(start, globalKey(part));
    }
    if (isInModule && around(start)?.entity.kind === "variable")
      link(runs.ofFile(file), runs.junction(globalKey(parts.at(-1) ?? "")), Cost.implicit);
  }

  for (const { kind, start, end } of file.allRegions()) {
    if (kind === "string") inString(start, end);
    else if (kind !== "comment") inCode(start, end);
  }
  if (!file.content.isParsed) {
    for (const { 1: name = "", index } of text.matchAll(/["']([\w./-]+\.\w+)["']/g)) toFiles(index, name);
    return named;
  }
  const matches = (pattern: RegExp) => [...text.matchAll(pattern)].filter(({ index }) => !file.regionAt(index));
  for (const { index } of matches(OF_OWN_GLOBAL)) toJunction(index, reflectionKey(file));
  for (const { index } of matches(OF_OWN_MEMBER)) {
    const type = classAround(around(index));
    if (type) toJunction(index, reflectionKey(type));
  }
  if (!isTestPath(file.path)) return named;
  for (const { index } of matches(STARTS_PROCESS)) toJunction(index, PROCESS, Cost.guess, WIDENING[PROCESS]);
  for (const { index } of matches(SENDS_REQUEST)) toJunction(index, REQUEST, Cost.possible, WIDENING[REQUEST]);
  return named;
}
