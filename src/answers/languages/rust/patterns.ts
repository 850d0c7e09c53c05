// The facts of Rust's patterns: the variables that they bind, and the variants and fields that they name.
import type { Kind } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { isCapitalised } from "../shared/words.ts";
import type { Types } from "./types.ts";
import type { Walk } from "./walk.ts";

/** The parts of a tuple pattern with their places. A `_` is no node, so the commas are counted. */
function positioned(pattern: Node, parts: Node[]): [number, Node][] {
  let at = 0;
  return parts.map((part, nth) => {
    at +=
      pattern.source
        .slice(parts[nth - 1]?.end ?? pattern.start, part.start)
        .replace(/\/\/.*|\/\*.*?\*\//g, "")
        .split(",").length - 1;
    return [at, part];
  });
}

export function patternLowering({ facts, visit }: Walk, { path }: Types) {
  return function bindPattern(node: Node | undefined, value: Term, kind: Kind = "variable"): void {
    if (!node) return;
    const parts = node.children.filter((child) => child.field !== "type" && child.type !== "mutable_specifier");
    const hasRest = parts.some((child) => child.type === "remaining_field_pattern");
    switch (node.type) {
      case "identifier":
      case "shorthand_field_identifier":
      case "self":
        if (isCapitalised(node.text)) facts.use(node, "reference");
        else facts.declare(node, kind, { value });
        return;
      case "scoped_identifier":
        path(node, "reference");
        return;
      case "tuple_struct_pattern":
      case "struct_pattern": {
        const isWrapper = /^(?:Some|Ok)$/.test(node.get("type")?.text ?? "");
        const shape = path(node.get("type"), "reference");
        for (const [at, child] of positioned(node, parts)) {
          const name = node.type === "struct_pattern" ? child.get("name")?.text : hasRest ? undefined : `${at}`;
          const part: Term = isWrapper ? ["part", value, "inner"] : name ? ["member", ["new", shape], name] : UNKNOWN;
          if (node.type === "struct_pattern" && name)
            facts.use(child.get("name") ?? child, "reference", ["new", shape]);
          bindPattern(child.type === "field_pattern" ? (child.get("pattern") ?? child.get("name")) : child, part, kind);
        }
        return;
      }
      case "tuple_pattern":
        for (const [at, child] of positioned(node, parts))
          bindPattern(child, hasRest || !value ? UNKNOWN : ["part", value, at], kind);
        return;
      case "macro_invocation":
        visit(node);
        return;
      default:
        for (const child of parts) {
          if (child.field === "condition") visit(child);
          else bindPattern(child, node.type === "slice_pattern" ? UNKNOWN : value, kind);
        }
    }
  };
}
