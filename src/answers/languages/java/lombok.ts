// The accessors that Lombok writes for a field. A use of one is a use of the field.
import type { Builder } from "../../facts/builder.ts";
import type { Declaration } from "../../facts/facts.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";

/** `annotations` are those of the field and of its class, which is `holder`. */
export function declareAccessors(facts: Builder, field: number, holder: number, annotations: string[]): void {
  const { name, at, value = UNKNOWN, static: isStatic } = facts.at(field);
  const has = (pattern: RegExp) => annotations.some((each) => pattern.test(each));
  const isBoolean = value !== UNKNOWN && value[0] === "builtin" && value[1] === "boolean";
  const property = name.replace(isBoolean ? /^is(?=[A-Z])/ : /^$/, "").replace(/^./, (first) => first.toUpperCase());
  const own: Term = ["this", holder];
  function declare(text: string, parameters: Term[], result: Term): void {
    const arity: Declaration["arity"] = [parameters.length, parameters.length];
    facts.declare({ text, start: at }, "method", {
      parameters,
      arity,
      value: result,
      standsFor: field,
      static: isStatic,
    });
  }
  if (has(/^(?:Data|Value|Getter)$/)) declare(`${isBoolean ? "is" : "get"}${property}`, [], value);
  if (has(/^(?:Data|Setter)$/)) declare(`set${property}`, [value], own);
  if (has(/^With$/)) declare(`with${property}`, [value], own);
  if (has(/^Accessors$/)) declare(name, [], value);
  // A builder is a class that we do not see, so its method can only be reached through an unknown receiver.
  if (has(/^(?:Builder|SuperBuilder|Accessors)$/)) declare(name, [value], UNKNOWN);
}
