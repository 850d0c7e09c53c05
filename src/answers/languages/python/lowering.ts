// The facts of a Python file: its statements and expressions.
import { type Builder, described, type UseDetails } from "../../facts/builder.ts";
import type { Declaration, Role } from "../../facts/facts.ts";
import { Flow, type Narrowing } from "../../facts/flow.ts";
import { either, NOTHING, type Term, UNKNOWN, wrapping } from "../../facts/terms.ts";
import type { Node, Tree } from "../../syntax/tree.ts";
import { isUpperCase, wordSet } from "../shared/words.ts";
import { classDefinition, functionDefinition, parameters, visibilityOf } from "./definitions.ts";
import { requestFixture } from "./fixtures.ts";
import { importStatement, readAll } from "./imports.ts";
import { Rebindings } from "./rebindings.ts";
import { lastName, typeReader } from "./types.ts";
import { inFrame, newFrame, scopeFor, type Walk } from "./walk.ts";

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
const LEAVING = wordSet("return_statement raise_statement continue_statement break_statement");
const BRANCHES = wordSet("try_statement while_statement");
const TYPING = /^(?:Union|Optional|Callable|Type|List|Dict|Tuple|Sequence|Mapping|Iterable)$/;
const REBINDING = /_definition$|^import_/;

const wordsIn = (text: string, pattern: RegExp) => new Set(text.match(pattern)?.join(" ").match(/\w+/g));

