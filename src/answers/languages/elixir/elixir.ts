// Elixir, in which a tags query finds the definitions and uses are found by name.
import { taggedLanguage } from "../shared/tagged.ts";

const TAGS = `
  (call target: (_) @ignore (arguments . (alias) @name) (do_block) @body (#any-of? @ignore "defmodule" "defprotocol")) @definition.class
  (call target: (_) @ignore
    (arguments . [(identifier) @name (call target: (identifier) @name) (binary_operator left: (call target: (identifier) @name))])
    (#any-of? @ignore "def" "defp" "defdelegate" "defguard" "defguardp")) @definition.function
  (call target: (_) @ignore
    (arguments . [(identifier) @name (call target: (identifier) @name) (binary_operator left: (call target: (identifier) @name))])
    (#any-of? @ignore "defmacro" "defmacrop")) @definition.macro
  (call target: [(identifier) @reference.call (dot right: (identifier) @reference.call)])
`;

export const elixir = taggedLanguage("elixir", TAGS);
