// The uses inside a Rust macro. The grammar gives only tokens there, so paths and method chains are read from those.
import { type Builder, described, type Name } from "../facts/builder.ts";
import { type Role, type Term, UNKNOWN } from "../facts/facts.ts";
import type { Node } from "../facts/tree.ts";

type Segment = (name: Name, qualifier: Term | undefined, role: Role | undefined) => Term;

const NAMES = /^(?:identifier|self|super|crate|metavariable|primitive_type)$/;
/** What stands just before a name that is being bound, and not used. */
const BINDS = /(?:\blet|\bfor|\bref|(?:^|[(,=])\s*(?:move\s*)?\|)\s*$/;
const NAMED_FUNCTION = /\b(?:default|getter|function|\w*with|\w+_if|\w+_fn)\s*=\s*"([\w:]+)"|=\s*([A-Za-z_][\w:]*)/g;

function declareFunction(name: Node, parameters: Node | undefined, facts: Builder): void {
  const details = {
    ...described(name),
    signature: `fn ${name.text}${parameters?.text.replace(/\s+/g, " ").slice(0, 200) ?? ""}`,
  };
  if (!parameters?.first("self")) {
    facts.declare(name, "function", details);
    return;
  }
  const scope = facts.openMembers(facts.declare({ text: "", line: name.line }, "extension"));
  facts.declare(name, "method", { scope, ...details });
}

/** A derive macro calls the functions that an attribute names, as in `#[serde(default = "usual")]`. */
export function collectAttribute({ text, line }: Node, segment: Segment): void {
  if (/^#\[(?:doc|cfg|path|deprecated|allow|expect|must_use|should_panic)/.test(text)) return;
  for (const { 1: inString, 2: bare, index } of text.matchAll(NAMED_FUNCTION)) {
    const names = (inString ?? bare ?? "").split("::");
    const at = line + text.slice(0, index).split("\n").length - 1;
    const named = (qualifier: Term | undefined, name: string, nth: number) =>
      segment({ text: name, line: at }, qualifier, nth < names.length - 1 ? "type" : "reference");
    names.reduce<Term | undefined>(named, undefined);
  }
}

export function collectTokens(tree: Node | undefined, facts: Builder, segment: Segment): void {
  if (!tree) return;
  const { children, source } = tree;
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
    const isCall = (after === "" && opens(at + 1, "(")) || isTurbofish;
    const role: Role = isCall ? "call" : after === "::" ? "type" : after === "." ? "qualifier" : "reference";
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
    else if (token.type === "metavariable")
      chain = token.text === "$crate" ? segment(token, undefined, undefined) : UNKNOWN;
    else if (after === "!" && children[at + 1]?.type === "token_tree")
      facts.use({ text: `${token.text}!`, line: token.line }, "call");
    else if (isMember) chain = facts.use(token, role, receiver);
    else if (before.endsWith("::")) chain = segment(token, receiver, role);
    else if (token.type === "self" && after !== "::") chain = ["name", "self", facts.scope];
    else if (
      role === "reference" &&
      (BINDS.test(before) || (children[at - 1]?.type === "mutable_specifier" && /let$/.test(gapBefore(at - 1))))
    ) {
      facts.scope = facts.open();
      facts.declare(token, "variable");
    } else if (!/^:(?!:)|^=(?!=|>)/.test(after))
      chain = segment(token, undefined, isTurbofish && /^\p{Lu}/u.test(token.text) ? "type" : role);
  }
  facts.scope = outer;
}
