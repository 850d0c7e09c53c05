// What Java converts by itself when it chooses among overloads: widening and boxing.
import type { Binder } from "../../binding/binder.ts";
import type { Value } from "../../binding/values.ts";
import { Fit } from "../shared/fit.ts";
import { BOXES, fitOfClass, PRIMITIVES } from "../shared/jvm-types.ts";
import { overloading } from "../shared/overloads.ts";
import { INT_LITERAL } from "../shared/static-types.ts";

const WIDER = ["byte", "short", "int", "long", "float", "double"];

const widens = (from: string, to: string) =>
  from === to || (WIDER.indexOf(to) > WIDER.indexOf(from === "char" ? "short" : from) && from !== "boolean");

/** The type of arithmetic on these operands, or of their concatenation. */
export function promoted(operands: Value[][]): string | undefined {
  const names = operands.map(([only, other]) =>
    only?.is === "external" && !other ? (BOXES.get(only.name) ?? only.name) : "",
  );
  if (names.includes("String")) return "String";
  if (!names.every((name) => PRIMITIVES.has(name))) return undefined;
  return ["boolean", "double", "float", "long"].find((name) => names.includes(name)) ?? "int";
}

function ofExternal(from: string, to: string): number {
  if (from === INT_LITERAL) return ofExternal("int", to);
  if (PRIMITIVES.has(to)) {
    const primitive = BOXES.get(from) ?? from;
    return !PRIMITIVES.has(primitive) || !widens(primitive, to) ? Fit.no : primitive === from ? Fit.yes : Fit.boxed;
  }
  if (PRIMITIVES.has(from))
    return BOXES.get(to) === from || to === "Object" || to === "Number" || to === "Comparable" ? Fit.boxed : Fit.no;
  return fitOfClass(from, to);
}

/** The items of an array are neither widened nor boxed. */
function ofArrays(arg: Value, parameter: Value, binder: Binder): number | undefined {
  if (arg.is !== "external" || parameter.is !== "external" || arg.name !== "array" || parameter.name !== "array")
    return undefined;
  const [from, to] = [arg.args?.[0]?.[0], parameter.args?.[0]?.[0]];
  const names = [from, to].map((item) => (item?.is === "external" ? item.name : ""));
  if (from?.is !== "unknown" && names.some((name) => PRIMITIVES.has(name)))
    return names[0] === names[1] ? Fit.yes : Fit.no;
  return fitOf(from, to, binder);
}

const { fitOf, choose, overrides } = overloading({ ofExternal, special: ofArrays, isErased: true });

export { choose, overrides };
