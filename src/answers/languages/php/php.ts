// PHP, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (class_declaration name: (_) @name body: (_) @body) @definition.class
  (interface_declaration name: (_) @name body: (_) @body) @definition.interface
  (trait_declaration name: (_) @name body: (_) @body) @definition.trait
  (enum_declaration name: (_) @name body: (_) @body) @definition.enum
  [(function_definition name: (_) @name body: (_) @body) (method_declaration name: (_) @name body: (_)? @body)] @definition.function
`;

export const php = taggedLanguage("php", TAGS);
