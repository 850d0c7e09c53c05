// The uses inside a Rust macro. The grammar gives only tokens there, so paths and method chains are read from those.
import type { Builder, Name, UseDetails } from "../../facts/builder.ts";
import type { Declaration, Role } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";

type Segment = (name: Name, qualifier: Term | undefined, role: Role | undefined, details?: UseDetails) => Term;

const NAMES = /^(?:identifier|self|super|crate|metavariable|primitive_type)$/;
/** What stands just before a name that is being bound, and not used. */
const BINDS = /(?:\blet|\bfor|\bref|(?:^|[(,=])\s*(?:move\s*)?\|)\s*$/;
const NAMED_FUNCTION = /\b(?:default|getter|function|\w*with|\w+_if|\w+_fn)\s*=\s*"([\w:]+)"|=\s*([A-Za-z_][\w:]*)/dg;

function declareFunction(name: Node, parameters: Node | undefined, facts: Builder): void {
  const range: Declaration["range"] = [name.source.lastIndexOf("fn", name.start), (parameters ?? name).end];
  const details = { range, header: range };
  if (!parameters?.first("self")) {
    facts.declare(name, "function", details);
    return;
  }
  const scope = facts.openMembers(facts.declare({ text: "", start: name.start }, "extension"));
  facts.declare(name, "method", { scope, ...details });
}

/** A derive macro calls the functions that an attribute names, as in `#[serde(default = "usual")]`. */
export function collectAttribute(node: Node, facts: Builder, segment: Segment): void {
  const { text, start } = node;
  if (
    /^#!?\[(?:doc|cfg\b|path|deprecated|allow|warn|deny|forbid|expect|must_use|should_panic|inline|test|repr|feature)/.test(
      text,
    )
  ) {
    facts.mark([start, node.end], "comment");
    return;
  }
  const derived = /^#\[derive\(([^)]*)/d.exec(text)?.indices?.[1];
  const paths = [...text.matchAll(NAMED_FUNCTION)].flatMap(({ indices }) => [indices?.[1] ?? indices?.[2] ?? [0, 0]]);
  for (const [from = 0, to] of paths) {
    const names = [...text.slice(from, to).matchAll(/\w+/g)].map(({ 0: name, index }) => ({
      text: name,
      start: start + from + index,
    }));
    names.reduce<Term | undefined>(
      (qualifier, name, nth) => segment(name, qualifier, nth < names.length - 1 ? "type" : "reference"),
      undefined,
    );
  }
  facts.mark([start, node.end], derived ? "comment" : "macro");
}

/** `format!("{width}")` reads the variable or constant of that name, and so does `{:width$}`. */
function collectCaptures(literal: Node, facts: Builder): void {
  for (const { 0: text, index } of literal.text
    .replaceAll("{{", "  ")
    .matchAll(/(?<=\{)[A-Za-z_]\w*(?=[:}])|(?<=\{[^{}]*:[^{}]*)\b[A-Za-z_]\w*(?=\$)/g))
    facts.use({ text, start: literal.start + index }, "reference");
}

/** A tree's named tokens, and the words that the grammar takes for keywords although they can be names. */
function tokensOf({ children, source, start, end }: Node): Node[] {
  const wordsIn = (from: number, to: number) =>
    Array.from(source.slice(from, to).matchAll(/\b(?:default|gen|union)\b/g), ({ 0: text, index }) => {
      const at = from + index;
      return { type: "identifier", text, start: at, end: at + text.length } as Node;
    });
  return [...children, undefined].flatMap((child, at) => [
    ...wordsIn(children[at - 1]?.end ?? start, child?.start ?? end),
    ...(child ? [child] : []),
  ]);
}

export function collectTokens(tree: Node | undefined, facts: Builder, segment: Segment): void {
  if (!tree) return;
  const { source } = tree;
  const children = tokensOf(tree);
  const gapBefore = (at: number) =>
    source.slice(children[at - 1]?.end ?? tree.start, children[at]?.start ?? tree.end).trim();
  const opens = (at: number, bracket: string) =>
    children[at]?.type === "token_tree" && source.slice(children[at].start, children[at].start + 1) === bracket;
  const outer = facts.scope;
  let chain: Term = UNKNOWN;
  /** The type before `::<`, until its arguments have been read. */
  let generic: Term = UNKNOWN;
  for (const [at, token] of children.entries()) {
    const before = gapBefore(at);
    if (before.startsWith("::<")) generic = chain;
    if (!NAMES.test(token.type)) {
      if (token.type.endsWith("string_literal")) collectCaptures(token, facts);
      collectTokens(token.type.startsWith("token_") ? token : undefined, facts, segment);
      chain =
        token.type === "string_literal"
          ? ["builtin", "str"]
          : chain && before === "" && opens(at, "(")
            ? ["call", chain]
            : UNKNOWN;
      continue;
    }
    const after = gapBefore(at + 1);
    const isMember = /(?:^|[^.])\.$/.test(before);
    const isTurbofish = after.startsWith("::<");
    const inPath =
      after === "::" || (isTurbofish && /^\p{Lu}/u.test(token.text)) ? ({ space: "type" } as const) : undefined;
    const isCall = !inPath && ((after === "" && opens(at + 1, "(")) || isTurbofish);
    const role: Role = isCall ? "call" : inPath || after === "." ? "qualifier" : "reference";
    const receiver: Term =
      before === "?."
        ? ["part", chain, "inner"]
        : before === "." || before === "::"
          ? chain
          : /^>+::$/.test(before)
            ? generic
            : UNKNOWN;
    if (before.includes(">")) generic = UNKNOWN;
    chain = UNKNOWN;
    if (/\bfn$/.test(before) && token.type === "identifier")
      declareFunction(
        token,
        children.slice(at).find(({ type }) => type === "token_tree"),
        facts,
      );
    else if (token.type === "metavariable") {
      facts.skip(token);
      if (token.text === "$crate") chain = segment(token, undefined, undefined);
    } else if (after === "!" && children[at + 1]?.type === "token_tree")
      facts.use({ text: `${token.text}!`, start: token.start, end: token.end }, "call");
    else if (isMember) chain = facts.use(token, role, receiver);
    else if (before.endsWith("::")) chain = segment(token, receiver, role, inPath);
    else if (token.type === "self" && after !== "::") chain = ["name", "self", facts.scope];
    else if (
      role === "reference" &&
      (BINDS.test(before) || (children[at - 1]?.type === "mutable_specifier" && /let$/.test(gapBefore(at - 1))))
    ) {
      facts.scope = facts.open();
      facts.declare(token, "variable");
    } else if (/^:(?!:)|^=(?!=|>)/.test(after)) facts.use(token, "write", UNKNOWN);
    else chain = segment(token, undefined, role, inPath);
  }
  facts.scope = outer;
}