export function lowerPython({ root }: Tree, facts: Builder): void {
  const walk: Walk = {
    facts,
    frame: newFrame(0, { kind: "module", closure: 0 }),
    types: typeReader({
      facts,
      self: () => (walk.frame.holder === undefined ? UNKNOWN : ["this", walk.frame.holder]),
      selfName: () => walk.frame.self,
      expression: visit,
    }),
    rebindings: new Rebindings(facts),
    shared: wordsIn(root.source, /^[ \t]*(?:global|nonlocal) .*/gm),
    parametrized: wordsIn(root.source, /parametrize\(\s*(?:"[^"]*"|'[^']*'|[[(][^\])]*)/g),
    visit,
  };
  const { annotation, dotted, narrowed } = walk.types;
  let isAsyncWith = false;
  /** The statement of the module that is being walked. */
  let topStatement: Node | undefined;

  function ifStatement(node: Node): void {
    const failed: Narrowing[] = [];
    walk.frame.flow.branch(() => {
      for (const clause of [node, ...node.all("alternative")]) {
        const test = clause.get("condition");
        visit(test);
        walk.frame.flow.branch(() => visit(clause.get("consequence") ?? clause.get("body")), narrowed(test, true));
        if (clause === node && !node.get("alternative")) failed.push(...narrowed(test, false));
      }
    });
    if (LEAVING.has(node.get("consequence")?.children.at(-1)?.type ?? "")) walk.frame.flow.narrow(failed);
  }

  function declareVariable(name: Node, value: Term, statement?: Node): void {
    const isVisible = walk.frame.kind !== "function" && statement;
    const details: Partial<Declaration> = isVisible
      ? { ...described(statement, statement.get("right")), ...visibilityOf(name.text) }
      : {};
    const isInEnum =
      walk.frame.kind === "class" && facts.at(walk.frame.holder as number).finerKind === "enum" && !details.visibility;
    if (isVisible && (isInEnum || isUpperCase(name.text))) details.finerKind = isInEnum ? "enum member" : "constant";
    const kind = walk.frame.kind === "class" ? "field" : "variable";
    const index = facts.declare(name, kind, { scope: scopeFor(walk, name.text), value, ...details });
    walk.frame.flow.set(name.text, walk.shared.has(name.text) || value === NOTHING ? undefined : ["declared", index]);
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
        if (name && walk.frame.holder !== undefined && target.get("object")?.text === walk.frame.self) {
          const details = statement && described(statement, statement.get("right"));
          facts.declare(name, "field", { scope: facts.at(walk.frame.holder).members, value, ...details });
        }
        visit(target, "write");
      }
    }
  }

  function call(node: Node): Term {
    const callee = node.get("function");
    const list = node.get("arguments");
    const args = list?.type === "argument_list" ? list.children : list ? [list] : [];
    const name =
      callee?.type === "identifier" || callee?.type === "attribute" ? (callee.get("attribute") ?? callee).text : "";
    const keywords = args.flatMap((arg) => (arg.type === "keyword_argument" && arg.get("name")?.text) || []);
    const count = args.some(({ type }) => type.endsWith("splat")) ? undefined : args.length;
    const target = visit(callee, "call", { args: count, ...(keywords.length > 0 && { keywords }) });
    if (name === "cast" && args.length === 2) {
      visit(args[1]);
      return annotation(args[0]);
    }
    const values = args.map((arg) => {
      if (arg.type !== "keyword_argument") return visit(arg);
      facts.use(arg.get("name") ?? arg, "write", ["keywords", target]);
      return name === "TypeVar" && arg.get("name")?.text === "bound"
        ? annotation(arg.get("value"))
        : visit(arg.get("value"));
    });
    const [first] = values;
    const literals = args.map((arg) =>
      arg.type === "string" && arg.children.length === 3 ? arg.first("string_content") : undefined,
    );
    if (name === "super" && walk.frame.holder !== undefined) return ["super", walk.frame.holder];
    if (name === "staticmethod" && first) return first;
    if (literals[1] && /^(?:get|has|set|del)attr$/.test(name) && callee?.type === "identifier")
      facts.use(literals[1], name === "setattr" ? "write" : "reference", first ?? UNKNOWN);
    if (name === "usefixtures" || name === "getfixturevalue")
      for (const literal of literals) if (literal) requestFixture(facts, literal);
    const result: Term = target && ["call", target];
    return walk.frame.kind === "function"
      ? result
      : wrapping(result, [...values, ...(target && target[0] === "wrapper" ? [target] : [])]);
  }

  function comprehension(node: Node): Term {
    const scope = facts.open();
    const outer = walk.frame;
    const closure = walk.frame.kind === "class" ? walk.frame.closure : scope;
    walk.frame = { ...walk.frame, kind: "function", locals: scope, closure, flow: new Flow() };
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
      if (clause.type === "if_clause")
        facts.within(scope, () => walk.frame.flow.narrow(narrowed(clause.children[0], true)));
    }
    const item = facts.within(scope, () => visit(body));
    walk.frame = outer;
    return node.type === "dictionary_comprehension"
      ? ["builtin", "dict"]
      : ["builtin", LITERALS[node.type] as string, item];
  }

  /** `subject` is an instance of the class whose pattern this is a part of. */
  function pattern(node: Node, subject: Term = UNKNOWN): void {
    const [first] = node.children;
    if (node.type === "dotted_name" && first) {
      if (node.children.length > 1) dotted(node.children, "reference");
      else declareVariable(first, UNKNOWN);
    } else if (node.type === "identifier") declareVariable(node, UNKNOWN);
    else if (node.type === "class_pattern" && first) {
      const instance: Term = ["typed", dotted(first.children, "reference")];
      for (const child of node.children.slice(1)) pattern(child, instance);
    } else if (node.type === "keyword_pattern" && first) {
      facts.use(first, "reference", subject);
      for (const child of node.children.slice(1)) pattern(child);
    } else for (const child of node.children) pattern(child, subject);
  }

  function visit(node: Node | undefined, role: Role = "reference", details?: UseDetails): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "future_import_statement":
        facts.skip(node);
        return UNKNOWN;
      case "expression_statement":
        // A string by itself is a docstring.
        if (node.children[0]?.type !== "string" || node.children[0].first("interpolation")) break;
        facts.mark([node.start, node.end], "comment");
        return UNKNOWN;
      case "identifier": {
        // Until a class body has assigned to a name, it means what it does outside.
        const isOuter = walk.frame.kind === "class" && !walk.frame.flow.has(node.text);
        const scope = isOuter ? facts.open(facts.owner, walk.frame.closure) : facts.scope;
        const term = facts.within(scope, () => facts.use(node, role, undefined, details));
        if (walk.frame.kind === "module" || isOuter) walk.rebindings.noteUse(term);
        return walk.frame.flow.get(node.text) ?? term;
      }
      case "if_statement":
        ifStatement(node);
        return UNKNOWN;
      case "assert_statement":
        for (const child of node.children) visit(child);
        walk.frame.flow.narrow(narrowed(node.children[0], true));
        return UNKNOWN;
      case "attribute": {
        const receiver = visit(node.get("object"), role === "type" ? role : "qualifier");
        const name = node.get("attribute");
        const member = name ? facts.use(name, role, receiver, details) : UNKNOWN;
        const isOwnClass = name?.text === "__class__" && node.get("object")?.text === walk.frame.self;
        return isOwnClass && walk.frame.holder !== undefined ? ["class", walk.frame.holder] : member;
      }
      case "call":
        return call(node);
      case "none":
        return NOTHING;
      case "parenthesized_expression":
        return visit(node.children[0], role, details);
      case "await":
        return ["part", visit(node.children[0]), "inner"];
      case "subscript": {
        const whole = visit(node.get("value"), role === "call" ? role : "qualifier");
        // An alias such as `Union["Oven", None]` has types in its brackets.
        const isAlias = walk.frame.kind !== "function" && TYPING.test(lastName(node.get("value")));
        for (const each of node.all("subscript")) isAlias ? annotation(each) : visit(each);
        return node.first("slice") || !whole ? UNKNOWN : ["part", whole, "index"];
      }
      case "conditional_expression": {
        const [chosen, test, otherwise] = node.children;
        visit(test);
        return either(
          walk.frame.flow.branch(() => visit(chosen), narrowed(test, true)),
          walk.frame.flow.branch(() => visit(otherwise), narrowed(test, false)),
        );
      }
      case "boolean_operator":
        return either(
          visit(node.get("left")),
          walk.frame.flow.branch(() => visit(node.get("right")), narrowed(node.get("left"), node.has("and"))),
        );
      case "augmented_assignment":
        visit(node.get("left"), "write");
        return visit(node.get("right")) && UNKNOWN;
      case "keyword_argument":
        facts.skip(node.get("name"));
        return visit(node.get("value"));
      case "assignment": {
        const value = node.get("right") ? visit(node.get("right")) : NOTHING;
        const isAlias = lastName(node.get("type")) === "TypeAlias";
        const annotated = annotation(node.get("type"));
        const declared = node.get("type") && !isAlias && lastName(node.get("type")) !== "Final" ? annotated : value;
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
        walk.frame.flow.sealed(() => {
          assign(node.get("left"), ["part", items, "item"]);
          visit(node.get("body"));
        });
        walk.frame.flow.branch(() => visit(node.get("alternative")));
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
        walk.frame.flow.branch(() => node.children.map((child) => visit(child)));
        return UNKNOWN;
      case "case_pattern":
        pattern(node);
        return UNKNOWN;
      case "return_statement":
        walk.frame.returns.push(node.children[0] ? visit(node.children[0]) : NOTHING);
        return UNKNOWN;
      case "yield":
        walk.frame.yields.push(node.has("from") ? ["part", visit(node.children[0]), "item"] : visit(node.children[0]));
        return UNKNOWN;
      case "global_statement":
      case "nonlocal_statement":
        for (const name of node.children) {
          facts.use(name, "repeat");
          walk.frame.outer.set(
            name.text,
            node.type === "global_statement" ? 0 : (facts.outline.scopes[walk.frame.locals]?.[0] ?? 0),
          );
        }
        return UNKNOWN;
      case "import_statement":
      case "import_from_statement":
        importStatement(walk, node, node !== topStatement);
        return UNKNOWN;
      case "decorated_definition":
      case "function_definition":
      case "class_definition": {
        const definition = node.get("definition") ?? node;
        const decorators = node.children.filter(({ type }) => type === "decorator");
        (definition.type === "class_definition" ? classDefinition : functionDefinition)(walk, definition, decorators);
        return UNKNOWN;
      }
      case "type_alias_statement": {
        const left = node.get("left") ?? node;
        const name = { text: /\w+/.exec(left.text)?.[0] ?? "", start: left.start };
        facts.skip(left);
        facts.declare(name, "alias", { value: annotation(node.get("right")), ...described(node) });
        return UNKNOWN;
      }
      case "lambda": {
        const scope = facts.open(facts.owner, walk.frame.kind === "class" ? walk.frame.closure : facts.scope);
        parameters(walk, node.get("parameters"), { scope });
        inFrame(walk, scope, { ...walk.frame, kind: "function", closure: scope }, () => visit(node.get("body")));
        return UNKNOWN;
      }
      case "list_comprehension":
      case "set_comprehension":
      case "dictionary_comprehension":
      case "generator_expression":
        return comprehension(node);
    }
    const visitChildren = () =>
      node.children.map((child) =>
        BRANCHES.has(node.type) ? walk.frame.flow.branch(() => visit(child)) : visit(child),
      );
    if (node.type === "while_statement") walk.frame.flow.sealed(visitChildren);
    else visitChildren();
    const literal = LITERALS[node.type];
    return literal ? ["builtin", literal] : UNKNOWN;
  }

  for (topStatement of root.children) {
    visit(topStatement);
    // A decorator such as `@area.register` adds to the function of that name.
    walk.rebindings.afterStatement(REBINDING.test(topStatement.type) && !topStatement.first("decorator"));
  }
  readAll(walk, root);
}
