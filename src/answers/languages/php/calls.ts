// Calls, `new`, attributes, and the members after `->` and `::`.
import type { Name, UseDetails } from "../../facts/builder.ts";
import type { Role } from "../../facts/facts.ts";
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";
import { FILLS_ARRAY, store } from "./assignments.ts";
import { condition, subjectOf } from "./control.ts";
import { arrayOf, CONSTRUCTOR, isName, SCALAR, type Walk, wordIn } from "./walk.ts";

/** Functions of the library whose result has the items of their first argument, and those that give one of these. */
const KEEPS_ITEMS = wordSet("array_filter array_reverse array_slice array_unique array_values iterator_to_array");
const GIVES_ITEM = wordSet("array_pop array_shift current end next prev reset");

/** These are written like calls, but no function can have their names. */
const KEYWORDS = wordSet("die empty eval exit isset");

interface Arguments {
  role: Role;
  details: UseDetails;
  /** The expression of each, and its term. */
  nodes: Node[];
  terms: Term[];
  labels: Node[];
}

function argumentsOf(list: Node | undefined, walk: Walk, visit: (node: Node) => Term = walk.visit): Arguments {
  const given = list?.children ?? [];
  const nodes = given.flatMap((each) => each.children.at(-1) ?? []);
  const labels = given.flatMap((each) => each.get("name") ?? []);
  const terms = nodes.map((each) => visit(each));
  // `bake(...)` makes a closure of the function, and does not call it.
  if (list?.first("variadic_placeholder"))
    return { role: "reference", details: { space: "call" }, nodes, terms, labels };
  const args = nodes.some(({ type }) => type === "variadic_unpacking") ? undefined : nodes.length;
  const keywords = labels.length > 0 ? labels.map(({ text }) => text) : undefined;
  return { role: "call", details: { args, keywords }, nodes, terms, labels };
}

/** The text of a string with nothing in it to interpolate. */
function literalIn(node: Node | undefined): Node | undefined {
  const [content, more] = node?.type === "string" || node?.type === "encapsed_string" ? node.children : [];
  return content?.type === "string_content" && !more ? content : undefined;
}

/** What stands before `::`. `named` decides which member is meant, and `running` is what `static` means in it. */
function scopeOf(node: Node | undefined, walk: Walk, role: Role = "qualifier"): { named: Term; running: Term } {
  const { holder, facts } = walk;
  const both = (term: Term) => ({ named: term, running: term });
  const word = node?.text.toLowerCase();
  if (word === "self" || word === "static" || word === "parent") facts.skip(node);
  else if (isName(node)) return both(walk.names.use(node, "class", role));
  // A variable may hold the name of any class.
  else return both(word === "$this" ? walk.visit(node) : either(walk.visit(node, "qualifier"), UNKNOWN));
  if (!holder) return both(UNKNOWN);
  if (word === "parent")
    return holder.parent ? { named: ["new", holder.parent], running: ["typed", holder.parent] } : both(UNKNOWN);
  const running: Term = ["this", holder.index];
  return word === "self" && !holder.isTrait ? { named: ["new", ["declared", holder.index]], running } : both(running);
}

const isClassLiteral = (node: Node | undefined) =>
  node?.type === "class_constant_access_expression" && node.children[1]?.text.toLowerCase() === "class";

/** The class in `Oven::class`. */
function classIn({ children: [type, keyword] }: Node, walk: Walk): Term {
  walk.facts.skip(keyword);
  return scopeOf(type, walk, "reference").running;
}

/** A property or a class constant. */
export function memberAccess(node: Node, role: Role, walk: Walk): Term {
  if (isClassLiteral(node)) {
    classIn(node, walk);
    return SCALAR;
  }
  const [owner, given] = node.children;
  const isStatic = node.has("::");
  const receiver = isStatic ? scopeOf(owner, walk).named : walk.visit(owner, "qualifier");
  const name = isStatic && given?.type === "variable_name" ? wordIn(given) : given;
  if (name?.type !== "name" || name.children.length > 0) {
    walk.visit(given?.type === "name" ? given.children[0] : given);
    return UNKNOWN;
  }
  const term = walk.facts.use(name, role, receiver);
  return (subjectOf(node) && walk.variables.flow.get(node.text)) || term;
}

/** What an assertion tests holds after it. */
function asserted(test: Node, walk: Walk): Term {
  walk.variables.flow.narrow(condition(test, walk).ifTrue);
  return SCALAR;
}

export function methodCall(node: Node, walk: Walk): Term {
  const object = node.get("object");
  const given = object && walk.visit(object, "qualifier");
  const { named, running } = given === undefined ? scopeOf(node.get("scope"), walk) : { named: given, running: given };
  const name = node.get("name");
  let literal: Term = UNKNOWN;
  const { role, details, nodes, labels } = argumentsOf(node.get("arguments"), walk, (each) => {
    if (name?.text === "assertTrue") return asserted(each, walk);
    if (name?.text !== "assertInstanceOf" || !isClassLiteral(each)) return walk.visit(each);
    literal = ["typed", classIn(each, walk)];
    return SCALAR;
  });
  const subject = literal && subjectOf(nodes[1]);
  if (subject) walk.variables.flow.narrow([[subject, literal]]);
  walk.facts.skip(...labels);
  if (name?.type !== "name") {
    walk.visit(name);
    return UNKNOWN;
  }
  walk.facts.use(name, role, named, details);
  return role === "call" && running ? ["call", ["member", running, name.text]] : UNKNOWN;
}

