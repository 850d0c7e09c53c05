// The variables of one function, or of a file's top level, and what each holds where it is read.
import { type Builder, described } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { Flow } from "../../facts/flow.ts";
import { bounded, either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { inNamespace } from "./names.ts";
import { wordIn } from "./walk.ts";

/** A larger value is not repeated at each read of its variable. */
const LARGEST_COPIED = 24;

export class Variables {
  /** Its names are those of variables, and properties of `$this` whose type has been tested. */
  readonly flow = new Flow();
  /** What `@var` says of the variables that the current statement assigns. "" is for whichever that is. */
  hints = new Map<string, Term>();
  readonly #facts: Builder;
  readonly #isTopLevel: boolean;
  /** For each variable, a declaration whose value is all that is ever assigned to it. */
  readonly #declared = new Map<string, number>();
  /** Those that code elsewhere can assign to, so that the order of the source says nothing about them. */
  readonly #shared = new Set<string>();
  readonly #globals = new Set<string>();
  readonly #defined = new Set<string>();

  constructor(facts: Builder, isTopLevel = false) {
    this.#facts = facts;
    this.#isTopLevel = isTopLevel;
  }

  #declarationOf(name: string): number {
    // A file's top level also has the variables of whatever includes it.
    const value = this.#isTopLevel ? UNKNOWN : NOTHING;
    const index = this.#declared.get(name) ?? this.#facts.declare({ text: "", start: 0 }, "variable", { value });
    this.#declared.set(name, index);
    return index;
  }

  /** Stands for every value that the variable is given, anywhere in the function. */
  anyValueOf(name: string): Term {
    return ["declared", this.#declarationOf(name)];
  }

  valueOf(name: string): Term {
    return (!this.#shared.has(name) && this.flow.get(name)) || this.anyValueOf(name);
  }

  set(name: string, given: Term): void {
    const facts = this.#facts;
    const isCopied = given && bounded(given, LARGEST_COPIED);
    const value: Term = isCopied || ["declared", facts.declare({ text: "", start: 0 }, "variable", { value: given })];
    const variable = facts.at(this.#declarationOf(name));
    variable.value = bounded(either(variable.value ?? UNKNOWN, value));
    this.flow.set(name, value);
  }

  /** A closure's copy of an outer variable, or with `isByReference` the variable itself. */
  capture(name: string, outer: Variables, isByReference: boolean): void {
    if (!isByReference) this.set(name, outer.valueOf(name));
    else {
      this.#declared.set(name, outer.#declarationOf(name));
      for (const each of [this, outer]) each.#shared.add(name);
    }
  }

  /** From here on, code out of sight may assign to the variable. */
  share(name: string, isGlobal = false): void {
    this.set(name, UNKNOWN);
    this.#shared.add(name);
    if (isGlobal) this.#globals.add(name);
  }

  /** Only a global variable can be asked about, so only its uses are recorded. */
  use(variable: Node, role: Role): void {
    const name = variable.text;
    if (!this.#isTopLevel && !this.#globals.has(name)) this.#facts.skip(variable);
    else {
      const isOwn = this.#isTopLevel && (role === "write" || this.flow.get(name) !== undefined);
      this.#facts.use(wordIn(variable), role, inNamespace(isOwn ? "variable" : "shared variable"));
    }
  }

  /** The first assignment at a file's top level is the variable's definition. */
  define(variable: Node, assignment: Node): void {
    if (!this.#isTopLevel || this.#defined.has(variable.text)) return;
    this.#defined.add(variable.text);
    this.#facts.declare(wordIn(variable), "variable", { scope: 0, value: UNKNOWN, ...described(assignment) });
  }
}
