// Perl, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (subroutine_declaration_statement name: (_) @name body: (_) @body) @definition.function
  (method_declaration_statement name: (_) @name body: (_) @body) @definition.method
  (package_statement name: (_) @name) @definition.class
  (use_statement module: (_) @ignore (list_expression . (autoquoted_bareword) @name) (#eq? @ignore "constant")) @definition.constant
  (use_statement module: (_) @ignore (anonymous_hash_expression (list_expression (autoquoted_bareword) @name @definition.constant)) (#eq? @ignore "constant"))
  (variable_declaration "our" (_ (varname) @name)) @definition.variable
  [(function) (method)] @reference.call
`;

export const perl = taggedLanguage("perl", TAGS);
