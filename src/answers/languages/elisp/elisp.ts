// Emacs Lisp, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

/** A form whose first word matches, with its second as the name. */
const form = (words: string, name = "(symbol) @name", rest = "") =>
  `(list . (symbol) @ignore . ${name} ${rest} (#match? @ignore "^(${words})$"))`;
const FUNCTIONS = "(cl-)?def(un|subst|generic|method|advice)[*]?|ert-deftest|define-inline|transient-define-.*";
const PARAMETERS = ". [(list) (symbol)] @parameters . (string)? @doc";

const TAGS = `
  (function_definition name: (_) @name parameters: (_)? @parameters docstring: (_)? @doc) @definition.function
  (macro_definition name: (_) @name parameters: (_)? @parameters docstring: (_)? @doc) @definition.macro
  (special_form "defvar" . (symbol) @name . (_) . (string)? @doc) @definition.variable
  (special_form "defconst" . (symbol) @name . (_) . (string)? @doc) @definition.constant
  ${form(FUNCTIONS)} @definition.function
  ${form(FUNCTIONS, undefined, PARAMETERS)}
  ${form("cl-defmacro", undefined, PARAMETERS)} @definition.macro
  ${form("define-.*-mode", undefined, "(string)? @doc")} @definition.function
  ${form("defalias|define-obsolete-function-alias", "(quote (symbol) @name)")} @definition.function
  ${form("defcustom|defvar-local|defvar-keymap|defface", undefined, ". (_) . (string)? @doc")} @definition.variable
  ${form("defclass|cl-defstruct", "[(symbol) @name (list . (symbol) @name)]")} @definition.class

  [(list . (symbol) @reference.call) (function_quote (symbol) @reference.call)]
`;

/** A symbol may have almost any character. */
export const elisp = taggedLanguage("elisp", TAGS, "elisp", { names: /[^\s"]+/g });
