// Elixir, in which a tags query finds the definitions and uses are found by name.
import type { Range, Tree } from "../../syntax/tree.ts";
import { type Definition, mergeClauses } from "../shared/tag-definitions.ts";
import { taggedLanguage } from "../shared/tagged.ts";

const HEAD = `[(identifier) @name (call target: (identifier) @name (arguments) @arguments)]`;
const CLAUSE = `(arguments . [(identifier) @name (call target: (identifier) @name (arguments) @arguments)
  (binary_operator left: ${HEAD} operator: "when")] @parameters)`;
const TYPED = `(arguments [(binary_operator left: ${HEAD} operator: "::") (binary_operator left: (binary_operator left: ${HEAD} operator: "::"))])`;
const TEXT = `(arguments [(string) @doc (sigil . (sigil_name) . (quoted_content) @doc)])`;
const attribute = (names: string, rest: string) =>
  `(unary_operator operator: "@" operand: (call target: (_) @ignore ${rest} (#match? @ignore "^(${names})$")))`;
/** The attributes that the compiler and its tools read. Any other is a constant. */
const RESERVED =
  "(module|type)?doc|spec|typep?|opaque|(macro)?callback|optional_callbacks|impl|behaviour|derive|deprecated|enforce_keys|compile|dialyzer|(before|after)_compile|on_load|external_resource|(module|describe)?tag";

const TAGS = `
  (call target: (_) @ignore (arguments . (alias) @name) (do_block) @body (#eq? @ignore "defmodule")) @definition.module
  (call target: (_) @ignore (arguments . (alias) @name) (do_block) @body (#eq? @ignore "defprotocol")) @definition.interface
  (call (arguments . (alias) @name) (do_block ${attribute("moduledoc", TEXT)}))
  (call target: (_) @keyword @ignore ${CLAUSE} (#match? @ignore "^def(p|delegate|guardp?|np?)?$")) @definition.function
  (call target: (_) @keyword @ignore ${CLAUSE} (#match? @ignore "^defmacrop?$")) @definition.macro
  (call target: (_) @ignore (arguments . (binary_operator operator: _ @name) @parameters)
    (#match? @ignore "^def(p|macrop?)?$") (#not-eq? @name "when")) @definition.function
  ${attribute("typep?|opaque", TYPED)} @definition.alias
  ${attribute("(macro)?callback", TYPED)} @definition.function @parameters
  (unary_operator operator: "@" operand: (call target: (identifier) @name (#not-match? @name "^(${RESERVED})$"))) @definition.constant
  (call target: (_) @ignore (#any-of? @ignore "defstruct" "defexception")
    (arguments [(keywords (pair key: (_) @name) @definition.field)
      (list [(atom) @name @definition.field (keywords (pair key: (_) @name) @definition.field)])]))
  ${attribute("(type)?doc", TEXT)} @preamble
  ${attribute("doc|impl|spec|deprecated", "")} @preamble
  ${attribute("spec", TYPED.replaceAll("@name", "@specified"))}

  (call target: [(identifier) @reference.call (dot right: (identifier) @reference.call)])
  (binary_operator operator: "|>" right: (identifier) @reference.call)
  (pair key: (keyword) @reference.write)
  (call target: (_) @_keyword (#any-of? @_keyword "alias" "import" "require")) @import
  (call target: (_) @_keyword (arguments (alias) @original (keywords (pair value: (alias) @alias))) (#eq? @_keyword "alias"))
  (interpolation) @code
  (sigil (sigil_name) @_sigil (quoted_content) @template (#any-of? @_sigil "H" "L" "E"))
`;

/** The number of a clause's parameters. */
function arityOf({ captures }: Definition, source: string): number {
  let text = source.slice(...(captures.get("arguments") ?? [0, 0])).replace(/^\(|\)$/g, "");
  const nested = /"(?:\\.|[^"\\])*"|\?.|\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}|<<(?:(?!<<).)*?>>/gs;
  while (nested.test(text)) text = text.replace(nested, "_");
  return text.trim() ? text.split(",").length : 0;
}

/** A function begins with the `@doc` and the `@spec` above it, and goes on through all its clauses. */
function refine(definitions: Definition[], { tags, root: { source } }: Tree): Definition[] {
  const before = new Map<number, { start: number; doc?: Range }>();
  const gap = /(?:\s|#.*)*/y;
  for (const tag of tags) {
    const range = tag.get("preamble");
    if (!range) continue;
    gap.lastIndex = range[1];
    gap.test(source);
    before.set(gap.lastIndex, { start: range[0], doc: tag.get("doc") ?? before.get(gap.lastIndex)?.doc });
  }
  const specified = tags.flatMap((tag) => tag.get("specified")?.[0] ?? []);
  for (const each of definitions) {
    const { name, range, captures } = each;
    for (let above = before.get(range[0]); above; above = before.get(above.start)) {
      each.range = [above.start, range[1]];
      each.doc ??= above.doc;
    }
    const inSpecs = specified.filter((at) => each.range[0] <= at && at < range[0] && source.startsWith(name.text, at));
    each.repeats = inSpecs.map((start) => ({ text: name.text, start }));
    if (/p$/.test(source.slice(...(captures.get("keyword") ?? [0, 0])))) each.visibility = "private";
  }
  return mergeClauses(
    definitions,
    (a, b) => a.captures.has("keyword") && a.label === b.label && arityOf(a, source) === arityOf(b, source),
  );
}

export const elixir = taggedLanguage("elixir", TAGS, "elixir", { names: /[\p{L}_][\p{L}\p{N}_]*[?!]?/gu, refine });
