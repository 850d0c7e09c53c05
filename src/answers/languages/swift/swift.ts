// Swift, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (class_declaration name: (type_identifier) @name body: (_) @body) @definition.class
  (protocol_declaration name: (_) @name body: (_) @body) @definition.interface
  (function_declaration "func" . name: (simple_identifier) @name body: (_) @body) @definition.function
  (protocol_function_declaration "func" . name: (simple_identifier) @name) @definition.function
`;

export const swift = taggedLanguage("swift", TAGS);
