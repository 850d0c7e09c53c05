// An entity is a declaration in its file. There is one object for each, so they can be compared.

import type { Declaration } from "../facts/facts.ts";
import { folderOf } from "./paths.ts";
import type { SourceFile } from "./source-file.ts";

export interface Entity extends Declaration {
  file: SourceFile;
  index: number;
}

export const isCallable = ({ kind }: Declaration) =>
  kind === "function" || kind === "method" || kind === "constructor" || kind === "property" || kind === "macro";
export const isVariable = ({ kind }: Declaration) => kind === "variable" || kind === "field" || kind === "parameter";
export const isType = ({ kind }: Declaration) =>
  kind === "class" || kind === "interface" || kind === "object" || kind === "alias" || kind === "type parameter";

/** Tells an entity from every other, as text. */
export const keyOf = ({ file, index }: Entity) => `${file.id}.${index}`;

export const lineOf = ({ file, at }: Entity) => file.lineAt(at);

/** The class, object or extension that an entity is a member of. A module is none of these. */
export function holderOf({ file, scope }: Entity): Entity | undefined {
  const owner = file.ownerOf(scope);
  return owner?.members === scope && owner.kind !== "module" ? owner : undefined;
}

/** Whether it is declared in its file or in a module, and not in a function or a class. */
export const isTopLevel = ({ file, scope }: Entity) =>
  scope === 0 || scope === file.outline.exports || file.ownerOf(scope)?.kind === "module";

/** The declarations whose code holds a scope, innermost first. */
export function ownersOf(file: SourceFile, scope: number): Entity[] {
  const owners: Entity[] = [];
  for (let owner = file.ownerOf(scope); owner; owner = file.ownerOf(owner.scope)) owners.push(owner);
  return owners;
}

/** Such as `Oven.bake`. */
export function qualifiedName(entity: Entity): string {
  const owner = entity.file.ownerOf(entity.scope);
  const outer = owner ? qualifiedName(owner) : "";
  // A constructor that has no name of its own is written with that of its class.
  if (entity.kind === "constructor" && entity.name.startsWith("<")) return `${outer}.${owner?.name}`;
  // An object literal is named after the variable that holds it.
  if (entity.kind === "object" && owner?.name === entity.name) return outer;
  return outer && entity.name ? `${outer}.${entity.name}` : outer || entity.name;
}

export function mayAccess(from: SourceFile, { confinedTo, file }: Entity): boolean {
  return !confinedTo || from === file || (confinedTo === "folder" && folderOf(from.path) === folderOf(file.path));
}
