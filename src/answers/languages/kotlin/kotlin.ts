// Kotlin, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  [(class_declaration name: (_) @name) (object_declaration name: (_) @name)] @definition.class
  (function_declaration name: (_) @name (function_body)? @body) @definition.function
`;

export const kotlin = taggedLanguage("kotlin", TAGS, "jvm");
