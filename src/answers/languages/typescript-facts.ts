// The facts of a TypeScript or JavaScript file, with ES modules and CommonJS alike.
import { type Builder, bounded, described, type Name } from "../facts/builder.ts";
import { type Declaration, either, type Kind, NOTHING, type Role, type Term, UNKNOWN } from "../facts/facts.ts";
import { Flow, type Narrowing } from "../facts/flow.ts";
import type { Node } from "../facts/tree.ts";
import { isCapitalised, wordSet } from "./language.ts";
import { exportReader, type Naming } from "./typescript-exports.ts";
import { FUNCTIONS, functionIn, importedBy, keyName, stringIn, unwrapped } from "./typescript-syntax.ts";
import { typeReader } from "./typescript-types.ts";

const LITERALS = new Map(
  Object.entries({
    string: "string",
    template_string: "string",
    number: "number",
    true: "boolean",
    false: "boolean",
    regex: "RegExp",
  }),
);
/** Methods of arrays and sets whose callback takes an item first. */
const ITERATING = wordSet("every filter find findIndex findLast flatMap forEach map some sort");
const LEAVING = wordSet("return_statement throw_statement continue_statement break_statement");

interface Frame {
  self: Term;
  /** The class or constructor function that `this.x = …` gives a field. */
  holder?: number;
  /** The scope of `var`. */
  hoisted: number;
  returns: Term[];
}

