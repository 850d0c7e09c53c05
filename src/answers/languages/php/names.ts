// From a name as it is written to the namespace that it is in. PHP decides that from the file alone: by the current
// namespace and its `use` lines. Classes, functions and constants each have names of their own.
import type { Builder, Name, UseDetails } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";

const SORTS = ["class", "function", "const"] as const;
export type Sort = (typeof SORTS)[number];

/** Where a name is looked for. modules.ts says what each of the others finds. */
export type Place =
  Sort | "function or global" | "const or global" | "nearby" | "documented" | "variable" | "shared variable";

/** The receiver of every name that is no member. */
export const inNamespace = (place: Place, namespace = ""): Term => ["import", `${place}:${namespace}`];

interface Import {
  /** The full name, without a leading backslash. */
  path: string;
  alias: string;
}

const lastOf = (path: string) => path.slice(path.lastIndexOf("\\") + 1);
const namespaceOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("\\")));
const joined = (...parts: string[]) => parts.filter(Boolean).join("\\");
/** Only the names of constants depend on case. */
const keyOf = (sort: Sort, name: string) => `${sort} ${sort === "const" ? name : name.toLowerCase()}`;

export class Names {
  readonly #facts: Builder;
  readonly #imports = new Map<string, Import>();
  readonly #scopes = new Map<string, number>();
  #namespace = "";

  constructor(facts: Builder) {
    this.#facts = facts;
  }

  /** Starts a namespace. Its imports get a scope of their own, since no other file sees them. */
  enter(namespace: string): void {
    this.#namespace = namespace;
    this.#imports.clear();
    this.#facts.outline.package ??= namespace.replaceAll("\\", ".");
    this.#facts.scope = this.#facts.open(-1, 0);
  }

  /** Where a namespace's definitions are declared: at the top for the file's first, and in a nameless module for others. */
  scopeOfDefinitions(namespace = this.#namespace): number {
    const facts = this.#facts;
    facts.outline.package ??= "";
    if (namespace.replaceAll("\\", ".") === facts.outline.package) return 0;
    const details = { scope: 0, value: ["import", namespace] as Term };
    const scope =
      this.#scopes.get(namespace) ?? facts.openMembers(facts.declare({ text: "", start: 0 }, "module", details), 0);
    this.#scopes.set(namespace, scope);
    return scope;
  }

  /** A `use` line outside a class. */
  addImports(node: Node): void {
    const facts = this.#facts;
    const prefix = node.first("namespace_name");
    const clauses = (node.get("body") ?? node).children.filter(({ type }) => type === "namespace_use_clause");
    for (const clause of clauses) {
      const says = (token: string) => [node, clause, prefix ? clause : clauses[0]].some((each) => each?.has(token));
      const sort = says("function") ? "function" : says("const") ? "const" : "class";
      const [written = clause, alias] = clause.children;
      const path = joined(prefix?.text ?? "", written.text).replace(/^\\/, "");
      const last = written.children.at(-1) ?? written;
      const value = facts.use(last, "import", inNamespace(sort, namespaceOf(path)));
      facts.declare(alias ?? last, "import", { value });
      this.#imports.set(keyOf(sort, (alias ?? last).text), { path, alias: (alias ?? last).text });
    }
    facts.skip(node);
  }

  /** Whether a `use` line gives the first part of this name of a class. */
  isImported(text: string): boolean {
    return this.#imports.has(keyOf("class", text.split("\\")[0] ?? ""));
  }

  /** With no receiver, the name is left to the scopes: to an import, or else to the file's first namespace. */
  #resolve(text: string, sort: Sort, isDocumented: boolean): { name: string; receiver?: Term } {
    const [first = "", ...rest] = text.split("\\");
    const at = (path: string) => ({ name: lastOf(path), receiver: inNamespace(sort, namespaceOf(path)) });
    if (rest.length > 0) {
      const relative = first.toLowerCase() === "namespace" ? this.#namespace : joined(this.#namespace, first);
      return at(joined(first && (this.#imports.get(keyOf("class", first))?.path ?? relative), ...rest));
    }
    const imported = this.#imports.get(keyOf(sort, first));
    // The scopes do not tell the sorts apart, so they get no name that two sorts have.
    const isShared = SORTS.some((other) => other !== sort && this.#imports.has(keyOf(other, first)));
    const isRenamed = imported && imported.alias !== lastOf(imported.path);
    if (imported) return isShared && !isRenamed ? at(imported.path) : { name: imported.alias };
    const isInFirst = this.#namespace.replaceAll("\\", ".") === (this.#facts.outline.package ?? "");
    if (isInFirst && sort !== "const" && !isShared && !isDocumented) return { name: first };
    const place = sort !== "class" ? (`${sort} or global` as const) : isDocumented ? "documented" : "nearby";
    return { name: first, receiver: inNamespace(place, this.#namespace) };
  }

  /** Records a use of a name, which may be qualified. */
  use({ text, start }: Name, sort: Sort, role: Role, details: UseDetails & { isDocumented?: boolean } = {}): Term {
    const { isDocumented = false, ...rest } = details;
    const { name, receiver } = this.#resolve(text.replace(/\s/g, ""), sort, isDocumented);
    const [at, end] = [start + text.length - lastOf(text).trimStart().length, start + text.length];
    if (at > start && !isDocumented) this.#facts.skip({ start, end: at });
    const space = sort === "class" && role !== "type" && role !== "extend" ? "type" : rest.space;
    const term = this.#facts.use({ text: name, start: at, end }, role, receiver, { ...rest, space });
    return sort === "class" && !receiver ? ["path", term] : term;
  }

  /** Records a use of the class that is being declared, where a keyword stands for its name. */
  useOwnClass(name: Name, role: Role, details: UseDetails): void {
    this.#facts.use(name, role, inNamespace("class", this.#namespace), { ...details, space: "type" });
  }
}
