// Lua, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (function_declaration
    name: [(identifier) @name (dot_index_expression field: (_) @name) (method_index_expression method: (_) @name)]) @definition.function
  (assignment_statement
    (variable_list . [(identifier) @name (dot_index_expression field: (_) @name)])
    (expression_list . (function_definition))) @definition.function
  (field name: (identifier) @name value: (function_definition)) @definition.function
  (chunk (assignment_statement (variable_list [(identifier) @name (dot_index_expression field: (_) @name)])) @definition.variable)
  (chunk (variable_declaration (assignment_statement (variable_list (identifier) @name))) @definition.variable)
  (function_call name: [(identifier) @reference.call (_ (identifier) @reference.call .)])
`;

export const lua = taggedLanguage("lua", TAGS);
