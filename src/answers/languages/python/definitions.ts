// The facts of Python's functions and classes.
import { described } from "../../facts/builder.ts";
import type { Declaration, Kind } from "../../facts/facts.ts";
import { either, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";
import { keywordIn, patchedBy, requestFixture } from "./fixtures.ts";
import { lastName } from "./types.ts";
import { inFrame, scopeFor, type Walk } from "./walk.ts";

const EMPTY_BASES = wordSet("object Generic Protocol ABC");
/** Decorators that leave a function's parameters and result as they are. */
const PLAIN = wordSet("staticmethod classmethod abstractmethod override overload final cache lru_cache wraps");
const PROPERTY = /property$|^(?:setter|getter|deleter|reify)$/;

/** As in `def __enter__(self: T) -> T` and `def make(cls: type[T]) -> T`. */
function givesOwnType(method: Node): boolean {
  const own = method.get("parameters")?.children[0]?.get("type")?.text;
  return own?.replace(/^(?:\w+\.)?[Tt]ype\[(.*)\]$/, "$1") === method.get("return_type")?.text;
}

export const visibilityOf = (name: string): Partial<Declaration> =>
  /^_(?!_.*__$)/.test(name) ? { visibility: "private" } : {};

interface Signature {
  /** The scope of the function's body. */
  scope: number;
  /** What its first parameter holds, if it is a method. */
  first?: Term;
  /** The position from which its parameters request fixtures, and its own name as a fixture. */
  fixturesFrom?: number;
  fixtureName?: string;
}

export function parameters(
  walk: Walk,
  list: Node | undefined,
  signature: Signature,
): Pick<Declaration, "arity" | "formals"> {
  const { facts, types } = walk;
  const { scope, first, fixturesFrom = Number.POSITIVE_INFINITY } = signature;
  const formals: string[] = [];
  let [fewest, most] = [0, 0];
  for (const [at, node] of (list?.children ?? []).entries()) {
    const pattern = node.type === "identifier" || node.type.endsWith("splat_pattern") ? node : node.children[0];
    formals.push(`${(pattern ?? node).text}${node.get("value") ? "=" : ""}`);
    if (!pattern) continue;
    const isRest = pattern.type.endsWith("splat_pattern");
    const name = isRest ? pattern.children[0] : pattern;
    const isRequired = !isRest && !node.get("value");
    const isRequest = name && isRequired && at >= fixturesFrom && !walk.parametrized.has(name.text);
    const given = isRequest ? requestFixture(facts, name, name.text === signature.fixtureName) : UNKNOWN;
    const type = node.get("type") ? types.annotation(node.get("type")) : given;
    walk.visit(node.get("value"));
    const rest: Term =
      pattern.type === "list_splat_pattern" ? ["builtin", "tuple[]", type] : ["builtin", "dict", UNKNOWN, type];
    if (name) facts.declare(name, "parameter", { scope, value: isRest ? rest : (at === 0 && first) || type });
    most = isRest || most < 0 ? -1 : most + 1;
    if (isRequired && !(at === 0 && first)) fewest++;
  }
  // `most` still counts `self`, which a call through the class passes.
  return { arity: [fewest, most], formals };
}

function typeParameters({ facts, types }: Walk, node: Node): number[] | undefined {
  return node.get("type_parameters")?.children.map(({ children: [given], start, text }) => {
    if (given?.type === "constrained_type") types.annotation(given.children[1]);
    const { 0: name = "", index = 0 } = /\w+/.exec(text) ?? {};
    return facts.declare({ text: name, start: start + index, end: start + index + name.length }, "type parameter");
  });
}

function define(walk: Walk, node: Node, kind: Kind, decorators: Node[], details: Partial<Declaration> = {}): number {
  const { facts } = walk;
  const name = node.get("name") ?? node;
  const body = node.get("body");
  const [docstring] = body?.children[0]?.type === "expression_statement" ? body.children[0].children : [];
  const index = facts.declare(name, kind, {
    scope: scopeFor(walk, name.text),
    ...described(node, body),
    range: [decorators[0]?.start ?? node.start, node.end],
    ...(docstring?.type === "string" && { doc: [docstring.start, docstring.end] }),
    ...visibilityOf(name.text),
    ...details,
  });
  walk.frame.flow.set(name.text, undefined);
  facts.within(facts.open(index), () => {
    for (const decorator of decorators) walk.visit(decorator.children[0]);
  });
  return index;
}

/** Makes a function a fixture. With `name=`, tests ask for it by that name alone. */
function declareFixture({ facts }: Walk, index: number, decorator: Node | undefined): void {
  const fixture = keywordIn(decorator, "autouse")?.type === "true" ? "automatic" : "requested";
  const name = keywordIn(decorator, "name")?.first("string_content");
  const { value, scope } = facts.at(index);
  if (name) facts.declare(name, "function", { scope: facts.open(-1, scope), value, fixture, standsFor: index });
  else facts.at(index).fixture = fixture;
}

export function functionDefinition(walk: Walk, node: Node, decorators: Node[]): void {
  const { facts, frame } = walk;
  const names = decorators.map((decorator) => lastName(decorator.children[0]));
  const holder = frame.kind === "class" ? frame.holder : undefined;
  const name = node.get("name")?.text ?? "";
  const isProperty = holder !== undefined && names.some((each) => PROPERTY.test(each));
  const isPlain = names.every((each) => PLAIN.has(each));
  const fixture = decorators[names.indexOf("fixture")]?.children[0];
  const kind =
    holder === undefined ? "function" : isProperty ? "property" : name === "__init__" ? "constructor" : "method";
  const index = define(walk, node, kind, decorators, {
    ...(names.includes("overload") && { overload: true }),
    ...(names.includes("override") && { overrides: true }),
    ...(!isPlain && !isProperty && !fixture && { registered: true }),
  });

  const takesClass = names.includes("classmethod") || names.includes("classproperty") || name === "__new__";
  const first: Term | undefined =
    holder === undefined || names.includes("staticmethod") ? undefined : [takesClass ? "class" : "this", holder];
  const patched = patchedBy(decorators) + ((holder !== undefined && frame.patched) || 0);
  const fixturesFrom = fixture || name.startsWith("test") ? patched + (first ? 1 : 0) : undefined;
  const fixtureName = fixture && (keywordIn(fixture, "name")?.first("string_content")?.text ?? name);
  const closure = node.get("type_parameters") ? facts.open(facts.owner, frame.closure) : frame.closure;
  facts.within(closure, () => typeParameters(walk, node));
  const scope = facts.open(index, closure);
  const firstParameter = facts.outline.declarations.length;
  const [taken, annotated] = facts.within(facts.open(index), () => {
    const signature = { scope, first, fixturesFrom, fixtureName };
    return [
      parameters(walk, node.get("parameters"), signature),
      walk.types.annotation(node.get("return_type")),
    ] as const;
  });
  const firstName = /\w+/.exec(node.get("parameters")?.children[0]?.text ?? "")?.[0];
  const self = holder === undefined ? frame.self : first ? firstName : undefined;
  const { returns, yields } = inFrame(
    walk,
    scope,
    { kind: "function", closure: scope, holder: frame.holder, self },
    () => {
      for (let at = firstParameter; at < facts.outline.declarations.length; at++) {
        const { name: each, scope: its } = facts.at(at);
        if (its === scope && !walk.shared.has(each)) walk.frame.flow.set(each, ["declared", at]);
      }
      walk.visit(node.get("body"));
    },
  );

  const declaration = facts.at(index);
  const keepsResult = isPlain || isProperty || fixture;
  const declared =
    node.get("return_type") &&
    (first && holder !== undefined && givesOwnType(node) ? (["this", holder] satisfies Term) : annotated);
  if (yields.length > 0) {
    const item = declared === undefined ? either(...yields) : (declared && (declared[2] as Term)) || UNKNOWN;
    const wrapper = names.some((each) => each.endsWith("contextmanager")) ? "contextmanager" : "Generator";
    declaration.value = fixture ? item : keepsResult || wrapper !== "Generator" ? ["builtin", wrapper, item] : declared;
  } else declaration.value = declared ?? (keepsResult && returns.length > 0 ? either(...returns) : UNKNOWN);
  if (fixture) declareFixture(walk, index, fixture);
  if (isPlain && !names.includes("overload")) declaration.arity = taken.arity;
  // The first formal says what the call passes by itself.
  declaration.formals = first ? [takesClass ? "<class>" : "<self>", ...(taken.formals?.slice(1) ?? [])] : taken.formals;
  if (first && taken.formals?.[0]?.startsWith("*")) declaration.formals = ["*args", "**keywords"];
}

export function classDefinition(walk: Walk, node: Node, decorators: Node[]): void {
  const { facts, frame } = walk;
  const given = node.get("superclasses")?.children ?? [];
  const isEnum = given.some((base) => /(?:Enum|Flag|Choices)$/.test(lastName(base)));
  const index = define(
    walk,
    node,
    given.some((base) => lastName(base) === "Protocol") ? "interface" : "class",
    decorators,
    {
      ...(isEnum && { finerKind: "enum" }),
      ...(decorators.some(({ children }) => !/dataclass|^(?:final|total_ordering)$/.test(lastName(children[0]))) && {
        registered: true,
      }),
    },
  );
  const closure = node.get("type_parameters") ? facts.open(facts.owner, frame.closure) : frame.closure;
  facts.at(index).generics = facts.within(closure, () => typeParameters(walk, node));
  const bases = facts.within(facts.open(index), () =>
    given.flatMap((base) => {
      if (base.type !== "keyword_argument" && !EMPTY_BASES.has(lastName(base))) {
        const term = walk.types.annotation(base, "extend");
        // Its type arguments would make a dependency's class count as a wrapper.
        return [term && term[0] === "typed" ? (term.slice(0, 2) as Term) : term];
      }
      walk.visit(base);
      return [];
    }),
  );
  if (bases.length > 0) facts.at(index).bases = bases;
  const body = { kind: "class", closure, holder: index, patched: patchedBy(decorators) } as const;
  inFrame(walk, facts.openMembers(index, closure), body, () => walk.visit(node.get("body")));
}
