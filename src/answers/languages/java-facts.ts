// The facts of a Java file.
import { type Builder, bounded, described, type Name } from "../facts/builder.ts";
import { type Declaration, either, NOTHING, type Role, type Term, UNKNOWN } from "../facts/facts.ts";
import type { Node } from "../facts/tree.ts";
import { isCapitalised, wordSet } from "./language.ts";

export const CONSTRUCTOR = "<init>";
/** Arithmetic and concatenation are calls of this built-in method. */
export const OPERATOR = "<operator>";
const LARGEST_ARGUMENT = 30;
const BLOCKS = wordSet(`block constructor_body for_statement enhanced_for_statement try_with_resources_statement
  catch_clause switch_block switch_rule`);
const COMPARISON = /^(?:[<>]=?|[=!]=|&&|\|\||!)$/;

function literalType({ type, text }: Node): string | undefined {
  if (type.endsWith("integer_literal")) return /l$/i.test(text) ? "long" : "int";
  if (type.endsWith("floating_point_literal")) return /f$/i.test(text) ? "float" : "double";
  return {
    string_literal: "String",
    character_literal: "char",
    true: "boolean",
    false: "boolean",
    null_literal: "null",
  }[type];
}

export function collectJava(root: Node, facts: Builder): void {
  /** The class whose body this is. */
  let holder = -1;

  function path(node: Node | undefined, role: Role, args?: Term[]): Term {
    if (!node) return UNKNOWN;
    if (node.type === "generic_type") return path(node.children[0], role, args);
    const name = node.children.at(-1);
    return name ? facts.use(name, role, path(node.children[0], "type"), args) : facts.use(node, role, undefined, args);
  }

  const typeArguments = (node: Node | undefined) =>
    node?.first("type_arguments")?.children.map((child) => type(child)) ?? [];
  const arrayOf = (item: Term, dimensions: Node | undefined): Term =>
    (dimensions?.tokens ?? [])
      .filter((token) => token === "[")
      .reduce<Term>((inner) => ["builtin", "array", inner], item);

  function type(node: Node | undefined, role: Role = "type"): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "type_identifier":
      case "scoped_type_identifier":
      case "generic_type":
        return ["typed", path(node, role), ...typeArguments(node)];
      case "array_type":
        return arrayOf(type(node.get("element")), node.get("dimensions"));
      case "annotated_type":
        return type(node.children.at(-1), role);
      case "wildcard": {
        const bound = node.children.length > 0 ? type(node.children.at(-1)) : UNKNOWN;
        return node.has("extends") ? bound : UNKNOWN;
      }
      case "catch_type":
        return either(...node.children.map((child) => type(child)));
      default:
        return node.type.endsWith("_type") ? ["builtin", node.text] : UNKNOWN;
    }
  }

  function typeParameters(node: Node): number[] | undefined {
    return node.get("type_parameters")?.children.map((parameter) => {
      const index = facts.declare(parameter.first("type_identifier") ?? parameter, "type parameter");
      facts.at(index).bases = parameter.first("type_bound")?.children.map((bound) => type(bound));
      return index;
    });
  }

  function modifiers(node: Node): Partial<Declaration> {
    const given = node.first("modifiers");
    const isTest = given?.children.some((annotation) => /Test$/.test(annotation.get("name")?.text ?? ""));
    return {
      static: given?.has("static") || undefined,
      private: given?.has("private") || undefined,
      test: isTest || undefined,
    };
  }

  /** Without the annotations before it. */
  const signatureOf = (node: Node, body?: Node) => described(node, body, node.first("modifiers")?.children.at(-1)?.end);

  function parameter(node: Node): { name: Name; value: Term } {
    visit(node.first("modifiers"));
    const declarator = node.first("variable_declarator");
    if (!declarator)
      return {
        name: node.get("name") ?? node,
        value: arrayOf(type(node.get("type") ?? node.first("catch_type")), node.get("dimensions")),
      };
    return { name: declarator.get("name") ?? node, value: ["builtin", "array", type(node.children.at(-2))] };
  }

  const parameterNodes = (list: Node | undefined) =>
    list?.children.filter((child) => child.type !== "receiver_parameter") ?? [];

  function method(node: Node, list = node.get("parameters")): void {
    const name = node.get("name") ?? node;
    const isConstructor = node.type.includes("constructor");
    const details = { ...signatureOf(node, node.get("body")), ...modifiers(node) };
    const index = facts.declare(
      isConstructor ? { text: CONSTRUCTOR, line: name.line } : name,
      isConstructor ? "constructor" : "method",
      details,
    );
    facts.within(facts.open(index), () => {
      visit(node.first("modifiers"));
      typeParameters(node);
      const given = parameterNodes(list).map(parameter);
      const arity: Declaration["arity"] = list?.first("spread_parameter")
        ? [given.length - 1, -1]
        : [given.length, given.length];
      Object.assign(facts.at(index), {
        value: type(node.get("type")),
        parameters: given.map(({ value }) => value),
        arity,
      });
      for (const thrown of node.first("throws")?.children ?? []) type(thrown);
      for (const { name: each, value } of given) facts.declare(each, "parameter", { value });
      visit(node.get("body"));
    });
  }

  function classBody(body: Node | undefined, index: number, components?: Node): void {
    const outer = holder;
    holder = index;
    facts.within(facts.openMembers(index), () => {
      for (const component of parameterNodes(components)) {
        const { name, value } = parameter(component);
        facts.declare(name, "field", { value });
        const isWritten = body?.children.some(
          (child) => child.get("name")?.text === name.text && child.get("parameters")?.children.length === 0,
        );
        if (!isWritten)
          facts.declare(name, "method", { value, parameters: [], arity: [0, 0], ...described(component) });
      }
      for (const child of body?.children ?? []) {
        if (child.type === "compact_constructor_declaration") method(child, components);
        else visit(child);
      }
    });
    holder = outer;
  }

  function classDeclaration(node: Node): void {
    const kind = /^(?:interface|annotation)/.test(node.type) ? "interface" : "class";
    const index = facts.declare(node.get("name") ?? node, kind, {
      ...signatureOf(node, node.get("body")),
      ...modifiers(node),
    });
    facts.within(facts.open(index), () => {
      visit(node.first("modifiers"));
      facts.at(index).generics = typeParameters(node);
      const interfaces = node.first("super_interfaces", "extends_interfaces")?.children[0]?.children ?? [];
      const bases = [...(node.get("superclass")?.children ?? []), ...interfaces].map((base) => type(base, "extend"));
      if (node.type === "enum_declaration") bases.push(["builtin", "Enum"]);
      if (bases.length > 0) facts.at(index).bases = bases;
      classBody(node.get("body"), index, node.get("parameters"));
    });
  }

  function anonymousClass(body: Node, base: Term): Term {
    const index = facts.declare({ text: "", line: body.line }, "object", { value: NOTHING, bases: [base] });
    classBody(body, index);
    return ["new", ["declared", index]];
  }

  const argumentsOf = (node: Node) =>
    node.get("arguments")?.children.map((arg) => bounded(visit(arg), LARGEST_ARGUMENT)) ?? [];

  function variables(node: Node): void {
    const isField = node.type === "field_declaration" || node.type === "constant_declaration";
    const isInferred = node.get("type")?.text === "var";
    const declared = isInferred ? UNKNOWN : type(node.get("type"));
    visit(node.first("modifiers"));
    for (const declarator of node.get("name") ? [node] : node.all("declarator")) {
      const given = visit(declarator.get("value"));
      const inferred: Term = node.type === "enhanced_for_statement" ? ["part", given, "item"] : given;
      const value = isInferred ? inferred : arrayOf(declared, declarator.get("dimensions"));
      // Until here, the name meant a field.
      if (!isField) facts.scope = facts.open();
      const details = isField ? { ...signatureOf(node, declarator.get("value")), ...modifiers(node) } : {};
      facts.declare(declarator.get("name") ?? declarator, isField ? "field" : "variable", { value, ...details });
    }
  }

  function importDeclaration(node: Node): void {
    const name = node.children[0]?.text.replace(/\s/g, "") ?? "";
    const [, qualifier = "", last = name] = /^(.*)\.(.*)$/.exec(name) ?? [];
    if (node.first("asterisk"))
      facts.declare({ text: "*", line: node.line }, "import", {
        value: ["import", isCapitalised(last) ? name : `${name}.*`],
      });
    else
      facts.declare({ text: last, line: node.line }, "import", {
        value: node.has("static") ? ["member", ["import", qualifier], last] : ["import", name],
      });
  }

  function creation(node: Node): Term {
    const given = node.get("type");
    const body = node.first("class_body");
    if (node.children[0] !== given) visit(node.children[0]);
    const target = path(given, "call", argumentsOf(node));
    const args = typeArguments(given);
    if (!body) return ["new", target, ...args];
    return anonymousClass(body, ["typed", path(given, "extend"), ...args]);
  }

  function visit(node: Node | undefined, role: Role = "reference"): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "package_declaration":
      case "module_declaration":
      case "break_statement":
      case "continue_statement":
        return UNKNOWN;
      case "import_declaration":
        importDeclaration(node);
        return UNKNOWN;
      case "identifier":
        return facts.use(node, role);
      case "this":
      case "super":
        return holder < 0 ? UNKNOWN : [node.type, holder];
      case "field_access": {
        const receiver = visit(node.get("object"), "qualifier");
        const name = node.get("field") ?? node;
        return name.type === "this" ? ["typed", receiver] : facts.use(name, role, receiver);
      }
      case "method_invocation": {
        const object = node.get("object");
        const given = object && visit(object, "qualifier");
        const isOfInterface = given && node.children.some((child) => child.type === "super" && child !== object);
        for (const each of node.get("type_arguments")?.children ?? []) type(each);
        const args = argumentsOf(node);
        return [
          "call",
          facts.use(node.get("name") ?? node, "call", isOfInterface ? ["new", given] : given, args),
          args,
        ];
      }
      case "explicit_constructor_invocation":
        return facts.use(
          { text: CONSTRUCTOR, line: node.line },
          "call",
          visit(node.get("constructor")),
          argumentsOf(node),
        );
      case "method_reference": {
        const [first, name] = [node.children[0], node.children.at(-1)];
        if (node.has("new")) path(first?.get("element") ?? first, "call");
        else if (name)
          facts.use(name, "method reference", /type/.test(first?.type ?? "") ? type(first) : visit(first, "qualifier"));
        return ["builtin", "lambda"];
      }
      case "object_creation_expression":
        return creation(node);
      case "annotation":
      case "marker_annotation":
        path(node.get("name"), "reference");
        for (const each of node.get("arguments")?.children ?? []) {
          const key = each.get("key");
          if (key) facts.use(key, "call", ["typed", path(node.get("name"), "type")]);
          visit(each.get("value") ?? each);
        }
        return UNKNOWN;
      case "class_declaration":
      case "interface_declaration":
      case "enum_declaration":
      case "record_declaration":
      case "annotation_type_declaration":
        classDeclaration(node);
        return UNKNOWN;
      case "method_declaration":
      case "constructor_declaration":
      case "annotation_type_element_declaration":
        method(node);
        return UNKNOWN;
      case "enum_constant": {
        const own: Term = ["typed", ["declared", holder]];
        const body = node.get("body");
        facts.declare(node.get("name") ?? node, "field", {
          value: own,
          static: true,
          ...described(node, node.get("arguments") ?? body),
        });
        facts.use({ text: CONSTRUCTOR, line: node.line }, "call", ["new", ["declared", holder]], argumentsOf(node));
        return body ? anonymousClass(body, own) : UNKNOWN;
      }
      case "field_declaration":
      case "constant_declaration":
      case "local_variable_declaration":
        variables(node);
        return UNKNOWN;
      case "resource":
        if (!node.get("name")) break;
        variables(node);
        return UNKNOWN;
      case "enhanced_for_statement":
        facts.within(facts.scope, () => {
          variables(node);
          visit(node.get("body"));
        });
        return UNKNOWN;
      case "formal_parameter":
      case "spread_parameter":
      case "catch_formal_parameter": {
        const { name, value } = parameter(node);
        facts.declare(name, "parameter", { value });
        return UNKNOWN;
      }
      case "lambda_expression":
        facts.within(facts.open(), () => {
          const list = node.get("parameters");
          if (list?.type === "formal_parameters") visit(list);
          else
            for (const name of list?.type === "identifier" ? [list] : (list?.children ?? []))
              facts.declare(name, "parameter");
          visit(node.get("body"));
        });
        return ["builtin", "lambda"];
      case "instanceof_expression":
      case "type_pattern":
      case "record_pattern_component": {
        const name = node.type === "instanceof_expression" ? node.get("name") : node.children.at(-1);
        const value = type(node.get("right") ?? (node.get("left") ? undefined : node.children.at(-2)));
        visit(node.get("left"));
        visit(node.get("pattern"));
        facts.scope = name ? facts.open() : facts.scope;
        if (name) facts.declare(name, "variable", { value });
        return ["builtin", "boolean"];
      }
      case "cast_expression":
        visit(node.get("value"));
        return type(node.get("type"));
      case "parenthesized_expression":
        return visit(node.children[0], role);
      case "assignment_expression":
        visit(node.get("right"));
        return visit(node.get("left"), "write");
      case "array_access":
        visit(node.get("index"));
        return ["part", visit(node.get("array"), "qualifier"), "index"];
      case "array_creation_expression": {
        for (const child of node.children) if (child.field !== "type") visit(child);
        const count = node
          .all("dimensions")
          .reduce((sum, each) => sum + each.tokens.filter((token) => token === "[").length, 0);
        return Array.from({ length: count }).reduce<Term>(
          (inner) => ["builtin", "array", inner],
          type(node.get("type")),
        );
      }
      case "class_literal":
        type(node.children[0], "reference");
        return ["builtin", "Class"];
      case "ternary_expression":
        visit(node.get("condition"));
        return either(visit(node.get("consequence")), visit(node.get("alternative")));
      case "unary_expression":
      case "binary_expression": {
        const operands = node.children.map((child) => visit(child));
        if (COMPARISON.test(node.tokens[0] ?? "")) return ["builtin", "boolean"];
        const text = operands.find((operand) => operand && operand[0] === "builtin" && operand[1] === "String");
        if (text || node.type === "unary_expression") return text ?? operands[0] ?? UNKNOWN;
        return [
          "call",
          ["member", ["builtin", OPERATOR], OPERATOR],
          /^(?:<<|>>)/.test(node.tokens[0] ?? "") ? operands.slice(0, 1) : operands,
        ];
      }
    }
    const literal = node.children.length === 0 || node.type === "string_literal" ? literalType(node) : undefined;
    if (literal) return ["builtin", literal];
    if (/_type$|type_identifier$/.test(node.type)) return type(node);
    const walk = () => {
      for (const child of node.children) visit(child);
    };
    if (BLOCKS.has(node.type)) facts.within(facts.open(), walk);
    else walk();
    return UNKNOWN;
  }

  const name = root.first("package_declaration")?.children.at(-1)?.text.replace(/\s/g, "") ?? "";
  facts.outline.package = name;
  facts.declare({ text: "*", line: 1 }, "import", { value: ["import", `${name}.*`] });
  visit(root);
}
