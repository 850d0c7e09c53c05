// Swift, in which a tags query finds the definitions and uses are found by name.
import { blank } from "../../facts/regions.ts";
import { taggedLanguage } from "../shared/tagged.ts";

const VARIABLE = `name: [(pattern bound_identifier: (_) @name) (pattern (pattern (simple_identifier) @name))]`;
const OPERATOR = `name: _ @name (#match? @name "^[-+*/%<>=!&|^~?.]+$")`;
const INIT = `(navigation_suffix suffix: (_) @ignore`;

const TAGS = `
  (class_declaration name: (type_identifier) @name body: (_) @body) @definition.class
  (class_declaration "struct" name: (type_identifier) @name) @definition.struct
  (class_declaration "enum" name: (type_identifier) @name) @definition.enum
  (class_declaration "extension" name: (user_type (type_identifier) @name) body: (_) @body) @definition.extension
  (protocol_declaration name: (_) @name body: (_) @body) @definition.interface
  [(typealias_declaration "typealias" . name: (_) @name) (associatedtype_declaration "associatedtype" . name: (_) @name)] @definition.alias
  (enum_entry name: (_) @name) @definition.enum_member
  (function_declaration name: (simple_identifier) @name body: (_) @body) @definition.function
  (function_declaration ${OPERATOR} body: (_) @body) @definition.function
  (protocol_function_declaration name: (simple_identifier) @name) @definition.function @parameters
  (protocol_function_declaration ${OPERATOR}) @definition.function @parameters
  (macro_declaration "macro" . (_) @name) @definition.macro
  (init_declaration "init" @name body: (_)? @body) @definition.constructor
  (deinit_declaration "deinit" @name body: (_) @body) @definition.function
  (subscript_declaration "subscript" @name (computed_property) @body) @definition.function
  (protocol_property_declaration name: (pattern bound_identifier: (_) @name)) @definition.property
  (property_declaration name: (pattern bound_identifier: (_) @name) computed_value: (_) @body) @definition.property
  [(class_body (property_declaration ${VARIABLE}) @definition.field)
   (enum_class_body (property_declaration ${VARIABLE}) @definition.field)]
  (source_file (property_declaration ${VARIABLE}) @definition.variable)
  (source_file (property_declaration (value_binding_pattern "let") ${VARIABLE}) @definition.constant)
  (property_declaration (modifiers (property_modifier "static")) (value_binding_pattern "let") ${VARIABLE}) @definition.constant

  (call_expression . [(simple_identifier) @reference.call (prefix_expression target: (simple_identifier) @reference.call)
    (navigation_expression suffix: (navigation_suffix suffix: (_) @reference.call))])
  (constructor_expression constructed_type: (user_type (type_identifier) @reference.call))
  (attribute (user_type (type_identifier) @reference.call))
  (custom_operator) @reference.call
  (inheritance_specifier inherits_from: (user_type (type_identifier) @reference.extend))
  (value_argument_label (_) @reference.write)
  (navigation_expression target: (super_expression) suffix: ${INIT} @construct.super) (#eq? @ignore "init"))
  (navigation_expression target: (self_expression) suffix: ${INIT} @construct.subclass) (#eq? @ignore "init"))
  (navigation_expression target: (simple_identifier) @reference.call suffix: ${INIT})
    (#eq? @ignore "init") (#match? @reference.call "^[A-Z]") (#not-eq? @reference.call "Self"))
  (call_expression . (simple_identifier) @construct.subclass (#eq? @construct.subclass "Self"))
  (import_declaration) @import

  [(function_declaration) (protocol_function_declaration) (init_declaration) (subscript_declaration)] @scope
  [(parameter external_name: (_) @ignore) (parameter name: (simple_identifier) @local)]
  (interpolated_expression) @code
`;

/** The grammar fails on `#` and on an empty tuple as an argument. Without the directives, all branches are parsed. */
const code = (text: string) =>
  text
    .replace(/^[ \t]*#(?:if|elseif|else|endif|warning|error|sourceLocation)\b.*/gm, blank)
    .replace(/#(?:un)?available\s*\([^()\n]*\)/g, (test) => "true".padEnd(test.length))
    .replace(/(?<![\w"#])#(?=[A-Za-z])/g, " ")
    .replace(/(?<=\(|: )\(\)(?=[,)])/g, "[]")
    .replace(/(?<=\bnonisolated)\(unsafe\)/g, blank);

export const swift = taggedLanguage("swift", TAGS, "swift", {
  names: /[\p{L}_][\p{L}\p{N}_]*/gu,
  code,
  constructors: { name: "init" },
  // Of `extension Sea.Tide`, only the last name is defined.
  refine: (definitions) =>
    definitions.filter((each, at) => each.label !== "extension" || definitions[at + 1]?.range[0] !== each.range[0]),
});
