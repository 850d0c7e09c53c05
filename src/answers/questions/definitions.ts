// Which definitions a question is about.

import { isAbsolute } from "node:path";
import { relativeTo } from "../../workspace/root.ts";
import type { Binder } from "../binding/binder.ts";
import { type Entity, holderOf, isType, isVariable, lineOf, qualifiedName } from "../binding/entity.ts";
import { joined } from "../binding/paths.ts";
import type { Project } from "../binding/project.ts";
import type { SourceFile } from "../binding/source-file.ts";
import { entitiesIn, instanceOf } from "../binding/values.ts";
import { MINIFIED } from "../languages/typescript/readers.ts";
import type { Subject } from "../question.ts";
import { some } from "../wording.ts";
import { isUnparsed } from "./mentions.ts";
import { type Link, references } from "./references.ts";
import { suggestionsFor } from "./suggestions.ts";

/** `Oven.bake`, `Pump::prime`, `Oven#bake`, `(*Cart).Weigh` and `bake()` are all understood. */
export function partsOf(symbol: string): string[] {
  return symbol
    .replace(/\(\)$|^@|[()*\s]|(?<=::|->)\$/g, "")
    .split(/\.|::|\/|\\|(?<=\w)(?:#|->)/)
    .filter((part) => part !== "" && part !== "prototype");
}

function isWithin(qualifiers: string[], entity: Entity): boolean {
  const { path, outline } = entity.file;
  const around = [
    ...path.replace(/\.[^/]*$/, "").split("/"),
    ...(outline.package?.split(".") ?? []),
    ...qualifiedName(entity).split(".").slice(0, -1),
  ];
  let from = 0;
  return qualifiers.every((qualifier) => {
    from =
      around.findIndex((part, at) => at >= from && (part === qualifier || part.replaceAll("-", "_") === qualifier)) + 1;
    return from > 0 || qualifier === "crate";
  });
}

const constructorsOf = (type: Entity) =>
  type.file.inScope(type.members ?? -1).filter(({ kind }) => kind === "constructor");

/** `Sub.method`, where `Sub` inherits it. */
function inherited(qualifiers: string[], name: string, binder: Binder): Entity[] {
  const types = binder.project
    .definitions(qualifiers.at(-1) ?? "")
    .filter((type) => isType(type) && isWithin(qualifiers.slice(0, -1), type));
  const members = types.flatMap((type) => binder.hierarchy.member(instanceOf(type), name, "call", false));
  return entitiesIn(members).filter(({ range }) => range);
}

/** What a name stands for that only an import, an export or a generated accessor gives. */
function renamed(name: string, binder: Binder): Entity[] {
  const declarations = binder.project
    .filesWith(name)
    .flatMap((file) => (file.content.isParsed ? file.entitiesNamed(name) : []));
  const meanings = declarations.flatMap((entity) => {
    if (entity.standsFor !== undefined) return entity.file.entities[entity.standsFor] ?? [];
    return entity.kind === "import" ? entitiesIn(binder.scopes.meaningOf(entity, "value")) : [];
  });
  return meanings.filter(({ range }) => range);
}

function named(symbol: string, hasLine: boolean, binder: Binder): Entity[] {
  const { project } = binder;
  const parts = partsOf(symbol);
  const name = parts.at(-1) ?? "";
  const qualifiers = parts.slice(0, -1);
  const all = [symbol, name, `${name}!`, `#${name}`]
    .filter((each, at, names) => names.indexOf(each) === at && (at > 0 || each === name || !/[(\s]/.test(each)))
    .flatMap((each) => project.definitions(each));
  // A Java constructor is written with the name of its class.
  const constructors =
    hasLine || qualifiers.at(-1) === name ? all.flatMap(constructorsOf).filter(({ parameters }) => parameters) : [];
  const found = [...all, ...constructors].filter((entity) => entity.name === symbol || isWithin(qualifiers, entity));
  if (qualifiers.length === 0)
    return found.length > 0 ? found : [...renamed(name, binder), ...project.definitions(`${name}=`)];
  const direct = found.filter((entity) => qualifiedName(entity).split(".").at(-2) === qualifiers.at(-1));
  if (direct.length > 0) return direct;
  const fromBases = inherited(qualifiers, name, binder);
  if (fromBases.length > 0) return fromBases;
  // `silo.Weigh` is the package's function before it is a method of one of the package's types.
  const plain = found.filter((entity) => !holderOf(entity));
  return plain.length > 0 ? plain : found;
}

/** A path from the root. Undefined for one that is outside the project. */
export function fromRoot(given: string, { sources, files }: Project): string | undefined {
  const path = isAbsolute(given) ? relativeTo(sources.root, given) : joined(given.replaceAll("\\", "/"));
  return path === undefined ? undefined : (files.get(path)?.path ?? path);
}

function inFile<Thing extends { file: SourceFile }>(things: Thing[], given: string, project: Project): Thing[] {
  const wanted = fromRoot(given, project);
  if (wanted === undefined) return [];
  const exact = things.filter(({ file: { path } }) => wanted === "" || `${path}/`.startsWith(`${wanted}/`));
  // The end of a path will do, unless it is the whole path of another file.
  if (exact.length > 0 || isAbsolute(given) || project.files.has(wanted)) return exact;
  return things.filter(({ file: { path } }) => `${path}/`.includes(`/${wanted}/`));
}

/** The file at a path, or the files in the folder there. */
export const filesAt = (given: string, project: Project): SourceFile[] =>
  inFile(
    project.sources.files.map((file) => ({ file })),
    given,
    project,
  ).map(({ file }) => file);

export function atLine(entities: Entity[], line: number): Entity[] {
  const exact = entities.filter((entity) => lineOf(entity) === line);
  if (exact.length > 0) return exact;
  const around = entities.filter(
    ({ file, range: [start, end] = [0, 0] }) => file.lineAt(start) <= line && line <= file.lineAt(end - 1),
  );
  return around.filter((outer) => !around.some((inner) => inner.file === outer.file && inner.at > outer.at));
}

export interface Found {
  entities: Entity[];
  /** Why there are none. */
  notes: string[];
  /** With none: whether the name has definitions elsewhere, and its hits in unparsed source, where it may be defined. */
  hasNamesakes: boolean;
  mentions: Link[];
}

const listed = (entities: Entity[]) =>
  some(entities.map((entity) => `${qualifiedName(entity)} (${entity.file.path}:${lineOf(entity)})`));

function whyNone({ symbol, file, line }: Subject, elsewhere: Entity[], project: Project): string {
  const where = [file, line === undefined ? undefined : `line ${line}`].filter(Boolean).join(", ");
  if (elsewhere.length > 0) return `${symbol} is not defined at ${where}. Defined: ${listed(elsewhere)}.`;
  const name = partsOf(symbol).at(-1) ?? "";
  if (/[/\\]|\.\w{1,4}$/.test(symbol) && filesAt(symbol, project).length > 0)
    return `${symbol} is a path, and no name. The outline question lists what is defined there.`;
  const namesakes = project.definitions(name);
  const near = namesakes.length > 0 ? listed(namesakes) : suggestionsFor(name, project).join(", ");
  return `No definition of ${symbol} in this project.${near && ` Did you mean: ${near}?`}`;
}

export function findDefinitions(subject: Subject, binder: Binder): Found {
  const { project } = binder;
  const all = [...new Set(named(subject.symbol.trim(), subject.line !== undefined, binder))];
  let entities = subject.file === undefined ? all : inFile(all, subject.file, project);
  if (subject.line !== undefined) entities = atLine(entities, subject.line);
  // The signatures of an overloaded function count only where nothing else has the name.
  const main = entities.filter(({ overload }) => !overload);
  const seen = new Set<Entity>();
  const isFirst = (entity: Entity) =>
    !seen.has(binder.hierarchy.canonical(entity)) && seen.add(binder.hierarchy.canonical(entity));
  entities = (main.length > 0 ? main : entities).filter((entity) => !isVariable(entity) || isFirst(entity));
  entities.sort((a, b) => Number(a.kind === "field") - Number(b.kind === "field"));
  if (entities.length > 0) return { entities, notes: [], hasNamesakes: false, mentions: [] };

  const word = partsOf(subject.symbol).at(-1) ?? "";
  const hasNamesakes = all.length + project.definitions(word).length > 0;
  const unparsed = references([], binder, { word }).links.filter(
    ({ hit }) => hit && isUnparsed(hit) && hit.file.unparsed !== MINIFIED,
  );
  const mentions =
    subject.file === undefined ? (hasNamesakes ? [] : unparsed) : inFile(unparsed, subject.file, project);
  const maybe = `No definition of ${subject.symbol} in the parsed source. It may be in what was searched as text.`;
  return { entities, hasNamesakes, mentions, notes: [mentions.length > 0 ? maybe : whyNone(subject, all, project)] };
}
