// C#, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (class_declaration name: (_) @name body: (_)? @body) @definition.class
  (struct_declaration name: (_) @name body: (_)? @body) @definition.struct
  (record_declaration name: (_) @name) @definition.record
  (interface_declaration name: (_) @name body: (_)? @body) @definition.interface
  (enum_declaration name: (_) @name body: (_)? @body) @definition.enum
  [(method_declaration name: (_) @name body: (_)? @body) (constructor_declaration name: (_) @name body: (_)? @body)] @definition.method
  (local_function_statement name: (_) @name) @definition.function
`;

export const csharp = taggedLanguage("csharp", TAGS);
