// Types and their relations: ancestors, subtypes, and where a member is found.
import type { Term } from "../facts/facts.ts";
import type { Binder } from "./binder.ts";
import { substitute } from "./generics.ts";
import { type Entity, holderOf, isCallable, isType, isVariable, qualifiedName, type SourceFile } from "./project.ts";
import { type Declared, external, type Instance, type Space, type Value } from "./values.ts";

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

function namesTrait([base]: Term[] = [], trait: string): boolean {
  const path = base && base[0] === "typed" ? base[1] : undefined;
  return !!path && (path[0] === "name" ? path[1] : path[2]) === trait;
}

const STUB = /\.(?:d\.[cm]?ts|pyi)$/;
const stemOf = (path: string) => path.replace(/(?:\.d)?\.\w+$/, "");

export class Hierarchy {
  readonly #binder: Binder;
  readonly #parts = new Map<Entity, Entity[]>();
  readonly #ancestors = new Map<Entity, Value[]>();
  readonly #subtypes = new Map<Entity, Entity[]>();
  readonly #breadths = new Map<Entity, number>();
  readonly #extended = new Map<Entity, Entity | undefined>();

  constructor(binder: Binder) {
    this.#binder = binder;
  }

  /** The first of the declarations that make up one thing: overload signatures, a getter and setter, two branches. */
  canonical(entity: Entity): Entity {
    if (entity.parameters || entity.kind === "object") return entity;
    const namesakes = entity.file.named(entity.scope, entity.name);
    if (namesakes.length < 2) return entity;
    return namesakes.find((other) => sortOf(other) === sortOf(entity) && other.static === entity.static) ?? entity;
  }

  /** Whether two declarations are of one thing. A `.d.ts` or `.pyi` file declares what the file beside it defines. */
  isSame(a: Entity, b: Entity): boolean {
    if (a.name !== b.name) return false;
    if (a.file === b.file) return this.canonical(a) === this.canonical(b);
    const [first, second] = [a.file.path, b.file.path];
    return (
      STUB.test(first) !== STUB.test(second) &&
      stemOf(first) === stemOf(second) &&
      qualifiedName(a) === qualifiedName(b)
    );
  }

