// The facts of a Rust file.
import { type Builder, described, type Name, type UseDetails } from "../../facts/builder.ts";
import type { Declaration, FinerKind, Kind, Role } from "../../facts/facts.ts";
import { bounded, either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { isCapitalised, wordSet } from "../shared/words.ts";
import { collectAttribute, collectTokens } from "./macros.ts";

/** Methods whose closure takes what the receiver holds or yields. */
const TAKE_ITEM = wordSet("all and_then any filter filter_map find flat_map for_each is_some_and map position retain");
const MACRO_RESULTS = new Map([
  ["vec", "Vec"],
  ["format", "String"],
]);

const FINER_KINDS = new Map<string, FinerKind>(
  Object.entries({
    struct_item: "struct",
    enum_item: "enum",
    union_item: "union",
    trait_item: "trait",
    const_item: "constant",
    enum_variant: "enum member",
  }),
);
/** Attributes that only the compiler reads. */
const INERT =
  /#\[(?:cfg|allow|warn|deny|expect|inline|must_use|doc|derive|deprecated|track_caller|cold|repr|non_exhaustive|rustfmt)/g;
const DIVERGING = /^(?:return|break|continue)\b|^(?:panic|todo|unimplemented|unreachable|bail)!/;

const lastName = (type: Node | undefined) => /(\w+)\s*$/.exec(type?.text.split("<")[0] ?? "")?.[1] ?? type?.text ?? "";

/** The parts of a tuple pattern with their places. A `_` is no node, so the commas are counted. */
function positioned(pattern: Node, parts: Node[]): [number, Node][] {
  let at = 0;
  return parts.map((part, nth) => {
    at +=
      pattern.source
        .slice(parts[nth - 1]?.end ?? pattern.start, part.start)
        .replace(/\/\/.*|\/\*.*?\*\//g, "")
        .split(",").length - 1;
    return [at, part];
  });
}

/** Items inside `cfg_unix! { … }` are plain items. The grammar reads them as such in an `extern` block. */
export const withoutConditionalMacros = (text: string) =>
  text.replace(/(?<=^[ \t]*)cfg_(?!if!)\w+!(?= \{\r?$)/gm, (name) => "extern".padEnd(name.length));

export function lowerRust({ root }: Tree, facts: Builder): void {
  // Every module starts from the prelude, and not from the module around it.
  const prelude = facts.open(-1, -1);
  facts.outline.scopes[0] = [prelude, -1];
  facts.declare({ text: "*", start: 0 }, "import", { scope: prelude, value: ["import", "prelude"] });

  /** The inline modules around this point. */
  const modules: number[] = [];
  /** Where items are declared. Unlike a `let`, one is visible in its whole block. */
  let items = 0;
  /** The `impl` or trait whose body this is. */
  let holder: number | undefined;
  /** The attributes before the item that is being walked, and where they start. */
  let attributes = "";
  let attributesStart: number | undefined;

  const moduleAt = (depth: number): Term =>
    depth > 0 ? ["declared", modules[depth - 1] as number] : ["import", "self"];

  function keywordPath(word: string, qualifier?: Term): Term | undefined {
    if (word === "crate" || word === "$crate") return ["import", "crate"];
    if (word === "self") return qualifier ?? moduleAt(modules.length);
    if (word !== "super") return undefined;
    const depth = !qualifier ? modules.length : qualifier[0] === "declared" ? modules.indexOf(qualifier[1]) + 1 : 0;
    return depth > 0 ? moduleAt(depth - 1) : ["member", qualifier ?? ["import", "self"], "super"];
  }

  /** One segment of a path. With no role, it is not recorded as a use. */
  function segment(name: Name, qualifier: Term | undefined, role: Role | undefined, details?: UseDetails): Term {
    const receiver: Term | undefined = qualifier === undefined ? undefined : ["path", qualifier];
    const keyword = keywordPath(name.text, qualifier);
    if (keyword) return keyword;
    if (role) return facts.use(name, role, receiver, details);
    return receiver ? ["member", receiver, name.text] : ["name", name.text, facts.scope];
  }

  function path(node: Node | undefined, role: Role, prefix?: Term, details?: UseDetails): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "scoped_identifier":
      case "scoped_type_identifier": {
        const outer = role === "type" || role === "extend" ? "type" : role === "import" ? role : "qualifier";
        const qualifier = node.get("path") ? path(node.get("path"), outer, prefix, { space: "type" }) : prefix;
        return segment(node.get("name") ?? node, qualifier, role, details);
      }
      case "generic_type":
      case "generic_type_with_turbofish":
        typeArguments(node);
        return path(node.get("type"), role, prefix, details);
      case "bracketed_type": {
        const [inner] = node.children;
        if (inner?.type !== "qualified_type") return type(inner);
        type(inner.get("alias"));
        return ["as", type(inner.get("type")), lastName(inner.get("alias"))];
      }
      default:
        return segment(node, prefix, role, details);
    }
  }

  const typeArguments = (node: Node) =>
    (node.get("type_arguments")?.children ?? [])
      .filter((child) => child.type !== "lifetime")
      .map((child) => {
        if (child.type === "type_binding") facts.use(child.get("name") ?? child, "type", UNKNOWN);
        return type(child.type === "type_binding" ? child.get("type") : child);
      });
  const bounds = (node: Node | undefined) =>
    (node?.children ?? []).filter((child) => !/lifetime|removed/.test(child.type)).map((child) => type(child));

  function type(node: Node | undefined, role: Role = "type"): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "type_identifier":
      case "scoped_type_identifier":
        if (node.text === "_" || node.text === "Self") facts.skip(node);
        if (node.text === "_") return UNKNOWN;
        return node.text === "Self" && holder !== undefined ? ["this", holder] : ["typed", path(node, role)];
      case "generic_type":
        return ["typed", path(node.get("type"), role), ...typeArguments(node)];
      case "reference_type":
      case "pointer_type":
      case "higher_ranked_trait_bound":
        return type(node.get("type"), role);
      case "dynamic_type":
      case "abstract_type":
        return type(node.get("trait"));
      case "bounded_type":
        return [
          "typed",
          ["declared", facts.declare({ text: "", start: node.start }, "type parameter", { bases: bounds(node) })],
        ];
      case "primitive_type":
        return ["builtin", node.text];
      case "array_type":
        visit(node.get("length"));
        return ["builtin", "slice", type(node.get("element"))];
      case "tuple_type":
        return ["builtin", "tuple", ...node.children.map((child) => type(child))];
      case "function_type":
        type(node.get("trait"));
        for (const child of node.get("parameters")?.children ?? [])
          type(child.get("pattern") ? child.get("type") : child);
        return ["builtin", "function", type(node.get("return_type"))];
      default:
        visit(node);
        return UNKNOWN;
    }
  }

  function typeParameters(node: Node): number[] | undefined {
    const list = node.get("type_parameters")?.children.filter((child) => !/lifetime|const|attribute/.test(child.type));
    const predicates = node.first("where_clause")?.children ?? [];
    const indexes = list?.map((parameter) =>
      facts.declare(parameter.get("name") ?? parameter.get("left") ?? parameter, "type parameter"),
    );
    for (const parameter of list ?? []) type(parameter.get("default_type"));
    for (const predicate of predicates) type(predicate.get("left"));
    const limits = predicates.map((predicate) => ({
      name: predicate.get("left")?.text,
      terms: bounds(predicate.get("bounds")),
    }));
    for (const [at, index] of (indexes ?? []).entries()) {
      const more = limits.filter(({ name }) => name === facts.at(index).name).flatMap(({ terms }) => terms);
      facts.at(index).bases = [...bounds(list?.[at]?.get("bounds")), ...more];
    }
    return indexes;
  }

  function bindPattern(node: Node | undefined, value: Term, kind: Kind = "variable"): void {
    if (!node) return;
    const parts = node.children.filter((child) => child.field !== "type" && child.type !== "mutable_specifier");
    const hasRest = parts.some((child) => child.type === "remaining_field_pattern");
    switch (node.type) {
      case "identifier":
      case "shorthand_field_identifier":
      case "self":
        if (isCapitalised(node.text)) facts.use(node, "reference");
        else facts.declare(node, kind, { value });
        return;
      case "scoped_identifier":
        path(node, "reference");
        return;
      case "tuple_struct_pattern":
      case "struct_pattern": {
        const isWrapper = /^(?:Some|Ok)$/.test(node.get("type")?.text ?? "");
        const shape = path(node.get("type"), "reference");
        for (const [at, child] of positioned(node, parts)) {
          const name = node.type === "struct_pattern" ? child.get("name")?.text : hasRest ? undefined : `${at}`;
          const part: Term = isWrapper ? ["part", value, "inner"] : name ? ["member", ["new", shape], name] : UNKNOWN;
          if (node.type === "struct_pattern" && name)
            facts.use(child.get("name") ?? child, "reference", ["new", shape]);
          bindPattern(child.type === "field_pattern" ? (child.get("pattern") ?? child.get("name")) : child, part, kind);
        }
        return;
      }
      case "tuple_pattern":
        for (const [at, child] of positioned(node, parts))
          bindPattern(child, hasRest || !value ? UNKNOWN : ["part", value, at], kind);
        return;
      case "macro_invocation":
        visit(node);
        return;
      default:
        for (const child of parts) {
          if (child.field === "condition") visit(child);
          else bindPattern(child, node.type === "slice_pattern" ? UNKNOWN : value, kind);
        }
    }
  }

  function declareItem(node: Node, kind: Kind, details: Partial<Declaration> = {}, end = node.get("body")): number {
    const isTest = /\btest\b/.test(attributes) && !/\bnot\(test/.test(attributes);
    const around = holder === undefined ? undefined : facts.at(holder);
    // The members of a trait, and of an enum, are as visible as that is.
    const isOpen = around?.bases || around?.kind === "interface" || node.type === "enum_variant";
    return facts.declare(node.get("name") ?? node, kind, {
      scope: items,
      finerKind: FINER_KINDS.get(node.type),
      ...described(node, end),
      range: [(node.type !== "enum_variant" && attributesStart) || node.start, node.end],
      ...(!node.first("visibility_modifier") && !isOpen && { visibility: "private" }),
      ...(kind !== "class" && attributes.replace(INERT, "").includes("#[") && { registered: true }),
      test: isTest || undefined,
      ...details,
    });
  }

  function withItems(scope: number, body: Node | undefined): Term {
    const outer = items;
    items = scope;
    let last: Term = UNKNOWN;
    [attributes, attributesStart] = ["", undefined];
    for (const child of body?.children ?? []) {
      last = visit(child);
      attributesStart = child.type === "attribute_item" ? (attributesStart ?? child.start) : undefined;
      attributes = child.type === "attribute_item" ? attributes + child.text : "";
    }
    items = outer;
    return last;
  }

  function functionItem(node: Node): void {
    const list = node.get("parameters")?.children.filter((child) => child.type !== "attribute_item") ?? [];
    const takesSelf = list[0]?.type === "self_parameter" || list[0]?.get("pattern")?.text === "self";
    const isMember = holder !== undefined && facts.at(holder).members === items;
    const count = list.length - (takesSelf ? 1 : 0);
    const index = declareItem(node, isMember ? "method" : "function", {
      arity: [count, count],
      static: (isMember && !takesSelf) || undefined,
      overrides:
        (isMember && facts.at(holder as number).kind === "extension" && !!facts.at(holder as number).bases) ||
        undefined,
    });
    facts.within(facts.open(index), () => {
      typeParameters(node);
      const values = list.map((parameter) => type(parameter.get("type")));
      const result = type(node.get("return_type"));
      facts.at(index).value = node.first("function_modifiers")?.has("async") ? ["builtin", "Future", result] : result;
      for (const [at, parameter] of list.entries()) {
        if (parameter.type !== "self_parameter")
          bindPattern(parameter.get("pattern"), values[at] ?? UNKNOWN, "parameter");
        else
          facts.declare({ text: "self", start: parameter.start }, "parameter", {
            value: holder === undefined ? UNKNOWN : ["this", holder],
          });
      }
      visit(node.get("body"));
    });
  }

  function fields(body: Node | undefined, scope: number): void {
    for (const child of body?.children ?? []) if (child.type === "attribute_item") visit(child);
    for (const [at, field] of (body?.all("type") ?? []).entries())
      facts.declare({ text: `${at}`, start: field.start }, "field", { scope, value: type(field) });
    for (const field of body?.children.filter((child) => child.type === "field_declaration") ?? []) {
      facts.declare(field.get("name") ?? field, "field", {
        scope,
        value: type(field.get("type")),
        ...described(field),
        ...(!field.first("visibility_modifier") && { visibility: "private" }),
      });
    }
  }

  function typeItem(node: Node): void {
    const index = declareItem(node, "class");
    const outer = holder;
    holder = index;
    facts.within(facts.open(index), () => {
      facts.at(index).generics = typeParameters(node);
      const scope = facts.openMembers(index);
      fields(node.get("body"), scope);
      for (const variant of node.get("body")?.children.filter((child) => child.type === "enum_variant") ?? []) {
        const body = variant.get("body");
        const at = declareItem(
          variant,
          body ? "function" : "field",
          { scope, static: true, value: ["typed", ["declared", index]], test: undefined },
          variant.get("value"),
        );
        if (body) fields(body, facts.openMembers(at));
        visit(variant.get("value"));
      }
    });
    holder = outer;
  }

  function traitOrImpl(node: Node): void {
    const subject = node.get("type");
    const text = lastName(subject);
    const index = subject
      ? facts.declare({ text, start: node.start }, "extension", { test: /\btest\b/.test(attributes) || undefined })
      : declareItem(node, "interface");
    const outer = holder;
    facts.within(facts.open(index), () => {
      const declaration = facts.at(index);
      const generics = typeParameters(node);
      const trait = node.get("trait");
      const bases = trait ? [type(trait, "extend")] : bounds(node.get("bounds"));
      const given = subject?.get("type_arguments")?.children.filter((child) => child.type !== "lifetime");
      declaration.generics = subject
        ? given?.map((arg) => generics?.find((each) => facts.at(each).name === arg.text) ?? -1)
        : generics;
      declaration.value = subject && type(subject);
      if (bases.length > 0) declaration.bases = bases;
      const self: Term =
        declaration.value && declaration.value[0] === "typed"
          ? (declaration.value.slice(0, 2) as Term)
          : ["this", index];
      facts.declare({ text: "Self", start: node.start }, "alias", { value: self });
      holder = index;
      withItems(facts.openMembers(index), node.get("body"));
    });
    holder = outer;
  }

  function moduleItem(node: Node): void {
    const name = node.get("name") ?? node;
    if (!node.get("body")) {
      const file = /\bpath\s*=\s*"([^"]+)"/.exec(attributes)?.[1];
      const inner = [...modules.map((index) => facts.at(index).name), name.text].join("/");
      facts.declare(name, "import", { scope: items, value: ["import", file ? `path ${file}` : `mod ${inner}`] });
      return;
    }
    const index = declareItem(node, "module");
    const scope = facts.openMembers(index, prelude);
    modules.push(index);
    facts.within(scope, () => withItems(scope, node.get("body")));
    modules.pop();
  }

  function useTree(node: Node | undefined, prefix?: Term, last = ""): void {
    if (!node) return;
    const declare = (name: Name, value: Term) => facts.declare(name, "import", { scope: items, value });
    const nameOf = (each: Node): Name =>
      each.text === "self" ? { text: last, start: each.start } : (each.get("name") ?? each);
    const inner = node.get("path") ?? node.children[0];
    const imported = (each: Node | undefined) => path(each, "import", prefix);
    if (node.type === "use_list") for (const child of node.children) useTree(child, prefix, last);
    else if (node.type === "scoped_use_list")
      useTree(node.get("list"), node.get("path") ? imported(inner) : prefix, inner && nameOf(inner).text);
    else if (node.type === "use_wildcard")
      declare({ text: "*", start: node.start }, inner ? imported(inner) : (prefix ?? UNKNOWN));
    else if (node.type === "use_as_clause")
      declare(node.get("alias") ?? { text: "_", start: node.start }, imported(inner));
    else declare(nameOf(node), node.text === "self" && prefix ? ["path", prefix] : imported(node));
  }

  function closure(node: Node, first: Term): Term {
    return facts.within(facts.open(), () => {
      for (const [at, parameter] of (node.get("parameters")?.children ?? []).entries()) {
        const isTyped = parameter.type === "parameter";
        bindPattern(
          isTyped ? parameter.get("pattern") : parameter,
          isTyped ? type(parameter.get("type")) : at === 0 ? first : UNKNOWN,
          "parameter",
        );
      }
      const result = visit(node.get("body"));
      return ["builtin", "function", node.get("return_type") ? type(node.get("return_type")) : result];
    });
  }

  function call(node: Node): Term {
    const given = node.get("function");
    const callee = given?.type === "generic_function" ? given.get("function") : given;
    const args = node.get("arguments")?.children.filter((child) => child.type !== "attribute_item") ?? [];
    if (given && given !== callee) typeArguments(given);
    const isMethod = callee?.type === "field_expression";
    const target = visit(callee, "call", args.length);
    const item: Term =
      isMethod && target && target[0] === "member" && TAKE_ITEM.has(target[2]) ? ["part", target[1], "item"] : UNKNOWN;
    const values = args.map((arg, at) =>
      arg.type === "closure_expression" ? closure(arg, at === 0 ? item : UNKNOWN) : visit(arg),
    );
    // `Some(x)` and `Box::new(x)` have the type of their argument in theirs.
    return (
      target &&
      (!isMethod && values.length === 1 ? ["call", target, [bounded(values[0] as Term, 30)]] : ["call", target])
    );
  }

  function macroInvocation(node: Node): Term {
    const given = node.get("macro");
    const name = given?.get("name") ?? given ?? node;
    const isStandard = /^(?:std|core|alloc)::/.test(given?.text ?? "");
    if (!isStandard) facts.use({ text: `${name.text}!`, start: name.start }, "call");
    facts.skip(given);
    collectTokens(node.first("token_tree"), facts, segment);
    const result = MACRO_RESULTS.get(name.text);
    return result ? ["builtin", result] : UNKNOWN;
  }

  /** The value of one arm of `if` or `match`. One that leaves has none. */
  function arm(node: Node | undefined): Term {
    const value = visit(node);
    return node && DIVERGING.test(node.source.slice(node.start, node.start + 16)) ? NOTHING : value;
  }

  function visit(node: Node | undefined, role: Role = "reference", args?: number): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "attribute_item":
      case "inner_attribute_item":
        collectAttribute(node, facts, segment);
        return UNKNOWN;
      case "expression_statement":
      case "else_clause": {
        const value = arm(node.children[0]);
        return node.has(";") && value !== NOTHING ? UNKNOWN : value;
      }
      case "if_expression": {
        // What `if let` binds is not visible in the `else`.
        const chosen = facts.within(facts.scope, () => {
          visit(node.get("condition"));
          return visit(node.get("consequence"));
        });
        return either(chosen, visit(node.get("alternative")));
      }
      case "visibility_modifier":
      case "label":
      case "lifetime":
        facts.skip(node);
        return UNKNOWN;
      case "self":
        return ["name", "self", facts.scope];
      case "identifier":
      case "scoped_identifier":
        return path(node, role, undefined, { args });
      case "generic_function":
        typeArguments(node);
        return visit(node.get("function"), role, args);
      case "field_expression": {
        const receiver = visit(node.get("value"), "qualifier");
        const name = node.get("field") ?? node;
        return name.type === "integer_literal"
          ? ["member", receiver, name.text]
          : facts.use(name, role, receiver, { args });
      }
      case "call_expression":
        return call(node);
      case "macro_invocation":
        return macroInvocation(node);
      case "macro_definition": {
        const name = node.get("name") ?? node;
        const index = facts.declare({ text: `${name.text}!`, start: name.start, end: name.end }, "macro", {
          scope: items,
          ...described(node, node.first("macro_rule")),
        });
        facts.within(facts.open(index), () => {
          for (const rule of node.children) {
            facts.skip(rule.get("left"));
            collectTokens(rule.get("right"), facts, segment);
          }
        });
        return UNKNOWN;
      }
      case "struct_expression": {
        const shape = path(node.get("name"), "call");
        for (const each of node.get("body")?.children ?? []) {
          const key = each.type === "shorthand_field_initializer" ? each.children.at(-1) : each.get("field");
          if (key) facts.use(key, "write", ["new", shape]);
          visit(each.get("value") ?? each);
        }
        return ["call", shape];
      }
      case "assignment_expression":
      case "compound_assignment_expr":
        visit(node.get("left"), "write");
        return visit(node.get("right")) && UNKNOWN;
      case "reference_expression":
      case "parenthesized_expression":
      case "unary_expression":
      case "unsafe_block":
        return visit(node.children.at(-1));
      case "try_expression":
      case "await_expression":
        return ["part", visit(node.children[0]), "inner"];
      case "index_expression": {
        const [whole = UNKNOWN] = node.children.map((child) => visit(child));
        return node.children[1]?.type === "range_expression" ? UNKNOWN : ["part", whole, "index"];
      }
      case "tuple_expression":
        return ["builtin", "tuple", ...node.children.map((child) => visit(child))];
      case "type_cast_expression":
        visit(node.get("value"));
        return type(node.get("type"));
      case "string_literal":
      case "raw_string_literal":
        return ["builtin", "str"];
      case "closure_expression":
        return closure(node, UNKNOWN);
      case "let_declaration":
      case "let_condition": {
        const value = visit(node.get("value"));
        const declared = node.get("type") ? type(node.get("type")) : value;
        visit(node.get("alternative"));
        facts.scope = facts.open();
        bindPattern(node.get("pattern"), declared);
        return UNKNOWN;
      }
      case "for_expression":
      case "match_expression": {
        const value = visit(node.get("value"));
        const results = (node.type === "for_expression" ? [node] : (node.get("body")?.children ?? [])).map((each) =>
          facts.within(facts.open(), () => {
            bindPattern(each.get("pattern"), each === node ? ["part", value, "item"] : value);
            return arm(each.get(each === node ? "body" : "value"));
          }),
        );
        return bounded(either(...results), 40);
      }
      case "block":
        return facts.within(facts.open(), () => withItems(facts.scope, node));
      case "foreign_mod_item":
        return withItems(items, node.get("body"));
      case "function_item":
      case "function_signature_item":
        functionItem(node);
        return UNKNOWN;
      case "struct_item":
      case "enum_item":
      case "union_item":
        typeItem(node);
        return UNKNOWN;
      case "trait_item":
      case "impl_item":
        traitOrImpl(node);
        return UNKNOWN;
      case "type_item": {
        const index = declareItem(node, "alias");
        facts.within(facts.open(), () =>
          Object.assign(facts.at(index), { generics: typeParameters(node), value: type(node.get("type")) }),
        );
        return UNKNOWN;
      }
      case "associated_type":
        facts.declare(node.get("name") ?? node, "type parameter", { scope: items, bases: bounds(node.get("bounds")) });
        return UNKNOWN;
      case "const_item":
      case "static_item": {
        const index = declareItem(node, "variable", { value: type(node.get("type")), static: true }, node.get("value"));
        facts.within(facts.open(index), () => visit(node.get("value")));
        return UNKNOWN;
      }
      case "mod_item":
        moduleItem(node);
        return UNKNOWN;
      case "use_declaration":
        useTree(node.get("argument"));
        return UNKNOWN;
      case "extern_crate_declaration": {
        const name = node.get("name") ?? node;
        facts.skip(name);
        facts.declare(node.get("alias") ?? name, "import", {
          scope: items,
          value: name.text === "self" ? ["import", "crate"] : ["name", name.text, prelude],
        });
        return UNKNOWN;
      }
      case "type_identifier":
      case "scoped_type_identifier":
      case "generic_type":
        return type(node);
    }
    const outer = facts.scope;
    for (const child of node.children) visit(child);
    if (node.type === "while_expression") facts.scope = outer;
    return UNKNOWN;
  }

  withItems(0, root);
  for (const { 0: lifetime, index } of root.source.matchAll(/(?<=[&<, +]')\w+\b(?!')/g))
    facts.skip({ start: index, end: index + lifetime.length });
}
