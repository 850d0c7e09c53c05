// Whether a call's arguments fit a PHP function, by position and by name.
import type { Construction } from "../../binding/language.ts";
import { argumentCount } from "../../binding/ruling.ts";

export const misfit: Construction["misfit"] = (use, { formals = [], arity: [fewest, most] = [0, -1] }) => {
  const count = argumentCount(use);
  if (count === undefined) return undefined;
  const { keywords = [] } = use;
  const names = formals.filter((formal) => !formal.startsWith("*")).map((formal) => formal.replace(/=$/, ""));
  const filled = names.slice(0, count - keywords.length);
  const unknown = names.length === formals.length && keywords.find((keyword) => !names.includes(keyword));
  const twice = keywords.find((keyword) => filled.includes(keyword));
  const missing = names.slice(filled.length, fewest).find((name) => !keywords.includes(name));
  if (unknown) return { problem: `has no parameter $${unknown}`, isSure: true };
  if (twice) return { problem: `gets $${twice} twice`, isSure: true };
  if (missing) return { problem: `needs the argument $${missing}`, isSure: true };
  // PHP drops an argument that is left over, and runs the call.
  return most >= 0 && count > most
    ? { problem: `ignores all but ${most} of ${count} arguments`, isSure: false }
    : undefined;
};
