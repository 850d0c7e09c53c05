// Scala, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const PATTERN = `pattern: [(identifier) @name (identifiers (identifier) @name) (tuple_pattern (identifier) @name)]`;
const VALUE = `[(val_definition ${PATTERN}) (var_definition ${PATTERN}) (val_declaration name: (_) @name) (var_declaration name: (_) @name)]`;
const TYPE = `[(type_identifier) @reference.call (stable_type_identifier (type_identifier) @reference.call)
  (generic_type type: [(type_identifier) @reference.call (stable_type_identifier (type_identifier) @reference.call)])]`;

const TAGS = `
  [(class_definition name: (_) @name body: (_)? @body) (object_definition name: (_) @name body: (_)? @body)] @definition.class @parameters
  (package_object name: (_) @name body: (_) @body) @definition.module
  (trait_definition name: (_) @name body: (_)? @body) @definition.trait @parameters
  (enum_definition name: (_) @name body: (_) @body) @definition.enum
  [(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @definition.enum_member
  (function_definition name: (_) @name body: (_) @body) @definition.function
  (function_declaration name: (_) @name) @definition.function @parameters
  (function_definition name: (_) @name (#eq? @name "this")) @definition.constructor
  (object_definition body: (_ (function_definition name: (_) @name (#eq? @name "apply")) @definition.constructor))
  (type_definition name: (_) @name) @definition.alias
  (given_definition name: (_) @name) @definition.variable
  (class_parameter name: (_) @name) @definition.field
  [(template_body ${VALUE} @definition.field) (enum_body ${VALUE} @definition.field)]
  (compilation_unit ${VALUE} @definition.variable)

  [(call_expression function: [(identifier) @reference.call (field_expression field: (_) @reference.call)])
   (generic_function function: [(identifier) @reference.call (field_expression field: (_) @reference.call)])
   (infix_expression operator: (_) @reference.call) (instance_expression ${TYPE}) (extends_clause type: ${TYPE})]
  (assignment_expression left: [(identifier) @reference.write (field_expression field: (_) @reference.write)])
  (call_expression function: (identifier) @construct.own (#eq? @construct.own "this"))
  ((identifier) @ignore (#eq? @ignore "this"))
  [(import_declaration) (export_declaration) (package_identifier)] @import
  [(arrow_renamed_identifier name: (_) @original alias: (identifier) @alias) (as_renamed_identifier name: (_) @original alias: (identifier) @alias)]

  [(function_definition) (function_declaration)] @scope
  (parameter name: (_) @local)
  (interpolation) @code
`;

export const scala = taggedLanguage("scala", TAGS, "jvm", {
  // `size_=` is the setter that an assignment to `size` calls.
  names: /[\p{L}_$][\p{L}\p{N}_$]*(?:(?<=_)[^\w\s`]+)?/gu,
  refine: (definitions) =>
    definitions.map((each) =>
      /\w_=$/.test(each.name.text) ? { ...each, standIns: [{ name: each.name.text.slice(0, -2) }] } : each,
    ),
});
