// What a language has to say for its names to be bound. All that languages have in common is in ../binding.
import type { Binder } from "../binding/binder.ts";
import type { Entity, SourceFile } from "../binding/project.ts";
import type { Declared, External, Module, Space, Unknown, Value } from "../binding/values.ts";
import type { Builder } from "../facts/builder.ts";
import type { Occurrence } from "../facts/facts.ts";
import type { Node } from "../facts/tree.ts";

export interface Language {
  name: string;
  /** Code of one family can call into each other, as Kotlin and Java do. */
  family: string;
  /** Walks a file's syntax tree. */
  collect(root: Node, facts: Builder): void;
  /** The text without what is valid and yet fails in the grammar, with every line where it was. For a second try. */
  simplified?(text: string): string;

  /** Its uses are not bound at all, and are possible wherever the name fits. */
  byName?: boolean;
  /** Objects gain members at run time, and modules are objects. */
  dynamic?: boolean;
  /** A type fits an interface by having its members, without saying so. */
  structural?: boolean;
  /** A base is embedded: its methods are promoted, the shallowest first, and never overridden. */
  embeds?: boolean;
  /** Inside a class, a bare name may be a member. */
  implicitThis?: boolean;
  /** A type can be given members from outside its declaration. */
  extensions?: boolean;
  /** Only a method that implements a trait is ever called through one. */
  traits?: boolean;
  constructorName?: string;
  /** Generic types of its library that have the members of their first argument. */
  transparent?: ReadonlySet<string>;
  /** The methods of its built-in types. */
  builtinMethods?: ReadonlySet<string>;

  /** What an import's specifier stands for. */
  module(specifier: string, from: SourceFile, binder: Binder): Value[];
  /** Empty if the module has no such member. */
  moduleMember(module: Module, name: string, space: Space, binder: Binder): Value[];
  /** What a name that no scope declares stands for. */
  undeclared(name: string, space: Space): Value;
  /** Whether a declaration is a candidate for a name in this space. */
  fits?(entity: Entity, space: Space): boolean;
  /** What a call of something external returns, if that is known. */
  externalResult?(callee: External, args: () => Value[][]): Value[] | undefined;
  /** What a method returns that a known type has without declaring it, such as a derived `clone`. */
  resultOfMissing?(method: Unknown): Value[] | undefined;
  /** Whether an external instance may be one of the project's own types, although none of them names it as a base. */
  mayStandFor?(receiver: External, target: Entity, binder: Binder): boolean;
  /** Whether a type may have the target as a member, although neither it nor its bases declare one. */
  mayHaveMore?(type: Entity, target: Entity, binder: Binder): boolean;
  /** Whether a use that could not be bound has the form and the access to reach the target. */
  mayReach?(use: Occurrence, from: SourceFile, target: Entity): boolean;

  /** Where methods of one name are different functions. */
  overloads?: {
    /** Those that a call with these arguments may run. */
    choose(candidates: Declared[], args: Value[][], binder: Binder): Declared[];
    overrides(method: Entity, inherited: Entity, binder: Binder): boolean;
  };
}

export const wordSet = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));
export const isCapitalised = (name: string) => /^_*\p{Lu}/u.test(name);
