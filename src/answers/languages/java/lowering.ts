// The facts of a Java file.

import { type Builder, described, type Name, type UseDetails } from "../../facts/builder.ts";
import type { Declaration, FinerKind, Role } from "../../facts/facts.ts";
import { bounded, either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { CONSTRUCTOR, LARGEST_ARGUMENT, OPERATOR } from "../shared/static-types.ts";
import { wordSet } from "../shared/words.ts";
import { declareAccessors } from "./lombok.ts";

const BLOCKS = wordSet(`block constructor_body for_statement enhanced_for_statement try_with_resources_statement
  catch_clause`);
const COMPARISON = /^(?:[<>]=?|[=!]=|&&|\|\||!)$/;
/** Methods of collections, streams and optionals whose lambda takes an item. */
const TAKE_ITEM = wordSet(`allMatch anyMatch dropWhile filter flatMap forEach forEachOrdered ifPresent map mapToDouble
  mapToInt mapToLong mapToObj noneMatch peek removeIf takeWhile`);
const FINER_KINDS = new Map<string, FinerKind>([
  ["enum_declaration", "enum"],
  ["record_declaration", "record"],
]);
/** Annotations that only the compiler reads. */
const INERT =
  /^(?:Override|Deprecated|SuppressWarnings|SafeVarargs|FunctionalInterface|Nullable|NonNull|Nonnull|NotNull)$/;

const annotationsOf = (node: Node) =>
  node.first("modifiers")?.children.map((each) => each.get("name")?.text.replace(/.*\./, "") ?? "") ?? [];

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

export function lowerJava({ root }: Tree, facts: Builder): void {
  /** The class whose body this is. */
  let holder = -1;
  /** The annotations of that class. */
  let classAnnotations: string[] = [];

  /** A type's name, which may be dotted. */
  function path(node: Node | undefined, role: Role, args?: Term[]): Term {
    if (!node) return UNKNOWN;
    if (node.type === "generic_type") return path(node.children[0], role, args);
    for (const annotation of node.children.slice(1, -1)) visit(annotation);
    const name = node.children.at(-1);
    const details: UseDetails | undefined = role === "type" || role === "import" ? undefined : { args, space: "type" };
    return facts.use(name ?? node, role, name && path(node.children[0], role === "import" ? role : "type"), details);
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
        for (const annotation of node.children.slice(0, -1)) visit(annotation);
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
    const annotations = annotationsOf(node);
    const isOpen = given?.has("public") || facts.outline.declarations[holder]?.kind === "interface";
    return {
      ...(given?.has("static") && { static: true }),
      ...(!isOpen && { visibility: given?.has("protected") ? "protected" : "package" }),
      ...(given?.has("private") && { visibility: "private", confinedTo: "file" }),
      ...(annotations.includes("Override") && { overrides: true }),
      ...(annotations.some((name) => !INERT.test(name)) && { registered: true }),
      ...(annotations.some((name) => /Test$|^Test(?:Factory|Template)$/.test(name)) && { test: true }),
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
      isConstructor ? { text: CONSTRUCTOR, start: name.start } : name,
      isConstructor ? "constructor" : "method",
      details,
    );
    facts.within(facts.open(index), () => {
      visit(node.first("modifiers"));
      if (isConstructor) path(name, "repeat");
      for (const annotation of node.children.filter(({ type }) => type.endsWith("annotation"))) visit(annotation);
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
      visit(node.get("body") ?? node.get("value"));
    });
  }

  function classBody(body: Node | undefined, index: number, declaration?: Node): void {
    const outer = [holder, classAnnotations] as const;
    const components = declaration?.get("parameters");
    [holder, classAnnotations] = [index, declaration ? annotationsOf(declaration) : []];
    facts.within(facts.openMembers(index), () => {
      for (const component of parameterNodes(components)) {
        const { name, value } = parameter(component);
        const field = facts.declare(name, "field", { value });
        const isWritten = body?.children.some(
          (child) => child.get("name")?.text === name.text && child.get("parameters")?.children.length === 0,
        );
        if (isWritten) Object.assign(facts.at(field), described(component));
        else
          facts.at(field).standsFor = facts.declare(name, "method", {
            value,
            parameters: [],
            arity: [0, 0],
            ...described(component),
          });
      }
      for (const child of body?.children ?? []) {
        if (child.type === "compact_constructor_declaration") method(child, components);
        else visit(child);
      }
    });
    [holder, classAnnotations] = outer;
  }

  function classDeclaration(node: Node): void {
    const kind = /^(?:interface|annotation)/.test(node.type) ? "interface" : "class";
    const index = facts.declare(node.get("name") ?? node, kind, {
      finerKind: FINER_KINDS.get(node.type),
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
      for (const permitted of node.get("permits")?.children[0]?.children ?? []) type(permitted);
      classBody(node.get("body"), index, node);
    });
  }

  function anonymousClass(body: Node, base: Term): Term {
    const index = facts.declare({ text: "", start: body.start }, "object", { value: NOTHING, bases: [base] });
    classBody(body, index);
    return ["new", ["declared", index]];
  }

  /** `item` is what a lambda among them is called with. */
  const argumentsOf = (node: Node, item: Term = UNKNOWN) =>
    node
      .get("arguments")
      ?.children.map((arg) =>
        arg.type === "lambda_expression" ? lambda(arg, item) : bounded(visit(arg), LARGEST_ARGUMENT),
      ) ?? [];

  function lambda(node: Node, item: Term): Term {
    facts.within(facts.open(), () => {
      const list = node.get("parameters");
      const names = list?.type === "identifier" ? [list] : (list?.children ?? []);
      if (list?.type === "formal_parameters") visit(list);
      else for (const name of names) facts.declare(name, "parameter", { value: names.length === 1 ? item : UNKNOWN });
      visit(node.get("body"));
    });
    return ["builtin", "lambda"];
  }

  /** A bare name in a label is a member of the enum that is switched on, or else a constant in scope. */
  function switchOn(node: Node): void {
    const subject = visit(node.get("condition"));
    facts.within(facts.open(), () => {
      for (const group of node.get("body")?.children ?? []) {
        const outer = facts.scope;
        for (const child of group.children) {
          for (const each of child.type === "switch_label" ? child.children : [child]) {
            if (each.type === "identifier" && each !== child) facts.use(each, "reference", subject);
            visit(each);
          }
        }
        if (group.type === "switch_rule") facts.scope = outer;
      }
    });
  }

  function variables(node: Node): void {
    const isField = node.type === "field_declaration" || node.type === "constant_declaration";
    const isInferred = node.get("type")?.text === "var";
    const declared = isInferred ? UNKNOWN : type(node.get("type"));
    if (isInferred) facts.skip(node.get("type"));
    visit(node.first("modifiers"));
    for (const declarator of node.get("name") ? [node] : node.all("declarator")) {
      const given = visit(declarator.get("value"));
      const inferred: Term = node.type === "enhanced_for_statement" ? ["part", given, "item"] : given;
      const value = isInferred ? inferred : arrayOf(declared, declarator.get("dimensions"));
      // A local shadows a field only after its declaration.
      if (!isField) facts.scope = facts.open();
      const details: Partial<Declaration> = isField
        ? { ...signatureOf(node, declarator.get("value")), ...modifiers(node) }
        : {};
      const index = facts.declare(declarator.get("name") ?? declarator, isField ? "field" : "variable", {
        value,
        ...details,
      });
      if (node.type === "constant_declaration" || (details.static && node.first("modifiers")?.has("final")))
        Object.assign(facts.at(index), { finerKind: "constant", static: true });
      if (isField) declareAccessors(facts, index, holder, [...classAnnotations, ...annotationsOf(node)]);
    }
  }

  function importDeclaration(node: Node): void {
    const textOf = (path: Node | undefined) => path?.text.replace(/\s/g, "") ?? "";
    const [whole] = node.children;
    const [qualifier, last = whole ?? node] = whole?.children ?? [];
    for (let part = whole; part?.children[0]; part = part.children[0]) {
      // A package cannot have a member that is imported by `static`.
      const isOfClass = part === whole && node.has("static") && !node.first("asterisk");
      const outer: Term = ["import", textOf(part.children[0]) + (isOfClass ? "" : ".*")];
      facts.use(part.children[1] ?? part, "import", outer);
    }
    facts.skip(whole);
    if (node.first("asterisk"))
      facts.declare({ text: "*", start: node.start }, "import", { value: ["import", `${textOf(whole)}.*`] });
    else
      facts.declare(last, "import", {
        value: node.has("static") ? ["member", ["import", textOf(qualifier)], last.text] : ["import", textOf(whole)],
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
        facts.skip(node.type === "module_declaration" ? undefined : node);
        return UNKNOWN;
      case "labeled_statement":
        facts.skip(node.children[0]);
        return visit(node.children[1]);
      case "switch_expression":
        switchOn(node);
        return UNKNOWN;
      case "update_expression":
        return visit(node.children[0], "write");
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
        const name = node.get("name") ?? node;
        const args = argumentsOf(
          node,
          given && TAKE_ITEM.has(name.text) ? bounded(["part", given, "item"], 60) : UNKNOWN,
        );
        return ["call", facts.use(name, "call", isOfInterface ? ["new", given] : given, { args }), args];
      }
      case "explicit_constructor_invocation":
        visit(node.get("object"));
        return facts.use({ text: CONSTRUCTOR, start: node.start }, "call", visit(node.get("constructor")), {
          args: argumentsOf(node),
        });
      case "method_reference": {
        const [first, name] = [node.children[0], node.children.at(-1)];
        if (node.has("new")) path(first?.get("element") ?? first, "call");
        else if (name)
          facts.use(name, "reference", /type/.test(first?.type ?? "") ? type(first) : visit(first, "qualifier"), {
            space: "call",
          });
        return ["builtin", "lambda"];
      }
      case "object_creation_expression":
        return creation(node);
      case "annotation":
      case "marker_annotation": {
        const annotation = path(node.get("name"), "reference");
        for (const each of node.get("arguments")?.children ?? []) {
          const key = each.get("key");
          if (key) facts.use(key, "call", ["typed", annotation]);
          visit(each.get("value") ?? each);
        }
        return UNKNOWN;
      }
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
          finerKind: "enum member",
          value: own,
          static: true,
          ...described(node, node.get("arguments") ?? body),
        });
        visit(node.first("modifiers"));
        facts.use({ text: CONSTRUCTOR, start: node.start }, "call", ["new", ["declared", holder]], {
          args: argumentsOf(node),
        });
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
        return lambda(node, UNKNOWN);
      case "record_pattern":
        path(node.children[0], "type");
        return visit(node.children[1]);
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
        return node.all("type").map((each) => type(each))[0] ?? UNKNOWN;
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
  facts.declare({ text: "*", start: 0 }, "import", { value: ["import", `${name}.*`] });
  visit(root);
}
