// Decides what a term stands for. It is no type checker: what would take inference is unknown.
//
// A lowering has reduced each expression before a dot to a term. `bind` turns a term into values, which are
// alternatives: a declaration, an instance of one, a module, something external, or unknown.
//
// 1. A bare name is looked up outwards through its file's scopes, and then through imports (scopes.ts).
// 2. A member is looked up in what its receiver holds: in a module, or in a type and its ancestors (hierarchy.ts).
// 3. A call gives what its callee returns or constructs (calls.ts), with type arguments put in (generics.ts).
//
// Each step may load another file, and only then is that file parsed. Wherever languages differ, the file's own
// `Language` is asked. "External" and "another declaration" are proofs that a use is not of some definition;
// "unknown" is none, and ruling.ts keeps such a use as possible.
import type { Occurrence, Space } from "../facts/facts.ts";
import type { Part, Term } from "../facts/terms.ts";
import { argumentOf, chosen, instanceOfType, keywordOf, parameterOf, resultOf } from "./calls.ts";
import { type Entity, isVariable } from "./entity.ts";
import { specialise } from "./generics.ts";
import { Hierarchy } from "./hierarchy.ts";
import type { Project } from "./project.ts";
import { Scopes } from "./scopes.ts";
import type { SourceFile } from "./source-file.ts";
import {
  declared,
  distinct,
  external,
  type Instance,
  notImported,
  ofUnknownReceiver,
  spaceOf,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

const MOST_ALTERNATIVES = 24;
const DEEPEST = 200;

export class Binder {
  readonly project: Project;
  readonly scopes = new Scopes(this);
  readonly hierarchy = new Hierarchy(this);
  readonly #held = new Map<Entity, Value[]>();
  #depth = 0;

  constructor(project: Project) {
    this.project = project;
  }

  /** What a use's name stands for. Never empty, since finding nothing proves nothing. */
  bindUse(use: Occurrence, file: SourceFile): Value[] {
    const { name, scope, role, receiver, args } = use;
    const term: Term = receiver === undefined ? ["name", name, scope] : ["member", receiver, name];
    const spaces: Space[] = role === "import" ? ["value", "type", "call"] : [spaceOf(use)];
    const values = spaces.flatMap(
      (space) =>
        file.language.resolution?.ofUse(use, file, space, this) ??
        chosen(this.bind(term, file, space), args, file, this),
    );
    const known = role === "import" ? distinct(values.filter(({ is }) => is !== "unknown")) : [];
    // An unknown value that has lost the name, at a limit of the search, still stands for it.
    return (known.length > 0 ? known : values.length > 0 ? values : UNKNOWN_VALUE).map((value) =>
      value.is === "unknown" && value.name === undefined
        ? { ...value, name, because: receiver === undefined ? "undeclared" : "receiver" }
        : value,
    );
  }

  /** Like `evaluate`, but stops at a variable instead of going on to what it holds. */
  bind(term: Term | undefined, file: SourceFile, space: Space): Value[] {
    if (!term || this.#depth > DEEPEST) return UNKNOWN_VALUE;
    this.#depth++;
    try {
      const values = file.language.resolution?.ofTerm(term, file, space, this) ?? this.#bind(term, file, space);
      return values.length > MOST_ALTERNATIVES && space !== "call" && this.#depth > 1 ? UNKNOWN_VALUE : values;
    } finally {
      this.#depth--;
    }
  }

  evaluate(term: Term | undefined, file: SourceFile, space: Space = "value"): Value[] {
    const values = distinct(this.bind(term, file, space).flatMap((value) => this.contents(value, file)));
    return values.length > MOST_ALTERNATIVES ? UNKNOWN_VALUE : values;
  }

  #bind(term: Exclude<Term, 0>, file: SourceFile, space: Space): Value[] {
    const entityAt = (index: number) => file.entities[index] as Entity;
    const typeArguments = (from: number) => (term.slice(from) as Term[]).map((arg) => this.evaluate(arg, file));
    switch (term[0]) {
      case "name":
        return this.scopes.lookUp(term[1], term[2], file, space);
      case "member": {
        const [, of, name] = term;
        if (of && of[0] === "keywords") return keywordOf(of[1], name, file, this);
        const receivers = this.evaluate(of, file, space === "type" ? "type" : "value");
        return (receivers.length > 0 ? receivers : UNKNOWN_VALUE).flatMap((each) =>
          this.member(each, name, space, file),
        );
      }
      case "path":
        return this.bind(term[1], file, "type");
      case "import":
        return this.project.once(`import ${file.id} ${term[1]}`, () =>
          file.language.modules.resolve(term[1], file, this),
        );
      case "declared":
        return [declared(entityAt(term[1]))];
      case "class":
        return [{ ...declared(entityAt(term[1])), virtual: true }];
      case "this":
      case "super":
        return this.#self(entityAt(term[1]), term[0] === "super");
      case "call":
        return resultOf(term[1], term[2], file, this);
      case "typed":
      case "new": {
        const args = typeArguments(2);
        const types = this.bind(term[1], file, (term[0] === "new" && file.language.construction?.space) || "type");
        return types.flatMap((type) => instanceOfType(type, args, term[0] === "new", file, this));
      }
      case "builtin":
        return [
          { is: "external", form: "instance", name: term[1], standard: true, exact: true, args: typeArguments(2) },
        ];
      case "part":
        return this.evaluate(term[1], file).flatMap((whole) => this.part(whole, term[2], file));
      case "argument":
        return argumentOf(term[1], term[2], file, this);
      case "parameter":
        return parameterOf(term[1], term[2], term[3], file, this);
      case "keywords":
      case "resolved":
        return UNKNOWN_VALUE;
      case "wrapper":
        return this.bind(term[1], file, space);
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
    const { members } = from.language;
    if (value.is === "external" && value.receiver) return members?.heldByExternal?.(value) ?? UNKNOWN_VALUE;
    if (value.is !== "declared") return [value];
    const { entity } = value;
    if (entity.kind === "alias") return this.held(entity).map(asType);
    if (!isVariable(entity) && entity.kind !== "property") return [value];
    if (!value.receiver) return this.held(entity);
    const held = specialise(this.held(entity), value, this.hierarchy);
    // A subclass, or other code, may put another value into a field.
    if (entity.kind === "field" && !value.virtual) return held;
    return [...held.map(loosened), ...(members?.alsoHeld?.(entity, held, this) ?? [])];
  }

  /** What runs when a value is called. */
  callable(value: Value, from: SourceFile): Value[] {
    if (value.is === "external") return [value];
    return this.contents(value, from).flatMap((each) =>
      each.is === "module" ? this.moduleAsValue(each, from).flatMap((found) => this.contents(found, from)) : [each],
    );
  }

  moduleAsValue(module: Extract<Value, { is: "module" }>, from: SourceFile): Value[] {
    const found = from.language.modules.asValue?.(module, this).filter(({ is }) => is !== "module");
    return found?.length ? found : UNKNOWN_VALUE;
  }

  member(of: Value, name: string, space: Space, from: SourceFile): Value[] {
    const { members, modules } = from.language;
    const own = members?.of?.(of, name, space, this);
    if (own) return own;
    const orNotImported = (found: Value[]) => (found.length > 0 ? found : [notImported(name)]);
    switch (of.is) {
      case "unknown":
        if (of.because === "name") return [{ ...of, name }];
        // A name that nothing declares may be a module.
        return [of.because === "import" || of.because === "undeclared" ? notImported(name) : ofUnknownReceiver(name)];
      case "module":
        return orNotImported(modules.member(of, name, space, this));
      case "external":
        return [
          { ...external("name", name, of.standard), ...(of.form === "instance" ? { receiver: of } : { of: of.name }) },
        ];
      case "instance":
        return this.hierarchy.member(of, name, space, false);
      case "declared": {
        const { entity } = of;
        if (entity.kind === "module")
          return orNotImported(this.scopes.inScope(entity.file, entity.members ?? -1, name, space));
        const exact = !of.virtual && entity.kind !== "interface" && entity.kind !== "type parameter";
        const instance: Instance = { is: "instance", type: entity, args: [], exact };
        return this.hierarchy.member(instance, name, space, true);
      }
    }
  }

  /** A standard container has its items as its one type argument, or its keys and values as its two. */
  part(whole: Value, part: Part, from: SourceFile): Value[] {
    const own = from.language.members?.partOf?.(whole, part, this);
    if (own) return own;
    if (whole.is !== "external" || whole.form !== "instance" || !whole.standard || part === "inner")
      return UNKNOWN_VALUE;
    const args = whole.args ?? [];
    if (whole.name === "tuple") return (typeof part === "number" && args[part]) || UNKNOWN_VALUE;
    if (part === "key") return args.length === 2 ? (args[0] as Value[]) : [external("instance", "int", true)];
    if (args.length === 2) return part === "index" ? (args[1] as Value[]) : UNKNOWN_VALUE;
    return (args.length === 1 && args[0]) || UNKNOWN_VALUE;
  }
}

function asType(value: Value): Value {
  if (value.is === "instance") return declared(value.type);
  return value.is === "external" ? { ...value, form: "name" } : value;
}

function loosened(value: Value): Value {
  if (value.is === "instance") return value.type.kind === "object" ? value : { ...value, exact: false };
  return value.is === "declared" ? { ...value, virtual: true } : value;
}
