// Mends the syntax tree where the grammar reads valid code without an error, and yet wrongly.
import { Node } from "../../syntax/tree.ts";
import { annotationRanges, COMMENT } from "./annotations.ts";

/** What applies to the expression just before it. */
const POSTFIX = /^(?:navigation|call|index)_expression$/;
const OPERATION = /^(?:binary|infix|range|in|spread|annotated)_expression$/;

function made(like: Node, type: string, children: Node[], start = like.start, end = like.end): Node {
  const node = new Node(like.source, type, like.field, start, end);
  node.children.push(...children);
  if (type === like.type) node.tokens.push(...like.tokens);
  return node;
}

const isPrefixed = (node: Node) => node.type === "unary_expression" && node.children[0]?.start !== node.start;

/** `!a.b` is read as `(!a).b`, and `a + b<C>(d)` as `(a + b)<C>(d)`. */
function rotated(node: Node): Node {
  const [head, ...rest] = node.children;
  const isPostfix = POSTFIX.test(node.type) || (node.type === "unary_expression" && !isPrefixed(node));
  const operand = head?.children.at(-1);
  if (!isPostfix || !head || !operand || !(isPrefixed(head) || OPERATION.test(head.type))) return node;
  const applied = rotated(made(node, node.type, [operand, ...rest], operand.start));
  return made(head, head.type, [...head.children.slice(0, -1), applied], head.start, node.end);
}

/** `make<Oven>(a)` and `make<Oven> { }` are read as two comparisons. */
function asGenericCall(node: Node): Node | undefined {
  const [left, right] = node.children;
  const [callee, type] = left?.children ?? [];
  const isTight =
    callee &&
    type &&
    node.source.slice(callee.end, type.start + 1).match(/^<\p{Lu}$/u) &&
    node.source[type.end] === ">";
  if (node.type !== "binary_expression" || left?.type !== node.type || !right || !isTight) return undefined;
  function withCall(first: Node): Node | undefined {
    const [head, ...rest] = first.children;
    if (first.type === "parenthesized_expression" || first.type === "lambda_literal") {
      const given =
        first.type === "lambda_literal"
          ? made(first, "annotated_lambda", [first])
          : made(first, "value_arguments", [made(first, "value_argument", first.children)]);
      const parts = [callee as Node, made(type as Node, "type_arguments", [type as Node]), given];
      return rotated(made(first, "call_expression", parts, node.start));
    }
    const inner = head?.start === first.start ? withCall(head) : undefined;
    return inner && rotated(made(first, first.type, [inner, ...rest], node.start));
  }
  return withCall(right);
}

/** One that is not its declaration's own, but stands somewhere inside it. */
export const INNER_ANNOTATION = "inner_annotation";

const DECLARATION =
  /^(?:(?:class|object|function|property)_declaration|companion_object|\w+_constructor|class_parameter|enum_entry|type_alias|[gs]etter|source_file)$/;
const NO_CODE = new RegExp(String.raw`(?:\s+|${COMMENT})*`, "y");

/** `text` is the file as it is written, which the parsed text differs from. Its annotations are put back. */
export function repaired(root: Node, text: string): Node {
  const waiting = annotationRanges(text).map(([start, end]) => {
    NO_CODE.lastIndex = end;
    return { start, end, before: end + (NO_CODE.exec(root.source)?.[0].length ?? 0) };
  });

  function annotated(node: Node): Node {
    const first = waiting.findIndex(({ before }) => before >= node.start);
    const after = node.type === root.type ? -1 : waiting.findIndex(({ before }) => before >= node.end);
    const taken = first < 0 ? [] : waiting.splice(first, (after < 0 ? waiting.length : after) - first);
    if (taken.length === 0) return node;
    const own = node.first("modifiers");
    const isOwn = (before: number) => before <= (own ? own.end + 1 : node.start);
    const annotations = taken.map(
      ({ start, end, before }) => new Node(text, isOwn(before) ? "annotation" : INNER_ANNOTATION, "", start, end),
    );
    const start = Math.min(node.start, annotations[0]?.start ?? node.start);
    const modifiers = made(
      own ?? node,
      "modifiers",
      [...annotations, ...(own?.children ?? [])],
      start,
      own?.end ?? node.start,
    );
    return made(node, node.type, [modifiers, ...node.children.filter((child) => child !== own)], start);
  }

  function mend(node: Node): Node {
    const copy = new Node(text, node.type, node.field, node.start, node.end);
    for (const child of node.children) copy.children.push(mend(child));
    for (const token of node.tokens) copy.tokens.push(token);
    return DECLARATION.test(node.type) ? annotated(copy) : (asGenericCall(copy) ?? rotated(copy));
  }
  return mend(root);
}
