// cgc's other languages. One walk fits all their grammars: it finds definitions, and takes every other name as a use.
import { notDeclared, UNKNOWN_VALUE } from "../binding/values.ts";
import { type Builder, described } from "../facts/builder.ts";
import type { Kind } from "../facts/facts.ts";
import type { Node } from "../facts/tree.ts";
import type { Language } from "./language.ts";

const NAME = /^[\p{L}_$][\p{L}\p{N}_$'-]*[?!]?$/u;
const NO_NAME =
  /string|content|text|literal|primitive|predefined|modifier|heredoc|^(?:true|false|null|nil|this|self|super)$/;
const FUNCTION =
  /^(?:(?:local_|protocol_)?function|method|constructor|modifier|macro|event|subroutine|getter|setter)_(?:definition|declaration|signature|statement|declaration_statement)$|^(?:singleton_)?method$|^function$|^bind$|^preproc_function_def$/;
const CLASS =
  /^(?:class|struct|enum|union|interface|trait|object|record|protocol|contract|library|mixin|extension)_(?:definition|declaration|specifier)$|^(?:class|module|data_type|newtype)$/;
const CALL = /call|invocation|creation|new_expression|^apply$/;
const ELIXIR = new Map<string, Kind>([
  ["def", "function"],
  ["defp", "function"],
  ["defmacro", "macro"],
  ["defmodule", "class"],
]);

const isName = (node: Node) =>
  node.children.length === 0 && !NO_NAME.test(node.type) && node.end - node.start < 200 && NAME.test(node.text);

/** The last name of `a.b`, `A::b` or `*f(x)`. */
function nameIn(node: Node | undefined): Node | undefined {
  if (!node || node.children.length === 0) return node;
  const inner = node.get("declarator") ?? node.get("name") ?? node.get("target") ?? node.get("left");
  return nameIn(inner ?? node.children.at(-1));
}

function definitionAt(node: Node): { name: Node; kind: Kind } | undefined {
  const keyword =
    node.type === "call" && node.get("target")?.type === "identifier"
      ? ELIXIR.get(node.get("target")?.text ?? "")
      : undefined;
  const kind = keyword ?? (FUNCTION.test(node.type) ? "function" : CLASS.test(node.type) ? "class" : undefined);
  // In C, `struct point p` only names the type.
  if (!kind || (node.type.endsWith("_specifier") && !node.get("body"))) return undefined;
  const named = keyword ? node.first("arguments")?.children[0] : (node.get("declarator") ?? node.get("name"));
  const unnamed = node.type === "function" || node.type === "bind";
  const name = nameIn(named) ?? (unnamed ? undefined : node.children.find((child) => /identifier$/.test(child.type)));
  return name && { name, kind };
}

function collect(root: Node, facts: Builder): void {
  const defining = new Set<Node>();

  function visit(node: Node, parent: Node): void {
    if (isName(node)) {
      const isCall =
        /^\s*\(/.test(node.source.slice(node.end, node.end + 4)) ||
        (CALL.test(parent.type) && node.field !== "receiver");
      if (!defining.has(node)) facts.use(node, isCall ? "call" : "reference");
      return;
    }
    // A prototype of C, or a type signature of Haskell, neither defines nor uses its name.
    const announced = node.type === "function_declarator" || node.type === "signature" ? nameIn(node) : undefined;
    if (announced) defining.add(announced);
    const definition = definitionAt(node);
    let scope = facts.scope;
    if (definition && !defining.has(definition.name)) {
      defining.add(definition.name);
      const body = node.get("body") ?? node.children.find(({ type }) => /body|block|match$/.test(type));
      const index = facts.declare(definition.name, definition.kind, described(node, body));
      scope = definition.kind === "class" ? facts.openMembers(index) : facts.open(index);
    }
    facts.within(scope, () => {
      let signature: number | undefined;
      for (const child of node.children) {
        // Dart's grammar puts a body beside its signature.
        const first = facts.outline.declarations.length;
        facts.within(child.type === "function_body" && signature !== undefined ? facts.open(signature) : scope, () =>
          visit(child, node),
        );
        signature = child.type.endsWith("_signature") && facts.outline.declarations.length > first ? first : undefined;
      }
    });
  }

  for (const child of root.children) visit(child, root);
}

export function byName(name: string, family = name): Language {
  return {
    name,
    family,
    collect,
    byName: true,
    module: () => UNKNOWN_VALUE,
    moduleMember: () => [],
    undeclared: notDeclared,
  };
}
