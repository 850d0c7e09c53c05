// The names of a file that are no definitions. Each is a reference, or a call if a bracket follows, unless a capture
// of the tags query says more.
//
// | Capture                                          | Is                                                             |
// |--------------------------------------------------|----------------------------------------------------------------|
// | `@reference.call`, `.extend`, `.write`           | A name in that role. An operator or a string may be one too.   |
// | `@reference.setter`, `.update`                   | `size` where it calls `size=`, or both that and `size`         |
// | `@reference.super`                               | A keyword that calls the inherited method of the same name     |
// | `@construct.own`, `.subclass`, `.super`, `.any`  | A word that calls the constructor of such a class              |
// | `@import`                                        | An import or an export, all of whose names only give names     |
// | `@alias` with `@original`                        | Another name that holds in this file                           |
// | `@local`, `@scope`, `@member`                    | A local variable, up to the end of the innermost such scope;   |
// |                                                  | and a name that no local hides                                 |
// | `@code`, `@template`, `@comment`                 | What a string really is: parsed code, other code, or prose     |
// | `@ignore`                                        | A word that is no use at all                                   |
import type { Builder, Name } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { outermost } from "../../facts/regions.ts";
import type { Term } from "../../facts/terms.ts";
import type { Leaf, Range, Tag, Tree } from "../../syntax/tree.ts";
import { type Definitions, namesIn } from "./tag-definitions.ts";

const ROLES: Role[] = ["call", "extend", "write"];
/** What stands before a member, a symbol or a key path. */
const AFTER_MARK = /(?:(?<!\.)\.|->)\s*$|[:\\]$/;

const rangesOf = (tags: Tag[], capture: string): Range[] =>
  tags.flatMap((tag) => (tag.has(capture) ? [tag.get(capture) as Range] : []));

/** Tells whether an offset is in one of the ranges. It must be asked in the order of the source. */
function cursorOver(ranges: Range[]): (offset: number) => boolean {
  const sorted = outermost(ranges.map(([start, end]) => ({ start, end })));
  let next = 0;
  return (offset) => {
    while ((sorted[next]?.end ?? Infinity) <= offset) next++;
    return (sorted[next]?.start ?? Infinity) <= offset;
  };
}

/** Tells where the innermost range around an offset ends. It must be asked in the order of the source. */
function innermostEnd(ranges: Range[]): (offset: number) => number {
  const waiting = ranges.toSorted((a, b) => b[0] - a[0] || a[1] - b[1]);
  const ends: number[] = [];
  return (offset) => {
    while ((waiting.at(-1)?.[0] ?? Infinity) <= offset) ends.push((waiting.pop() as Range)[1]);
    while ((ends.at(-1) ?? Infinity) <= offset) ends.pop();
    return ends.at(-1) ?? 0;
  };
}

/** The leaves, with the operators and keywords that are captured as uses. Each has the captures that start with it. */
function piecesOf({ tags, leaves }: Tree): (Leaf & { captures: string[] })[] {
  const pieces = new Map(leaves.map((leaf) => [leaf.start, { ...leaf, captures: [] as string[] }]));
  for (const [capture, [start, end]] of tags.flatMap((tag) => [...tag])) {
    const isUse = /^(?:reference|construct)\b/.test(capture);
    if (isUse && !pieces.has(start) && end > start) pieces.set(start, { kind: "name", start, end, captures: [] });
    if (isUse || /^(?:local|member|ignore|alias)$/.test(capture)) pieces.get(start)?.captures.push(capture);
  }
  return [...pieces.values()].sort((a, b) => a.start - b.start);
}

export function recordUses(
  tree: Tree,
  definitions: Definitions,
  facts: Builder,
  pattern: RegExp,
  constructorName = "",
): void {
  const { tags } = tree;
  const { source } = tree.root;
  const textOf = (range: Range | undefined) => range && namesIn(source, range, pattern).at(-1)?.text;
  const originals = new Map(tags.map((tag) => [textOf(tag.get("alias")), textOf(tag.get("original"))]));
  const [isCode, isImport, isComment] = ["code", "import", "comment"].map((each) => cursorOver(rangesOf(tags, each)));
  const endOfScope = innermostEnd(rangesOf(tags, "scope"));
  /** How far each local variable reaches, by its function's scope and its name. */
  const locals = new Map<string, number>();
  const enclosingType = () => definitions.around(({ members }) => members !== undefined);

  function construct({ start }: Name, whose: string): void {
    const type = enclosingType();
    const own: Term = whose === "own" ? ["new", ["declared", type]] : [whose === "super" ? "super" : "this", type];
    const isKnown = whose !== "any" && type >= 0 && facts.at(type).kind !== "extension";
    // Without inherited constructors, the name of the class stands for its constructor.
    if (constructorName) facts.use({ text: constructorName, start }, "call", isKnown ? own : 0);
    else if (type >= 0) facts.use({ text: facts.at(type).name, start }, "call", 0);
  }

  function callInherited(keyword: Name): void {
    const method = definitions.around(({ kind }) => kind === "function" || kind === "constructor");
    if (method < 0) return;
    if (facts.at(method).kind === "constructor") construct(keyword, "super");
    else facts.use({ text: facts.at(method).name, start: keyword.start }, "call", 0);
  }

  function isLocal({ text, start }: Name, captures: string[]): boolean {
    const key = `${facts.scope} ${text}`;
    if (captures.includes("local")) locals.set(key, Math.max(locals.get(key) ?? 0, endOfScope(start)));
    else if (captures.length > 0 || AFTER_MARK.test(source.slice(Math.max(0, start - 80), start))) return false;
    return start < (locals.get(key) ?? 0);
  }

  function use(name: Name, captures: string[]): void {
    const { text, start, end = start } = name;
    const has = (capture: string) => captures.includes(capture);
    const whose = captures.find((each) => each.startsWith("construct."))?.slice("construct.".length);
    if (whose) construct(name, whose);
    if (has("reference.super")) callInherited(name);
    if (has("reference.setter") || has("reference.update")) facts.use({ text: `${text}=`, start }, "call", 0);
    if (has("ignore") || has("alias") || has("reference.super") || has("reference.setter") || isLocal(name, captures))
      return;

    const given = ROLES.filter((role) => has(`reference.${role}`));
    const plain: Role = isImport?.(start) ? "import" : source[end] === "(" ? "call" : "reference";
    // With a receiver, no declaration of the same name can hide the use.
    for (const role of given.length > 0 ? given : [plain])
      for (const each of [text, originals.get(text) ?? ""]) facts.use({ text: each, start }, role, 0);
    const type = has("reference.extend") && constructorName ? enclosingType() : -1;
    if (type >= 0) facts.at(type).bases?.push(["typed", ["import", text]]);
  }

  for (const kind of ["comment", "template"] as const)
    for (const range of rangesOf(tags, kind)) facts.mark(range, kind);
  for (const { kind, start, end, captures } of piecesOf(tree)) {
    definitions.moveTo(start);
    const isInCode = isCode?.(start) && !/\s/.test(source.slice(start, end));
    const isText = kind === "comment" || (kind === "string" && !isInCode && captures.length === 0);
    if (isText || isComment?.(start)) continue;
    const names = namesIn(source, [start, end], pattern);
    // Of a qualified name, only the last part has the role. A list of words in a string gives it to each.
    for (const name of names)
      if (!definitions.named.has(name.start)) use(name, name === names.at(-1) || kind === "string" ? captures : []);
    facts.claimed.set(start, end);
  }
  definitions.moveTo(source.length);
}
