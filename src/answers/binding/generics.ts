// Puts type arguments in the place of type parameters. A parameter with no known argument becomes unknown.

import { type Entity, holderOf } from "./entity.ts";
import type { Hierarchy } from "./hierarchy.ts";
import { type Declared, type Instance, UNKNOWN_VALUE, type Value } from "./values.ts";

function replaced(values: Value[], replace: (instance: Instance) => Value[] | undefined): Value[] {
  return values.flatMap((value) => {
    const replacement = value.is === "instance" ? replace(value) : undefined;
    if (replacement) return replacement;
    if ((value.is !== "instance" && value.is !== "external") || !value.args?.length) return [value];
    return [{ ...value, args: value.args.map((arg) => replaced(arg, replace)) }];
  });
}

function argumentFor(parameter: Entity, generic: Entity | undefined, args: Value[][]): Value[] | undefined {
  return generic?.file === parameter.file ? args[generic.generics?.indexOf(parameter.index) ?? -1] : undefined;
}

/** Replaces the parameters of `generic`, and leaves others alone. */
export function substitute(values: Value[], generic: Entity, args: Value[][]): Value[] {
  if (!generic.generics) return values;
  return replaced(values, ({ type }) =>
    type.file === generic.file && generic.generics?.includes(type.index)
      ? (argumentFor(type, generic, args) ?? UNKNOWN_VALUE)
      : undefined,
  );
}

/** What a function's result or a field's type is, as seen by the code that uses it. */
export function specialise(values: Value[], { entity, receiver, holder }: Declared, hierarchy: Hierarchy): Value[] {
  const declaring = holderOf(entity);
  return replaced(values, (instance) => {
    const { type } = instance;
    if (instance.self) {
      const isReceiver = receiver && declaring && hierarchy.typeOf(declaring) === type;
      return [isReceiver ? { ...receiver, super: false } : { ...instance, self: false }];
    }
    if (type.kind !== "type parameter") return undefined;
    const isOwn = receiver?.self && receiver.type === holder?.type && declaring?.generics?.includes(type.index);
    return argumentFor(type, declaring, holder?.args ?? []) ?? (isOwn ? undefined : UNKNOWN_VALUE);
  });
}
