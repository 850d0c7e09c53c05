// A link is one use of a definition. These find them from either end: who uses this, and what does this use.
import type { Binder } from "../binding/binder.ts";
import { bindUse, type Judge, judgeFor } from "../binding/judge.ts";
import { type Entity, holderOf, isCallable, isType, isVariable, type SourceFile } from "../binding/project.ts";
import type { Value } from "../binding/values.ts";
import { type BoundUse, SURE, UNLIKELY } from "../binding/verdict.ts";
import type { Occurrence } from "../facts/facts.ts";
import { mentionsInLargeFiles } from "./large-files.ts";

export interface Link {
  use: BoundUse;
  /** The one that it surely is, or each that it may be. */
  targets: Entity[];
  /** Why it is only possible. */
  reason?: string;
}

export interface Links {
  links: Link[];
  /** Uses that are counted and not listed: a class in annotations and before a dot, and the `UNLIKELY` ones. */
  asType: BoundUse[];
  unlikely: BoundUse[];
}

/** The function, class or variable whose code holds a use. */
export function userOf({ file, scope }: BoundUse): Entity | undefined {
  let owner = file.ownerOf(scope);
  while (owner && (!owner.signature || owner.kind === "module")) owner = file.ownerOf(owner.scope);
  return owner;
}

function isListed({ role }: Occurrence, target: Entity): boolean {
  if (role === "write") return isVariable(target) || target.kind === "property";
  // Naming an interface or an alias is all that can be done with one.
  return target.kind !== "class" || (role !== "type" && role !== "qualifier");
}

function link(use: BoundUse, judge: Judge, found: Links): void {
  const verdicts = judge(use);
  if (verdicts.length === 0) return;
  const likely = verdicts.filter(({ verdict }) => verdict !== UNLIKELY);
  const listed = likely.filter(({ target }) => isListed(use, target));
  const sure = listed.find(({ verdict }) => verdict === SURE);
  if (sure) found.links.push({ use, targets: [sure.target] });
  else if (listed[0]) found.links.push({ use, targets: listed.map(({ target }) => target), reason: listed[0].verdict });
  else if (use.role !== "write" && likely.length > 0) found.asType.push(use);
  else if (use.role === "call") found.unlikely.push(use);
}

/** Whether other files can use a name that is declared here. */
function isVisibleElsewhere({ file, scope }: Entity): boolean {
  const { exports } = file.outline;
  return scope === (exports ?? 0) || file.ownerOf(scope)?.members === scope;
}

/** Every name under which the targets may be used, with the files to look in. Undefined is all files. */
function namesOf(targets: Entity[], binder: Binder): Map<string, Set<SourceFile> | undefined> {
  const { project, hierarchy } = binder;
  const classes = targets.flatMap((target) => {
    const owner = target.kind === "constructor" && hierarchy.ownerOf(target);
    return !owner ? [] : target.parameters ? [owner] : hierarchy.family(owner);
  });
  const wanted = new Set([...targets, ...classes].map((entity) => hierarchy.canonical(entity)));
  const names = new Map<string, Set<SourceFile> | undefined>([...wanted].map(({ name }) => [name, undefined]));

  function mayLeadThere(alias: Entity, name: string): boolean {
    const { file } = alias;
    const values =
      alias.kind === "import"
        ? (["value", "type"] as const).flatMap((space) => binder.own(file, alias.scope, alias.name, space))
        : binder.held(alias);
    const leads = (value: Value) =>
      value.is === "unknown"
        ? value.name === name && name !== "default"
        : (value.is === "declared" && wanted.has(hierarchy.canonical(value.entity))) ||
          (value.is === "instance" && alias.kind === "alias" && wanted.has(value.type));
    return values.some((value) => leads(value) || binder.callable(value, file).some(leads));
  }

  const queue = [...names];
  for (const [name, within] of queue) {
    for (const file of within ?? project.filesWith(name, "aliases")) {
      for (const alias of file.aliasesOf(name)) {
        const known = names.get(alias.name);
        const isKnown = names.has(alias.name) && (!known || (known.has(file) && !isVisibleElsewhere(alias)));
        if (isKnown || !mayLeadThere(alias, name)) continue;
        const files = isVisibleElsewhere(alias) ? undefined : new Set([file]);
        names.set(alias.name, files && (known ?? new Set<SourceFile>()).add(file));
        queue.push([alias.name, files]);
      }
    }
  }
  return names;
}

const byPosition = ({ use: a }: Link, { use: b }: Link) =>
  a.file === b.file ? a.line - b.line : a.file.path < b.file.path ? -1 : 1;

