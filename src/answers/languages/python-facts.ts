// The facts of a Python file.
import { type Builder, described, type Name } from "../facts/builder.ts";
import { type Declaration, either, type Kind, NOTHING, type Role, type Term, UNKNOWN } from "../facts/facts.ts";
import { Flow, type Narrowing } from "../facts/flow.ts";
import type { Node } from "../facts/tree.ts";
import { wordSet } from "./language.ts";
import { lastName, typeReader } from "./python-types.ts";

/** Marks the specifier of a fixture, which pytest finds by the name of a parameter. */
export const FIXTURE = "fixture ";

const LITERALS: Record<string, string> = {
  string: "str",
  concatenated_string: "str",
  integer: "int",
  float: "float",
  true: "bool",
  false: "bool",
  list: "list",
  tuple: "tuple[]",
  set: "set",
  dictionary: "dict",
  list_comprehension: "list",
  set_comprehension: "set",
  dictionary_comprehension: "dict",
  generator_expression: "Generator",
};
const EMPTY_BASES = wordSet("object Generic Protocol ABC");
/** Decorators that leave a function's parameters and result as they are. */
const PLAIN = wordSet("staticmethod classmethod abstractmethod override overload final cache lru_cache wraps");
const LEAVING = wordSet("return_statement raise_statement continue_statement break_statement");
const BRANCHES = wordSet("try_statement while_statement");
const PROPERTY = /property$|^(?:setter|getter|deleter|reify)$/;

const wordsIn = (text: string, pattern: RegExp) => new Set(text.match(pattern)?.join(" ").match(/\w+/g));

/** As in `def __enter__(self: T) -> T` and `def make(cls: type[T]) -> T`. */
function givesOwnType(method: Node): boolean {
  const own = method.get("parameters")?.children[0]?.get("type")?.text;
  return own?.replace(/^(?:\w+\.)?[Tt]ype\[(.*)\]$/, "$1") === method.get("return_type")?.text;
}

interface Frame {
  /** The scope that an inner function closes over, which a class body is not. */
  closure: number;
  /** Where assignments declare their names. */
  locals: number;
  kind: "module" | "class" | "function";
  /** The class whose body or method this is, and the name of the method's first parameter. */
  holder?: number;
  self?: string;
  /** Names that `global` and `nonlocal` send to another scope. */
  outer: Map<string, number>;
  returns: Term[];
  yields: Term[];
  flow: Flow;
}

