// Scala, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (class_definition name: (_) @name) @definition.class
  (object_definition name: (_) @name) @definition.class
  (trait_definition name: (_) @name) @definition.trait
  (enum_definition name: (_) @name) @definition.enum
  [(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @definition.enum_member
  (function_definition name: (_) @name body: (_) @body) @definition.function
  (function_declaration name: (_) @name) @definition.function
  (type_definition name: (_) @name) @definition.alias
  (class_parameter name: (_) @name) @definition.field
  (template_body [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name) (val_declaration name: (_) @name)] @definition.field)
  (compilation_unit (val_definition pattern: (identifier) @name) @definition.constant)
`;

export const scala = taggedLanguage("scala", TAGS, "jvm");
