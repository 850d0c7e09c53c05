// Solidity, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  [(contract_declaration name: (_) @name body: (_) @body) (library_declaration name: (_) @name body: (_) @body)] @definition.class
  (interface_declaration name: (_) @name body: (_) @body) @definition.interface
  (struct_declaration name: (_) @name) @definition.struct
  (struct_member name: (_) @name) @definition.field
  (enum_declaration name: (_) @name) @definition.enum
  (enum_value) @name @definition.enum_member
  (constructor_definition "constructor" @name body: (_) @body) @definition.constructor
  (function_definition name: (_) @name body: (_)? @body) @definition.function
  [(modifier_definition name: (_) @name) (event_definition name: (_) @name) (error_declaration name: (_) @name)] @definition.function
  (state_variable_declaration name: (_) @name) @definition.field
  (constant_variable_declaration name: (_) @name) @definition.constant
`;

export const solidity = taggedLanguage("solidity", TAGS);
