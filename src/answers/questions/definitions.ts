// Which definitions a question is about.

import { isAbsolute } from "node:path";
import { distance } from "fastest-levenshtein";
import { relativeTo } from "../../workspace/root.ts";
import type { Binder } from "../binding/binder.ts";
import {
  type Entity,
  holderOf,
  isType,
  joined,
  type Project,
  qualifiedName,
  type SourceFile,
} from "../binding/project.ts";
import { instanceOf } from "../binding/values.ts";
import type { Definition, Location, Subject } from "../question.ts";
import { some } from "../wording.ts";

const MOST_SUGGESTIONS = 5;

export function locationOf(entity: Entity): Location {
  return { name: qualifiedName(entity), file: entity.file.path, line: entity.line };
}

export function definitionOf(entity: Entity): Definition {
  const kind = entity.kind === "function" && holderOf(entity) ? "method" : entity.kind;
  return { ...locationOf(entity), kind, signature: entity.signature ?? "" };
}

/** `Oven.bake`, `Pump::prime`, `Oven#bake`, `(*Cart).Weigh` and `bake()` are all understood. */
export function partsOf(symbol: string): string[] {
  return symbol
    .replace(/\(\)$|^@|[()*\s]/g, "")
    .split(/\.|::|\/|(?<=\w)#/)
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
    .declared(qualifiers.at(-1) ?? "")
    .filter((type) => isType(type) && isWithin(qualifiers.slice(0, -1), type));
  const members = types.flatMap((type) => binder.hierarchy.member(instanceOf(type), name, "call", false));
  return members.flatMap((value) => (value.is === "declared" && value.entity.signature ? value.entity : []));
}

/** What a name stands for that only imports and exports give. */
function renamed(name: string, binder: Binder): Entity[] {
  const values = binder.project
    .filesWith(name, "renames")
    .flatMap((file) =>
      file.entities
        .filter((entity) => entity.name === name && entity.kind === "import")
        .flatMap(({ scope }) => binder.own(file, scope, name, "value")),
    );
  return values.flatMap((value) => (value.is === "declared" && value.entity.signature ? value.entity : []));
}

function named(symbol: string, hasLine: boolean, binder: Binder): Entity[] {
  const { project } = binder;
  const parts = partsOf(symbol);
  const name = parts.at(-1) ?? "";
  const qualifiers = parts.slice(0, -1);
  const all = [symbol, name, `${name}!`, `#${name}`]
    .filter((each, at, names) => names.indexOf(each) === at)
    .flatMap((each) => project.declared(each));
  // A Java constructor is written with the name of its class.
  const constructors =
    hasLine || qualifiers.at(-1) === name ? all.flatMap(constructorsOf).filter(({ parameters }) => parameters) : [];
  const found = [...all, ...constructors].filter((entity) => entity.name === symbol || isWithin(qualifiers, entity));
  if (qualifiers.length === 0) return found.length > 0 ? found : renamed(name, binder);
  const direct = found.filter((entity) => qualifiedName(entity).split(".").at(-2) === qualifiers.at(-1));
  if (direct.length > 0) return direct;
  const fromBases = inherited(qualifiers, name, binder);
  if (fromBases.length > 0) return fromBases;
  // `silo.Weigh` is the package's function before it is a method of one of the package's types.
  const plain = found.filter((entity) => !holderOf(entity));
  return plain.length > 0 ? plain : found;
}

export function inFile<Thing extends { file: SourceFile }>(
  entities: Thing[],
  given: string,
  { root, files }: Project,
): Thing[] {
  const wanted = isAbsolute(given) ? relativeTo(root, given) : joined(given.replaceAll("\\", "/"));
  if (wanted === undefined) return [];
  const exact = entities.filter(({ file: { path } }) => wanted === "" || `${path}/`.startsWith(`${wanted}/`));
  // The end of a path will do, unless it is the whole path of another file.
  if (exact.length > 0 || isAbsolute(given) || files.has(wanted)) return exact;
  return entities.filter(({ file: { path } }) => `${path}/`.includes(`/${wanted}/`));
}

function atLine(entities: Entity[], line: number): Entity[] {
  const exact = entities.filter((entity) => entity.line === line);
  if (exact.length > 0) return exact;
  const around = entities.filter(({ span = [0, 0] }) => span[0] <= line && line <= span[1]);
  return around.filter((outer) => !around.some((inner) => inner.file === outer.file && inner.line > outer.line));
}

export interface Found {
  entities: Entity[];
  /** Why there are none. */
  notes: string[];
  /** The name has definitions, if not where the question says. */
  isDefined: boolean;
}

function nearNames(name: string, project: Project): string[] {
  const lower = name.toLowerCase();
  const most = Math.max(1, Math.min(3, Math.floor(name.length / 3) + 1));
  const scored = project.declaredNames().flatMap((other) => {
    const edits =
      Math.abs(other.length - name.length) <= most ? distance(lower, other.toLowerCase()) : Number.POSITIVE_INFINITY;
    const score =
      edits <= most
        ? edits
        : name.length > 3 && other.toLowerCase().includes(lower)
          ? most + other.length / 100
          : undefined;
    return score === undefined || other === "" ? [] : { other, score };
  });
  return scored
    .sort((a, b) => a.score - b.score)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ other }) => other);
}

const listed = (entities: Entity[]) =>
  some(entities.map((entity) => `${qualifiedName(entity)} (${entity.file.path}:${entity.line})`));

function whyNone({ symbol, file, line }: Subject, elsewhere: Entity[], project: Project): string {
  const where = [file, line === undefined ? undefined : `line ${line}`].filter(Boolean).join(", ");
  if (elsewhere.length > 0) return `${symbol} is not defined at ${where}. Defined: ${listed(elsewhere)}.`;
  const name = partsOf(symbol).at(-1) ?? "";
  const near = project.declared(name).length > 0 ? listed(project.declared(name)) : nearNames(name, project).join(", ");
  return `No definition of ${symbol} in this project.${near && ` Did you mean: ${near}?`}`;
}

export function findDefinitions(subject: Subject, binder: Binder): Found {
  const { project } = binder;
  const all = [...new Set(named(subject.symbol.trim(), subject.line !== undefined, binder))];
  let entities = subject.file === undefined ? all : inFile(all, subject.file, project);
  if (subject.line !== undefined) entities = atLine(entities, subject.line);
  // Fields, and the signatures of an overloaded function, count only where nothing else has the name.
  const main = entities.filter(({ kind, overload }) => kind !== "field" && !overload);
  const isFirst = (entity: Entity) =>
    !entities.some(
      (other) => other.index < entity.index && other.file === entity.file && binder.hierarchy.isSame(other, entity),
    );
  const isVariable = ({ kind }: Entity) => kind === "variable" || kind === "field";
  entities = (main.length > 0 ? main : entities).filter((entity) => !isVariable(entity) || isFirst(entity));
  return { entities, isDefined: all.length > 0, notes: entities.length > 0 ? [] : [whyNone(subject, all, project)] };
}
