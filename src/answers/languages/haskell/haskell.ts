// Haskell, in which a tags query finds the definitions and uses are found by name.
import type { Tree } from "../../syntax/tree.ts";
import { type Definition, mergeClauses } from "../shared/tag-definitions.ts";
import { taggedLanguage } from "../shared/tagged.ts";

const NAME = `[(variable) @name (prefix_id (_) @name)]`;
const SIGNATURE = `[(signature name: ${NAME}) (signature names: (binding_list name: ${NAME}))]`;

const TAGS = `
  [(function name: ${NAME}) (bind name: ${NAME})
   (function . (infix operator: [(operator) @name (infix_id (_) @name)]) match: (_))] @definition.function
  (class_declarations ${SIGNATURE} @definition.method @parameters)
  (foreign_import signature: (signature name: (_) @name)) @definition.function
  [(data_type name: (_) @name) (newtype name: (_) @name)] @definition.class
  [(type_synomym name: (_) @name) (type_family name: (_) @name) (data_family name: (_) @name)] @definition.alias
  (class name: (_) @name) @definition.interface
  [(data_constructor [(_ name: (constructor) @name) (infix operator: (constructor_operator) @name)])
   (newtype_constructor name: (_) @name) (gadt_constructor name: (_) @name)] @definition.enum_member
  (field name: (field_name (_) @name)) @definition.field
  (pattern_synonym (equation synonym: [(constructor) @name (apply function: (constructor) @name)
    (apply function: (apply function: (constructor) @name))])) @definition.function
  ${SIGNATURE.replaceAll("@name", "@announced")} @signature

  (apply function: [(variable) @reference.call (constructor) @reference.call (qualified id: (_) @reference.call)])
  [(operator) @reference.call (constructor_operator) @reference.call (infix_id (variable) @reference.call)]
  (field_update field: (field_name (_) @reference.write))
  [(header) (import)] @import
  (function) @scope
  (function patterns: (patterns (variable) @local))
`;

/** A function is its type signature, if that stands directly above, and all its equations. */
function refine(found: Definition[], { tags, root: { source } }: Tree): Definition[] {
  const signatures = Map.groupBy(
    tags.filter((tag) => tag.has("announced")),
    (tag) => source.slice(...(tag.get("announced") ?? [0, 0])),
  );
  const lineStartOf = (at: number) => source.lastIndexOf("\n", at) + 1;
  const indentOf = ({ range: [start] }: Definition) => start - lineStartOf(start);
  const isBlank = (from: number, to: number) =>
    !/\S/.test(source.slice(from, to).replace(/\{-[\s\S]*?-\}|--.*|^#.*/gm, ""));
  const definitions = mergeClauses(
    found,
    (a, b) => a.label === b.label && indentOf(a) === indentOf(b) && isBlank(a.range[1], b.range[0]),
  );
  const declared = new Set(found.map(({ name }) => name.start));
  for (const each of definitions) {
    const tag = signatures.get(each.name.text)?.findLast((one) => (one.get("signature")?.[1] ?? 0) <= each.range[0]);
    const [signature, name] = [tag?.get("signature"), tag?.get("announced")];
    if (!signature || !name || each.label !== "function" || declared.has(name[0])) continue;
    each.repeats = [{ text: each.name.text, start: name[0] }, ...(each.repeats ?? [])];
    if (isBlank(signature[1], each.range[0])) [each.range, each.header] = [[signature[0], each.range[1]], signature];
  }
  return definitions;
}

export const haskell = taggedLanguage("haskell", TAGS, "haskell", { names: /[\p{L}_][\p{L}\p{N}_']*/gu, refine });