/** Sure ones first, then by file and line. A line is listed once for what it uses. */
function ordered(links: Link[]): Link[] {
  const rank = ({ reason, use }: Link) => (reason ? (use.role === "mention" ? 2 : 1) : 0);
  const seen = new Set<string>();
  return links
    .sort(
      (a, b) => rank(a) - rank(b) || byPosition(a, b) || Number(b.use.role === "call") - Number(a.use.role === "call"),
    )
    .filter(({ use, targets: [target] }) => {
      const key = `${use.line} ${target?.index} ${use.file.path} ${target?.file.path}`;
      return !seen.has(key) && seen.add(key);
    });
}

/** Binds the uses of each name once, for a question that follows many functions of the same name. */
export class Uses {
  /** How many have been handed out, as a measure of the work done. */
  count = 0;
  readonly #binder: Binder;
  readonly #byName = new Map<string, BoundUse[]>();

  constructor(binder: Binder) {
    this.#binder = binder;
  }

  of(name: string, within?: Set<SourceFile>): BoundUse[] {
    const inFile = (file: SourceFile) => file.occurrences(name).map((use) => bindUse(use, file, this.#binder));
    if (within) return [...within].flatMap(inFile);
    const uses = this.#byName.get(name) ?? this.#binder.project.filesWith(name, "uses").flatMap(inFile);
    this.#byName.set(name, uses);
    this.count += uses.length;
    return uses;
  }
}

export function linksTo(targets: Entity[], binder: Binder, uses = new Uses(binder)): Links {
  const { project } = binder;
  const found: Links = { links: [], asType: [], unlikely: [] };
  const judge = judgeFor(targets, binder);
  const ownNames = new Set(
    targets.flatMap((target) => [
      target.name,
      (target.kind === "constructor" && holderOf(target)?.name) || target.name,
    ]),
  );
  for (const [name, within] of namesOf(targets, binder)) {
    const isOwn = ownNames.has(name);
    for (const use of uses.of(name, within)) {
      // The word `default` in a text says nothing.
      if (use.role !== "mention" || isOwn || name !== "default") link(use, judge, found);
    }
    if (isOwn) for (const use of mentionsInLargeFiles(name, project)) link(use, judge, found);
  }
  return { ...found, links: ordered(found.links) };
}

/** Every use of a name that has no definition, such as one of a dependency or one that was deleted. */
export function linksByName(name: string, binder: Binder): Link[] {
  const { project } = binder;
  const unbound = [...new Uses(binder).of(name), ...mentionsInLargeFiles(name, project)].filter(
    ({ values, role }) => role !== "write" && !values.some(({ is }) => is === "declared"),
  );
  return ordered(
    unbound.map((use) => ({
      use,
      targets: [],
      reason: use.role === "mention" ? `not parsed: ${use.file.unparsed}` : "by name",
    })),
  );
}

function isInside(scope: number, source: Entity): boolean {
  for (let owner = source.file.ownerOf(scope); owner; owner = source.file.ownerOf(owner.scope))
    if (owner === source) return true;
  return false;
}

/** `outside` has the calls that reach nothing in the project. */
export function linksFrom(source: Entity, binder: Binder): { links: Link[]; outside: BoundUse[] } {
  const { file } = source;
  const found: Links = { links: [], asType: [], unlikely: [] };
  const outside: BoundUse[] = [];
  const [first = 0, last = 0] = source.span ?? [];
  for (const occurrence of file.allOccurrences()) {
    const { role, line, scope, name } = occurrence;
    if (
      role === "type" ||
      role === "write" ||
      !(role === "mention" ? first <= line && line <= last : isInside(scope, source))
    )
      continue;
    const use = bindUse(occurrence, file, binder);
    const meant = use.values.flatMap((value) => [value, ...(role === "call" ? binder.callable(value, file) : [])]);
    const names = new Set([
      name,
      ...meant.flatMap((value) =>
        value.is === "declared" ? value.entity.name : (value.is === "unknown" && value.name) || [],
      ),
    ]);
    const isCode = (entity: Entity) =>
      isCallable(entity) ||
      (isType(entity) && entity.kind !== "alias") ||
      (role === "call" && entity.kind === "variable");
    const candidates = [...names].flatMap((each) => binder.project.declared(each)).filter(isCode);
    const before = found.links.length;
    // One at a time, so that a sure call of a base's method lists the overrides too.
    for (const candidate of candidates.filter(
      ({ overload }) => !overload || candidates.every((other) => other.overload),
    ))
      link(use, judgeFor([candidate], binder), found);
    if (found.links.length === before && role === "call") outside.push(use);
  }
  return { links: ordered(found.links), outside };
}
