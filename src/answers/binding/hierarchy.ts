// Types and their relations: ancestors, subtypes, and where a member is found.
import type { Space } from "../facts/facts.ts";
import type { Binder } from "./binder.ts";
import { type Entity, holderOf, isCallable, isType, isVariable } from "./entity.ts";
import { substitute } from "./generics.ts";
import type { SourceFile } from "./source-file.ts";
import { type Declared, type Instance, isDeclared, ofUnknownReceiver, type Value } from "./values.ts";

function cached<Result>(cache: Map<Entity, Result>, key: Entity, meanwhile: Result, compute: () => Result): Result {
  if (!cache.has(key)) {
    // A class may be its own ancestor in code that is being edited.
    cache.set(key, meanwhile);
    cache.set(key, compute());
  }
  return cache.get(key) as Result;
}

const sortOf = (entity: Entity) =>
  isCallable(entity) ? "callable" : isVariable(entity) ? "variable" : isType(entity) ? "type" : entity.kind;

export const isSameType = (a: Value, b: Value) =>
  a === b || (a.is === "instance" && b.is === "instance" && a.type === b.type);

/** An ancestor that two bases share comes after both. */
function depthFirst(bases: Value[], ancestorsOf: (base: Value) => Value[]): Value[] {
  const all = bases.flatMap((base) => [base, ...ancestorsOf(base)]);
  return all.filter((value, at) => all.findLastIndex((other) => isSameType(other, value)) === at);
}

const typeIn = (value: Value) =>
  value.is === "instance" ? value.type : value.is === "declared" ? value.entity : undefined;

export class Hierarchy {
  readonly #binder: Binder;
  readonly #parts = new Map<Entity, Entity[]>();
  readonly #ancestors = new Map<Entity, Value[]>();
  readonly #families = new Map<Entity, Entity[]>();
  readonly #extended = new Map<Entity, Entity | undefined>();
  #subtypes: Map<Entity, { subtype: Entity }[]> | undefined;

  constructor(binder: Binder) {
    this.#binder = binder;
  }

  /** The first of the declarations that make up one thing: overload signatures, a getter and setter, two branches. */
  canonical(entity: Entity): Entity {
    if (entity.parameters || entity.kind === "object") return entity;
    const first = isType(entity) && entity.file.language.members?.firstPartOf?.(entity, this.#binder);
    if (first) return first;
    const namesakes = entity.file.named(entity.scope, entity.name);
    if (namesakes.length < 2) return entity;
    return namesakes.find((other) => sortOf(other) === sortOf(entity) && other.static === entity.static) ?? entity;
  }

  /** Whether two declarations are of one thing. */
  isSame(a: Entity, b: Entity): boolean {
    if (a.name !== b.name) return false;
    if (this.canonical(a) === this.canonical(b)) return true;
    return a.file.language.modules.declareSame?.(a, b, this.#binder) ?? false;
  }

  /** The type whose members a class, object or extension holds. Undefined if that is none of the project's. */
  typeOf(holder: Entity): Entity | undefined {
    if (holder.kind !== "extension") return this.canonical(holder);
    return cached(this.#extended, holder, undefined, () => {
      const [named] = this.#binder.held(holder);
      const type = named && (holder.file.language.members?.extendedBy ?? typeIn)(named);
      return type && this.canonical(type);
    });
  }

  /** The type that has this entity as a member. */
  ownerOf(member: Entity): Entity | undefined {
    const holder = holderOf(member);
    return holder && this.typeOf(holder);
  }

  /** Every declaration that gives a type members. Those that implement an interface come last. */
  #partsOf(type: Entity): Entity[] {
    return cached(this.#parts, type, [type], () => {
      const { file, scope, name } = type;
      const namesakes = file
        .named(scope, name)
        .filter((other) => other.kind === "module" || this.canonical(other) === type);
      const merged = type.kind === "object" ? [type] : namesakes;
      const mayBeExtended = name !== "" && type.kind !== "type parameter";
      const more = (mayBeExtended && file.language.members?.extensionsOf?.(type, this.#binder)) || [];
      return [...merged, ...more.filter(({ bases }) => !bases), ...more.filter(({ bases }) => bases)];
    });
  }

  /** The extensions of a type that these files declare. */
  extensionsIn(files: SourceFile[], type: Entity): Entity[] {
    return files
      .flatMap((file) => file.entitiesNamed(type.name))
      .filter((entity) => entity.kind === "extension" && this.typeOf(entity) === type);
  }

  #basesOf(type: Entity): Value[] {
    return this.#partsOf(type).flatMap(({ bases = [], file }) =>
      bases.flatMap((base) => this.#binder.evaluate(base, file)),
    );
  }

  /** In the order in which members are looked for, without the type itself. */
  ancestors(type: Entity): Value[] {
    return cached(this.#ancestors, type, [], () => {
      const above = (base: Value) =>
        base.is === "instance" ? substitute(this.ancestors(base.type), base.type, base.args) : [];
      return (type.file.language.members?.linearise ?? depthFirst)(this.#basesOf(type), above);
    });
  }

  /** Those of its ancestors that the project declares. */
  ancestorTypes(type: Entity): Entity[] {
    return this.ancestors(type).flatMap((value) => (value.is === "instance" ? value.type : []));
  }

  descendsFrom(type: Entity, ancestor: Entity): boolean {
    return (
      type === ancestor || this.ancestors(type).some((value) => value.is === "instance" && value.type === ancestor)
    );
  }

  hasUnknownBase(type: Entity): boolean {
    return this.ancestors(type).some(({ is }) => is === "unknown");
  }

