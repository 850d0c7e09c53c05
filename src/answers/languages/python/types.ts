// What Python's annotations and `isinstance` say, as terms for a value of that type.
import type { Builder, Name } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import type { Narrowing } from "../../facts/flow.ts";
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";

/** Annotations that stand for their first argument. */
const TRANSPARENT = wordSet("Optional Final ClassVar Annotated Required NotRequired InitVar");

export const lastName = (node: Node | undefined) =>
  /(\w+)\s*(?:[[(][\s\S]*)?$/.exec(node?.text.slice(0, 200).split(/[[(]/)[0] ?? "")?.[1] ?? "";

/** What reading a type needs from the walk of the whole file. */
export interface TypeContext {
  facts: Builder;
  /** What `Self` is here, and the name of the method's first parameter. */
  self(): Term;
  selfName(): string | undefined;
  expression(node: Node | undefined, role?: Role): Term;
}

export function typeReader({ facts, self, selfName, expression }: TypeContext) {
  function dotted(names: Name[], role: Role): Term {
    let term: Term | undefined;
    for (const [at, name] of names.entries())
      term = facts.use(name, at === names.length - 1 || role === "type" ? role : "qualifier", term);
    return term ?? UNKNOWN;
  }

  function applied(base: Node | undefined, args: Node[], role: Role): Term {
    const name = lastName(base);
    const type = expression(base, role);
    if (name === "Literal") {
      for (const arg of args) expression(arg);
      return ["builtin", "str"];
    }
    const terms = args.filter((arg) => arg.text !== "...").map((arg) => annotation(arg));
    if (TRANSPARENT.has(name)) return terms[0] ?? UNKNOWN;
    if (name === "Union") return either(...terms);
    if (name === "Callable") return ["builtin", "function", terms[1] ?? UNKNOWN];
    if (name === "type" || name === "Type") return terms[0] && terms[0][0] === "typed" ? terms[0][1] : UNKNOWN;
    if (name.toLowerCase() === "tuple") return ["builtin", terms.length < args.length ? "tuple[]" : "tuple", ...terms];
    return ["typed", type, ...terms];
  }

  /** The term for a value of the annotated type. */
  function annotation(node: Node | undefined, role: Role = "type"): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "type":
      case "parenthesized_expression":
        return annotation(node.children[0]);
      case "none":
        return NOTHING;
      case "binary_operator":
      case "union_type":
        return either(...node.children.map((child) => annotation(child)));
      case "generic_type":
        return applied(node.children[0], node.children[1]?.children ?? [], role);
      case "subscript":
        return applied(node.get("value"), node.all("subscript"), role);
      case "list":
        for (const child of node.children) annotation(child);
        return UNKNOWN;
      case "string":
        return quotedAnnotation(node);
      case "identifier":
      case "attribute": {
        const type = expression(node, role);
        return lastName(node) === "Any" ? UNKNOWN : lastName(node) === "Self" ? self() : ["typed", type];
      }
      default:
        expression(node);
        return UNKNOWN;
    }
  }

  function quotedAnnotation(node: Node): Term {
    const content = node.first("string_content");
    if (!content) return UNKNOWN;
    const isProse = /\w\s+\w/.test(content.text);
    for (const { 0: path, index } of isProse ? [] : content.text.matchAll(/[A-Za-z_][\w.]*/g)) {
      const parts = [...path.matchAll(/\w+/g)];
      dotted(
        parts.map((part) => ({ text: part[0], start: content.start + index + part.index })),
        "type",
      );
    }
    const text = content.text.replace(/^(?:\w+\.)?Optional\[(.*)\]$/, "$1");
    const alternatives = text.includes("[") ? [text] : text.split("|");
    return either(
      ...alternatives.map((alternative): Term => {
        const path = /^\s*([\w.]+)(?:\[[^|]*\])?\s*$/.exec(alternative)?.[1];
        if (path === "None") return NOTHING;
        if (path === "Self") return self();
        if (!path || /\b(?:Any|Union|Type|type|Annotated|Final|ClassVar)$/.test(path)) return UNKNOWN;
        return ["typed", facts.path(path)];
      }),
    );
  }

  /** The classes that names are instances of if a condition has this outcome. */
  function narrowed(test: Node | undefined, outcome: boolean): Narrowing[] {
    if (test?.type === "parenthesized_expression") return narrowed(test.children[0], outcome);
    if (test?.type === "not_operator") return narrowed(test.children[0], !outcome);
    if (test?.type === "boolean_operator")
      return test.has(outcome ? "and" : "or") ? test.children.flatMap((each) => narrowed(each, outcome)) : [];
    const [subject, type] = (test?.type === "call" && test.get("arguments")?.children) || [];
    if (!outcome || !type || subject?.type !== "identifier" || test?.get("function")?.text !== "isinstance") return [];
    const types = (type.type === "tuple" ? type.children : [type]).map(
      (each): Term => ["typed", facts.path(each.text)],
    );
    return subject.text === selfName() ? [] : [[subject.text, either(...types)]];
  }

  return { annotation, dotted, narrowed };
}
