// What the type parameters of a generic function stand for in one call of it.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf } from "../../binding/entity.ts";
import { type Declared, distinct, UNKNOWN_VALUE, type Value } from "../../binding/values.ts";
import { containerOf, INT_LITERAL, itemOf, typeNamed, viewAs } from "./static-types.ts";

export type TypeArguments = Map<Entity, Value[]>;

export const typeParametersOf = ({ generics = [], file }: Entity) =>
  generics.map((index) => file.entities[index] as Entity);

/** Those that a member has from the type that it was found in. Inside that type, each stands for itself. */
export function fromHolder({ entity, holder, receiver }: Declared): TypeArguments {
  const declaring = holderOf(entity);
  const isInside = receiver?.self && receiver.type === holder?.type;
  return new Map(
    (declaring ? typeParametersOf(declaring) : []).map((type, at) => [
      type,
      holder?.args[at] ?? (isInside ? [{ is: "instance", type, args: [] }] : UNKNOWN_VALUE),
    ]),
  );
}

/** Adds what the `open` type parameters must be for `arg` to be passed as `parameter`. */
export function infer(parameter: Value, arg: Value, open: Entity[], known: TypeArguments, binder: Binder): void {
  if (parameter.is === "instance" && open.includes(parameter.type)) {
    if (arg.is === "external" && arg.name === "null") return;
    const type = arg.is === "external" && arg.name === INT_LITERAL ? typeNamed("int") : arg;
    known.set(parameter.type, distinct([...(known.get(parameter.type) ?? []), type]));
    return;
  }
  if ((parameter.is !== "instance" && parameter.is !== "external") || !parameter.args?.length) return;
  const seen =
    parameter.is === "instance"
      ? arg.is === "instance" && viewAs(arg, parameter.type, binder)
      : arg.is === "external" && arg.name === parameter.name
        ? arg
        : parameter.standard && containerOf(arg, binder);
  if (!seen) return;
  const given = seen.args?.length === parameter.args.length ? seen.args : [itemOf(arg, binder)];
  if (given.length !== parameter.args.length) return;
  for (const [at, [wanted]] of parameter.args.entries())
    for (const each of given[at] ?? []) if (wanted) infer(wanted, each, open, known, binder);
}

/** A type parameter that is not known becomes unknown. */
export function filledIn(values: Value[], known: TypeArguments): Value[] {
  return values.flatMap((value): Value[] => {
    if (value.is === "instance" && value.type.kind === "type parameter") return known.get(value.type) ?? UNKNOWN_VALUE;
    if (value.is !== "instance" && value.is !== "external") return [value];
    const args = (value.args ?? []).map((arg) => filledIn(arg, known));
    return [value.is === "instance" ? { is: "instance", type: value.type, args } : { ...value, args }];
  });
}
