// Dart, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (class_definition name: (_) @name body: (_) @body) @definition.class
  (mixin_declaration (identifier) @name (class_body) @body) @definition.trait
  (extension_declaration name: (_) @name body: (_) @body) @definition.class
  (enum_declaration name: (_) @name body: (_) @body) @definition.enum
  (enum_constant name: (_) @name) @definition.enum_member
  (type_alias . (type_identifier) @name) @definition.alias
  ((method_signature [(getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @definition.property . (function_body) @body)
  ((method_signature (_ (identifier) @name . (formal_parameter_list))) @definition.method . (function_body) @body)
  ((method_signature (_ name: (_) @name)) @definition.method . (function_body) @body)
  ((function_signature name: (_) @name) @definition.function . (function_body) @body)
  ((getter_signature name: (_) @name) @definition.property . (function_body) @body)
  (declaration (function_signature name: (_) @name)) @definition.method
  (declaration (getter_signature name: (_) @name)) @definition.property
  (declaration (_ (identifier) @name . (formal_parameter_list))) @definition.method
  (static_final_declaration . (identifier) @name) @definition.constant
  (declaration (initialized_identifier_list (initialized_identifier . (identifier) @name))) @definition.field
  (program (initialized_identifier_list (initialized_identifier . (identifier) @name) @definition.variable))
`;

export const dart = taggedLanguage("dart", TAGS);