  /** The type whose members a class, object or extension holds. Undefined if that is none of the project's. */
  typeOf(holder: Entity): Entity | undefined {
    if (holder.kind !== "extension") return this.canonical(holder);
    return cached(this.#extended, holder, undefined, () => {
      const [value] = this.#binder.held(holder);
      // A function that is assigned to one instance of a class is no method of the class.
      const isOneInstance = value?.is === "instance" && holder.file.language.dynamic && value.type.kind !== "object";
      const type =
        value?.is === "instance" && !isOneInstance ? value.type : value?.is === "declared" ? value.entity : undefined;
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
      const merged =
        type.kind === "object"
          ? [type]
          : file.named(scope, name).filter((other) => other.kind === "module" || this.canonical(other) === type);
      const hasExtensions = name !== "" && type.kind !== "type parameter" && file.language.extensions;
      const extensions = hasExtensions ? this.#binder.project.declared(name, "extension") : [];
      const own = extensions.filter(
        (extension) => extension.file.language === file.language && this.typeOf(extension) === type,
      );
      return [...merged, ...own.filter(({ bases }) => !bases), ...own.filter(({ bases }) => bases)];
    });
  }

  #basesOf(type: Entity): Value[] {
    return this.#partsOf(type).flatMap(({ bases = [], file }) =>
      bases.flatMap((base) => this.#binder.evaluate(base, file)),
    );
  }

  /** In the order in which members are looked for, without the type itself. */
  ancestors(type: Entity): Value[] {
    return cached(this.#ancestors, type, [], () => {
      const bases = this.#basesOf(type);
      const above = (base: Value) =>
        base.is === "instance" ? substitute(this.ancestors(base.type), base.type, base.args) : [];
      const isSame = (a: Value, b: Value) =>
        a === b || (a.is === "instance" && b.is === "instance" && a.type === b.type);
      if (type.file.language.embeds) {
        return [...bases, ...bases.flatMap(above)].filter(
          (value, at, all) => all.findIndex((other) => isSame(other, value)) === at,
        );
      }
      // An ancestor that two bases share comes after both, as in Python's method resolution order.
      const all = bases.flatMap((base) => [base, ...above(base)]);
      return all.filter((value, at) => all.findLastIndex((other) => isSame(other, value)) === at);
    });
  }

  descendsFrom(type: Entity, ancestor: Entity): boolean {
    return (
      type === ancestor || this.ancestors(type).some((value) => value.is === "instance" && value.type === ancestor)
    );
  }

  hasUnknownBase(type: Entity): boolean {
    return this.ancestors(type).some(({ is }) => is === "unknown");
  }

  /** The types that a file gives bases, by each base. */
  #subtypesIn(file: SourceFile): Map<Entity, { subtype: Entity }[]> {
    return this.#binder.project.once(`subtypes ${file.path}`, () => {
      const pairs = file.entities.flatMap((entity) => {
        const subtype = entity.bases && entity.kind !== "type parameter" && this.typeOf(entity);
        if (!subtype) return [];
        return this.#basesOf(subtype).flatMap((base) => (base.is === "instance" ? { base: base.type, subtype } : []));
      });
      return Map.groupBy(pairs, ({ base }) => base);
    });
  }

  #filesThatExtend({ name, file }: Entity): SourceFile[] {
    const { project } = this.#binder;
    const files = project.once(`extending ${name}`, () => {
      const renamed = project
        .filesWith(name, "isRenamed")
        .flatMap((each) => each.aliasesOf(name).filter(({ kind }) => kind === "import"));
      const names = new Set([name, ...renamed.map((each) => each.name)]);
      return [...new Set([...names].flatMap((each) => project.filesWith(each, "extends")))];
    });
    return files.filter(({ language }) => language === file.language);
  }

  #directSubtypes(type: Entity): Entity[] {
    return this.#filesThatExtend(type).flatMap(
      (file) =>
        this.#subtypesIn(file)
          .get(type)
          ?.map(({ subtype }) => subtype) ?? [],
    );
  }

  /** The types that descend from both. Only the smaller family is searched: a framework's base has thousands. */
  commonHeirs(a: Entity, b: Entity): Entity[] {
    const breadth = (type: Entity) => cached(this.#breadths, type, 0, () => this.#filesThatExtend(type).length);
    const [narrow, wide] = breadth(a) <= breadth(b) ? [a, b] : [b, a];
    return this.family(narrow).filter((type) => this.descendsFrom(type, wide));
  }

  /** The type and all that descend from it. */
  family(type: Entity): Entity[] {
    return cached(this.#subtypes, type, [type], () => {
      const found = new Set([type]);
      for (const each of found) if (each.name) for (const subtype of this.#directSubtypes(each)) found.add(subtype);
      return [...found];
    });
  }

  /** The members that a type declares itself. */
  declaredMembers(type: Entity): Entity[] {
    return this.#partsOf(type).flatMap(({ file, members }) => file.inScope(members ?? -1));
  }

  #own({ type, trait }: Instance, name: string, space: Space, wantsStatic: boolean): Declared[] {
    const found: Declared[] = [];
    for (const { file, members, bases, kind } of this.#partsOf(type)) {
      if (members === undefined || (trait && type.kind === "class" && !namesTrait(bases, trait))) continue;
      // A type's own method hides those of the interfaces that it implements.
      if (kind === "extension" && bases && found.some(({ entity }) => !holderOf(entity)?.bases)) break;
      for (const value of this.#binder.own(file, members, name, space)) if (value.is === "declared") found.push(value);
    }
    if (found.length < 2 || type.file.language.overloads) return found;
    // In Rust, a field and a method may share a name.
    const isWanted = (entity: Entity) =>
      type.file.language.dynamic ? !!entity.static === wantsStatic : (entity.kind === "field") !== wantsStatic;
    const preferred = found.filter(({ entity }) => isWanted(entity));
    return preferred.length > 0 ? preferred : found;
  }

  member(receiver: Instance, name: string, space: Space, wantsStatic: boolean): Value[] {
    const { type } = receiver;
    const { overloads, dynamic, constructorName } = type.file.language;
    const found: Declared[] = [];
    const before: Value[] = [];
    const search = (holder: Instance) => {
      for (const { entity } of this.#own(holder, name, space, wantsStatic)) {
        if (
          found.some((nearer) => nearer.holder !== holder && overloads?.overrides(nearer.entity, entity, this.#binder))
        )
          continue;
        found.push({ is: "declared", entity, receiver, holder, virtual: !receiver.exact && !receiver.super });
      }
      return found.length > 0 && !(overloads && space === "call" && name !== constructorName);
    };
    const inherits = !overloads || name !== constructorName;
    if (receiver.super || (!search(receiver) && inherits)) {
      for (const ancestor of substitute(this.ancestors(type), type, receiver.args)) {
        if (ancestor.is === "instance" && search(ancestor)) break;
        if (!inherits) break;
        // A base that we cannot see into may have the member too.
        if (ancestor.is !== "instance" && dynamic) before.push(external("name", name, false));
      }
    }
    if (found.length > 0) return [...found, ...before.slice(0, 1)];
    return [{ is: "unknown", name, because: "receiver", missingFrom: receiver }];
  }
}
