// The facts of TypeScript's variables: declarations, patterns and assignments.
import { described } from "../../facts/builder.ts";
import type { Declaration, Kind } from "../../facts/facts.ts";
import { either, NOTHING, type Term, UNKNOWN } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";
import { members } from "./classes.ts";
import { commonJsExports, exported, isExportsObject } from "./exports.ts";
import { defineNamed } from "./functions.ts";
import { functionIn, importedBy, keyName, unwrapped } from "./syntax.ts";
import { type } from "./types.ts";
import { isTopLevel, type Place, type Walk } from "./walk.ts";

/** Declares the names of a pattern. With no `kind` it assigns to them. */
export function bindPattern(
  walk: Walk,
  node: Node | undefined,
  value: Term,
  kind: Kind | undefined,
  details: Partial<Declaration> = {},
): void {
  const { facts } = walk;
  if (!node) return;
  const bind = (part: Node | undefined, its: Term) => bindPattern(walk, part, its, kind, details);
  switch (node.type) {
    case "identifier":
    case "shorthand_property_identifier_pattern":
      walk.flow.set(node.text, undefined);
      if (kind) facts.declare(node, kind, { value, ...details });
      else {
        facts.use(node, "write");
        facts.assign(node.text, value);
      }
      return;
    case "assignment_pattern":
    case "object_assignment_pattern":
      bind(node.get("left"), either(value, walk.visit(node.get("right"))));
      return;
    case "rest_pattern":
      bind(node.children[0], UNKNOWN);
      return;
    case "array_pattern": {
      const hasHoles = node.tokens.filter((token) => token === ",").length >= node.children.length;
      for (const [at, child] of node.children.entries())
        bind(child, value && !hasHoles ? ["part", value, at] : UNKNOWN);
      return;
    }
    case "object_pattern":
      for (const child of node.children) {
        const key = child.type === "rest_pattern" ? undefined : (child.get("key") ?? child.get("left") ?? child);
        const name = key?.type === "computed_property_name" ? void walk.visit(key) : keyName(key);
        bind(
          child.get("value") ?? child,
          name ? facts.use(name, kind === "import" ? kind : "reference", value) : UNKNOWN,
        );
      }
      return;
    default:
      walk.visit(node, { role: "write" });
  }
}

/** `const a = require("x")` and `const { a } = require("x").b` import. False, with nothing done, for any other. */
function declareRequired(walk: Walk, pattern: Node | undefined, initial: Node | undefined, scope: number): boolean {
  const picked = unwrapped(initial)?.type === "member_expression" ? unwrapped(initial) : undefined;
  if (importedBy(picked?.get("object") ?? initial) === undefined) return false;
  const value = walk.visit(initial, { role: "import" });
  bindPattern(walk, pattern, value, pattern?.type === "identifier" && !picked ? "variable" : "import", { scope });
  return true;
}

export function declarator(walk: Walk, node: Node, scope: number, isConstant: boolean): void {
  const { facts } = walk;
  const [pattern, initial, annotation] = [node.get("name"), node.get("value"), node.get("type")];
  const annotated = type(walk, annotation);
  if (declareRequired(walk, pattern, initial, scope)) return;
  const details: Partial<Declaration> = { scope, ...(isTopLevel(walk) && described(node, initial)) };
  if (details.range && isConstant) details.finerKind = "constant";
  if (pattern?.type !== "identifier") {
    const value = walk.visit(initial, { expected: annotated });
    bindPattern(walk, pattern, annotation ? annotated : value, "variable", details);
    return;
  }
  walk.flow.set(pattern.text, undefined);
  if (facts.scope === 0 && isExportsObject(initial)) walk.exportsHolders.add(pattern.text);
  if (defineNamed(walk, initial, { name: pattern, from: node, details: { scope } }, annotated) !== undefined) return;
  const index = facts.declare(pattern, "variable", details);
  const outer = walk.initialising;
  if (isTopLevel(walk)) walk.initialising = index;
  const value = initial ? walk.visit(initial, { kept: pattern, expected: annotated }) : NOTHING;
  walk.initialising = outer;
  const wrapped = value && value[0] === "wrapper" ? (value.slice(2) as Term[]) : [];
  facts.at(index).value = !annotation ? value : wrapped.length > 0 ? ["wrapper", annotated, ...wrapped] : annotated;
  if (annotation) facts.annotated.add(facts.at(index));
}

/** `Oven.prototype.bake = function () {}` and `app.use = function () {}` give members to what is declared elsewhere. */
function extension(walk: Walk, object: Node, name: Node, right: Node, statement: Node): boolean {
  const { facts } = walk;
  const isPrototype = object.get("property")?.text === "prototype";
  const subject = isPrototype ? object.get("object") : object;
  const isWhole = name.text === "prototype" && right.type === "object";
  if (subject?.type !== "identifier" || !(isWhole || functionIn(right))) return false;
  const index = facts.declare(subject, "extension", { value: facts.use(subject, "qualifier") });
  const scope = facts.openMembers(index);
  facts.skip(isWhole ? name : isPrototype ? object.get("property") : undefined);
  const details = { scope, ...(!isPrototype && { static: true as const }) };
  if (isWhole) members(walk, right, index, { isNamed: true });
  else defineNamed(walk, right, { name, kind: "method", from: statement, self: ["this", index], details });
  if (!isWhole && !isPrototype) facts.use(name, "write", facts.path(subject.text));
  return true;
}

export function assignment(walk: Walk, node: Node, { kept }: Place): Term {
  const { facts, frame } = walk;
  const [left, right] = [node.get("left"), node.get("right")];
  const object = left?.type === "member_expression" ? left.get("object") : undefined;
  const name = left?.get("property");
  const setsModule = object !== undefined && isExportsObject(left);
  if (setsModule || isExportsObject(object)) facts.skip(setsModule ? left : object);
  if (object && name && right) {
    if (setsModule && !kept) return commonJsExports(walk, right, node);
    if (isExportsObject(object)) return exported(walk, right, name, node);
    if (facts.scope === 0 && object.type === "identifier" && walk.exportsHolders.has(object.text)) {
      facts.use(object, "qualifier");
      return exported(walk, right, name, node);
    }
    const scope = object.type === "this" && frame.holder !== undefined ? facts.at(frame.holder).members : undefined;
    if (scope !== undefined) {
      const value = walk.visit(right, { kept: name });
      facts.use(name, "write", frame.self);
      facts.assignField(name, scope, value, described(node, right));
      return value;
    }
    if (extension(walk, object, name, right, node)) return UNKNOWN;
  }
  const value = walk.visit(right, { kept: kept || (left?.type === "identifier" && left) });
  if (setsModule)
    facts.declare({ text: "default", start: node.start }, "variable", { scope: walk.exports, value, static: true });
  // The grammar reads `using file = open()` as an assignment.
  else bindPattern(walk, left, value, node.has("using") ? "variable" : undefined);
  return value;
}
