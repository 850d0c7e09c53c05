// C, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (function_definition declarator: [(function_declarator declarator: (identifier) @name) (_ (function_declarator declarator: (identifier) @name)) (_ (_ (function_declarator declarator: (identifier) @name)))] body: (_) @body) @definition.function
  (preproc_function_def name: (_) @name) @definition.macro
  (struct_specifier name: (_) @name body: (_) @body) @definition.struct
  (union_specifier name: (_) @name body: (_) @body) @definition.union
  (enum_specifier name: (_) @name body: (_) @body) @definition.enum
  (function_declarator declarator: (identifier) @ignore)
`;

export const c = taggedLanguage("c", TAGS, "c");
