// Dart, in which a tags query finds the definitions and uses are found by name.
import type { Node, Tree } from "../../syntax/tree.ts";
import type { Definition } from "../shared/tag-definitions.ts";
import { taggedLanguage } from "../shared/tagged.ts";

const ACCESSOR = `[(getter_signature name: (_) @name) (setter_signature name: (_) @name)]`;
const FUNCTION = `[(function_signature name: (_) @name) (operator_signature [(binary_operator) "[]" "[]=" "~"] @name)]`;
/** The last name before its parameters: that of the class, or its own. */
const CONSTRUCTOR = `[${["", "constant_", "factory_", "redirecting_factory_"]
  .map((kind) => `(${kind}constructor_signature (identifier) @name . (formal_parameter_list) @parameters)`)
  .join(" ")}]`;
const VARIABLE = `(initialized_identifier_list (initialized_identifier . (identifier) @name))`;
const CONSTANT = `(static_final_declaration_list (static_final_declaration . (identifier) @name))`;

// The grammar puts a body beside its signature.
const TAGS = `
  (class_definition name: (_) @name body: (_) @body) @definition.class
  (class_definition (mixin_application_class . (identifier) @name)) @definition.class
  (extension_type_declaration name: (_) @name body: (_) @body) @definition.class
  (representation_declaration name: (_) @name) @definition.field
  (mixin_declaration (identifier) @name (class_body) @body) @definition.trait
  (extension_declaration name: (_) @name body: (_) @body) @definition.class
  (enum_declaration name: (_) @name body: (_) @body) @definition.enum
  (enum_constant name: (_) @name) @definition.enum_member
  [(type_alias (type_identifier) @name . (type_parameters)? . "=") (type_alias (type_identifier) @name . (formal_parameter_list))] @definition.alias
  ((method_signature ${ACCESSOR}) @definition.property . (comment)* . (function_body) @body)
  ((method_signature ${FUNCTION}) @definition.function . (comment)* . (function_body) @body)
  ((method_signature ${CONSTRUCTOR}) @definition.constructor . (comment)* . (function_body) @body)
  (declaration ${ACCESSOR}) @definition.property
  (declaration ${FUNCTION} @parameters) @definition.function
  (declaration ${CONSTRUCTOR}) @definition.constructor
  (program ${ACCESSOR} @definition.property)
  (program (function_signature name: (_) @name) @definition.function @parameters)
  (${ACCESSOR} @definition.property . (comment)* . (function_body) @body)
  ((function_signature name: (_) @name) @definition.function . (comment)* . (function_body) @body)
  (declaration ${VARIABLE}) @definition.field
  (declaration ${CONSTANT}) @definition.constant
  (program [${VARIABLE} @definition.variable ${CONSTANT} @definition.constant])

  ([(identifier) @reference.call (selector (_ (identifier) @reference.call))] . (selector (argument_part)))
  [(new_expression (type_identifier) @reference.call) (const_object_expression (type_identifier) @reference.call)
   (superclass . (type_identifier) @reference.call) (redirecting_factory_constructor_signature (type_identifier) @reference.call)]
  (enum_constant (argument_part (arguments "(" @construct.own)))
  (redirection (this) @construct.own . (arguments))
  [(label (identifier) @reference.write) (constructor_param (identifier) @reference.write) (field_initializer . (identifier) @reference.write)]
  [(constructor_signature . (identifier) @ignore . (identifier)) (factory_constructor_signature . (identifier) @ignore . (identifier))]
  (import_or_export) @import
  (template_substitution) @code
`;

/** The grammar leaves annotations, and at the top level modifiers and types, outside what they belong to. */
function startsByNode(parent: Node, starts = new Map<number, number>()): Map<number, number> {
  let from: number | undefined;
  for (const child of parent.children) {
    if (from !== undefined) starts.set(child.start, from);
    const isPrefix =
      child.type === "annotation" ||
      (parent.type === "program" && /type(?:_identifier|_arguments)?$|_builtin$/.test(child.type));
    from = isPrefix ? (from ?? child.start) : undefined;
    if (/(?:_body|_definition|_declaration)$/.test(child.type) && child.type !== "function_body")
      startsByNode(child, starts);
  }
  return starts;
}

function refine(definitions: Definition[], { root }: Tree): Definition[] {
  const starts = startsByNode(root);
  const types = new Set(
    definitions.flatMap(({ label, name }) => (label === "class" || label === "enum" ? name.text : [])),
  );
  return definitions.map((each) => {
    const { name, label, range, header } = each;
    const start = starts.get(range[0]) ?? range[0];
    const lineStart = root.source.lastIndexOf("\n", header[0]) + 1;
    return {
      ...each,
      // A named constructor is called by its own name, as a static method is.
      label: label === "constructor" && !types.has(name.text) ? "method" : label,
      range: [start, range[1]],
      header: [Math.min(header[0], Math.max(start, lineStart)), header[1]],
      visibility: name.text.startsWith("_") ? "private" : undefined,
    };
  });
}

export const dart = taggedLanguage("dart", TAGS, "dart", { refine });
