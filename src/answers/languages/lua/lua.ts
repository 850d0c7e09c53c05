// Lua, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const PLACE = `[(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)]`;
const FUNCTION = `(function_definition parameters: (_) @parameters)`;

const TAGS = `
  (function_declaration name: ${PLACE} parameters: (_) @parameters) @definition.function
  (function_declaration
    name: (method_index_expression table: (_) @owner method: (_) @name) parameters: (_) @parameters) @definition.method
  (assignment_statement (variable_list . ${PLACE}) (expression_list . ${FUNCTION})) @definition.function
  (field name: [(identifier) @name (string content: (_) @name)] value: ${FUNCTION}) @definition.function
  (chunk (assignment_statement (variable_list name: ${PLACE})) @definition.variable)
  (chunk (variable_declaration [(variable_list name: (_) @name) (assignment_statement (variable_list name: (_) @name))]) @definition.variable)
  (chunk [(variable_declaration (assignment_statement (expression_list (table_constructor (field . name: (identifier) @name) @definition.field))))
    (return_statement (expression_list (table_constructor (field . name: (identifier) @name) @definition.field)))])

  (function_call name: [(identifier) @reference.call (_ (identifier) @reference.call .)])
  [(function_declaration) (function_definition)] @scope
  (parameters name: (_) @local)
`;

export const lua = taggedLanguage("lua", TAGS);