export function collectPython(root: Node, facts: Builder): void {
  let frame: Frame = {
    closure: 0,
    locals: 0,
    kind: "module",
    outer: new Map(),
    returns: [],
    yields: [],
    flow: new Flow(),
  };
  let isAsyncWith = false;
  const source = root.text;
  /** Names that a call of another function may assign to. */
  const shared = wordsIn(source, /^\s*(?:global|nonlocal) .*/gm);
  const parametrized = wordsIn(source, /parametrize\(\s*(?:"[^"]*"|'[^']*'|[[(][^\])]*)/g);
  const { annotation, dotted, narrowed } = typeReader({
    facts,
    self: () => (frame.holder === undefined ? UNKNOWN : ["this", frame.holder]),
    selfName: () => frame.self,
    expression: visit,
  });

  function inFrame(scope: number, inner: Pick<Frame, "kind" | "closure" | "holder" | "self">, walk: () => void): Frame {
    const outer = frame;
    const entered = { ...inner, locals: scope, outer: new Map(), returns: [], yields: [], flow: new Flow() };
    frame = entered;
    facts.within(scope, walk);
    frame = outer;
    return entered;
  }

  function ifStatement(node: Node): void {
    const failed: Narrowing[] = [];
    frame.flow.branch(() => {
      for (const clause of [node, ...node.all("alternative")]) {
        const test = clause.get("condition");
        visit(test);
        frame.flow.branch(() => visit(clause.get("consequence") ?? clause.get("body")), narrowed(test, true));
        if (clause === node && !node.get("alternative")) failed.push(...narrowed(test, false));
      }
    });
    if (LEAVING.has(node.get("consequence")?.children.at(-1)?.type ?? "")) frame.flow.narrow(failed);
  }

  function declareVariable(name: Node, value: Term, statement?: Node): void {
    const scope = frame.outer.get(name.text) ?? frame.locals;
    const isVisible = frame.kind !== "function" && statement;
    const details = isVisible ? described(statement, statement.get("right")) : {};
    const index = facts.declare(name, frame.kind === "class" ? "field" : "variable", { scope, value, ...details });
    frame.flow.set(name.text, shared.has(name.text) || value === NOTHING ? undefined : ["declared", index]);
  }

  function assign(target: Node | undefined, value: Term, statement?: Node): void {
    if (!target) return;
    switch (target.type) {
      case "identifier":
        declareVariable(target, value, statement);
        return;
      case "as_pattern_target":
      case "parenthesized_expression":
        assign(target.children[0], value);
        return;
      case "pattern_list":
      case "tuple_pattern":
      case "list_pattern":
      case "tuple":
      case "list": {
        const hasRest = target.children.some(({ type }) => type.startsWith("list_splat"));
        for (const [at, child] of target.children.entries())
          assign(child, hasRest || !value ? UNKNOWN : ["part", value, at], statement);
        return;
      }
      case "list_splat_pattern":
      case "list_splat":
        assign(target.children[0], ["builtin", "list"]);
        return;
      default: {
        const name = target.get("attribute");
        if (name && frame.holder !== undefined && target.get("object")?.text === frame.self) {
          const details = statement && described(statement, statement.get("right"));
          facts.declare(name, "field", { scope: facts.at(frame.holder).members, value, ...details });
        }
        visit(target, "write");
      }
    }
  }

  function parameters(
    list: Node | undefined,
    scope: number,
    first: Term | undefined,
    takesFixtures = false,
  ): [number, number] {
    let fewest = 0;
    let most = 0;
    for (const [at, node] of (list?.children ?? []).entries()) {
      const pattern = node.type === "identifier" || node.type.endsWith("splat_pattern") ? node : node.children[0];
      if (!pattern) continue;
      const isRest = pattern.type.endsWith("splat_pattern");
      const name = isRest ? pattern.children[0] : pattern;
      const isFixture = takesFixtures && node.type === "identifier" && !parametrized.has(node.text);
      const type: Term = isFixture ? ["call", ["import", FIXTURE + node.text]] : annotation(node.get("type"));
      visit(node.get("value"));
      const rest: Term =
        pattern.type === "list_splat_pattern" ? ["builtin", "tuple[]", type] : ["builtin", "dict", UNKNOWN, type];
      if (name) facts.declare(name, "parameter", { scope, value: isRest ? rest : (at === 0 && first) || type });
      most = isRest || most < 0 ? -1 : most + 1;
      if (!isRest && !node.get("value") && !(at === 0 && first)) fewest++;
    }
    // `most` still counts `self`, which a call through the class passes.
    return [fewest, most];
  }

  function typeParameters(node: Node, index: number): void {
    const names = node.get("type_parameters")?.children.map((each) => /\w+/.exec(each.text)?.[0] ?? "");
    if (names)
      facts.at(index).generics = names.map((text) => facts.declare({ text, line: node.line }, "type parameter"));
  }

  function define(node: Node, kind: Kind, decorators: Node[], details: Partial<Declaration> = {}): number {
    const name = node.get("name") ?? node;
    const { signature } = described(node, node.get("body"));
    const span: [number, number] = [decorators[0]?.line ?? node.line, node.lastLine];
    const index = facts.declare(name, kind, {
      scope: frame.outer.get(name.text) ?? frame.locals,
      signature,
      span,
      ...details,
    });
    frame.flow.set(name.text, undefined);
    facts.within(facts.open(index), () => {
      for (const decorator of decorators) visit(decorator.children[0]);
    });
    return index;
  }

  function functionDefinition(node: Node, decorators: Node[]): void {
    const names = decorators.map((decorator) => lastName(decorator.children[0]));
    const holder = frame.kind === "class" ? frame.holder : undefined;
    const name = node.get("name")?.text;
    const isProperty = holder !== undefined && names.some((each) => PROPERTY.test(each));
    const kind =
      holder === undefined ? "function" : isProperty ? "property" : name === "__init__" ? "constructor" : "method";
    const index = define(node, kind, decorators, names.includes("overload") ? { overload: true } : {});

    const takesClass = names.includes("classmethod") || names.includes("classproperty") || name === "__new__";
    const first: Term | undefined =
      holder === undefined || names.includes("staticmethod") ? undefined : [takesClass ? "class" : "this", holder];
    const isFixture = decorators.some(({ text }) => /^@(?:\w+\.)?fixture\b(?!.*\bname=)/s.test(text));
    const takesFixtures = isFixture || name?.startsWith("test");
    const scope = facts.open(index, frame.closure);
    const firstParameter = facts.outline.declarations.length;
    const [arity, annotated] = facts.within(
      facts.open(index),
      () =>
        [parameters(node.get("parameters"), scope, first, takesFixtures), annotation(node.get("return_type"))] as const,
    );
    const firstName = /\w+/.exec(node.get("parameters")?.children[0]?.text ?? "")?.[0];
    const self = holder === undefined ? frame.self : first ? firstName : undefined;
    const { returns, yields } = inFrame(scope, { kind: "function", closure: scope, holder: frame.holder, self }, () => {
      for (let at = firstParameter; at < facts.outline.declarations.length; at++) {
        const { name: each, scope: its } = facts.at(at);
        if (its === scope && !shared.has(each)) frame.flow.set(each, ["declared", at]);
      }
      visit(node.get("body"));
    });

    const isPlain = names.every((each) => PLAIN.has(each));
    const keepsResult = isPlain || isProperty || isFixture;
    const declared =
      node.get("return_type") &&
      (first && holder !== undefined && givesOwnType(node) ? (["this", holder] satisfies Term) : annotated);
    if (yields.length > 0) {
      const item = declared === undefined ? either(...yields) : (declared && (declared[2] as Term)) || UNKNOWN;
      const wrapper = names.some((each) => each.endsWith("contextmanager")) ? "contextmanager" : "Generator";
      facts.at(index).value = isFixture
        ? item
        : keepsResult || wrapper !== "Generator"
          ? ["builtin", wrapper, item]
          : declared;
    } else facts.at(index).value = declared ?? (keepsResult && returns.length > 0 ? either(...returns) : UNKNOWN);
    if (isFixture) facts.at(index).fixture = true;
    if (isPlain && !names.includes("overload")) facts.at(index).arity = arity;
  }

  function classDefinition(node: Node, decorators: Node[]): void {
    const given = node.get("superclasses")?.children ?? [];
    const index = define(node, given.some((base) => lastName(base) === "Protocol") ? "interface" : "class", decorators);
    const bases = facts.within(facts.open(index), () =>
      given.flatMap((base) => {
        if (base.type !== "keyword_argument" && !EMPTY_BASES.has(lastName(base))) {
          const term = annotation(base, "extend");
          // Its type arguments would make a dependency's class count as a wrapper.
          return [term && term[0] === "typed" ? (term.slice(0, 2) as Term) : term];
        }
        visit(base);
        return [];
      }),
    );
    if (bases.length > 0) facts.at(index).bases = bases;
    const closure = node.get("type_parameters") ? facts.open(facts.owner, frame.closure) : frame.closure;
    facts.within(closure, () => typeParameters(node, index));
    inFrame(facts.openMembers(index, closure), { kind: "class", closure, holder: index }, () =>
      visit(node.get("body")),
    );
  }

  function importStatement(node: Node): void {
    const from = node.get("module_name")?.text.replace(/\s/g, "");
    const declare = (name: Name, value: Term) => {
      frame.flow.set(name.text, undefined);
      facts.declare(name, "import", { scope: frame.outer.get(name.text) ?? frame.locals, value });
    };
    if (from && node.first("wildcard_import")) declare({ text: "*", line: node.line }, ["import", from]);
    for (const each of node.all("name")) {
      const path = each.get("name") ?? each;
      const local = each.get("alias") ?? path.children[0] ?? path;
      declare(
        local,
        from ? ["member", ["import", from], path.text] : ["import", each.get("alias") ? path.text : local.text],
      );
    }
  }

  function call(node: Node): Term {
    const callee = node.get("function");
    const list = node.get("arguments");
    const args = list?.type === "argument_list" ? list.children : list ? [list] : [];
    const name =
      callee?.type === "identifier" || callee?.type === "attribute" ? (callee.get("attribute") ?? callee).text : "";
    if (name === "super" && frame.holder !== undefined) return ["super", frame.holder];
    const count = args.some(({ type }) => type.endsWith("splat")) ? undefined : args.length;
    const target = visit(callee, "call", count);
    if (name === "cast" && args.length === 2) {
      visit(args[1]);
      return annotation(args[0]);
    }
    const [first] = args.map((arg) => visit(arg));
    const literal =
      args[1]?.type === "string" && args[1].children.length === 3 ? args[1].first("string_content") : undefined;
    if (name === "staticmethod" && first) return first;
    if (name === "getattr" && literal) facts.use(literal, "reference", first ?? UNKNOWN);
    return target && ["call", target];
  }

  function comprehension(node: Node): Term {
    const scope = facts.open();
    const outer = frame;
    const closure = frame.kind === "class" ? frame.closure : scope;
    frame = { ...frame, kind: "function", locals: scope, closure, flow: new Flow() };
    const [body, ...clauses] = node.children;
    for (const clause of clauses) {
      // The first iterable is evaluated outside, so that `x for x in x` reads the outer one.
      const isFirst = clause === node.first("for_in_clause");
      const iterable =
        clause.type === "for_in_clause" &&
        facts.within(isFirst ? facts.scope : scope, () => clause.all("right").map((each) => visit(each))[0]);
      facts.within(scope, () =>
        iterable === false
          ? visit(clause)
          : assign(clause.get("left"), iterable ? ["part", iterable, "item"] : UNKNOWN),
      );
      if (clause.type === "if_clause") facts.within(scope, () => frame.flow.narrow(narrowed(clause.children[0], true)));
    }
    const item = facts.within(scope, () => visit(body));
    frame = outer;
    return node.type === "dictionary_comprehension"
      ? ["builtin", "dict"]
      : ["builtin", LITERALS[node.type] as string, item];
  }

  function pattern(node: Node): void {
    const [first] = node.children;
    if (node.type === "dotted_name" && first) {
      if (node.children.length > 1) dotted(node.children, "reference");
      else declareVariable(first, UNKNOWN);
    } else if (node.type === "identifier") declareVariable(node, UNKNOWN);
    else {
      if (node.type === "class_pattern" && first) dotted(first.children, "reference");
      const skipsFirst = node.type === "class_pattern" || node.type === "keyword_pattern";
      for (const child of node.children.slice(skipsFirst ? 1 : 0)) pattern(child);
    }
  }

  function visit(node: Node | undefined, role: Role = "reference", args?: number): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "future_import_statement":
        return UNKNOWN;
      case "identifier": {
        // Until a class body has assigned to a name, it means what it does outside.
        const isOuter = frame.kind === "class" && !frame.flow.has(node.text);
        const scope = isOuter ? facts.open(facts.owner, frame.closure) : facts.scope;
        const term = facts.within(scope, () => facts.use(node, role, undefined, args));
        return frame.flow.get(node.text) ?? term;
      }
      case "if_statement":
        ifStatement(node);
        return UNKNOWN;
      case "assert_statement":
        for (const child of node.children) visit(child);
        frame.flow.narrow(narrowed(node.children[0], true));
        return UNKNOWN;
      case "attribute": {
        const receiver = visit(node.get("object"), "qualifier");
        const name = node.get("attribute");
        if (name?.text === "__class__" && frame.holder !== undefined && node.get("object")?.text === frame.self)
          return ["class", frame.holder];
        return name ? facts.use(name, role, receiver, args) : UNKNOWN;
      }
      case "call":
        return call(node);
      case "none":
        return NOTHING;
      case "parenthesized_expression":
        return visit(node.children[0], role, args);
      case "await":
        return ["part", visit(node.children[0]), "inner"];
      case "subscript": {
        const whole = visit(node.get("value"), role === "call" ? role : "qualifier");
        for (const each of node.all("subscript")) visit(each);
        return node.first("slice") || !whole ? UNKNOWN : ["part", whole, "index"];
      }
      case "conditional_expression": {
        const [chosen, test, otherwise] = node.children;
        visit(test);
        return either(
          frame.flow.branch(() => visit(chosen), narrowed(test, true)),
          frame.flow.branch(() => visit(otherwise), narrowed(test, false)),
        );
      }
      case "boolean_operator":
        return either(
          visit(node.get("left")),
          frame.flow.branch(() => visit(node.get("right")), narrowed(node.get("left"), node.has("and"))),
        );
      case "keyword_argument":
        return visit(node.get("value"));
      case "assignment": {
        const value = node.get("right") ? visit(node.get("right")) : NOTHING;
        const isAlias = lastName(node.get("type")) === "TypeAlias";
        const declared =
          node.get("type") && !isAlias && lastName(node.get("type")) !== "Final" ? annotation(node.get("type")) : value;
        assign(node.get("left"), declared, node);
        return value;
      }
      case "named_expression": {
        const value = visit(node.get("value"));
        assign(node.get("name"), value);
        return value;
      }
      case "for_statement": {
        const items = visit(node.get("right"));
        frame.flow.sealed(() => {
          assign(node.get("left"), ["part", items, "item"]);
          visit(node.get("body"));
        });
        frame.flow.branch(() => visit(node.get("alternative")));
        return UNKNOWN;
      }
      case "with_statement":
        isAsyncWith = node.has("async");
        break;
      case "with_item":
      case "except_clause":
        for (const child of node.children) {
          const value = visit(child.type === "as_pattern" ? child.children[0] : child);
          const bound: Term =
            node.type === "with_item"
              ? ["call", ["member", value, isAsyncWith ? "__aenter__" : "__enter__"]]
              : ["typed", value];
          if (child.type === "as_pattern") assign(child.get("alias"), bound);
        }
        return UNKNOWN;
      case "case_clause":
        frame.flow.branch(() => node.children.map((child) => visit(child)));
        return UNKNOWN;
      case "case_pattern":
        pattern(node);
        return UNKNOWN;
      case "return_statement":
        frame.returns.push(node.children[0] ? visit(node.children[0]) : NOTHING);
        return UNKNOWN;
      case "yield":
        frame.yields.push(node.has("from") ? ["part", visit(node.children[0]), "item"] : visit(node.children[0]));
        return UNKNOWN;
      case "global_statement":
      case "nonlocal_statement":
        for (const { text } of node.children) {
          frame.outer.set(text, node.type === "global_statement" ? 0 : (facts.outline.scopes[frame.locals]?.[0] ?? 0));
        }
        return UNKNOWN;
      case "import_statement":
      case "import_from_statement":
        importStatement(node);
        return UNKNOWN;
      case "decorated_definition":
      case "function_definition":
      case "class_definition": {
        const definition = node.get("definition") ?? node;
        const decorators = node.children.filter(({ type }) => type === "decorator");
        (definition.type === "class_definition" ? classDefinition : functionDefinition)(definition, decorators);
        return UNKNOWN;
      }
      case "type_alias_statement": {
        const name = { text: /\w+/.exec(node.get("left")?.text ?? "")?.[0] ?? "", line: node.line };
        facts.declare(name, "alias", { value: annotation(node.get("right")), ...described(node) });
        return UNKNOWN;
      }
      case "lambda": {
        const scope = facts.open(facts.owner, frame.kind === "class" ? frame.closure : facts.scope);
        parameters(node.get("parameters"), scope, undefined);
        inFrame(scope, { ...frame, kind: "function", closure: scope }, () => visit(node.get("body")));
        return UNKNOWN;
      }
      case "list_comprehension":
      case "set_comprehension":
      case "dictionary_comprehension":
      case "generator_expression":
        return comprehension(node);
    }
    const walk = () =>
      node.children.map((child) => (BRANCHES.has(node.type) ? frame.flow.branch(() => visit(child)) : visit(child)));
    if (node.type === "while_statement") frame.flow.sealed(walk);
    else walk();
    const literal = LITERALS[node.type];
    return literal ? ["builtin", literal] : UNKNOWN;
  }

  visit(root);
}
