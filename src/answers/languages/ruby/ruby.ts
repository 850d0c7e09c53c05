// Ruby, in which a tags query finds the definitions and uses are found by name.
import type { Tree } from "../../syntax/tree.ts";
import type { Definition } from "../shared/tag-definitions.ts";
import { taggedLanguage } from "../shared/tagged.ts";

const NAMED = `name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]`;
const SYMBOL = `[(simple_symbol) @name (string . (string_content) @name .) (delimited_symbol . (string_content) @name .)]`;

const TAGS = `
  (class ${NAMED}) @definition.class
  (module ${NAMED}) @definition.mixin
  [(method name: (_) @name parameters: (_)? @parameters)
   (singleton_method name: (_) @name parameters: (_)? @parameters) @singleton] @definition.function
  (method name: (_) @name (#eq? @name "initialize")) @definition.constructor
  (alias name: (_) @name) @definition.function
  (call !receiver method: (_) @_macro arguments: (argument_list . ${SYMBOL})
    (#any-of? @_macro "alias_method" "define_method" "define_singleton_method" "scope")) @definition.function
  (call !receiver method: (_) @attribute arguments: (argument_list ${SYMBOL})
    (#match? @attribute "^(attr|[cm]?attr_(reader|writer|accessor)|class_attribute)$")) @definition.property
  (call !receiver method: (_) @attribute arguments: (argument_list . (simple_symbol) @name)
    (#any-of? @attribute "belongs_to" "has_one" "has_many" "has_and_belongs_to_many")) @definition.property
  (call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @name @reference.call (pair))
    (#eq? @_macro "delegate")) @definition.function
  (assignment left: [(constant) @name (scope_resolution name: (_) @name)]) @definition.constant
  (assignment left: (left_assignment_list (constant) @name)) @definition.constant
  (assignment left: (constant) @name right: (call receiver: (constant) @_maker) (#any-of? @_maker "Class" "Struct" "Data")) @definition.class
  (call receiver: (constant) @_maker arguments: (argument_list (simple_symbol) @name @definition.field) (#any-of? @_maker "Struct" "Data"))
  [(assignment left: [(instance_variable) (class_variable)] @name)
   (operator_assignment left: [(instance_variable) (class_variable)] @name)] @definition.field
  (program (assignment left: (global_variable) @name) @definition.variable)
  (body_statement (identifier) @section (#any-of? @section "private" "protected" "public")) @sectioned

  (call method: (identifier) @reference.call)
  (binary operator: _ @reference.call (#not-match? @reference.call "^(&&|[|][|]|and|or)$"))
  (assignment left: [(call method: (_) @reference.setter) (left_assignment_list (call method: (_) @reference.setter))])
  (operator_assignment left: (call method: (_) @reference.update))
  (pair key: (hash_key_symbol) @reference.write value: (_))
  (super) @reference.super
  (superclass [(constant) @reference.extend (scope_resolution name: (_) @reference.extend)])
  (call !receiver method: (_) @_macro (#any-of? @_macro "include" "prepend")
    arguments: (argument_list [(constant) @reference.extend (scope_resolution name: (_) @reference.extend)]))
  (call receiver: [(constant) @reference.call (scope_resolution name: (_) @reference.call)] method: (_) @_new (#eq? @_new "new"))
  (call !receiver method: (_) @_raise (#any-of? @_raise "raise" "fail")
    arguments: (argument_list . [(constant) @reference.call (scope_resolution name: (_) @reference.call)]))
  (call receiver: (_) @_class method: (_) @construct.any (#eq? @construct.any "new")
    (#not-match? @_class "^(self([.]class)?|(::)?([A-Z][A-Za-z0-9_]*(::)?)+)$"))
  (call receiver: (_) @_class method: (_) @construct.subclass (#eq? @construct.subclass "new") (#match? @_class "^self([.]class)?$"))
  ([(call !receiver method: (_) @construct.subclass) (call receiver: (identifier) @construct.subclass)
    (body_statement (identifier) @construct.subclass) (assignment right: (identifier) @construct.subclass)]
    (#eq? @construct.subclass "new"))

  [(method) (singleton_method) (block) (do_block) (lambda)] @scope
  [(method_parameters (identifier) @local) (block_parameters (identifier) @local) (lambda_parameters (identifier) @local)
   (optional_parameter name: (_) @local) (keyword_parameter name: (_) @local) (splat_parameter name: (_) @local)
   (hash_splat_parameter name: (_) @local) (block_parameter name: (_) @local) (exception_variable (identifier) @local)
   (assignment left: (identifier) @local) (left_assignment_list (identifier) @local)]
  [(bare_symbol (_) @member) (delimited_symbol (string_content) @member)]
  [(interpolation) (symbol_array) (delimited_symbol)] @code
`;

/** `attr_accessor :wick` defines `wick` and `wick=`, and both stand for `@wick`. */
function withAccessors(definition: Definition, source: string): Definition {
  const macro = definition.captures.get("attribute");
  if (!macro) return definition;
  const [kind, { text }] = [source.slice(...macro), definition.name];
  const variable = { name: `@${text}` };
  if (kind.endsWith("writer"))
    return { ...definition, name: { ...definition.name, text: `${text}=` }, standIns: [variable] };
  const isReadOnly = kind === "attr" || kind.endsWith("reader");
  return { ...definition, standIns: isReadOnly ? [variable] : [variable, { name: `${text}=`, label: "property" }] };
}

function refine(found: Definition[], { tags, root: { source } }: Tree): Definition[] {
  const definitions = found.map((each) => withAccessors(each, source));
  const types = definitions.filter(({ label }) => label === "class" || label === "mixin");
  const typeAround = (at: number) => types.findLast(({ range }) => range[0] < at && at < range[1]);
  const keyOf = (name: string, { range }: Definition) => `${typeAround(range[0])?.range[0]} ${name}`;

  // A bare `private` holds for the methods after it.
  const sections = tags.flatMap((tag) => {
    const [word, body] = [tag.get("section"), tag.get("sectioned")];
    return word && body ? { word: source.slice(...word), from: word[0], to: body[1], type: typeAround(word[0]) } : [];
  });
  for (const each of definitions) {
    const [at] = each.range;
    if (!/^(?:function|property)$/.test(each.label) || each.captures.has("singleton")) continue;
    const inline = /(\w+) $/.exec(source.slice(Math.max(0, at - 12), at))?.[1];
    const word =
      inline ?? sections.findLast(({ from, to, type }) => from < at && at < to && type === typeAround(at))?.word;
    if (word === "private" || word === "protected") each.visibility = word;
  }

  // An instance variable is defined where its class first assigns it, unless an attribute stands for it.
  const seen = new Set(definitions.flatMap((each) => each.standIns?.map(({ name }) => keyOf(name, each)) ?? []));
  return definitions.filter((each) => {
    if (!each.name.text.startsWith("@")) return true;
    const key = keyOf(each.name.text, each);
    return typeAround(each.range[0]) && !seen.has(key) && seen.add(key);
  });
}

export const ruby = taggedLanguage("ruby", TAGS, "ruby", {
  names: /@{0,2}[\p{L}_][\p{L}\p{N}_]*[?!=]?/gu,
  constructors: { name: "initialize", calledAs: "new" },
  refine,
});
