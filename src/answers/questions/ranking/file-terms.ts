// The terms of each definition in one file, weighted by where they stand. They last as long as the file is unchanged.
import { type Entity, isCallable, isVariable, qualifiedName } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { docOf, signatureOf } from "../source.ts";
import { isFiller, termsIn } from "./terms.ts";

const WEIGHTS = { name: 8, around: 2, path: 1.5, doc: 2, signature: 1, text: 1 };
/** Of a body or a doc comment, only the start is read. A body's terms count for less as it grows past the usual. */
const [LONGEST_TEXT, USUAL_TERMS] = [6000, 60];

export interface Described {
  entity: Entity;
  nameTerms: string[];
}

export interface FileTerms {
  definitions: Described[];
  /** For each term, pairs of an index into `definitions` and the term's weight there. */
  postings: Map<string, number[]>;
  /** For each term of a name, the indexes of those definitions. */
  inNames: Map<string, number[]>;
}

/** A second declaration of a field or a signature would only repeat a row. */
export const listedIn = (file: SourceFile): Entity[] =>
  file.entities.filter(
    (entity) =>
      entity.range &&
      entity.name !== "" &&
      entity.kind !== "extension" &&
      entity.kind !== "object" &&
      entity.standsFor === undefined &&
      !(isVariable(entity) && file.named(entity.scope, entity.name).find(isVariable) !== entity) &&
      !(entity.overload && file.named(entity.scope, entity.name).some((other) => isCallable(other) && !other.overload)),
  );

function weightsOf(entity: Entity, nameTerms: string[], pathTerms: string[]): Map<string, number> {
  const weights = new Map<string, number>();
  function add(terms: string[], weight: number): void {
    const each = weight / Math.max(1, Math.sqrt(terms.length / USUAL_TERMS));
    for (const term of terms)
      if (weight === WEIGHTS.name || !isFiller(term)) weights.set(term, (weights.get(term) ?? 0) + each);
  }
  const { file, header: [, from] = [0, 0], range: [, end] = [0, 0] } = entity;
  add(nameTerms, WEIGHTS.name);
  add(termsIn(qualifiedName(entity).slice(0, -entity.name.length)), WEIGHTS.around);
  add(pathTerms, WEIGHTS.path);
  add(termsIn(docOf(entity).slice(0, LONGEST_TEXT)), WEIGHTS.doc);
  add(termsIn(signatureOf(entity).replace(entity.name, "")), WEIGHTS.signature);
  if (entity.members === undefined || isCallable(entity))
    add(termsIn(file.text.slice(from, Math.min(end, from + LONGEST_TEXT))), WEIGHTS.text);
  return weights;
}

const known = new WeakMap<SourceFile, FileTerms>();

export const hasTerms = (file: SourceFile) => known.has(file);

export function termsOfFile(file: SourceFile): FileTerms {
  const cached = known.get(file);
  if (cached) return cached;
  const terms: FileTerms = { definitions: [], postings: new Map(), inNames: new Map() };
  const pathTerms = [...new Set(termsIn(file.path.replace(/\.\w+$/, "")))];
  for (const [index, entity] of listedIn(file).entries()) {
    const nameTerms = termsIn(entity.name);
    terms.definitions.push({ entity, nameTerms });
    for (const term of nameTerms) if (!terms.inNames.get(term)?.push(index)) terms.inNames.set(term, [index]);
    for (const [term, weight] of weightsOf(entity, nameTerms, pathTerms))
      if (!terms.postings.get(term)?.push(index, weight)) terms.postings.set(term, [index, weight]);
  }
  known.set(file, terms);
  return terms;
}