export function collectTypeScript(root: Node, facts: Builder): void {
  const exports = facts.open(-1, -1);
  facts.outline.exports = exports;
  let frame: Frame = { self: UNKNOWN, hoisted: 0, returns: [] };
  /** The top-level variable that is being initialised, whose name its anonymous functions take. */
  let initialising: number | undefined;
  const flow = new Flow();
  const { type, typeArguments, typeParameters } = typeReader({
    facts,
    self: () => frame.self,
    expression: (node) => visit(node, "type"),
    members,
  });
  const { exported, commonJsExports, importStatement, exportStatement } = exportReader({
    facts,
    exports,
    visit,
    defineNamed,
    defineFunction,
  });

  const isTopLevel = () => facts.scope === 0 || facts.outline.declarations[facts.owner]?.members === facts.scope;

  function inFrame(scope: number, inner: Pick<Frame, "self" | "holder">, walk: () => void): Term[] {
    const [outer, outerVariable] = [frame, initialising];
    frame = { self: inner.self, holder: inner.holder, hoisted: scope, returns: [] };
    initialising = undefined;
    flow.sealed(() => facts.within(scope, walk));
    const { returns } = frame;
    [frame, initialising] = [outer, outerVariable];
    return returns;
  }

  /** The classes that names are instances of if a condition has this outcome. */
  function narrowed(given: Node | undefined, outcome: boolean): Narrowing[] {
    const test = unwrapped(given);
    if (test?.type === "unary_expression" && test.has("!")) return narrowed(test.children[0], !outcome);
    if (test?.type !== "binary_expression") return [];
    if (test.has(outcome ? "&&" : "||")) return test.children.flatMap((each) => narrowed(each, outcome));
    const [subject, type] = test.children;
    if (!outcome || !test.has("instanceof") || subject?.type !== "identifier" || !type) return [];
    return [[subject.text, ["typed", facts.path(type.text)]]];
  }

  /** The values of the two arms of `if` or `?:`. */
  function conditional(node: Node): Term[] {
    const [test, consequence] = [node.get("condition"), node.get("consequence")];
    visit(test);
    const arms = [consequence, node.get("alternative")].map((arm, at) =>
      flow.branch(() => visit(arm), narrowed(test, at === 0)),
    );
    const last = consequence?.type === "statement_block" ? consequence.children.at(-1) : consequence;
    if (LEAVING.has(last?.type ?? "") && !node.get("alternative")) flow.narrow(narrowed(test, false));
    return arms;
  }

  /** Declares the names of a pattern. With no `kind` it assigns to them. */
  function bindPattern(
    node: Node | undefined,
    value: Term,
    kind: Kind | undefined,
    details: Partial<Declaration> = {},
  ): void {
    if (!node) return;
    switch (node.type) {
      case "identifier":
      case "shorthand_property_identifier_pattern":
        flow.set(node.text, undefined);
        if (kind) facts.declare(node, kind, { value, ...details });
        else facts.assign(node.text, value);
        return;
      case "assignment_pattern":
      case "object_assignment_pattern":
        bindPattern(node.get("left"), either(value, visit(node.get("right"))), kind, details);
        return;
      case "rest_pattern":
        bindPattern(node.children[0], UNKNOWN, kind, details);
        return;
      case "array_pattern": {
        const hasHoles = node.tokens.filter((token) => token === ",").length >= node.children.length;
        for (const [at, child] of node.children.entries())
          bindPattern(child, value && !hasHoles ? ["part", value, at] : UNKNOWN, kind, details);
        return;
      }
      case "object_pattern":
        for (const child of node.children) {
          const key = child.type === "rest_pattern" ? undefined : (child.get("key") ?? child.get("left") ?? child);
          const name = key?.type === "computed_property_name" ? void visit(key) : keyName(key);
          const member: Term = !name
            ? UNKNOWN
            : kind === "import"
              ? ["member", value, name.text]
              : facts.use(name, "reference", value);
          bindPattern(child.get("value") ?? child, member, kind, details);
        }
        return;
      default:
        visit(node, "write");
    }
  }

  /** `given` has what a parameter holds that has no type of its own. */
  function parameters(node: Node, given: (at: number) => Term): Pick<Declaration, "arity" | "callbacks"> {
    let fewest = 0;
    const callbacks: Term[] = [];
    for (const [at, parameter] of (node.get("parameters")?.children ?? node.all("parameter")).entries()) {
      const pattern = parameter.get("pattern") ?? parameter;
      const annotation = parameter.get("type");
      const initial = visit(parameter.get("value"));
      const value = annotation ? type(annotation) : given(at);
      const mayBeFunction = value && (value[0] !== "builtin" || value[1] === "function");
      if (pattern.type !== "this") callbacks.push(annotation && mayBeFunction ? value : UNKNOWN);
      for (const decorator of parameter.all("decorator")) visit(decorator);
      if (pattern.type === "this") frame.self = value;
      else bindPattern(pattern.type === "rest_pattern" ? pattern.children[0] : pattern, value, "parameter");
      if (frame.holder !== undefined && (parameter.first("accessibility_modifier") || parameter.has("readonly"))) {
        facts.declare(pattern, "field", {
          scope: facts.at(frame.holder).members,
          value: annotation ? value : initial,
          ...described(parameter),
        });
      }
      const isRequired =
        parameter.type === "required_parameter" && !parameter.get("value") && pattern.type === "identifier";
      if (annotation && isRequired && !annotation.text.includes("void")) fewest = at + 1;
    }
    return { ...(fewest > 0 && { arity: [fewest, -1] }), ...(callbacks.some(Boolean) && { callbacks }) };
  }

  function functionBody(
    node: Node,
    index: number | undefined,
    inner: Pick<Frame, "self" | "holder">,
    given: (at: number) => Term = () => UNKNOWN,
  ): Term {
    const body = node.get("body");
    let annotated: Term = UNKNOWN;
    const returns = inFrame(
      facts.open(index ?? initialising ?? facts.owner),
      node.type === "arrow_function" && !inner.self ? frame : inner,
      () => {
        const own = FUNCTIONS.has(node.type) ? node.get("name") : undefined;
        if (own && index !== undefined) facts.declare(own, "import", { value: ["declared", index] });
        typeParameters(node);
        const taken = parameters(node, given);
        if (index !== undefined && facts.at(index).kind !== "property") Object.assign(facts.at(index), taken);
        annotated = type(node.get("return_type"));
        if (body?.type === "statement_block") for (const child of body.children) visit(child);
        else if (body) frame.returns.push(visit(body, "reference", true));
      },
    );
    if (node.get("return_type")) return annotated;
    if (node.has("set")) return NOTHING;
    const inferred = returns.length > 0 && !node.has("*") ? either(...returns) : UNKNOWN;
    return node.has("async") && !node.has("*")
      ? ["builtin", "Promise", inferred && ["part", inferred, "inner"]]
      : inferred;
  }

  function defineFunction(node: Node, { name, kind = "function", from = node, self, holder, details }: Naming): number {
    const index = facts.declare(name, kind, { ...described(from, node.get("body")), ...details });
    const isConstructor = kind === "function" && node.type !== "arrow_function" && isCapitalised(name.text);
    if (isConstructor) facts.openMembers(index);
    const inner: Pick<Frame, "self" | "holder"> = isConstructor
      ? { self: ["this", index], holder: index }
      : { self: self ?? UNKNOWN, holder };
    facts.at(index).value = functionBody(node, index, inner);
    return index;
  }

  /** Declares a name for a value that is a function or a class. Undefined, with nothing done, for any other. */
  function defineNamed(value: Node | undefined, naming: Naming): number | undefined {
    const inner = unwrapped(value);
    if (inner?.type === "class") return defineClass(inner, naming);
    const node = functionIn(value);
    if (!node) return undefined;
    for (let wrapper = inner; wrapper && wrapper !== node; wrapper = unwrapped(wrapper.get("arguments")?.children[0])) {
      visit(wrapper.get("function"), "call");
      for (const other of wrapper.get("arguments")?.children.slice(1) ?? []) visit(other);
    }
    // An arrow function in an object literal keeps the `this` around the literal.
    return defineFunction(
      node,
      node.type === "arrow_function" && naming.holder === undefined ? { ...naming, self: undefined } : naming,
    );
  }

  function members(body: Node, holder: number): void {
    const scope = facts.at(holder).members ?? facts.openMembers(holder);
    const isClass = facts.at(holder).kind === "class";
    const memberNames = body.children.map((member) => member.type === "method_definition" && member.get("name")?.text);
    let decorators: Node[] = [];
    for (const member of body.children) {
      if (member.type === "decorator") {
        decorators.push(member);
        continue;
      }
      const key = member.get("name") ?? member.get("key") ?? (member.children.length === 0 ? member : undefined);
      const name = keyName(key);
      const isStatic = member.has("static") || member.type === "class_static_block";
      const self: Term = [isStatic ? "class" : "this", holder];
      const details: Partial<Declaration> = { scope };
      if (isStatic) details.static = true;
      if (member.has("?")) details.optional = true;
      if (name?.text.startsWith("#")) details.private = true;
      if (key?.type === "computed_property_name") visit(key);

      let index: number | undefined;
      if (name && member.get("parameters")) {
        const kind =
          member.has("get") || member.has("set")
            ? "property"
            : isClass && name.text === "constructor"
              ? "constructor"
              : "method";
        if (!member.get("body") && memberNames.includes(name.text)) details.overload = true;
        index = defineFunction(member, { name, kind, self, holder: isClass ? holder : undefined, details });
      } else if (name)
        index = field(
          member,
          { name, kind: "method", from: member, self, holder: isClass ? holder : undefined, details },
          holder,
        );
      else if (member.type === "spread_element")
        facts.at(holder).bases = [visit(member.children[0]), ...(facts.at(holder).bases ?? [])];
      else if (isClass) inFrame(facts.open(holder), { self }, () => visit(member));
      else type(member);

      facts.within(facts.open(index ?? holder), () =>
        [...decorators, ...member.all("decorator")].map((each) => visit(each)),
      );
      decorators = [];
    }
  }

  function field(member: Node, naming: Naming, holder: number): number {
    const initial = member.get("value");
    const annotation = member.get("type");
    const defined = defineNamed(initial, naming);
    const annotated = type(annotation);
    if (defined !== undefined) return defined;
    const { kind: holderKind, value: isLiteral } = facts.at(holder);
    let value: Term = UNKNOWN;
    if (member.type === "shorthand_property_identifier") value = facts.use(member, "reference");
    else if (holderKind !== "class") value = visit(initial, "reference", naming.name);
    else
      inFrame(
        facts.open(holder),
        { self: naming.self ?? UNKNOWN },
        () => (value = visit(initial, "reference", naming.name)),
      );
    const details = { ...naming.details, ...(isLiteral ? {} : described(member, initial)) };
    const isMethod = holderKind !== "class" && annotation?.children[0]?.type === "function_type";
    if (isMethod && annotated && annotated[0] === "builtin")
      return facts.declare(naming.name, "method", { ...details, value: annotated[2] });
    return facts.declare(naming.name, "field", {
      ...details,
      value: annotation ? annotated : initial || isLiteral ? value : NOTHING,
    });
  }

  function defineClass(node: Node, { name, from = node, details }: Naming): number {
    const body = node.get("body");
    const isInterface = node.type === "interface_declaration";
    const start = from.all("decorator").at(-1)?.end;
    const index = facts.declare(name, isInterface ? "interface" : "class", {
      ...described(from, body, start),
      ...details,
    });
    facts.within(facts.open(index), () => {
      const own = node.type === "class" ? node.get("name") : undefined;
      if (own) facts.declare(own, "import", { value: ["declared", index] });
      for (const decorator of node.all("decorator")) visit(decorator);
      facts.at(index).generics = typeParameters(node);
      const clauses =
        node.first("class_heritage")?.children ?? node.children.filter((child) => child.type === "extends_type_clause");
      const bases = clauses.flatMap((clause): Term[] =>
        clause.type === "extends_clause"
          ? [["typed", visit(clause.get("value"), "extend"), ...typeArguments(clause)]]
          : clause.children.map((child) => type(child, "extend")),
      );
      if (bases.length > 0) facts.at(index).bases = bases;
      if (body) inFrame(facts.scope, { self: ["this", index] }, () => members(body, index));
    });
    return index;
  }

  /** An object literal is a type of its own only if its members may be asked for. */
  function objectLiteral(node: Node, wanted: Name | boolean): Term {
    const hasCode = node.children.some((child) => child.type === "method_definition" || functionIn(child.get("value")));
    const hasNames =
      node.children.length === 0 || node.children.some((child) => !LITERALS.has(child.get("value")?.type ?? ""));
    if (!hasCode && !(wanted && hasNames)) {
      for (const child of node.children) visit(child);
      return UNKNOWN;
    }
    const text = typeof wanted === "object" ? wanted.text : "";
    const index = facts.declare({ text, line: node.line }, "object", { value: NOTHING });
    members(node, index);
    return ["new", ["declared", index]];
  }

  function declarator(node: Node, scope: number): void {
    const pattern = node.get("name");
    const initial = node.get("value");
    const specifier = importedBy(initial);
    const required =
      unwrapped(initial)?.type === "member_expression" ? importedBy(unwrapped(initial)?.get("object")) : undefined;
    if (specifier !== undefined) {
      bindPattern(pattern, ["import", specifier], pattern?.type === "identifier" ? "variable" : "import", { scope });
      return;
    }
    if (required !== undefined) {
      bindPattern(
        pattern,
        ["member", ["import", required], unwrapped(initial)?.get("property")?.text ?? ""],
        "import",
        { scope },
      );
      return;
    }
    if (pattern?.type === "identifier") flow.set(pattern.text, undefined);
    const annotated = type(node.get("type"));
    const details = { scope, ...(isTopLevel() ? described(node, initial) : {}) };
    if (pattern?.type !== "identifier") {
      const value = visit(initial);
      bindPattern(pattern, node.get("type") ? annotated : value, "variable", details);
      return;
    }
    if (defineNamed(initial, { name: pattern, from: node, details: { scope } }) !== undefined) return;
    const index = facts.declare(pattern, "variable", details);
    const outer = initialising;
    if (isTopLevel()) initialising = index;
    const value = initial ? visit(initial, "reference", pattern) : NOTHING;
    initialising = outer;
    facts.at(index).value = node.get("type") ? annotated : value;
    if (node.get("type")) facts.annotated.add(facts.at(index));
  }

  /** `Oven.prototype.bake = function () {}` and `app.use = function () {}` give members to what is declared elsewhere. */
  function extension(object: Node, name: Node, right: Node, statement: Node): boolean {
    const isPrototype = object.get("property")?.text === "prototype";
    const subject = isPrototype ? object.get("object") : object;
    const isWhole = name.text === "prototype" && right.type === "object";
    if (subject?.type !== "identifier" || !(isWhole || functionIn(right))) return false;
    const index = facts.declare(subject, "extension", { value: facts.use(subject, "qualifier") });
    const scope = facts.openMembers(index);
    if (isWhole) members(right, index);
    else
      defineNamed(right, {
        name,
        kind: "method",
        from: statement,
        self: ["this", index],
        details: { scope, static: isPrototype ? undefined : true },
      });
    return true;
  }

  function assignment(node: Node, wanted: Name | boolean): Term {
    const left = node.get("left");
    const right = node.get("right");
    const object = left?.type === "member_expression" ? left.get("object") : undefined;
    const name = left?.get("property");
    if (object && name && right) {
      const owner = object.end - object.start <= "module.exports".length ? object.text : "";
      if (owner === "module" && name.text === "exports" && !wanted) return commonJsExports(right, node);
      if (owner === "exports" || owner === "module.exports") return exported(right, name, node);
      if (object.type === "this" && frame.holder !== undefined && facts.at(frame.holder).members !== undefined) {
        const { members: scope } = facts.at(frame.holder);
        const value = visit(right, "reference", name);
        facts.use(name, "write", frame.self);
        facts.assignField(name, scope as number, value, described(node, right));
        return value;
      }
      if (extension(object, name, right, node)) return UNKNOWN;
    }
    const value = visit(right, "reference", wanted || (left?.type === "identifier" && left));
    if (object?.text === "module" && name?.text === "exports")
      facts.declare({ text: "default", line: node.line }, "variable", { scope: exports, value, static: true });
    bindPattern(left, value, undefined);
    return value;
  }

  function namespace(node: Node): void {
    const names = node.get("name")?.text.split(".") ?? [];
    facts.within(facts.scope, () => {
      for (const text of names)
        facts.scope = facts.openMembers(
          facts.declare({ text, line: node.line }, "module", described(node, node.get("body"))),
        );
      inFrame(facts.scope, frame, () => node.get("body")?.children.map((child) => visit(child)));
    });
  }

  function call(node: Node, wanted: Name | boolean): Term {
    const specifier = importedBy(node);
    const callee = node.get("function") ?? node.get("constructor");
    const list = node.get("arguments");
    if (specifier !== undefined) return ["import", specifier];
    if (callee?.type === "import") {
      visit(list);
      const lazy = stringIn(list?.children[0]);
      return ["builtin", "Promise", lazy === undefined ? UNKNOWN : ["import", lazy]];
    }
    const args = list?.type === "arguments" ? list.children : list ? [list] : [];
    const count =
      list?.type === "template_string" || args.some((arg) => arg.type === "spread_element") ? undefined : args.length;
    const target =
      callee?.type === "super"
        ? facts.use({ text: "constructor", line: callee.line }, "call", visit(callee), count)
        : visit(callee, "call", false, count);
    const [, receiver = UNKNOWN, method = ""] = target && target[0] === "member" ? target : [];
    const item: Term =
      receiver &&
      (ITERATING.has(method) ? ["part", receiver, "item"] : method === "then" ? ["part", receiver, "inner"] : UNKNOWN);
    const isOfObject = receiver !== UNKNOWN && receiver[0] === "name" && receiver[1] === "Object";
    const parameterOf =
      (argument: number) =>
      (at: number): Term =>
        argument === 0 && at === 0 && item ? item : target && bounded(["parameter", target, argument, at], 20);
    const [first = UNKNOWN] = args.map((arg, at) =>
      FUNCTIONS.has(arg.type) && !arg.get("name")
        ? functionBody(arg, undefined, { self: UNKNOWN }, parameterOf(at)) && UNKNOWN
        : visit(arg, "reference", isOfObject && method === "freeze" && wanted),
    );
    const types = typeArguments(node);
    if (isOfObject && method === "freeze") return first;
    if (method === "bind" && args[0]?.type === "this") return receiver;
    if (isOfObject && method === "create" && typeof wanted === "object") {
      return ["new", ["declared", facts.declare(wanted, "object", { value: NOTHING, bases: [first] })]];
    }
    return target && (node.type === "new_expression" ? ["new", target, ...types] : ["call", target]);
  }

  /** `wanted` says that the value is kept, and under which name. */
  function visit(
    node: Node | undefined,
    role: Role = "reference",
    wanted: Name | boolean = false,
    args?: number,
  ): Term {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "jsx_closing_element":
        return UNKNOWN;
      case "string":
        return ["builtin", "string"];
      case "identifier":
      case "shorthand_property_identifier": {
        const term = facts.use(node, role, undefined, args);
        return (role === "qualifier" && flow.get(node.text)) || term;
      }
      case "this":
        return frame.self;
      case "super":
        return frame.self && (frame.self[0] === "this" || frame.self[0] === "class")
          ? ["super", frame.self[1]]
          : UNKNOWN;
      case "null":
      case "undefined":
        return NOTHING;
      case "member_expression":
      case "subscript_expression": {
        const index = node.get("index");
        const name = index ? (index.type === "string" ? keyName(index) : undefined) : node.get("property");
        const isInvocation = role === "call" && (name?.text === "call" || name?.text === "apply");
        const receiver = visit(
          node.get("object"),
          isInvocation ? "call" : name?.text === "bind" ? "reference" : role === "type" ? role : "qualifier",
        );
        if (name) return facts.use(name, role, receiver, args);
        visit(index);
        return receiver && ["part", receiver, index?.type === "number" ? Number(index.text) : "index"];
      }
      case "call_expression":
      case "new_expression":
        return call(node, wanted);
      case "jsx_opening_element":
      case "jsx_self_closing_element":
        for (const child of node.children) {
          if (child.field !== "name") visit(child);
          else if (child.type !== "identifier" || !/^[a-z]/.test(child.text)) visit(child, "call");
        }
        return UNKNOWN;
      case "parenthesized_expression":
      case "non_null_expression":
      case "instantiation_expression":
      case "satisfies_expression":
        for (const child of node.children.slice(1)) type(child);
        return visit(node.children[0], role, wanted, args);
      case "as_expression":
      case "type_assertion": {
        const [inner, asserted] =
          node.type === "as_expression" ? node.children : [node.children[1], node.children[0]?.children[0]];
        const value = visit(inner, role, wanted, args);
        // `(x as any).f()` still runs the `f` of `x`.
        return !asserted || asserted.text === "any" ? value : type(asserted);
      }
      case "await_expression":
        return ["part", visit(node.children[0]), "inner"];
      case "if_statement":
      case "ternary_expression":
        return either(...conditional(node));
      case "binary_expression": {
        const narrowings = node.has("&&") || node.has("||") ? narrowed(node.get("left"), node.has("&&")) : [];
        const sides = [visit(node.get("left")), flow.branch(() => visit(node.get("right")), narrowings)];
        return node.has("||") || node.has("??") ? either(...sides) : UNKNOWN;
      }
      case "array": {
        const items = node.children.map((child) => visit(child));
        return [
          "builtin",
          "Array",
          items.length > 0 && items.length < 5 && items.every((item) => item && item[0] === "new")
            ? either(...items)
            : UNKNOWN,
        ];
      }
      case "object":
        return objectLiteral(node, wanted);
      case "assignment_expression":
        return assignment(node, wanted);
      case "augmented_assignment_expression":
        if (node.get("left")?.type === "identifier")
          facts.assign(node.get("left")?.text ?? "", visit(node.get("right")));
        else visit(node.get("right"));
        return visit(node.get("left"));
      case "arrow_function":
      case "function":
      case "function_expression":
      case "generator_function": {
        const name = node.get("name");
        if (name) return ["declared", defineFunction(node, { name, details: { scope: facts.open() } })];
        return ["builtin", "function", functionBody(node, undefined, { self: UNKNOWN })];
      }
      case "function_declaration":
      case "generator_function_declaration":
      case "function_signature":
        defineFunction(node, { name: node.get("name") ?? node, details: node.get("body") ? {} : { overload: true } });
        return UNKNOWN;
      case "class":
        return [
          "declared",
          defineClass(node, {
            name: node.get("name") ?? { text: "", line: node.line },
            details: { scope: facts.open() },
          }),
        ];
      case "class_declaration":
      case "abstract_class_declaration":
      case "interface_declaration":
        defineClass(node, { name: node.get("name") ?? node });
        return UNKNOWN;
      case "enum_declaration":
        facts.declare(node.get("name") ?? node, "class", described(node, node.get("body")));
        return visit(node.get("body"));
      case "type_alias_declaration": {
        const name = node.get("name") ?? node;
        const index = facts.declare(name, "alias", described(node));
        facts.within(facts.open(index), () =>
          Object.assign(facts.at(index), {
            generics: typeParameters(node),
            value: type(node.get("value"), "type", name.text),
          }),
        );
        return UNKNOWN;
      }
      case "internal_module":
      case "module":
        namespace(node);
        return UNKNOWN;
      case "ambient_declaration":
        for (const child of node.first("statement_block")?.children ?? node.children) visit(child);
        return UNKNOWN;
      case "import_alias":
        facts.declare(node.children[0] ?? node, "import", { value: facts.path(node.children[1]?.text ?? "") });
        return UNKNOWN;
      case "lexical_declaration":
      case "variable_declaration":
        for (const child of node.children)
          declarator(child, node.type === "lexical_declaration" ? facts.scope : frame.hoisted);
        return UNKNOWN;
      case "import_statement":
        importStatement(node);
        return UNKNOWN;
      case "export_statement":
        exportStatement(node);
        return UNKNOWN;
      case "return_statement":
        frame.returns.push(node.children[0] ? visit(node.children[0], "reference", true) : NOTHING);
        return UNKNOWN;
      case "statement_block":
      case "for_statement":
      case "for_in_statement":
      case "switch_body":
      case "catch_clause":
        facts.within(facts.open(), () => {
          const items = node.type === "for_in_statement" ? visit(node.get("right")) : UNKNOWN;
          const isDeclared = node.type === "catch_clause" || node.has("const") || node.has("let") || node.has("var");
          bindPattern(
            node.get("left") ?? node.get("parameter"),
            items && node.has("of") ? ["part", items, "item"] : UNKNOWN,
            isDeclared ? "variable" : undefined,
          );
          const rest = node.children.filter(({ field }) => !["left", "right", "parameter"].includes(field));
          flow.branch(() => rest.map((child) => visit(child)));
        });
        return UNKNOWN;
      case "switch_case":
        flow.branch(() => node.children.map((child) => visit(child)));
        return UNKNOWN;
      case "type_annotation":
      case "type_arguments":
        return type(node);
    }
    for (const child of node.children) visit(child);
    const literal = LITERALS.get(node.type);
    return literal ? ["builtin", literal] : UNKNOWN;
  }

  visit(root);
}
