// Functions, methods and closures, with their parameters.
import type { Declaration } from "../../facts/facts.ts";
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import type { DocTag } from "./docblocks.ts";
import { attributesOf, headerOf, modifiersOf } from "./modifiers.ts";
import { testRoleOf } from "./testing.ts";
import { bestType, declaredType, documentedTypes, localTypesOf, useOtherTags } from "./types.ts";
import { Variables } from "./variables.ts";
import { arrayOf, CONSTRUCTOR, type Walk, withState, wordIn } from "./walk.ts";

const variableOf = (parameter: Node) => {
  const name = parameter.get("name") ?? parameter;
  return name.type === "by_ref" ? (name.children[0] ?? name) : name;
};

function signatureOf(node: Node): Pick<Declaration, "arity" | "formals"> {
  const parameters = node.get("parameters")?.children ?? [];
  const formals = parameters.map((each) => {
    const { text } = wordIn(variableOf(each));
    return each.type === "variadic_parameter"
      ? [`*${text}`, `**${text}`]
      : each.get("default_value")
        ? `${text}=`
        : text;
  });
  const fewest = formals.findLastIndex((formal) => typeof formal === "string" && !formal.endsWith("=")) + 1;
  const takesMore = formals.some(Array.isArray) || /\bfunc_(?:get_args?|num_args)\b/.test(node.get("body")?.text ?? "");
  return { arity: [fewest, takesMore ? -1 : formals.length], formals: formals.flat() };
}

/** Gives each parameter its type. One that is promoted is a property too. */
function parametersOf(node: Node, tags: DocTag[], walk: Walk): void {
  const { facts, variables, holder } = walk;
  const documented = documentedTypes(tags, "param", walk);
  for (const parameter of node.get("parameters")?.children ?? []) {
    const variable = variableOf(parameter);
    const own = documentedTypes(walk.docblocks.take(parameter), "var", walk).values().next().value;
    const type = bestType(declaredType(parameter.get("type"), walk), own ?? documented.get(variable.text));
    walk.visit(parameter.get("attributes"));
    walk.visit(parameter.get("default_value"));
    variables.set(variable.text, parameter.type === "variadic_parameter" ? arrayOf(type) : type);
    if (parameter.type === "property_promotion_parameter" && holder) {
      facts.declare(wordIn(variable), "field", {
        scope: facts.at(holder.index).members,
        value: type,
        ...headerOf(parameter, parameter.get("default_value") ?? parameter.first("property_hook_list")),
        ...modifiersOf(parameter, holder),
      });
      propertyHooks(parameter, type, walk);
    }
    // A named argument of `new` is looked for among the parameters. Their scope is one that no name is looked up in.
    else if (node.get("name")?.text === CONSTRUCTOR)
      facts.declare(wordIn(variable), "parameter", { scope: facts.open() });
    else facts.skip(variable);
  }
}

/** Walks a function's parameters and body. Gives the type that it says it returns, and what its `return`s give. */
function bodyOf(node: Node, tags: DocTag[], variables: Variables, walk: Walk): { declared: Term; returned: Term } {
  const returns: Term[] = [];
  return withState(walk, { variables, returns, localTypes: localTypesOf(tags, walk) }, () => {
    walk.visit(node.get("attributes"));
    useOtherTags(tags, walk);
    parametersOf(node, tags, walk);
    const documented = documentedTypes(tags, "return", walk).get("");
    const declared = bestType(declaredType(node.get("return_type"), walk), documented);
    walk.visit(node.get("body"));
    return { declared, returned: either(NOTHING, ...returns) };
  });
}

export function propertyHooks(property: Node, type: Term, walk: Walk): void {
  for (const hook of property.first("property_hook_list")?.children ?? []) {
    const variables = new Variables(walk.facts);
    variables.set("$value", type);
    walk.facts.skip(hook.first("name"));
    bodyOf(hook, [], variables, walk);
  }
}

/** Wherever it is written, a named function belongs to its namespace. */
export function functionDefinition(node: Node, walk: Walk): void {
  const { facts } = walk;
  const index = facts.declare(node.get("name") ?? node, "function", {
    scope: walk.names.scopeOfDefinitions(),
    ...headerOf(node, node.get("body")),
    ...signatureOf(node),
  });
  const { declared, returned } = facts.within(facts.open(index), () =>
    withState(walk, { holder: undefined }, () => bodyOf(node, walk.docblocks.take(node), new Variables(facts), walk)),
  );
  facts.at(index).value = declared || returned;
}

/** `outside` is the scope around the class: in PHP a bare name is never a member. */
export function methodDeclaration(node: Node, outside: number, walk: Walk): void {
  const { facts, holder } = walk;
  const name = node.get("name") ?? node;
  const tags = walk.docblocks.take(node);
  const attributes = attributesOf(node);
  const isConstructor = name.text.toLowerCase() === CONSTRUCTOR;
  const index = facts.declare(name, isConstructor ? "constructor" : "method", {
    ...headerOf(node, node.get("body")),
    ...signatureOf(node),
    ...modifiersOf(node, holder),
    ...(attributes.includes("Override") && { overrides: true }),
    ...(holder && testRoleOf(name.text, facts.at(holder.index).name, [...attributes, ...tags.map((tag) => tag.name)])),
  });
  const method = facts.at(index);
  const { declared, returned } = facts.within(facts.open(index, outside), () =>
    bodyOf(node, tags, new Variables(facts), walk),
  );
  if (!holder) return;
  // An override may return something else, so the body counts only where there can be none, or where it gives `$this`.
  const isFinal = holder.isFinal || method.visibility === "private" || node.first("final_modifier");
  const isFluent = returned && returned[0] === "this";
  const inherits = tags.some((tag) => /^inheritdoc$/i.test(tag.name)) && !tags.some((tag) => tag.name === "return");
  const inherited: Term = inherits ? ["call", ["member", ["super", holder.index], name.text]] : UNKNOWN;
  method.value = declared || (isFluent ? returned : inherited || (isFinal ? returned : UNKNOWN));
}

export function closure(node: Node, walk: Walk): Term {
  const { facts, variables: outer } = walk;
  const variables = new Variables(facts);
  for (const each of node.first("anonymous_function_use_clause")?.children ?? []) {
    const variable = each.type === "by_ref" ? (each.children[0] ?? each) : each;
    outer.use(variable, "reference");
    variables.capture(variable.text, outer, each.type === "by_ref");
  }
  // An arrow function has a copy of every variable that it names.
  const parameters = new Set(node.get("parameters")?.children.map((each) => variableOf(each).text));
  const named = node.type === "arrow_function" ? new Set(node.get("body")?.text.match(/\$[\w\P{ASCII}]+/gu)) : [];
  for (const name of named) if (name !== "$this" && !parameters.has(name)) variables.capture(name, outer, false);
  bodyOf(node, walk.docblocks.take(node), variables, walk);
  return ["builtin", "Closure"];
}
