// What a language must supply for its names to be bound, in five parts: lookup, modules, members, construction and
// dispatch. The binder names no language, and asks these wherever languages differ. All but three are optional.
// docs/binding.md explains the algorithm.
import type { Occurrence, Space } from "../facts/facts.ts";
import type { Part, Term } from "../facts/terms.ts";
import type { Binder } from "./binder.ts";
import type { Entity } from "./entity.ts";
import type { BoundUse, Ruling } from "./ruling.ts";
import type { SourceFile } from "./source-file.ts";
import type { Declared, External, Instance, Module, Unknown, Value } from "./values.ts";

/** One scope's search for a name. */
export interface ScopeSearch {
  /** What the scope declares or imports under the name, and what those stand for. */
  entities: Entity[];
  own: Value[];
  /** Its wildcard imports, in the order of the source. */
  wildcards: Entity[];
  /** What one of them brings in under the name. Only unknown values, if that cannot be told. */
  through(wildcard: Entity): Value[];
}

/** From a bare name to a declaration. */
export interface Lookup {
  /** What a name that no scope declares stands for. */
  undeclared(name: string, space: Space, from: SourceFile, binder: Binder): Value[];
  /** Whether a declaration is a candidate for a name in this space. */
  fits?(entity: Entity, space: Space): boolean;
  /** Where a bare name inside a class may be a member: what it finds, and whether the search ends there. */
  inClass?(type: Entity, name: string, space: Space, binder: Binder): { values: Value[]; isFinal: boolean };
  /** How a scope's own names and its wildcard imports rank. By default its own win, and then the first import. */
  choose?(search: ScopeSearch): Value[];
  /** Whether an import gives its name no meaning in this space, although it is found there. */
  hidesImport?(found: Value[], space: Space, asType: () => Value[]): boolean;
  /** Whether a use means the same in any case of its letters. `spellings` must lead the search to its file. */
  ignoresCase?(use: Occurrence): boolean;
  /** Whether a name that nothing declares or imports may be the target. By default, if that is at the top level. */
  mayBeGlobal?(target: Entity, binder: Binder): boolean;
  /** Whether a use that could not be bound has the form and the access to reach the target. */
  mayReach?(use: Occurrence, from: SourceFile, target: Entity): boolean;
  /** The other words that a use of the target may be written as, such as `seed-packet` for `SeedPacket`. */
  spellings?(target: Entity): string[];
  /** The other names that uses of the target have in some files, such as `size` for another language's `getSize`. */
  otherNames?(target: Entity, binder: Binder): { name: string; files: SourceFile[] }[];
  /** A pattern that a file must match to define a function or class of this name. It only saves parsing. */
  definitionPattern?(name: string): RegExp;
}

/** From an import to a file, a folder or a package. */
export interface Modules {
  /** What an import's specifier stands for. Unknown if that cannot be told; external only by a proof. */
  resolve(specifier: string, from: SourceFile, binder: Binder): Value[];
  /** Empty if the module has no such member. */
  member(module: Module, name: string, space: Space, binder: Binder): Value[];
  /** Whether a wildcard import of the module brings in this member. By default, it does. */
  exportsToWildcard?(module: Module, name: string, binder: Binder): boolean;
  /** What a module stands for when it is called or extended. */
  asValue?(module: Module, binder: Binder): Value[];
  /** The files that may use an export whose name is not written where it is used. Undefined for any other. */
  importersOf?(exported: Entity, binder: Binder): SourceFile[] | undefined;
  /** Whether two declarations of one name in different files are of one thing, as a stub and its source are. */
  declareSame?(a: Entity, b: Entity, binder: Binder): boolean;
  /** Whether a module makes up the members that it does not declare. */
  mayHaveMore?(module: SourceFile): boolean;
  /** The name of the component that a file is, if it is one. */
  componentName?(path: string): string | undefined;
}

/** From a receiver to what stands after its dot. */
export interface Members {
  /** Comes before the binder's own rules. Undefined leaves the receiver to those. */
  of?(receiver: Value, name: string, space: Space, binder: Binder): Value[] | undefined;
  /** The same for an item, a key or what is awaited. */
  partOf?(whole: Value, part: Part, binder: Binder): Value[] | undefined;
  /** What reading a member of an external instance gives. */
  heldByExternal?(member: External): Value[] | undefined;
  /** What else a field may hold when it is read through a receiver that may be of a subclass. */
  alsoHeld?(field: Entity, held: Value[], binder: Binder): Value[];
  /** The declarations outside a type's own that give it members: extensions, or the other parts of a partial class. */
  extensionsOf?(type: Entity, binder: Binder): Entity[];
  /** The first of a type's parts, in any file. By default, namesakes in one scope are the parts of one type. */
  firstPartOf?(type: Entity, binder: Binder): Entity;
  /** The type that an extension gives members to, given what it names. By default, that value's type. */
  extendedBy?(named: Value): Entity | undefined;
  /** The order in which ancestors are searched. By default depth first, with a shared one after all that share it. */
  linearise?(bases: Value[], ancestorsOf: (base: Value) => Value[]): Value[];
  /** Which of a type's own members of one name are meant, through the type itself or through an instance. */
  prefer?(found: Declared[], receiver: Instance, isThroughType: boolean): Declared[];
  /** What a base that we cannot see into, and that is searched before the member's own type, may give instead. */
  fromUnseenBase?(name: string): Value;
  /** Whether a receiver may have the target as a member, although neither its type nor its bases declare one. */
  mayHaveMore?(receiver: Instance, target: Entity, binder: Binder): boolean;
  /** Whether a type answers for the members that it does not declare, as Python's `__getattr__` does. */
  makesUpMembers?(type: Entity, binder: Binder): boolean;
  /** Whether a member of an unknown receiver may be this target, which is no member of anything. */
  mayBeAttached?(target: Entity, use: Occurrence, binder: Binder): Ruling;
}

