// Decides what a term stands for, through scopes, imports, members and declared types.
// It is no type checker: what would take flow or inference is unknown.
import type { Arguments, Occurrence, Part, Term } from "../facts/facts.ts";
import { isCapitalised, wordSet } from "../languages/language.ts";
import { specialise, substitute } from "./generics.ts";
import { Hierarchy } from "./hierarchy.ts";
import { type Entity, isCallable, isType, isVariable, type Project, type SourceFile } from "./project.ts";
import {
  type Declared,
  declared,
  type External,
  external,
  type Instance,
  instanceOf,
  notImported,
  type Space,
  spaceOf,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

const MOST_ALTERNATIVES = 24;
const DEEPEST = 200;
const WRAPPERS = wordSet("Promise PromiseLike Awaitable Future Option Result");
const TUPLE = "tuple";
/** Every Java class has these, so the search for one never goes on to an outer class. */
const OF_EVERY_OBJECT = wordSet("toString equals hashCode getClass clone");

export class Binder {
  readonly project: Project;
  readonly hierarchy = new Hierarchy(this);
  readonly #held = new Map<Entity, Value[]>();
  readonly #following = new Set<Entity>();
  /** The scopes whose wildcard imports have been tried, by the name that is being searched for. */
  readonly #searches = new Map<string, Set<string>>();
  #depth = 0;

  constructor(project: Project) {
    this.project = project;
  }

  /** What a use's name stands for. */
  bindUse({ name, scope, role, receiver, args }: Occurrence, file: SourceFile): Value[] {
    const term: Term = receiver === undefined ? ["name", name, scope] : ["member", receiver, name];
    // Java's `new A()` names a type, where its methods have names of their own.
    const isCreation = file.language.implicitThis && role === "call" && isCapitalised(name);
    const types = isCreation ? this.bind(term, file, "type") : [];
    if (types.some(({ is }) => is === "declared")) return types;
    return this.chosen(this.bind(term, file, spaceOf(role)), args, file);
  }

  /** Like `evaluate`, but stops at a variable instead of going on to what it holds. */
  bind(term: Term | undefined, file: SourceFile, space: Space): Value[] {
    if (!term || this.#depth > DEEPEST) return UNKNOWN_VALUE;
    this.#depth++;
    try {
      const values = this.#bind(term, file, space);
      return values.length > MOST_ALTERNATIVES && space !== "call" ? UNKNOWN_VALUE : values;
    } finally {
      this.#depth--;
    }
  }

  evaluate(term: Term | undefined, file: SourceFile, space: Space = "value"): Value[] {
    return distinct(this.bind(term, file, space).flatMap((value) => this.contents(value, file)));
  }

  #bind(term: Exclude<Term, 0>, file: SourceFile, space: Space): Value[] {
    const entityAt = (index: number) => file.entities[index] as Entity;
    const typeArguments = (from: number) => (term.slice(from) as Term[]).map((arg) => this.evaluate(arg, file));
    switch (term[0]) {
      case "name":
        return this.#lookUp(term[1], term[2], file, space);
      case "member": {
        const receivers = this.evaluate(term[1], file, space === "type" ? "type" : "value");
        return (receivers.length > 0 ? receivers : UNKNOWN_VALUE).flatMap((of) =>
          this.member(of, term[2], space, file),
        );
      }
      case "path":
        return this.bind(term[1], file, "type");
      case "import":
        return this.project.once(`import ${file.path} ${term[1]}`, () => file.language.module(term[1], file, this));
      case "declared":
        return [declared(entityAt(term[1]))];
      case "class":
        return [{ ...declared(entityAt(term[1])), virtual: true }];
      case "this":
      case "super":
        return this.#self(entityAt(term[1]), term[0] === "super");
      case "call":
        return this.#call(term[1], term[2], file);
      case "typed":
      case "new": {
        const args = typeArguments(2);
        const types = this.bind(term[1], file, term[0] === "new" && file.language.dynamic ? "value" : "type");
        return types.flatMap((type) => this.#instance(type, args, term[0] === "new", file));
      }
      case "builtin":
        return [
          { is: "external", form: "instance", name: term[1], standard: true, exact: true, args: typeArguments(2) },
        ];
      case "part":
        return this.evaluate(term[1], file).flatMap((whole) => this.#part(whole, term[2], file));
      case "parameter":
        return this.#parameter(term[1], term[2], term[3], file);
      case "as":
        return this.evaluate(term[1], file).map((type) =>
          type.is === "instance" ? { ...type, trait: term[2] } : type,
        );
      case "either":
        return (term.slice(1) as Term[]).flatMap((each) => this.bind(each, file, space));
    }
  }

  #self(holder: Entity, isSuper: boolean): Value[] {
    const type = this.hierarchy.typeOf(holder);
    if (type) return [{ is: "instance", type, args: [], self: true, super: isSuper }];
    return this.held(holder).map((value) => (value.is === "external" ? value : { is: "unknown" }));
  }

  #lookUp(name: string, from: number, file: SourceFile, space: Space): Value[] {
    const { language } = file;
    let fallback: Value[] | undefined;
    for (let scope = from; scope >= 0; scope = file.parentOf(scope)) {
      const owner = language.implicitThis ? file.ownerOf(scope) : undefined;
      if (owner?.members === scope) {
        const members = this.member({ is: "instance", type: owner, args: [], self: true }, name, space, file);
        if (members.some(({ is }) => is === "declared") || OF_EVERY_OBJECT.has(name))
          return [...members, ...(fallback ?? [])];
        if (space === "call" && this.hierarchy.hasUnknownBase(owner)) fallback ??= members;
        continue;
      }
      const found = this.inScope(file, scope, name, space);
      if (found.length > 0) return found;
    }
    return fallback ?? [language.undeclared(name, space)];
  }

  /** What one scope declares or imports under a name. Empty if nothing. */
  inScope(file: SourceFile, scope: number, name: string, space: Space): Value[] {
    const found = this.own(file, scope, name, space);
    if (found.length > 0) return found;
    const wildcards = file.named(scope, "*");
    if (wildcards.length === 0) return found;

    // Modules may import each other's names in a circle.
    const search = `${space} ${name}`;
    const isOutermost = !this.#searches.has(search);
    const tried = this.#searches.get(search) ?? new Set<string>();
    const key = `${scope} ${file.path}`;
    if (tried.has(key)) return found;
    this.#searches.set(search, tried.add(key));
    try {
      return this.#throughWildcards(wildcards, name, space);
    } finally {
      if (isOutermost) this.#searches.delete(search);
    }
  }

  /** Like `inScope`, without wildcard imports. */
  own(file: SourceFile, scope: number, name: string, space: Space): Value[] {
    const entities = file.named(scope, name);
    if (entities.length === 0) return [];
    return distinct(
      entities.flatMap((entity) =>
        entity.kind === "import" ? this.#follow(entity, space) : this.offer(entity, space),
      ),
    );
  }

  /** The entity, if it is a candidate in this space. */
  offer(entity: Entity, space: Space): Value[] {
    return entity.file.language.fits?.(entity, space) === false ? [] : [declared(entity)];
  }

  #throughWildcards(wildcards: Entity[], name: string, space: Space): Value[] {
    let unseen: Value[] = [];
    // In Python a later import replaces an earlier one. Elsewhere the first wins, or two are an error.
    for (const wildcard of wildcards[0]?.file.language.name === "python" ? wildcards.toReversed() : wildcards) {
      const { file } = wildcard;
      const sources = this.#guarded(wildcard, () => this.evaluate(wildcard.value, file, "type"));
      for (const source of sources) {
        if (source.is === "unknown") unseen = [notImported(name)];
        if (source.is === "unknown" || source.is === "external") continue;
        const found =
          source.is === "module"
            ? file.language.moduleMember(source, name, space, this)
            : this.member(source, name, space, file);
        if (found.some((value) => value.is !== "unknown")) return found;
        if (source.is === "module" && found.length > 0) unseen = found;
      }
    }
    return unseen;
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
    const imported = term && term[0] === "member" && term[2] !== "default" ? term[2] : entity.name;
    const values = this.#guarded(entity, () => this.bind(term, file, space));
    // Rust imports a name in whichever spaces have it, and a module is in that of types.
    if (
      file.language.traits &&
      space !== "type" &&
      values.every(({ is }) => is !== "declared") &&
      this.#follow(entity, "type").some(isModule)
    )
      return [];
    return values.flatMap((value): Value[] => {
      if (value.is === "external" && value.name === "default") return [{ ...value, name: entity.name }];
      if (value.is !== "unknown") return [value];
      return [value.because === "import" ? value : { is: "unknown", name: imported, because: "import" }];
    });
  }

  /** What a variable holds, what a function returns, or what an alias stands for. */
  held(entity: Entity): Value[] {
    const known = this.#held.get(entity);
    if (known) return known;
    // What depends on itself is unknown.
    this.#held.set(entity, UNKNOWN_VALUE);
    const values = this.evaluate(entity.value, entity.file);
    this.#held.set(entity, values);
    return values;
  }

  /** What reading a value gives: for a variable, what it holds. */
  contents(value: Value, from: SourceFile): Value[] {
    if (value.is === "external" && value.receiver) {
      return value.standard && !from.language.dynamic && !value.receiver.args?.length && from.language.embeds
        ? [external("instance", "", true)]
        : UNKNOWN_VALUE;
    }
    if (value.is !== "declared") return [value];
    const { entity } = value;
    if (entity.kind === "alias") return this.held(entity).map(asType);
    if (!isVariable(entity) && entity.kind !== "property") return [value];
    if (!value.receiver) return this.held(entity);
    const held = specialise(this.held(entity), value, this.hierarchy);
    // A subclass, or other code, may put another value into a field.
    if (entity.kind === "field" && !value.virtual) return held;
    const isPlaceholder = from.language.dynamic && held.every(({ is }) => is === "external");
    return [...held.map(loosened), ...(isPlaceholder ? this.#heldInSubclasses(entity) : [])];
  }

  /** The project's own objects that subclasses keep in a field, where its class has a list or a string. */
  #heldInSubclasses(field: Entity): Value[] {
    const owner = this.hierarchy.ownerOf(field);
    return (owner?.kind === "class" ? this.hierarchy.family(owner) : [])
      .flatMap(({ file, members }) => file.named(members ?? -1, field.name).filter(isVariable))
      .flatMap((other) => this.held(other).filter(({ is }) => is === "instance"));
  }

  member(of: Value, name: string, space: Space, from: SourceFile): Value[] {
    const unknown: Value[] = [{ is: "unknown", name, because: "receiver" }];
    switch (of.is) {
      case "unknown":
        // Where modules are no objects, a name that nothing declares may still be one.
        return of.because === "import" || (of.because === "undeclared" && !from.language.dynamic)
          ? [notImported(name)]
          : unknown;
      case "module": {
        const found = from.language.moduleMember(of, name, space, this);
        return found.length > 0 ? found : [notImported(name)];
      }
      case "external": {
        if (of.name === TUPLE && /^\d/.test(name)) return this.#part(of, Number(name), from);
        if (of.form === "instance") return [{ ...external("name", name, of.standard), receiver: of }];
        // What a dependency exports may be a proxy for one of the project's objects, as Flask's `current_app` is.
        const mayBeProxy = of.form === "name" && from.language.dynamic && !of.standard && space !== "type";
        if (mayBeProxy && !isCapitalised(of.name)) return unknown;
        return [{ ...external("name", name, of.standard), of: of.name }];
      }
      case "instance":
        return this.hierarchy.member(of, name, space, false);
      case "declared": {
        const { entity } = of;
        if (entity.kind === "module") {
          const found = this.inScope(entity.file, entity.members ?? -1, name, space);
          return found.length > 0 ? found : [notImported(name)];
        }
        const instance: Instance = {
          is: "instance",
          type: entity,
          args: [],
          exact: !of.virtual && entity.kind !== "interface" && entity.kind !== "type parameter",
        };
        if (name === "prototype" && from.language.dynamic) return [instance];
        return this.hierarchy.member(instance, name, space, true);
      }
    }
  }

  #instance(type: Value, args: Value[][], exact: boolean, from: SourceFile): Value[] {
    if (type.is === "module")
      return this.#defaultExport(type, from).flatMap((each) => this.#instance(each, args, exact, from));
    if (type.is === "external") {
      // A dependency's generic type may be a wrapper with the members of its argument.
      const mayWrap = !type.standard && args.length > 0 && !exact && !from.language.implicitThis;
      if (type.standard && from.language.transparent?.has(type.name)) return args[0] ?? UNKNOWN_VALUE;
      if (WRAPPERS.has(type.name) && type.form === "name")
        return [{ ...type, form: "instance", standard: true, args, exact }];
      if (type.form === "instance" || type.receiver || mayWrap) return UNKNOWN_VALUE;
      return [{ ...type, form: "instance", args, exact }];
    }
    if (type.is !== "declared") return UNKNOWN_VALUE;
    const { entity, virtual } = type;
    if (entity.kind === "alias") return substitute(this.held(entity), entity, args);
    if (isVariable(entity) || entity.kind === "property") {
      const held = this.contents(type, from).filter((each) => each.is !== "declared" || each.entity !== entity);
      return held.length > 0 ? held.flatMap((each) => this.#instance(each, args, exact, from)) : UNKNOWN_VALUE;
    }
    if (!isType(entity) && entity.kind !== "function") return UNKNOWN_VALUE;
    const isClassOfSelf = virtual && !type.receiver;
    return [
      { is: "instance", type: this.hierarchy.canonical(entity), args, exact: exact && !virtual, self: isClassOfSelf },
    ];
  }

  /** What `require` gives when it is called or extended. */
  #defaultExport(module: Extract<Value, { is: "module" }>, from: SourceFile): Value[] {
    const found = from.language.dynamic ? from.language.moduleMember(module, "default", "value", this) : [];
    const others = found.filter(({ is }) => is !== "module");
    return others.length > 0 ? others : UNKNOWN_VALUE;
  }

  /** What runs when a value is called. */
  callable(value: Value, from: SourceFile): Value[] {
    if (value.is === "external") return [value];
    return this.contents(value, from).flatMap((each) =>
      each.is === "module" ? this.#defaultExport(each, from).flatMap((found) => this.contents(found, from)) : [each],
    );
  }

  /** Those of a name's meanings that a call with these arguments may run. */
  chosen(values: Value[], args: Arguments | undefined, file: SourceFile): Value[] {
    const { overloads } = file.language;
    const candidates = values.filter(
      (value): value is Declared => value.is === "declared" && !!value.entity.parameters,
    );
    if (!overloads || candidates.length === 0 || !Array.isArray(args)) return values;
    const given = args.map((arg) => (candidates.length > 1 ? this.evaluate(arg, file) : UNKNOWN_VALUE));
    const kept = [
      ...values.filter((value) => !candidates.includes(value as Declared)),
      ...overloads.choose(candidates, given, this),
    ];
    if (kept.length > 0) return kept;
    const [{ entity, receiver }] = candidates as [Declared];
    return [{ is: "unknown", name: entity.name, because: "receiver", missingFrom: receiver }];
  }

  #callee(term: Term, file: SourceFile, args: Arguments | undefined): Value[] {
    return this.chosen(this.bind(term, file, "call"), args, file);
  }

  #call(callee: Term, args: Arguments | undefined, file: SourceFile): Value[] {
    const bound = this.#callee(callee, file, args);
    const overloads = bound.filter((value) => value.is === "declared" && value.entity.overload);
    const callees = (overloads.length > 0 ? overloads : bound).flatMap((value) =>
      value.is === "declared" && value.entity.kind === "alias" ? [value] : this.callable(value, file),
    );
    return callees.flatMap((value): Value[] => {
      if (value.is === "external") return this.#externalResult(value, args, file);
      if (value.is === "instance" && value.type.value) {
        return this.held(value.type).flatMap((each) =>
          each.is === "external" ? this.#externalResult(each, args, file) : UNKNOWN_VALUE,
        );
      }
      if (value.is === "unknown") return file.language.resultOfMissing?.(value) ?? UNKNOWN_VALUE;
      if (value.is !== "declared") return UNKNOWN_VALUE;
      if (isType(value.entity)) return this.#instance(value, [], value.entity.kind !== "interface", file);
      return isCallable(value.entity) ? specialise(this.held(value.entity), value, this.hierarchy) : UNKNOWN_VALUE;
    });
  }

  /** What a callback is called with, as the declaration of the function that takes it says. */
  #parameter(callee: Term, argument: number, parameter: number, file: SourceFile): Value[] {
    const { constructorName = "" } = file.language;
    const functions = this.bind(callee, file, "call")
      .flatMap((value) => this.callable(value, file))
      .flatMap((value) =>
        value.is === "declared" && value.entity.kind === "class"
          ? this.hierarchy.member(instanceOf(value.entity), constructorName, "call", false)
          : [value],
      );
    const given = functions.flatMap((value) => {
      if (value.is !== "declared") return UNKNOWN_VALUE;
      const types = this.evaluate(value.entity.callbacks?.[argument], value.entity.file);
      return specialise(types, value, this.hierarchy).flatMap(
        (type) => (type.is === "external" && type.name === "function" && type.args?.[parameter + 1]) || UNKNOWN_VALUE,
      );
    });
    return given.length > 0 ? given : UNKNOWN_VALUE;
  }

  #externalResult(callee: External, args: Arguments | undefined, file: SourceFile): Value[] {
    if (callee.form === "instance") return (callee.name === "function" && callee.args?.[0]) || UNKNOWN_VALUE;
    const given = () => (Array.isArray(args) ? args.map((arg) => this.evaluate(arg, file)) : []);
    return file.language.externalResult?.(callee, given) ?? UNKNOWN_VALUE;
  }

  #part(whole: Value, part: Part, from: SourceFile): Value[] {
    if (whole.is === "instance" && whole.type.kind === "class" && whole.type.value && from.language.embeds) {
      const underlying = substitute(this.held(whole.type), whole.type, whole.args);
      return underlying.flatMap((each) => (each.is === "external" ? this.#part(each, part, from) : UNKNOWN_VALUE));
    }
    // Awaiting what is no promise gives the thing itself.
    const itself = part === "inner" && from.language.dynamic ? [whole] : UNKNOWN_VALUE;
    // Explicit type arguments of a Go function look like a subscript.
    if (whole.is === "declared" && part === "index" && (whole.entity.generics || isType(whole.entity))) {
      return whole.entity.generics ? [whole] : UNKNOWN_VALUE;
    }
    if (whole.is === "instance")
      return this.hierarchy.member(whole, "then", "call", false).some(({ is }) => is === "declared")
        ? UNKNOWN_VALUE
        : itself;
    if (whole.is !== "external" || whole.form !== "instance" || !whole.standard) return UNKNOWN_VALUE;
    const args = whole.args ?? [];
    if (whole.name === "" && from.language.embeds) return [whole];
    if (part === "inner") return WRAPPERS.has(whole.name) ? (args[0] ?? UNKNOWN_VALUE) : itself;
    if (whole.name === TUPLE) return (typeof part === "number" && args[part]) || UNKNOWN_VALUE;
    if (part === "key") return args.length === 2 ? (args[0] as Value[]) : [external("instance", "int", true)];
    if (args.length === 2) return part === "index" ? (args[1] as Value[]) : UNKNOWN_VALUE;
    return (args.length === 1 && args[0]) || UNKNOWN_VALUE;
  }
}

const isModule = (value: Value) => value.is === "module" || (value.is === "declared" && value.entity.kind === "module");

function asType(value: Value): Value {
  if (value.is === "instance") return declared(value.type);
  return value.is === "external" ? { ...value, form: "name" } : value;
}

function loosened(value: Value): Value {
  if (value.is === "instance") return value.type.kind === "object" ? value : { ...value, exact: false };
  return value.is === "declared" ? { ...value, virtual: true } : value;
}

function isSame(a: Value, b: Value): boolean {
  if (a.is === "declared" && b.is === "declared") return a.entity === b.entity && a.receiver === b.receiver;
  if (a.is === "instance" && b.is === "instance")
    return a.type === b.type && a.exact === b.exact && !a.args.length && !b.args.length;
  if (a.is === "external" && b.is === "external")
    return a.name === b.name && a.form === b.form && !a.args?.length && !b.args?.length;
  if (a.is === "module" && b.is === "module") return a.id === b.id;
  return a.is === "unknown" && b.is === "unknown" && a.name === b.name && a.missingFrom === b.missingFrom;
}

function distinct(values: Value[]): Value[] {
  return values.length < 2
    ? values
    : values.filter((value, at) => values.findIndex((other) => other === value || isSame(other, value)) === at);
}
