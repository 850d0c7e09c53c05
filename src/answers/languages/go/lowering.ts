// The facts of a Go file.
import { type Builder, described, type Name } from "../../facts/builder.ts";
import type { Declaration, Kind, Role } from "../../facts/facts.ts";
import { NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";

const BLOCKS = wordSet(`block if_statement for_statement expression_switch_statement select_statement expression_case
  default_case communication_case`);

/** Marks the specifier of a wildcard that brings in a package's own name, which need not be that of its folder. */
export const OWN_NAME = "=";

const bare = (node: Node | undefined): Node | undefined =>
  node && /^(?:pointer|parenthesized|generic)_type$/.test(node.type) ? bare(node.children[0]) : node;

/** A name in lower case is for its own package alone. */
const accessOf = (name: Name | undefined): Partial<Declaration> =>
  /^\p{Lu}/u.test(name?.text ?? "") ? {} : { visibility: "package", confinedTo: "folder" };

export function lowerGo({ root }: Tree, facts: Builder): void {
  /** The package-level variable that is being initialised, whose name its function literals take. */
  let initialising: number | undefined;

  function fields(node: Node, holder: number): void {
    const scope = facts.openMembers(holder);
    const bases: Term[] = [];
    for (const member of (node.first("field_declaration_list") ?? node).children) {
      const name = member.get("name");
      if (name && member.get("parameters")) {
        const index = facts.declare(name, "method", { scope, ...described(member), ...accessOf(name) });
        facts.within(facts.open(), () => Object.assign(facts.at(index), signature(member)));
        continue;
      }
      const typeNode = member.get("type") ?? member.children[0];
      const value = type(typeNode, name ? "type" : "extend");
      const embedded = bare(typeNode);
      if (!name) bases.push(value);
      if (member.type !== "field_declaration") continue;
      for (const each of name ? member.all("name") : [embedded?.get("name") ?? embedded ?? member]) {
        facts.declare(each, "field", { scope, value, ...(name && described(member)), ...accessOf(each) });
      }
      facts.skip(member.get("tag"));
    }
    if (bases.length > 0) facts.at(holder).bases = bases;
  }

  function path(node: Node | undefined, role: Role, args?: number): Term {
    const name = node?.type === "qualified_type" ? node.get("name") : undefined;
    if (!node) return UNKNOWN;
    facts.skip(node.get("package"));
    return facts.use(name ?? node, role, name && ["name", node.get("package")?.text ?? "", facts.scope], { args });
  }

  function type(node: Node | undefined, role: Role = "type"): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "type_identifier":
      case "qualified_type":
        return ["typed", path(node, role)];
      case "identifier":
      case "selector_expression":
        return ["typed", visit(node, role)];
      case "generic_type":
        return [
          "typed",
          path(node.get("type"), role),
          ...(node.get("type_arguments")?.children.map((child) => type(child)) ?? []),
        ];
      case "pointer_type":
      case "parenthesized_type":
        return type(node.children[0], role);
      case "type_elem":
      case "type_constraint": {
        const terms = node.children.map((child) => type(child, role));
        return terms.length === 1 ? (terms[0] as Term) : ["builtin", "union"];
      }
      case "slice_type":
      case "array_type":
      case "implicit_length_array_type":
        visit(node.get("length"));
        return ["builtin", "slice", type(node.get("element"), role)];
      case "map_type":
        return ["builtin", "map", type(node.get("key")), type(node.get("value"), role)];
      case "channel_type": {
        // Ranging over a channel gives its items where a map gives its keys.
        const item = type(node.get("value"));
        return ["builtin", "chan", item, item];
      }
      case "function_type":
        return facts.within(facts.open(), () => ["builtin", "function", signature(node).value ?? UNKNOWN]);
      case "struct_type":
      case "interface_type": {
        const index = facts.declare(
          { text: "", start: node.start },
          "object",
          node.type === "struct_type" ? { value: NOTHING } : {},
        );
        fields(node, index);
        return ["typed", ["declared", index]];
      }
      default:
        for (const child of node.children) type(child);
        return UNKNOWN;
    }
  }

  /** Declares the parameters in a new scope, since a parameter may be named like the package of its type. */
  function signature(node: Node): Pick<Declaration, "value" | "arity"> {
    const read = (list: Node | undefined) =>
      (list?.children ?? []).flatMap((parameter) => {
        const declared = type(parameter.get("type"));
        const value: Term = parameter.type.startsWith("variadic") ? ["builtin", "slice", declared] : declared;
        const names: (Node | undefined)[] = parameter.get("name") ? parameter.all("name") : [undefined];
        return names.map((name) => ({ name, value }));
      });
    const given = read(node.get("parameters"));
    const result = node.get("result");
    const results = result?.type === "parameter_list" ? read(result) : [{ name: undefined, value: type(result) }];
    facts.scope = facts.open();
    for (const { name, value } of [...given, ...results]) if (name) facts.declare(name, "parameter", { value });
    const isVariadic = node.get("parameters")?.first("variadic_parameter_declaration");
    const values = results.map(({ value }) => value);
    return {
      value: values.length === 1 ? values[0] : ["builtin", "tuple", ...values],
      arity: isVariadic ? [given.length - 1, -1] : [given.length, given.length],
    };
  }

  function typeParameters(node: Node): number[] | undefined {
    return node.get("type_parameters")?.children.flatMap((parameter) => {
      const bases = [type(parameter.get("type"))];
      return parameter.all("name").map((name) => facts.declare(name, "type parameter", { bases }));
    });
  }

  function functionDeclaration(node: Node): void {
    const receiver = node.get("receiver")?.children[0];
    const typeName = bare(receiver?.get("type"));
    const holder = typeName && facts.declare(typeName, "extension", { value: ["typed", ["name", typeName.text, 0]] });
    if (typeName) facts.use(typeName, "type");
    facts.skip(receiver?.get("type"));
    const scope = holder === undefined ? 0 : facts.openMembers(holder);
    const index = facts.declare(node.get("name") ?? node, holder === undefined ? "function" : "method", {
      scope,
      ...described(node, node.get("body")),
      ...accessOf(node.get("name")),
    });
    facts.within(facts.open(index), () => {
      facts.at(index).generics = typeParameters(node);
      const generics = /\[(.*)\]/s.exec(receiver?.get("type")?.text ?? "")?.[1]?.split(",");
      if (holder !== undefined && generics) {
        facts.at(holder).generics = generics.map((text) =>
          facts.declare({ text: text.trim(), start: node.start }, "type parameter"),
        );
      }
      Object.assign(facts.at(index), signature(node));
      const self = receiver?.get("name");
      if (self && holder !== undefined) facts.declare(self, "parameter", { value: ["this", holder] });
      visit(node.get("body"));
    });
  }

  function typeDeclaration(node: Node): void {
    const given = node.get("type");
    const hasFields = node.type === "type_spec" && (given?.type === "struct_type" || given?.type === "interface_type");
    const kind: Kind = node.type === "type_alias" ? "alias" : given?.type === "interface_type" ? "interface" : "class";
    const start = node.start - (node.source.startsWith("type ", node.start - "type ".length) ? "type ".length : 0);
    const end = hasFields && given ? node.source.indexOf("{", given.start) : node.end;
    const index = facts.declare(node.get("name") ?? node, kind, {
      range: [start, node.end],
      header: [start, end],
      ...(given?.type === "struct_type" && { finerKind: "struct" }),
      ...accessOf(node.get("name")),
    });
    facts.within(facts.open(index), () => {
      facts.at(index).generics = typeParameters(node);
      if (hasFields && given) fields(given, index);
      else facts.at(index).value = type(given);
    });
  }

  /** The value of each of `count` names. */
  function spread(list: Node | undefined, count: number): Term[] {
    const nodes = list?.type === "expression_list" ? list.children : list ? [list] : [];
    const values = nodes.map((each) => visit(each));
    const [only = UNKNOWN] = values;
    if (values.length === count) return values;
    return Array.from({ length: count }, (_, at) =>
      nodes[0]?.type === "call_expression" ? ["part", only, at] : at === 0 ? only : UNKNOWN,
    );
  }

  function declareVariables(names: Name[], values: Term[]): void {
    facts.scope = facts.open();
    for (const [at, name] of names.entries()) {
      facts.declare(name, "variable", { value: values[at] ?? UNKNOWN });
    }
  }

  function variables(node: Node): void {
    const names = node.all("name");
    const isPackageLevel = facts.scope === 0;
    const finerKind = node.type === "const_spec" ? "constant" : undefined;
    const indexes = isPackageLevel
      ? names.map((name) =>
          facts.declare(name, "variable", { ...described(node, node.get("value")), ...accessOf(name), finerKind }),
        )
      : [];
    if (isPackageLevel) initialising = indexes[0];
    const given = spread(node.get("value"), names.length);
    if (isPackageLevel) initialising = undefined;
    const declared = type(node.get("type"));
    const values = node.get("type") ? names.map(() => declared) : given;
    if (!isPackageLevel) declareVariables(names, values);
    for (const [at, index] of indexes.entries()) facts.at(index).value = values[at];
  }

  function literalValue(node: Node | undefined, of: Term, isMap: boolean): void {
    for (const element of node?.children ?? []) {
      const [key, value] =
        element.type === "keyed_element"
          ? element.children.map((child) => child.children[0])
          : [undefined, element.children[0]];
      if (key?.type === "identifier" && !isMap) facts.use(key, "write", of);
      else visit(key);
      if (value?.type === "literal_value") literalValue(value, ["part", of, "index"], false);
      else visit(value);
    }
  }

  function call(node: Node): Term {
    const callee = node.get("function");
    const args = node.get("arguments")?.children ?? [];
    const name = callee?.type === "identifier" ? callee.text : "";
    if (name === "new" || name === "make") {
      facts.skip(callee);
      for (const arg of args.slice(1)) visit(arg);
      return args[0]?.type === "call_expression" ? visit(args[0]) : type(args[0], name === "new" ? "call" : "type");
    }
    // One call may give all the arguments.
    const isSpread =
      args.at(-1)?.type === "variadic_argument" || (args.length === 1 && args[0]?.type === "call_expression");
    const target = visit(callee, "call", isSpread ? undefined : args.length);
    type(node.get("type_arguments"));
    const [first = UNKNOWN] = args.map((arg) => visit(arg));
    return name === "append" ? first : target && ["call", target];
  }

  function typeSwitch(node: Node): void {
    visit(node.get("initializer"));
    const value = visit(node.get("value"));
    for (const clause of node.children.filter((child) => child.type.endsWith("_case"))) {
      facts.within(facts.scope, () => {
        const types = clause.all("type").map((each) => type(each));
        declareVariables(node.get("alias")?.children ?? [], types.length === 1 ? types : [value]);
        for (const child of clause.children) if (child.field !== "type") visit(child);
      });
    }
  }

  function importSpec(node: Node): void {
    const specifier = node.get("path")?.text.slice(1, -1) ?? "";
    const given = node.get("name")?.text;
    facts.skip(node);
    const guessed = specifier.replace(/[/.]v\d+$/, "").replace(/^.*\/(?:go-)?|[-.]go$/g, "");
    facts.declare({ text: given === "." ? "*" : (given ?? guessed), start: node.start }, "import", {
      value: ["import", specifier],
    });
    if (!given && specifier.includes("/"))
      facts.declare({ text: "*", start: node.start }, "import", { value: ["import", OWN_NAME + specifier] });
  }

  function visit(node: Node | undefined, role: Role = "reference", args?: number): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "package_clause":
        facts.skip(node);
        facts.outline.package = node.children[0]?.text;
        facts.declare({ text: "*", start: node.start }, "import", { value: ["import", "."] });
        return UNKNOWN;
      case "import_spec":
        importSpec(node);
        return UNKNOWN;
      case "label_name":
      case "blank_identifier":
        facts.skip(node);
        return UNKNOWN;
      case "identifier":
        return facts.use(node, role, undefined, { args });
      case "selector_expression":
        return facts.use(node.get("field") ?? node, role, visit(node.get("operand"), "qualifier"), { args });
      case "call_expression":
        return call(node);
      case "type_conversion_expression": {
        // The grammar takes `f[T](x)` for a conversion.
        const given = node.get("type");
        const isGeneric = given?.type === "generic_type";
        const value: Term = isGeneric ? ["call", path(given.get("type"), "call")] : type(given);
        if (isGeneric) type(given.get("type_arguments"));
        visit(node.get("operand"));
        return value;
      }
      case "type_instantiation_expression":
        for (const child of node.children.slice(1)) type(child);
        return path(node.children[0], role);
      case "parenthesized_expression":
        return visit(node.children[0], role, args);
      case "unary_expression": {
        const value = visit(node.get("operand"));
        return node.has("<-") ? ["part", value, "index"] : value;
      }
      case "index_expression": {
        const whole = visit(node.get("operand"), role === "call" ? role : "qualifier");
        visit(node.get("index"));
        return ["part", whole, "index"];
      }
      case "slice_expression":
        return node.children.map((child) => visit(child))[0] ?? UNKNOWN;
      case "type_assertion_expression":
        visit(node.get("operand"));
        return type(node.get("type"));
      case "composite_literal": {
        const given = node.get("type");
        const body = node.get("body");
        const isContainer = /^(?:slice|map|.*array)_type$/.test(given?.type ?? "");
        const makesItems = body?.children.some(
          (element) => (element.get("value") ?? element).children[0]?.type === "literal_value",
        );
        const value = type(given, !isContainer || makesItems ? "call" : "type");
        literalValue(body, value, isContainer);
        return value;
      }
      case "func_literal":
        return facts.within(facts.open(facts.owner < 0 ? (initialising ?? -1) : facts.owner), () => {
          const { value = UNKNOWN } = signature(node);
          visit(node.get("body"));
          return ["builtin", "function", value];
        });
      case "function_declaration":
      case "method_declaration":
        functionDeclaration(node);
        return UNKNOWN;
      case "type_spec":
      case "type_alias":
        typeDeclaration(node);
        return UNKNOWN;
      case "var_spec":
      case "const_spec":
        variables(node);
        return UNKNOWN;
      case "short_var_declaration":
      case "receive_statement":
      case "range_clause":
      case "assignment_statement": {
        const names = node.get("left")?.children ?? [];
        const whole = node.type === "range_clause" ? visit(node.get("right")) : undefined;
        const values: Term[] =
          whole === undefined
            ? spread(node.get("right"), names.length)
            : [
                ["part", whole, "key"],
                ["part", whole, "index"],
              ];
        if (node.has(":=")) declareVariables(names, values);
        else for (const name of names) visit(name, "write");
        return UNKNOWN;
      }
      case "inc_statement":
      case "dec_statement":
        return visit(node.children[0], "write");
      case "type_switch_statement":
        facts.within(facts.open(), () => typeSwitch(node));
        return UNKNOWN;
      case "interpreted_string_literal":
      case "raw_string_literal":
        return ["builtin", "string"];
    }
    if (/_type$|^type_identifier$/.test(node.type)) return type(node);
    const walk = () => {
      for (const child of node.children) visit(child);
    };
    if (BLOCKS.has(node.type)) facts.within(facts.open(), walk);
    else walk();
    return UNKNOWN;
  }

  visit(root);
}