  /** Whether it has an ancestor that we cannot see into. */
  hasOutsideBase(type: Entity): boolean {
    return this.ancestors(type).some(({ is }) => is !== "instance");
  }

  /** The types that a file gives bases, by each base. */
  #subtypesIn(file: SourceFile): Map<Entity, { base: Entity; subtype: Entity }[]> {
    return this.#binder.project.once(`subtypes ${file.id}`, () => {
      const pairs = file.entities.flatMap((entity) => {
        const subtype = entity.bases && entity.kind !== "type parameter" && this.typeOf(entity);
        if (!subtype) return [];
        return this.#basesOf(subtype).flatMap((base) => (base.is === "instance" ? { base: base.type, subtype } : []));
      });
      return Map.groupBy(pairs, ({ base }) => base);
    });
  }

  /** The files that name a type as a base, also after an import has renamed it. */
  #filesThatExtend(type: Entity): SourceFile[] {
    const { name, file } = type;
    const { project } = this.#binder;
    const { family, modules } = file.language;
    const extendsName = (each: SourceFile, base: string) =>
      each.occurrences(base).some(({ role }) => role === "extend");
    const renamesIn = (each: SourceFile, base: string) =>
      each.aliasesOf(base).filter((alias) => alias.kind === "import" && alias.name !== base);
    const naming = project.codeWith(name, family);
    const renamed = naming
      .flatMap((each) => renamesIn(each, name))
      .flatMap((alias) => {
        const importers = modules.importersOf?.(alias, this.#binder);
        if (importers) return importers.filter((each) => each.entities.some(({ bases }) => bases));
        return project.codeWith(alias.name, family).filter((each) => extendsName(each, alias.name));
      });
    return [...new Set([...naming.filter((each) => extendsName(each, name)), ...renamed])];
  }

  /** For a question that parses every file anyway: it saves a search by name for each type's subtypes. */
  learnSubtypes(all: SourceFile[]): void {
    this.#subtypes ??= Map.groupBy(
      all.flatMap((file) => [...this.#subtypesIn(file).values()].flat()),
      ({ base }) => base,
    );
  }

  #directSubtypes(type: Entity): { subtype: Entity }[] {
    if (this.#subtypes) return this.#subtypes.get(type) ?? [];
    const files = this.#binder.project.once(`extending ${type.file.language.family} ${type.name}`, () =>
      this.#filesThatExtend(type),
    );
    return files.flatMap((file) => this.#subtypesIn(file).get(type) ?? []);
  }

  /** About how many files would have to be parsed to find a type's direct subtypes. */
  breadthOf({ name }: Entity): number {
    return name ? this.#binder.project.candidates(name).length : 0;
  }

  /** The types that descend from both. Only the smaller family is searched: a framework's base has thousands. */
  commonHeirs(a: Entity, b: Entity): Entity[] {
    const sizeOf = (type: Entity) => (this.#subtypes ? this.family(type).length : this.breadthOf(type));
    const [narrow, wide] = sizeOf(a) <= sizeOf(b) ? [a, b] : [b, a];
    return this.family(narrow).filter((type) => this.descendsFrom(type, wide));
  }

  /** The type and all that descend from it. */
  family(type: Entity): Entity[] {
    return cached(this.#families, type, [type], () => {
      const found = new Set([type]);
      for (const each of found) {
        if (!each.name || each.kind === "type parameter") continue;
        for (const { subtype } of this.#directSubtypes(each)) found.add(subtype);
      }
      return [...found];
    });
  }

  /** The members that a type declares itself. */
  declaredMembers(type: Entity): Entity[] {
    return this.#partsOf(type).flatMap(({ file, members }) => file.inScope(members ?? -1));
  }

  #own(holder: Instance, name: string, space: Space, isThroughType: boolean): Declared[] {
    const found = this.#partsOf(holder.type).flatMap(({ file, members }) =>
      members === undefined ? [] : this.#binder.scopes.own(file, members, name, space).filter(isDeclared),
    );
    return (found.length > 0 && holder.type.file.language.members?.prefer?.(found, holder, isThroughType)) || found;
  }

  /** `isThroughType` if the receiver is the type itself, and not one of its instances. */
  member(receiver: Instance, name: string, space: Space, isThroughType: boolean): Value[] {
    const { type } = receiver;
    const { members, construction, dispatch } = type.file.language;
    const overloads = dispatch?.overloads;
    const isConstructor = name === construction?.constructorName;
    const found: Declared[] = [];
    let unseen: Value | undefined;
    // With overloads, a base's methods of the name count too, unless they are overridden.
    const endsAt = (holder: Instance) => {
      for (const { entity } of this.#own(holder, name, space, isThroughType)) {
        if (
          found.some((nearer) => nearer.holder !== holder && overloads?.overrides(nearer.entity, entity, this.#binder))
        )
          continue;
        found.push({ is: "declared", entity, receiver, holder, virtual: !receiver.exact && !receiver.super });
      }
      return found.length > 0 && !(overloads && space === "call" && !isConstructor);
    };
    const inherits = !overloads || !isConstructor;
    if (receiver.super || (!endsAt(receiver) && inherits)) {
      for (const ancestor of substitute(this.ancestors(type), type, receiver.args)) {
        if ((ancestor.is === "instance" && endsAt(ancestor)) || !inherits) break;
        if (ancestor.is !== "instance") unseen ??= members?.fromUnseenBase?.(name);
      }
    }
    if (found.length === 0) return [{ ...ofUnknownReceiver(name), missingFrom: receiver }];
    return unseen ? [...found, unseen] : found;
  }
}
