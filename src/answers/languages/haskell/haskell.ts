// Haskell, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (function name: (variable) @name match: (_) @body) @definition.function
  (declarations (bind name: (variable) @name match: (_) @body) @definition.function)
  (class_declarations (signature name: (_) @name) @definition.method)
  (data_type name: (_) @name) @definition.class
  (newtype name: (_) @name) @definition.class
  (type_synomym name: (_) @name) @definition.alias
  (class name: (_) @name) @definition.interface
  (data_constructor (_ name: (constructor) @name)) @definition.enum_member
  (field name: (field_name (_) @name)) @definition.field
  (declarations (signature name: (_) @ignore))
  (apply function: (variable) @reference.call)
`;

export const haskell = taggedLanguage("haskell", TAGS);
