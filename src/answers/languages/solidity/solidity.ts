// Solidity, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  [(contract_declaration name: (_) @name body: (_) @body) (library_declaration name: (_) @name body: (_) @body)] @definition.class
  (interface_declaration name: (_) @name body: (_) @body) @definition.interface
  (struct_declaration name: (_) @name) @definition.struct
  (struct_member name: (_) @name) @definition.field
  (enum_declaration name: (_) @name) @definition.enum
  (enum_value) @name @definition.enum_member
  (user_defined_type_definition name: (_) @name) @definition.alias
  (constructor_definition "constructor" @name body: (_) @body) @definition.constructor
  [(function_definition name: (_) @name body: (_)? @body) (modifier_definition name: (_) @name body: (_)? @body)
   (fallback_receive_definition ["fallback" "receive"] @name body: (_)? @body)
   (event_definition name: (_) @name) (error_declaration name: (_) @name)] @definition.function @parameters
  (yul_function_definition . (yul_identifier) @name (yul_block) @body) @definition.function
  (state_variable_declaration name: (_) @name) @definition.field
  [(state_variable_declaration "constant" name: (_) @name) (constant_variable_declaration name: (_) @name)] @definition.constant

  [(new_expression name: (type_name (user_defined_type (identifier) @reference.call .)))
   (inheritance_specifier ancestor: (user_defined_type (identifier) @reference.call .))
   (modifier_invocation (identifier) @reference.call)]
  (import_directive) @import
  (import_directive import_name: (_) @original . alias: (_) @alias)
  (pragma_directive) @comment
  [(function_definition) (constructor_definition) (modifier_definition) (event_definition) (error_declaration)] @scope
  [(parameter name: (_) @local) (event_parameter name: (_) @local) (error_parameter name: (_) @local)]
`;

export const solidity = taggedLanguage("solidity", TAGS);
