// Emacs Lisp, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (function_definition name: (_) @name) @definition.function
  (macro_definition name: (_) @name) @definition.macro
  (special_form "defvar" . (symbol) @name) @definition.variable
  (special_form "defconst" . (symbol) @name) @definition.constant
  (list . (symbol) @ignore . (symbol) @name (#match? @ignore "^(cl-def(un|generic|method)|define-.*-mode)$")) @definition.function
  (list . (symbol) @ignore . (symbol) @name (#match? @ignore "^(defcustom|defvar-local|defface)$")) @definition.variable
  (list . (symbol) @reference.call)
`;

export const elisp = taggedLanguage("elisp", TAGS);
