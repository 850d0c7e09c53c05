// Whether a call's arguments fit a Python function: by position, by keyword, and with what the call passes by itself.
import { holderOf } from "../../binding/entity.ts";
import type { Construction } from "../../binding/language.ts";
import { argumentCount, wrongCount } from "../../binding/ruling.ts";

function problemWith(formals: string[], positional: number, keywords: string[]): string | undefined {
  const nameOf = (formal: string) => formal.replace(/=$/, "");
  const star = formals.findIndex((formal) => formal.startsWith("*"));
  const byPosition = formals.slice(0, star < 0 ? undefined : star).filter((formal) => formal !== "/");
  const byKeyword = formals.slice(formals.indexOf("/") + 1).filter((formal) => !formal.startsWith("*"));
  const filled = byPosition.slice(0, positional).map(nameOf);
  if (positional > byPosition.length && !/^\*\w/.test(formals[star] ?? "")) {
    const required = byPosition.filter((formal) => !formal.endsWith("=")).length;
    return wrongCount(positional, [required, byPosition.length]);
  }
  const isTaken = (keyword: string) => byKeyword.some((formal) => nameOf(formal) === keyword);
  const unknown = keywords.find((keyword) => !isTaken(keyword));
  if (unknown && !formals.at(-1)?.startsWith("**")) return `has no parameter ${unknown}`;
  const twice = keywords.find((keyword) => isTaken(keyword) && filled.includes(keyword));
  if (twice) return `gets ${twice} twice`;
  const missing = formals.find(
    (formal) => /^[^*/].*(?<!=)$/.test(formal) && ![...filled, ...keywords].includes(formal),
  );
  return missing && `needs the argument ${missing}`;
}

export const misfit: Construction["misfit"] = (use, callee, binder) => {
  const count = argumentCount(use);
  const { keywords = [], receiver } = use;
  const [first, ...rest] = callee.formals ?? [];
  if (count === undefined || !callee.formals || callee.kind === "property") return undefined;
  // `Oven.bake(oven)` passes the instance itself.
  const receivers = receiver === undefined || use.name !== callee.name ? [] : binder.evaluate(receiver, use.file);
  const isThroughClass = receivers.some(({ is }) => is === "declared");
  const isPassed = first === "<class>" || (first === "<self>" && !isThroughClass);
  const formals = isPassed ? rest : first === "<self>" ? ["self", ...rest] : callee.formals;
  const problem = problemWith(formals, count - keywords.length, keywords);
  // A decorator may give it another signature, and so may a class's decorator, metaclass or `__new__`.
  const isPlain = callee.arity && !(callee.kind === "constructor" && holderOf(callee)?.registered);
  return problem ? { problem, isSure: !!isPlain } : undefined;
};
