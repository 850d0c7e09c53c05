// Perl, in which a tags query finds the definitions and uses are found by name.
import type { Range, Tree } from "../../syntax/tree.ts";
import { type Definition, namesIn } from "../shared/tag-definitions.ts";
import { taggedLanguage } from "../shared/tagged.ts";

const NAMES = /[\p{L}_][\p{L}\p{N}_]*/gu;
const KEYS = [
  "(autoquoted_bareword) @name",
  "(string_literal (string_content) @name)",
  "(interpolated_string_literal (string_content) @name)",
];
const ATTRIBUTES = [...KEYS, "(anonymous_array_expression (quoted_word_list (string_content) @name @list))"];
/** How Moose and its kin declare an attribute. */
const HAS = ATTRIBUTES.flatMap((name) => [name, `(list_expression . ${name})`]).map(
  (first) => `(expression_statement (_ function: (_) @_has . ${first} (#eq? @_has "has")) @definition.property)`,
);

const TAGS = `
  (subroutine_declaration_statement name: (_) @name body: (_)? @body) @definition.function
  (subroutine_declaration_statement name: (_) @name (#eq? @name "new")) @definition.constructor
  (method_declaration_statement name: (_) @name body: (_)? @body) @definition.method
  (assignment_expression left: (glob (varname) @name) right: (anonymous_subroutine_expression body: (_) @body)) @definition.function
  [(package_statement name: (_) @name (block)? @body) (class_statement name: (_) @name (block)? @body)] @definition.class
  (use_statement module: (_) @ignore (list_expression . [${KEYS.join(" ")}]) (#eq? @ignore "constant")) @definition.constant
  (use_statement module: (_) @ignore (anonymous_hash_expression) @constants (#eq? @ignore "constant"))
  (autoquoted_bareword) @key
  [(assignment_expression left: (variable_declaration ["our" "field"] (_ (varname) @name)))
   (expression_statement (variable_declaration ["our" "field"] (_ (varname) @name)))] @definition.variable
  ${HAS.join(" ")}

  [(function) (method)] @reference.call
  (function (varname) @reference.call)
  [(bareword) @member (container_variable (varname) @member)]
  (autoquoted_bareword) @reference.write
  (quoted_word_list content: (_) @reference)
  (use_statement module: (_) @_pragma (#not-any-of? @_pragma "constant" "overload" "parent" "base")) @import
  [(block) (source_file)] @scope
  (variable_declaration "my" (_ (varname) @local))
  (string_content (_) @code)
  (heredoc_content (_) @code)
  (data_section) @comment
`;

/** The section of the file's manual that is headed by each name. */
function manualOf(source: string): Map<string, Range> {
  const sections = source.matchAll(/^(=(?:head[2-4]|item) +(?:[A-Z]<)?(?:\$?[\w:]+->)?(\w+).*\n)(?:(?!=[a-z]).*\n)*/gm);
  return new Map(
    [...sections].map(({ 0: all, 1: heading = "", 2: name = "", index }) => [
      name,
      [index + heading.length, index + all.length],
    ]),
  );
}

/** The keys of `use constant { A => 1, B => 2 }`. */
function listedConstants({ tags, root: { source } }: Tree): Definition[] {
  const lists = tags.flatMap((tag) => (tag.has("constants") ? [tag.get("constants") as Range] : []));
  return tags.flatMap((captures) => {
    const key = captures.get("key");
    const list = key && lists.find(([start, end]) => start < key[0] && key[1] < end);
    if (!key || !list) return [];
    const before = source.slice(list[0] + 1, key[0]);
    if (before.split(/[[{(]/).length !== before.split(/[\]})]/).length) return [];
    const range: Range = [key[0], key[0] + (/^[^,\n}]*/.exec(source.slice(key[0], list[1]))?.[0].length ?? 0)];
    return { name: { text: source.slice(...key), start: key[0] }, label: "constant", range, header: range, captures };
  });
}

function refine(definitions: Definition[], tree: Tree): Definition[] {
  const { source } = tree.root;
  const manual = manualOf(source);
  const packages = definitions.filter(({ label, captures }) => label === "class" && !captures.has("body"));
  const endOfCode = /^__(?:END|DATA)__$/m.exec(source)?.index ?? source.length;
  // A package with no block goes on up to the next.
  for (const [at, each] of packages.entries()) {
    const next = definitions.find(({ label, range }) => label === "class" && range[0] > each.range[0]);
    const end = (packages[at + 1] ?? next)?.range[0] ?? endOfCode;
    each.range = [each.range[0], Math.max(each.range[1], source.slice(0, end).trimEnd().length)];
  }
  return [...definitions, ...listedConstants(tree)].flatMap((each) => {
    const list = each.captures.get("list");
    const all = list ? namesIn(source, list, NAMES).map((name) => ({ ...each, name, owner: undefined })) : [each];
    return all.map((one) => (one.label === "class" ? one : { ...one, doc: manual.get(one.name.text) }));
  });
}

export const perl = taggedLanguage("perl", TAGS, "perl", { names: NAMES, refine });
