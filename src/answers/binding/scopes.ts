// Looks a bare name up: outwards through the scopes of its file, and from there through imports.
import type { Space } from "../facts/facts.ts";
import type { Binder } from "./binder.ts";
import type { Entity } from "./entity.ts";
import type { ScopeSearch } from "./language.ts";
import type { SourceFile } from "./source-file.ts";
import { declared, distinct, notImported, type Value } from "./values.ts";

export const isKnown = (values: Value[]) => values.some(({ is }) => is !== "unknown");

/** A scope's own names, and then the first wildcard import that has the name. */
export function ownThenFirst({ own, wildcards, through }: ScopeSearch): Value[] {
  let unseen = own;
  for (const wildcard of own.length > 0 ? [] : wildcards) {
    const found = through(wildcard);
    if (isKnown(found)) return found;
    if (found.length > 0) unseen = found;
  }
  return unseen;
}

export class Scopes {
  readonly #binder: Binder;
  readonly #following = new Set<Entity>();
  /** The scopes whose wildcard imports have been tried, by the name that is being searched for. */
  readonly #searches = new Map<string, Set<string>>();

  constructor(binder: Binder) {
    this.#binder = binder;
  }

  lookUp(name: string, from: number, file: SourceFile, space: Space): Value[] {
    const { lookup } = file.language;
    // What an inner class may inherit from a base that we cannot see into.
    let maybeInherited: Value[] = [];
    for (let scope = from; scope >= 0; scope = file.parentOf(scope)) {
      const owner = lookup.inClass && file.ownerOf(scope);
      if (lookup.inClass && owner?.members === scope && owner.kind !== "module") {
        const { values, isFinal } = lookup.inClass(owner, name, space, this.#binder, from);
        if (isFinal) return [...values, ...maybeInherited];
        if (maybeInherited.length === 0) maybeInherited = values;
        continue;
      }
      const found = this.inScope(file, scope, name, space);
      if (found.length > 0) return found;
    }
    return maybeInherited.length > 0 ? maybeInherited : lookup.undeclared(name, space, file, this.#binder);
  }

  /** What one scope declares or imports under a name. Empty if nothing. */
  inScope(file: SourceFile, scope: number, name: string, space: Space): Value[] {
    const own = this.own(file, scope, name, space);
    const wildcards = file.named(scope, "*");
    const { choose } = file.language.lookup;
    if (wildcards.length === 0 || (own.length > 0 && !choose)) return own;

    // Modules may import each other's names in a circle.
    const search = `${space} ${name}`;
    const isOutermost = !this.#searches.has(search);
    const tried = this.#searches.get(search) ?? new Set<string>();
    const key = `${scope} ${file.id}`;
    if (tried.has(key)) return own;
    this.#searches.set(search, tried.add(key));
    try {
      const through = (wildcard: Entity) => this.#through(wildcard, name, space);
      return (choose ?? ownThenFirst)({ entities: file.named(scope, name), own, wildcards, through });
    } finally {
      if (isOutermost) this.#searches.delete(search);
    }
  }

  /** Like `inScope`, without wildcard imports. */
  own(file: SourceFile, scope: number, name: string, space: Space): Value[] {
    const entities = file.named(scope, name);
    return entities.length === 0 ? [] : distinct(entities.flatMap((entity) => this.meaningOf(entity, space)));
  }

  /** What an import stands for. Any other entity stands for itself, if it is a candidate in this space. */
  meaningOf(entity: Entity, space: Space): Value[] {
    if (entity.kind === "import") return this.#follow(entity, space);
    return entity.file.language.lookup.fits?.(entity, space) === false ? [] : [declared(entity)];
  }

  #through(wildcard: Entity, name: string, space: Space): Value[] {
    const binder = this.#binder;
    const { file } = wildcard;
    const { modules } = file.language;
    return this.#guarded(wildcard, () => binder.evaluate(wildcard.value, file, "type")).flatMap((source) => {
      if (source.is === "unknown") return [notImported(name)];
      if (source.is === "external") return [];
      if (source.is !== "module") return binder.member(source, name, space, file).filter(({ is }) => is !== "unknown");
      return modules.exportsToWildcard?.(source, name, binder) === false
        ? []
        : modules.member(source, name, space, binder);
    });
  }

  /** Empty if the entity is needed to work out itself. */
  #guarded(entity: Entity, work: () => Value[]): Value[] {
    if (this.#following.has(entity)) return [];
    this.#following.add(entity);
    try {
      return work();
    } finally {
      this.#following.delete(entity);
    }
  }

  #follow(entity: Entity, space: Space): Value[] {
    const { value: term, file } = entity;
    // A default export has no name of its own, so that of the import is the best guess.
    const imported = term && term[0] === "member" && term[2] !== "default" ? term[2] : entity.name;
    const values = this.#guarded(entity, () => this.#binder.bind(term, file, space));
    if (file.language.lookup.hidesImport?.(values, space, () => this.#follow(entity, "type"))) return [];
    return values.map((value): Value => {
      if (value.is === "external" && value.name === "default") return { ...value, name: entity.name };
      if (value.is !== "unknown" || (value.because === "import" && value.name !== "default")) return value;
      return notImported(imported);
    });
  }
}
