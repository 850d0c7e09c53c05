// A `def`, `class` or import that always runs replaces what its module had under that name. Functions and other
// modules see only the last; code that ran in between saw the one before.
import type { Builder } from "../../facts/builder.ts";
import type { Declaration, Occurrence } from "../../facts/facts.ts";
import type { Term } from "../../facts/terms.ts";

export class Rebindings {
  readonly #facts: Builder;
  readonly #current = new Map<string, Declaration[]>();
  /** The uses of each module-level name in code that runs as soon as the module is imported. */
  readonly #used = new Map<string, { use: Occurrence; term: Term }[]>();
  #seen = 0;

  constructor(facts: Builder) {
    this.#facts = facts;
  }

  /** Notes the use that was recorded last, with its term. */
  noteUse(term: Term): void {
    const use = this.#facts.occurrences.at(-1);
    if (use && !this.#used.get(use.name)?.push({ use, term })) this.#used.set(use.name, [{ use, term }]);
  }

  #retire(name: string, earlier: Declaration[]): void {
    const facts = this.#facts;
    const former = facts.open(-1, 0);
    for (const declaration of earlier) declaration.scope = former;
    for (const { use, term } of this.#used.get(name) ?? []) {
      use.scope = facts.open(facts.outline.scopes[use.scope]?.[1] ?? -1, former);
      if (term && term[0] === "name") term[2] = use.scope;
    }
    this.#used.delete(name);
    this.#current.delete(name);
  }

  /** To be called after each statement of the module. `replaces` if it binds its names whatever happens. */
  afterStatement(replaces: boolean): void {
    const { declarations } = this.#facts.outline;
    for (const declaration of declarations.slice(this.#seen)) {
      const { name, scope, value } = declaration;
      if (scope !== 0 || name === "*") continue;
      const earlier = this.#current.get(name) ?? [];
      // Overloads and `import a.b` add to what is there, and a function that assigns to a global may run later.
      const adds =
        (value && value[0] === "import") || earlier.some(({ overload, kind }) => overload || kind === "variable");
      if (replaces && earlier.length > 0 && !adds) this.#retire(name, earlier);
      this.#current.set(name, [...(this.#current.get(name) ?? []), declaration]);
    }
    this.#seen = declarations.length;
  }
}
