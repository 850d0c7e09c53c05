// Collects the facts of one file while a language's lowering walks its syntax tree.
import type { Node, Range } from "../syntax/tree.ts";
import type { Declaration, Kind, Occurrence, Outline, RegionKind, Role } from "./facts.ts";
import { bounded, either, NOTHING, type Term, UNKNOWN } from "./terms.ts";

/** What makes a declaration a definition: its whole range, and its header, which runs from `from` up to the body. */
export function described(node: Node, body?: Node, from = node.start): Pick<Declaration, "range" | "header"> {
  return { range: [node.start, node.end], header: [from, body?.start ?? node.end] };
}

/** A name's node, or a name that the source spells in another way or only implies. */
export interface Name {
  text: string;
  start: number;
  end?: number;
}

export type UseDetails = Pick<Occurrence, "args" | "keywords" | "typeArguments" | "space" | "doubt">;

/** A range that the lowering has classified. With no kind, its words provably name no definition. */
export interface Mark {
  kind: RegionKind | undefined;
  start: number;
  end: number;
}

export class Builder {
  readonly outline: Outline = { scopes: [[-1, -1]], declarations: [] };
  /** The scope that names are now declared in and looked up from. */
  scope = 0;
  /** The variables whose type is declared, so that no assignment changes it. */
  readonly annotated = new Set<Declaration>();
  readonly occurrences: Occurrence[] = [];
  /** The end of each name that was declared or used, by its start. */
  readonly claimed = new Map<number, number>();
  readonly marks: Mark[] = [];
  readonly #fields: { name: Name; scope: number; value: Term; details: Partial<Declaration> }[] = [];
  readonly #assignments: { name: string; scope: number; value: Term }[] = [];

  /** The declaration whose code is being walked, or -1. */
  get owner(): number {
    return this.outline.scopes[this.scope]?.[1] ?? -1;
  }

  at(index: number): Declaration {
    return this.outline.declarations[index] as Declaration;
  }

  open(owner = this.owner, parent = this.scope): number {
    return this.outline.scopes.push([parent, owner]) - 1;
  }

  within<Result>(scope: number, walk: () => Result): Result {
    const outer = this.scope;
    this.scope = scope;
    const result = walk();
    this.scope = outer;
    return result;
  }

  #claim({ start, end }: Name): void {
    if (end !== undefined) this.claimed.set(start, end);
  }

  declare(name: Name, kind: Kind, details: Partial<Declaration> = {}): number {
    this.#claim(name);
    return this.outline.declarations.push({ name: name.text, kind, scope: this.scope, at: name.start, ...details }) - 1;
  }

  /** Gives a declaration a scope for its members. Names in it are not visible from outside. */
  openMembers(index: number, parent = this.scope): number {
    const members = this.open(index, parent);
    this.at(index).members = members;
    return members;
  }

  /** Records a use of a name, and returns the term for it. */
  use(given: Name, role: Role, receiver?: Term, details?: UseDetails): Term {
    const { text: name, start: at } = given;
    const on = receiver && bounded(receiver);
    this.#claim(given);
    if (name) this.occurrences.push({ name, at, role, scope: this.scope, receiver: on, ...details });
    return on === undefined ? ["name", name, this.scope] : ["member", on, name];
  }

  /** Says that these nodes name no definition: labels, names of modules, the parameters of a function type. */
  skip(...nodes: (Pick<Node, "start" | "end"> | undefined)[]): void {
    for (const node of nodes) if (node) this.marks.push({ kind: undefined, start: node.start, end: node.end });
  }

  /** Says what a range is, where the grammar does not: a docstring is a comment, and some strings are templates. */
  mark([start, end]: Range, kind: RegionKind): void {
    this.marks.push({ kind, start, end });
  }

  /** The term for a dotted name whose use is recorded elsewhere. Unknown for any other text. */
  path(text: string): Term {
    const [first = "", ...rest] = text.split(".");
    if (!/^[\w$.]+$/.test(text)) return UNKNOWN;
    return rest.reduce<Term>((of, name) => ["member", of, name], ["name", first, this.scope]);
  }

  /** A later assignment to a variable, which may then hold either value. */
  assign(name: string, value: Term, scope = this.scope): void {
    this.#assignments.push({ name, scope, value });
  }

  /** An assignment to a member of `this`, which declares a field unless the class says what that member is. */
  assignField(name: Name, scope: number, value: Term, details: Partial<Declaration>): void {
    this.#fields.push({ name, scope, value, details });
  }

  /** Applies the assignments, and returns the occurrences that a question can be about. */
  finish(): Occurrence[] {
    const { scopes, declarations } = this.outline;
    const typed = new Set(
      declarations.filter(({ value }) => value !== NOTHING).map(({ name, scope }) => `${scope} ${name}`),
    );
    for (const { name, scope, value, details } of this.#fields) {
      if (!typed.has(`${scope} ${name.text}`)) this.declare(name, "field", { scope, value, ...details });
    }
    const byName = Map.groupBy(declarations, ({ name }) => name);
    const byScope = new Map<string, Map<number, Declaration[]>>();
    function visible(name: string, from: number): Declaration[] {
      const namesakes = byName.get(name);
      if (!namesakes) return [];
      const inScope = byScope.get(name) ?? Map.groupBy(namesakes, ({ scope }) => scope);
      byScope.set(name, inScope);
      for (let scope = from; scope >= 0; scope = scopes[scope]?.[0] ?? -1) {
        const found = inScope.get(scope);
        if (found) return found;
      }
      return [];
    }
    for (const { name, scope, value } of this.#assignments) {
      const [variable] = visible(name, scope);
      if (variable?.kind === "variable" && !this.annotated.has(variable))
        variable.value = bounded(either(variable.value ?? UNKNOWN, value));
    }
    for (const declaration of declarations) declaration.value &&= bounded(declaration.value);

    // Half of all names are reads of local variables, which no question can be about.
    const isLocal = ({ kind, range, value, scope }: Declaration) =>
      !range && scope !== 0 && kind !== "import" && !(value && value[0] === "import");
    return this.occurrences.filter(({ name, scope, role, receiver, space }) => {
      if (receiver !== undefined || role === "call" || role === "extend") return true;
      const found = visible(name, scope);
      // A local variable does not hide a type of its name in every language.
      const mayBeType = (space ?? role) === "type" && found.some(({ kind }) => kind !== "type parameter");
      return found.length === 0 || mayBeType || !found.every(isLocal);
    });
  }
}
