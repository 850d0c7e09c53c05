// What a term may stand for. A list of values is a list of alternatives.
import type { Occurrence, Space } from "../facts/facts.ts";
import type { Entity } from "./entity.ts";

/** A declaration itself: the function, the class, or the variable and not what it holds. */
export interface Declared {
  is: "declared";
  entity: Entity;
  /** What it was taken from, if it is a member. */
  receiver?: Instance;
  /** The receiver's type or ancestor that has it, with its type arguments. */
  holder?: Instance;
  /** A subclass may put something else in its place. */
  virtual?: boolean;
}

export interface Instance {
  is: "instance";
  type: Entity;
  args: Value[][];
  /** It is of no subtype. */
  exact?: boolean;
  /** It is `this` or `self`. */
  self?: boolean;
  /** Members are looked for from its bases on. */
  super?: boolean;
  /** Only its members for the trait of this name count. */
  trait?: string;
}

export interface Module {
  is: "module";
  /** A file, a folder or a package, as its language has it. */
  id: string;
}

/** Something that provably is declared outside the project. */
export interface External {
  is: "external";
  form: "module" | "name" | "instance";
  name: string;
  /** Of the language or its standard library, as opposed to a dependency. */
  standard: boolean;
  args?: Value[][];
  exact?: boolean;
  /** Nothing declares the name, so it is external only if the code compiles. */
  isAssumed?: boolean;
  /** The instance that it is a member of. */
  receiver?: External;
  /** The name of the module or type that it is a member of. */
  of?: string;
}

export interface Unknown {
  is: "unknown";
  /** The name that could not be bound, and what kept it from that. "name" is a language in which nothing is bound. */
  name?: string;
  because?: "receiver" | "import" | "undeclared" | "name";
  /** The receiver, if its type is known and has no such member. */
  missingFrom?: Instance;
}

export type Value = Declared | Instance | Module | External | Unknown;

export function spaceOf({ role, space }: Occurrence): Space {
  return space ?? (role === "call" ? "call" : role === "type" || role === "extend" ? "type" : "value");
}

export const UNKNOWN_VALUE: Value[] = [{ is: "unknown" }];

export const declared = (entity: Entity): Declared => ({ is: "declared", entity });
export const instanceOf = (type: Entity): Instance => ({ is: "instance", type, args: [] });
export const notImported = (name: string): Unknown => ({ is: "unknown", name, because: "import" });
export const notDeclared = (name: string): Unknown => ({ is: "unknown", name, because: "undeclared" });
export const ofUnknownReceiver = (name: string): Unknown => ({ is: "unknown", name, because: "receiver" });
export const moduleValue = (id: string): Module => ({ is: "module", id });

export function external(form: External["form"], name: string, standard: boolean): External {
  return { is: "external", form, name, standard };
}

export function builtin(name: string, ...args: Value[][]): External {
  return { is: "external", form: "instance", name, standard: true, exact: true, args };
}

export const isDeclared = (value: Value): value is Declared => value.is === "declared";
/** The entities that the declared ones among the values stand for. */
export const entitiesIn = (values: Value[]): Entity[] => values.filter(isDeclared).map(({ entity }) => entity);

function isSame(a: Value, b: Value): boolean {
  if (a.is === "declared" && b.is === "declared") return a.entity === b.entity && a.receiver === b.receiver;
  if (a.is === "instance" && b.is === "instance")
    return a.type === b.type && a.exact === b.exact && !a.args.length && !b.args.length;
  if (a.is === "external" && b.is === "external")
    return a.name === b.name && a.form === b.form && !a.args?.length && !b.args?.length;
  if (a.is === "module" && b.is === "module") return a.id === b.id;
  return a.is === "unknown" && b.is === "unknown" && a.name === b.name && a.missingFrom === b.missingFrom;
}

export function distinct(values: Value[]): Value[] {
  return values.length < 2
    ? values
    : values.filter((value, at) => values.findIndex((other) => other === value || isSame(other, value)) === at);
}