/** `define('HOTTEST', 280)` declares a constant, in the namespace that its text names. */
function defineConstant(call: Node, { text, start }: Node, walk: Walk): void {
  const [, namespace = "", name] = /^(?:(.*?)\\+)?(\w+)$/.exec(text) ?? [];
  if (!name) return;
  const end = start + text.length;
  walk.facts.declare({ text: name, start: end - name.length, end }, "variable", {
    finerKind: "constant",
    scope: walk.names.scopeOfDefinitions(namespace.replace(/\\+/g, "\\")),
    range: [call.start, call.end],
    header: [call.start, call.end],
  });
}

export function functionCall(node: Node, walk: Walk): Term {
  const callee = node.get("function");
  const name = isName(callee) ? callee.text.replace(/^\\/, "").toLowerCase() : "";
  if (!isName(callee)) walk.visit(callee);
  const visit = name === "assert" ? (test: Node) => asserted(test, walk) : undefined;
  const { role, details, nodes, terms, labels } = argumentsOf(node.get("arguments"), walk, visit);
  walk.facts.skip(...labels);
  if (KEYWORDS.has(name)) walk.facts.skip(callee);
  if (!isName(callee) || KEYWORDS.has(name)) return UNKNOWN;

  const term = walk.names.use(callee, "function", role, details);
  const [first = UNKNOWN, ...others] = terms;
  const defined = name === "define" && literalIn(nodes[0]);
  if (defined) defineConstant(node, defined, walk);
  if (FILLS_ARRAY.has(name))
    store(nodes[0], arrayOf(/push|unshift/.test(name) ? either(...others) : UNKNOWN), walk, true);
  if (role !== "call") return UNKNOWN;
  if (KEEPS_ITEMS.has(name)) return arrayOf(["part", first, "item"]);
  if (name === "array_merge") return either(...terms);
  return GIVES_ITEM.has(name) ? ["part", first, "item"] : ["call", term];
}

/** Records the call of a constructor that the source does not name, and gives the object. */
export function constructUnnamed(at: Name, object: Term, list: Node | undefined, walk: Walk): Term {
  const { details, labels } = argumentsOf(list, walk);
  walk.facts.use({ text: CONSTRUCTOR, start: at.start }, "call", object, details);
  for (const label of labels) walk.facts.use(label, "write", object);
  return object;
}

/** `new Oven(…)`, or the attribute `#[Oven(…)]`. */
export function construction(node: Node, walk: Walk): Term {
  const { facts, names, holder } = walk;
  const [given] = node.children;
  const list = node.first("arguments");
  const word = given?.text.toLowerCase();
  if (given && (word === "self" || word === "static" || word === "parent")) {
    const object = scopeOf(given, walk).named;
    const own = word !== "parent" && holder && !holder.isTrait ? facts.at(holder.index).name : "";
    // The constructor's use checks the arguments, and finds those of subclasses.
    if (own) names.useOwnClass({ text: own, start: given.start }, "call", {});
    return constructUnnamed(given, object, list, walk);
  }
  const { details, labels, nodes } = argumentsOf(list, walk);
  const provider = /\b(?:dataprovider|depends)$/.test(word ?? "") && literalIn(nodes[0]);
  if (provider && holder) useMemberNamed(provider, ["this", holder.index], walk);
  if (!isName(given)) walk.visit(given);
  const type = isName(given) ? names.use(given, "class", "call", details) : UNKNOWN;
  // A named argument sets a property if its parameter is promoted.
  for (const label of labels) facts.use(label, "write", ["keywords", type]);
  return type && ["new", type];
}

/** A string that may name a method or a property of the receiver. */
function useMemberNamed(name: Node, receiver: Term, { facts }: Walk): void {
  for (const space of ["call", "value"] as const) facts.use(name, "reference", receiver, { space, doubt: "string" });
}

/** An array. `[$oven, 'bake']` and `[Oven::class, 'bake']` may be callables. */
export function arrayLiteral(node: Node, walk: Walk): Term {
  const [owner, member] = node.children.map(({ children }) => (children.length === 1 ? children[0] : undefined));
  const name = node.children.length === 2 ? literalIn(member) : undefined;
  if (owner && name && /^[a-z_]\w*$/.test(name.text) && !literalIn(owner)) {
    const receiver = isClassLiteral(owner) ? classIn(owner, walk) : walk.visit(owner);
    if (receiver && receiver[0] === "builtin") return arrayOf(receiver);
    useMemberNamed(name, receiver, walk);
    // Any other pair may be data, in which the string names a function.
    if (owner.text !== "$this" && !isClassLiteral(owner))
      walk.names.use({ text: name.text, start: name.start }, "function", "reference", {
        space: "call",
        doubt: "string",
      });
    return arrayOf(UNKNOWN);
  }
  const items = node.children.map(({ children }) => children.map((child) => walk.visit(child)).at(-1) ?? UNKNOWN);
  return arrayOf(items.length > 8 ? UNKNOWN : either(NOTHING, ...items));
}
