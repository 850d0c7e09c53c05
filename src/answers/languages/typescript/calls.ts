// The facts of TypeScript's calls, and of JSX tags, which are calls too.
import { bounded, NOTHING, type Term, UNKNOWN, wrapping } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { wordSet } from "../shared/words.ts";
import { defineFunction, functionBody } from "./functions.ts";
import { FUNCTIONS, importedBy, lazyImportIn, stringIn } from "./syntax.ts";
import { typeArguments } from "./types.ts";
import type { Place, Walk } from "./walk.ts";

/** Methods of arrays and sets whose callback takes an item first. */
const ITERATING = wordSet("every filter find findIndex findLast flatMap forEach map some sort");
/** Their first argument is a sentence, even if it is one word. */
const TITLED = /^(?:describe|it|test|context|suite|bench)(?:\.\w+)*$/;

/** `require("x")` or `import("x")`. Where the module is used as a whole, that is a use of its default export. */
function importCall({ facts }: Walk, node: Node, { role = "reference", args }: Place): Term {
  const [callee, given] = [node.get("function"), node.get("arguments")?.children[0]];
  const module: Term = ["import", stringIn(given) ?? ""];
  const isLazy = callee?.type === "import";
  facts.skip(node);
  if (role === "call" || role === "extend" || role === "reference")
    facts.use(
      { text: "default", start: given?.start ?? node.start },
      role,
      module,
      isLazy ? { doubt: "wrapper" } : { args },
    );
  return isLazy ? ["builtin", "Promise", module] : module;
}

/** What `lazy(() => import("./Page"))` loads, or with `.then((all) => all.Page)` the export that it picks. */
function lazilyLoaded(arg: Node): Term {
  const specifier = stringIn(lazyImportIn(arg)?.get("arguments")?.children[0]);
  const picked = /\.then\(.*?=>.*?\b\w+\.(\w+)/s.exec(specifier === undefined ? "" : arg.text)?.[1];
  return specifier === undefined ? UNKNOWN : ["member", ["import", specifier], picked ?? "default"];
}

export function call(walk: Walk, node: Node, place: Place): Term {
  const { facts } = walk;
  const { kept } = place;
  const callee = node.get("function") ?? node.get("constructor");
  const list = node.get("arguments");
  const args = list?.type === "arguments" ? list.children : list ? [list] : [];
  if (importedBy(node) !== undefined || (callee?.type === "import" && args[0]?.type === "string"))
    return importCall(walk, node, place);
  const count =
    list?.type === "template_string" || args.some((arg) => arg.type === "spread_element") ? undefined : args.length;
  const target =
    callee?.type === "super"
      ? facts.use({ text: "constructor", start: callee.start }, "call", walk.visit(callee), { args: count })
      : walk.visit(callee, { role: "call", args: count });
  const [, receiver = UNKNOWN, method = ""] = target && target[0] === "member" ? target : [];
  const item: Term =
    receiver &&
    (ITERATING.has(method) ? ["part", receiver, "item"] : method === "then" ? ["part", receiver, "inner"] : UNKNOWN);
  const isOfObject = receiver !== UNKNOWN && receiver[0] === "name" && receiver[1] === "Object";
  const isFrozen = isOfObject && method === "freeze";
  const parameterOf = (argument: number) => (at: number) =>
    argument === 0 && at === 0 && item ? item : target && bounded(["parameter", target, argument, at], 20);
  const values = args.map((arg, at): Term => {
    const name = FUNCTIONS.has(arg.type) ? arg.get("name") : undefined;
    if (name)
      return ["declared", defineFunction(walk, arg, { name, details: { scope: facts.open() } }, parameterOf(at))];
    // Wrappers nest, as in `connect(select)(memo(Card))`.
    const inner = {
      expected: target && bounded(["argument", target, at], 20),
      kept: !!kept && arg.type === "call_expression",
    };
    if (!FUNCTIONS.has(arg.type)) return walk.visit(arg, isFrozen ? place : inner);
    functionBody(walk, arg, undefined, { self: UNKNOWN }, parameterOf(at));
    return kept ? lazilyLoaded(arg) : UNKNOWN;
  });
  const [first = UNKNOWN] = values;
  const types = typeArguments(walk, node);
  const calleeText = callee && callee.end - callee.start < 24 ? callee.text : "";
  if (args[0]?.type === "string" && TITLED.test(calleeText)) facts.mark([args[0].start, args[0].end], "comment");
  if (isFrozen) return first;
  if (method === "bind" && args[0]?.type === "this") return receiver;
  if (/^(?:TestBed\.)?inject$/.test(calleeText) && /^(?:\w+\.)?\p{Lu}\w*\p{Ll}/u.test(args[0]?.text ?? ""))
    return types[0] ?? ["typed", first];
  if (isOfObject && method === "create" && typeof kept === "object")
    return [
      "new",
      ["declared", facts.declare({ text: kept.text, start: node.start }, "object", { value: NOTHING, bases: [first] })],
    ];
  if (node.type === "new_expression") return target && ["new", target, ...types];
  const result: Term = target && ["call", target];
  return kept && !ITERATING.has(method) ? wrapping(result, method === "bind" ? [receiver] : values) : result;
}

export function jsxTag(walk: Walk, node: Node): void {
  const { facts } = walk;
  const name = node.get("name");
  const isIntrinsic = name?.type === "jsx_namespace_name" || (name?.type === "identifier" && /^[a-z]/.test(name.text));
  if (isIntrinsic) facts.skip(name);
  const tag = isIntrinsic
    ? UNKNOWN
    : walk.visit(name, { role: node.type === "jsx_closing_element" ? "repeat" : "call" });
  const props: Term = tag && ["argument", tag, 0];
  for (const child of node.children) {
    const [key, value] = child.type === "jsx_attribute" ? child.children : [undefined, child];
    const expected = key && !isIntrinsic ? facts.use(key, "write", props) : UNKNOWN;
    if (isIntrinsic) facts.skip(key);
    if (isIntrinsic && value?.type === "string") facts.mark([value.start, value.end], "comment");
    else if (value !== name) walk.visit(value, { expected });
  }
}
