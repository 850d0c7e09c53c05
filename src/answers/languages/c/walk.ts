// What the parts of the lowering share while they walk one file, and the terms that stand for C's own types.
import type { Builder, Name } from "../../facts/builder.ts";
import type { Declaration } from "../../facts/facts.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import type { HiddenWords } from "./hidden-words.ts";

/** The built-in type of a pointer or an array. Its one type argument is what it points to. */
export const POINTER = "*";
/** The name of the import that `using namespace` is. Its specifier is the namespace, as it is written. */
export const USING = "<using>";
/** The specifier of the global namespace, as in `::open`. */
export const GLOBAL = "::";

export const pointerTo = (type: Term): Term => ["builtin", POINTER, type];
export const pointee = (pointer: Term): Term =>
  pointer && pointer[0] === "builtin" && pointer[1] === POINTER ? (pointer[2] ?? 0) : ["part", pointer, "inner"];

/** An object is marked as constant or mutable, where that is known, as the trait that it is seen through. */
export const [CONSTANT, MUTABLE] = ["const", "mutable"];
export const qualified = (type: Term, isConst: boolean): Term => type && ["as", type, isConst ? CONSTANT : MUTABLE];

/** Where the walk is. */
export interface Position {
  /** The class whose members are being declared, or whose method this is. Otherwise -1. */
  holder: number;
  /** What is being declared belongs to a namespace, to a class or to a function. */
  level: "namespace" | "class" | "function";
  /** The path of the innermost namespace, such as `a::b`, and its scope. */
  namespace: string;
  namespaceScope: number;
  /** Inside a namespace with no name, whose members no other file can use. */
  isAnonymous: boolean;
  /** In a method: whether its object is constant. */
  isConst?: boolean;
  visibility: Declaration["visibility"];
}

export class Walk {
  readonly facts: Builder;
  /** The file's own text. That of the nodes has had its macros taken out. */
  readonly text: string;
  readonly isCpp: boolean;
  readonly hidden: HiddenWords;
  /** The names of the parameters and local variables that the walk has passed, in any function. */
  readonly locals = new Set<string>();
  position: Position = {
    holder: -1,
    level: "namespace",
    namespace: "",
    namespaceScope: 0,
    isAnonymous: false,
    visibility: undefined,
  };

  constructor(facts: Builder, text: string, isCpp: boolean, hidden: HiddenWords) {
    this.facts = facts;
    this.text = text;
    this.isCpp = isCpp;
    this.hidden = hidden;
  }

  name({ start, end }: Node): Required<Name> {
    return { text: this.text.slice(start, end), start, end };
  }

  /** Whether a node was written in the place of a macro. */
  isStandIn(node: Node): boolean {
    return this.name(node).text.toLowerCase() !== node.text.toLowerCase();
  }

  /** Walks code that has a scope of its own. The words that were hidden before `end` are looked up from there. */
  inside<Result>(scope: number, end: number, changes: Partial<Position>, work: () => Result): Result {
    const outer = this.position;
    this.position = { ...outer, ...changes };
    const result = this.facts.within(scope, () => {
      const made = work();
      this.hidden.recordUpTo(end);
      return made;
    });
    this.position = outer;
    return result;
  }
}
