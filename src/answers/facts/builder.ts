// Collects the facts of one file while a language walks its syntax tree.
import {
  type Arguments,
  type Declaration,
  either,
  type Facts,
  type Kind,
  NOTHING,
  type Occurrence,
  type Outline,
  type Role,
  type Term,
  UNKNOWN,
} from "./facts.ts";
import type { Node } from "./tree.ts";

const LONGEST_SIGNATURE = 240;
/** Each link of a chain repeats the links before it, so a longer term counts as unknown. */
const LARGEST_TERM = 150;

function sizeOf(term: unknown, most: number): number {
  let size = 1;
  if (Array.isArray(term))
    for (const part of term) if (size <= most && Array.isArray(part)) size += sizeOf(part, most - size);
  return size;
}

export const bounded = (term: Term, most = LARGEST_TERM): Term => (sizeOf(term, most) > most ? UNKNOWN : term);

/** What a question can be about: the text from `from` up to the body, and the lines of the whole. */
export function described(node: Node, body?: Node, from = node.start): Pick<Declaration, "signature" | "span"> {
  const end = Math.min(body?.start ?? node.end, from + 8 * LONGEST_SIGNATURE);
  const text = node.source
    .slice(from, end)
    .replace(/^\s*(?:\/\/|# ).*$|\s\s(?:\/\/|#) .*$|\/\*.*?\*\//gm, "")
    .replace(/\s+/g, " ")
    .replace(/\( /g, "(")
    .replace(/,? \)/g, ")")
    .replace(/\s*(?:=>|[:;={,])?\s*$/, "");
  const signature = text.length > LONGEST_SIGNATURE ? `${text.slice(0, LONGEST_SIGNATURE)}…` : text;
  return { signature, span: [node.line, node.lastLine] };
}

/** A name's node, or a name that the source only implies. */
export type Name = Pick<Node, "text" | "line">;

export class Builder {
  readonly outline: Outline = { scopes: [[-1, -1]], declarations: [] };
  /** The scope that names are now declared in and looked up from. */
  scope = 0;
  /** The variables whose type is declared, so that no assignment changes it. */
  readonly annotated = new Set<Declaration>();
  readonly #fields: { name: Name; scope: number; value: Term; details: Partial<Declaration> }[] = [];
  readonly #occurrences: Occurrence[] = [];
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

  declare({ text, line }: Name, kind: Kind, details: Partial<Declaration> = {}): number {
    return this.outline.declarations.push({ name: text, kind, scope: this.scope, line, ...details }) - 1;
  }

  /** Gives a declaration a scope for its members. Names in it are not visible from outside. */
  openMembers(index: number, parent = this.scope): number {
    const members = this.open(index, parent);
    this.at(index).members = members;
    return members;
  }

  /** Records a use of a name, and returns the term for it. */
  use({ text: name, line }: Name, role: Role, receiver?: Term, args?: Arguments): Term {
    const on = receiver && bounded(receiver);
    if (name) this.#occurrences.push({ name, line, role, scope: this.scope, receiver: on, args });
    return on === undefined ? ["name", name, this.scope] : ["member", on, name];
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

  finish(): Facts {
    const { scopes, declarations } = this.outline;
    const typed = new Set(
      declarations.filter(({ value }) => value !== NOTHING).map(({ name, scope }) => `${scope} ${name}`),
    );
    for (const { name, scope, value, details } of this.#fields) {
      if (!typed.has(`${scope} ${name.text}`)) this.declare(name, "field", { scope, value, ...details });
    }
    const byName = Map.groupBy(declarations, ({ name, scope }) => `${scope} ${name}`);
    function visible(name: string, from: number): Declaration[] {
      for (let scope = from; scope >= 0; scope = scopes[scope]?.[0] ?? -1) {
        const found = byName.get(`${scope} ${name}`);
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
    const isLocal = ({ kind, signature, value }: Declaration) =>
      !signature && kind !== "import" && !(value && value[0] === "import");
    const occurrences = this.#occurrences.filter(({ name, scope, role, receiver }) => {
      if (receiver !== undefined || role === "call" || role === "extend") return true;
      const found = visible(name, scope);
      return found.length === 0 || !found.every(isLocal);
    });
    return { outline: this.outline, occurrences };
  }
}