/** `isSure` if the compiler, or the run, refuses such a call. */
export interface Misfit {
  problem: string;
  isSure: boolean;
}

/** From a call or a type to the value that it gives. */
export interface Construction {
  /** The name under which a class declares its constructors. */
  constructorName?: string;
  /** Where the name after `new` is looked up. By default, among types. */
  space?: Space;
  /** A value of an external type with these type arguments. By default, an instance of it. */
  instanceOfExternal?(type: External, args: Value[][], exact: boolean): Value[] | undefined;
  /** What a call of something external returns, if that is known. */
  externalResult?(callee: External, args: () => Value[][]): Value[] | undefined;
  /** What a method returns that a known type has without declaring it, such as a derived `clone`. */
  resultOfMissing?(method: Unknown): Value[] | undefined;
  /** Whether a call with this many arguments may be of the target. By default, if its arity allows. */
  mayTake?(target: Entity, count: number, use: Occurrence): boolean;
  /** What is wrong with the arguments of a call that runs this callee, for `changes`. By default, their number. */
  misfit?(use: BoundUse, callee: Entity, binder: Binder): Misfit | undefined;
}

/** From the member that a call names to those that it may run. */
export interface Dispatch {
  /** Whether a receiver of this static type may be an object whose member is the target. By default, by inheritance. */
  mayRun?(receiver: Instance, found: Declared | undefined, target: Entity, binder: Binder): boolean;
  /** The same for a member of something external. By default, if the target's class names its type as a base. */
  externalMayRun?(member: External, target: Entity, binder: Binder): boolean;
  /** Whether a constructor that is called on the running object's class may be that of a subclass. */
  constructsLate?: boolean;
  /** Whether the facts have every value that is assigned to a variable, so that a call of it can be sure. */
  seesAllValues?(variable: Entity): boolean;
  /** Whether a field that is filled out of sight may hold the function that it is named after. */
  mayHoldNamesake?(target: Entity, binder: Binder): boolean;
  /** Whether the compiler takes a value for a type by its members alone, as TypeScript's and Go's do. */
  comparesByShape?: boolean;
  /** Where methods of one name are different functions. */
  overloads?: {
    /** Those that a call with these arguments may run. */
    choose(candidates: Declared[], args: Value[][], binder: Binder): Declared[];
    overrides(method: Entity, inherited: Entity, binder: Binder): boolean;
    /** Whether every type has a method of this name without declaring it, as one more overload. */
    isOfEveryType?(name: string): boolean;
  };
}

/**
 * For a language in which the arguments of a call and the scope around it decide what a name means, as they do where
 * functions can be added to any type from outside. It takes the place of the binder's own search.
 */
export interface Resolution {
  ofUse(use: Occurrence, file: SourceFile, space: Space, binder: Binder): Value[];
  /** Undefined leaves the term to the binder. */
  ofTerm(term: Exclude<Term, 0>, file: SourceFile, space: Space, binder: Binder): Value[] | undefined;
}

/** What runs without being named, for the choice of tests. */
export interface Testing {
  /** Whether one of the language's test runners takes this file. By default, its path decides. */
  isTestFile?(file: SourceFile, binder: Binder): boolean;
  /** The files whose top-level code runs before this one's: what it imports, and for a test its set-up files. */
  loads?(file: SourceFile, binder: Binder): SourceFile[];
  /** Whether the language calls this without naming it: a method wherever its class is made, else as its file loads. */
  isImplicit?(definition: Entity): boolean;
  /** Whether the statements in a class's body run when its file is loaded, and not when an instance is made. */
  runsClassBodies?: boolean;
  /** Whether naming a type can make a value of it, as a variable's declaration does in Go. */
  makesByType?: boolean;
  /** Whether a method that overrides another must say so. */
  marksOverrides?: boolean;
  /** Whether no method overrides that of a base, as in Go, where a base is only embedded. */
  neverOverrides?: boolean;
  /** Whether a value fits a library's interface by having its methods. */
  fitsByShape?: boolean;
  /** Whether a decorator is a function, which may merely wrap what it is given. */
  decoratorsWrap?: boolean;
  /** Whether a framework may run this for a request, although nothing registers it. */
  isServed?(definition: Entity): boolean;
  /** The bare word by which a framework loads this file and runs all of it, as Django does a management command. */
  nameOf?(file: SourceFile): string | undefined;
}

export interface Language {
  name: string;
  /** Code of one family can name each other's definitions, as Kotlin and Java can. */
  family: string;
  /** The other languages of its family whose declarations it finds. Those of the rest are matched by name. */
  understands?: string[];
  lookup: Lookup;
  modules: Modules;
  members?: Members;
  construction?: Construction;
  dispatch?: Dispatch;
  resolution?: Resolution;
  testing?: Testing;
}
