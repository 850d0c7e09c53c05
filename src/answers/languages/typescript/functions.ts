// The facts of TypeScript's functions.
import { described } from "../../facts/builder.ts";
import type { Declaration } from "../../facts/facts.ts";
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { isCapitalised } from "../shared/words.ts";
import { defineClass, visibilityOf } from "./classes.ts";
import { FUNCTIONS, functionIn, unwrapped } from "./syntax.ts";
import { type, typeParameters } from "./types.ts";
import { bindPattern } from "./variables.ts";
import { type Frame, inFrame, type Naming, type Walk } from "./walk.ts";

/** What a parameter holds that has no type of its own, by its position. */
type Given = (at: number) => Term;

function parameters(walk: Walk, node: Node, given: Given): Pick<Declaration, "arity" | "expects"> {
  const { facts, frame } = walk;
  const list = node.get("parameters")?.children ?? node.all("parameter");
  const expects: Term[] = [];
  let [fewest, hasRest] = [0, false];
  for (const parameter of list) {
    const pattern = parameter.get("pattern") ?? parameter;
    const annotation = parameter.get("type");
    const value = annotation ? type(walk, annotation) : given(expects.length);
    const initial = walk.visit(parameter.get("value"), { expected: value });
    for (const decorator of parameter.all("decorator")) walk.visit(decorator);
    if (pattern.type === "this") {
      frame.self = value;
      continue;
    }
    const hasMembers = value && (value[0] !== "builtin" || value[1] === "function");
    expects.push(annotation && hasMembers ? value : UNKNOWN);
    hasRest ||= pattern.type === "rest_pattern";
    bindPattern(walk, pattern.type === "rest_pattern" ? pattern.children[0] : pattern, value, "parameter");
    if (frame.holder !== undefined && (parameter.first("accessibility_modifier") || parameter.has("readonly"))) {
      const scope = facts.at(frame.holder).members;
      facts.declare(pattern, "field", {
        scope,
        value: annotation ? value : initial,
        ...described(parameter),
        ...visibilityOf(parameter),
      });
    }
    const isRequired = parameter.type !== "optional_parameter" && !parameter.get("value") && !hasRest;
    if (isRequired && !/(?:^:|\|)\s*void\b/.test(annotation?.text ?? "")) fewest = expects.length;
  }
  return { arity: [fewest, hasRest ? -1 : expects.length], ...(expects.some(Boolean) && { expects }) };
}

/** Walks a function, and returns the term for its result. `index` is its declaration, if it has one. */
export function functionBody(
  walk: Walk,
  node: Node,
  index: number | undefined,
  inner: Pick<Frame, "self" | "holder">,
  given: Given = () => UNKNOWN,
): Term {
  const { facts } = walk;
  const body = node.get("body");
  const isAsync = node.has("async") && !node.has("*");
  let annotated: Term = UNKNOWN;
  const scope = facts.open(index ?? walk.initialising ?? facts.owner);
  const returns = inFrame(walk, scope, node.type === "arrow_function" && !inner.self ? walk.frame : inner, () => {
    const own = FUNCTIONS.has(node.type) ? node.get("name") : undefined;
    if (own && index !== undefined) facts.declare(own, "import", { value: ["declared", index] });
    typeParameters(walk, node);
    const taken = parameters(walk, node, given);
    if (index !== undefined && facts.at(index).kind !== "property") Object.assign(facts.at(index), taken);
    annotated = type(walk, node.get("return_type"));
    const expected: Term = annotated && (isAsync ? ["part", annotated, "inner"] : annotated);
    walk.frame.declaredResult = expected;
    if (body?.type === "statement_block") for (const child of body.children) walk.visit(child);
    else if (body) walk.frame.returns.push(walk.visit(body, { kept: true, expected }));
  });
  if (node.get("return_type")) return annotated;
  if (node.has("set")) return NOTHING;
  const inferred = returns.length > 0 && !node.has("*") ? either(...returns) : UNKNOWN;
  return isAsync ? ["builtin", "Promise", inferred && ["part", inferred, "inner"]] : inferred;
}

export function defineFunction(walk: Walk, node: Node, naming: Naming, given?: Given): number {
  const { facts } = walk;
  const { name, kind = "function", from = node, self, holder, details } = naming;
  const start = from.all("decorator").at(-1)?.end;
  const index = facts.declare(name, kind, { ...described(from, node.get("body"), start), ...details });
  const isConstructor = kind === "function" && node.type !== "arrow_function" && isCapitalised(name.text);
  if (isConstructor) facts.openMembers(index);
  const inner: Pick<Frame, "self" | "holder"> = isConstructor
    ? { self: ["this", index], holder: index }
    : { self: self ?? UNKNOWN, holder };
  facts.at(index).value = functionBody(walk, node, index, inner, given);
  return index;
}

/** The props of a component that is declared as `const Card: FC<Props> = …`. */
function propsOf(annotated: Term | undefined): Term {
  const named = annotated && annotated[0] === "typed" ? annotated[1] : UNKNOWN;
  const name = named && (named[0] === "name" ? named[1] : named[2]);
  return (
    (/^(?:V?FC|FunctionComponent|Component)$/.test(String(name)) && annotated && (annotated[2] as Term)) || UNKNOWN
  );
}

/** Declares a name for a value that is a function or a class. Undefined, with nothing done, for any other. */
export function defineNamed(walk: Walk, value: Node | undefined, naming: Naming, annotated?: Term): number | undefined {
  const inner = unwrapped(value);
  const node = inner?.type === "class" ? inner : functionIn(value);
  if (!node) return undefined;
  for (let outer = value; outer && outer !== node; ) {
    const isCall = outer.type === "call_expression";
    const [first, ...others] = (isCall ? outer.get("arguments") : outer)?.children ?? [];
    if (isCall) walk.visit(outer.get("function"), { role: "call" });
    type(walk, outer.get("type_arguments"));
    for (const other of others) isCall ? walk.visit(other) : type(walk, other);
    outer = first;
  }
  if (node.type === "class") return defineClass(walk, node, naming);
  // An arrow function in an object literal keeps the `this` around the literal.
  const own = node.type === "arrow_function" && naming.holder === undefined ? { ...naming, self: undefined } : naming;
  const props = propsOf(annotated);
  const index = defineFunction(walk, node, own, (at) => (at === 0 ? props : UNKNOWN));
  const declaration = walk.facts.at(index);
  if (props) declaration.expects ??= [props];
  // Its callers go by the declared type, or by that of the wrapper.
  if (annotated || inner !== node) delete declaration.arity;
  return index;
}
