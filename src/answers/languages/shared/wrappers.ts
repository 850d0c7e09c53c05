// Generic types of a standard library that wrap one value.
import type { Construction } from "../../binding/language.ts";
import { UNKNOWN_VALUE, type Value } from "../../binding/values.ts";

/**
 * `opened` are unwrapped by `await` or `?`, whoever declares them. `transparent` have the members of their argument.
 * A dependency's generic type may be one of those too, so nothing is known of it.
 */
export function wrapperTypes(opened: ReadonlySet<string>, transparent: ReadonlySet<string> = new Set()) {
  const instanceOfExternal: Construction["instanceOfExternal"] = (type, args, exact) => {
    if (type.standard && transparent.has(type.name)) return args[0] ?? UNKNOWN_VALUE;
    if (opened.has(type.name) && type.form === "name")
      return [{ ...type, form: "instance", standard: true, args, exact }];
    return !type.standard && args.length > 0 && !exact ? UNKNOWN_VALUE : undefined;
  };

  /** What one of the opened types holds. Undefined for any other value. */
  function inner(whole: Value): Value[] | undefined {
    const isOpened = whole.is === "external" && whole.form === "instance" && opened.has(whole.name);
    return isOpened ? (whole.args?.[0] ?? UNKNOWN_VALUE) : undefined;
  }

  return { instanceOfExternal, inner };
}
