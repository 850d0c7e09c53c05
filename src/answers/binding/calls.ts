// What a call runs, takes and gives, and what a type constructs.
import type { Arguments, Term } from "../facts/terms.ts";
import type { Binder } from "./binder.ts";
import { type Entity, isCallable, isType, isVariable, keyOf, mayAccess } from "./entity.ts";
import { specialise, substitute } from "./generics.ts";
import type { SourceFile } from "./source-file.ts";
import {
  type Declared,
  declared,
  type External,
  external,
  instanceOf,
  isDeclared,
  ofUnknownReceiver,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

/** A value of a type, with these type arguments. `exact` says that it is of no subtype. */
export function instanceOfType(
  type: Value,
  args: Value[][],
  exact: boolean,
  from: SourceFile,
  binder: Binder,
): Value[] {
  const ofEach = (types: Value[]) => types.flatMap((each) => instanceOfType(each, args, exact, from, binder));
  if (type.is === "module") return ofEach(binder.moduleAsValue(type, from));
  if (type.is === "external") {
    const own = from.language.construction?.instanceOfExternal?.(type, args, exact);
    return (
      own ?? (type.form === "instance" || type.receiver ? UNKNOWN_VALUE : [{ ...type, form: "instance", args, exact }])
    );
  }
  if (type.is !== "declared") return UNKNOWN_VALUE;
  const { entity, virtual } = type;
  if (entity.kind === "alias") return substitute(binder.held(entity), entity, args);
  if (isVariable(entity) || entity.kind === "property") {
    const held = binder.contents(type, from).filter((each) => each.is !== "declared" || each.entity !== entity);
    return held.length > 0 ? ofEach(held) : UNKNOWN_VALUE;
  }
  if (!isType(entity) && entity.kind !== "function") return UNKNOWN_VALUE;
  const self = virtual && !type.receiver;
  return [{ is: "instance", type: binder.hierarchy.canonical(entity), args, exact: exact && !virtual, self }];
}

/** Those of a name's meanings that a call with these arguments may run. */
export function chosen(values: Value[], args: Arguments | undefined, file: SourceFile, binder: Binder): Value[] {
  const overloads = file.language.dispatch?.overloads;
  if (!overloads || !Array.isArray(args)) return values;
  const candidates = values.filter((value): value is Declared => value.is === "declared" && !!value.entity.parameters);
  const [first] = candidates;
  if (!first) return values;
  const given = args.map((arg) => (candidates.length > 1 ? binder.evaluate(arg, file) : UNKNOWN_VALUE));
  const others = values.filter((value) => !candidates.includes(value as Declared));
  // A compiler passes over an overload that the caller may not see, however well it fits.
  const visible = candidates.filter(({ entity }) => mayAccess(file, entity));
  const best = visible.length > 0 && visible.length < candidates.length ? overloads.choose(visible, given, binder) : [];
  const kept = [...others, ...(best.length > 0 ? best : overloads.choose(candidates, given, binder))];
  if (kept.length > 0) return kept;
  // None fits. Either a base that we cannot see has another overload, or the call is wrong and means one of these.
  const { entity, receiver } = first;
  const isOpen = receiver && binder.hierarchy.ancestors(receiver.type).some(({ is }) => is !== "instance");
  const unknown: Value = { ...ofUnknownReceiver(entity.name), missingFrom: receiver };
  return isOpen || overloads.isOfEveryType?.(entity.name) ? [unknown] : [...candidates, unknown];
}

function externalResult(callee: External, args: Arguments | undefined, file: SourceFile, binder: Binder): Value[] {
  if (callee.form === "instance") return (callee.name === "function" && callee.args?.[0]) || UNKNOWN_VALUE;
  const given = () => (Array.isArray(args) ? args.map((arg) => binder.evaluate(arg, file)) : []);
  return file.language.construction?.externalResult?.(callee, given) ?? UNKNOWN_VALUE;
}

export function resultOf(callee: Term, args: Arguments | undefined, file: SourceFile, binder: Binder): Value[] {
  const bound = chosen(binder.bind(callee, file, "call"), args, file, binder);
  const overloads = bound.filter((value) => value.is === "declared" && value.entity.overload);
  const callees = (overloads.length > 0 ? overloads : bound).flatMap((value) =>
    value.is === "declared" && value.entity.kind === "alias" ? [value] : binder.callable(value, file),
  );
  return callees.flatMap((value): Value[] => {
    if (value.is === "external") return externalResult(value, args, file, binder);
    if (value.is === "instance" && value.type.value) {
      const underlying = binder.held(value.type);
      return underlying.flatMap((each) =>
        each.is === "external" ? externalResult(each, args, file, binder) : UNKNOWN_VALUE,
      );
    }
    if (value.is === "unknown") return file.language.construction?.resultOfMissing?.(value) ?? UNKNOWN_VALUE;
    if (value.is !== "declared") return UNKNOWN_VALUE;
    if (isType(value.entity)) return instanceOfType(value, [], value.entity.kind !== "interface", file, binder);
    return isCallable(value.entity) ? specialise(binder.held(value.entity), value, binder.hierarchy) : UNKNOWN_VALUE;
  });
}

/** What constructing a class runs. Unknown if neither it nor a base in the project declares a constructor. */
export function constructorsOf(type: Entity, { hierarchy }: Binder): Value[] {
  const name = type.file.language.construction?.constructorName ?? "";
  return hierarchy.member({ ...instanceOf(hierarchy.canonical(type)), exact: true }, name, "call", false);
}

const calleesOf = (callee: Term, file: SourceFile, binder: Binder) =>
  binder.bind(callee, file, "call").flatMap((value) => binder.callable(value, file));

/** A value of the type that the callee declares for an argument. */
export function argumentOf(callee: Term, argument: number, file: SourceFile, binder: Binder): Value[] {
  const types = calleesOf(callee, file, binder)
    .flatMap((value) =>
      value.is === "declared" && value.entity.kind === "class" ? constructorsOf(value.entity, binder) : [value],
    )
    .flatMap((value) => {
      if (value.is !== "declared") return UNKNOWN_VALUE;
      return specialise(binder.evaluate(value.entity.expects?.[argument], value.entity.file), value, binder.hierarchy);
    });
  return types.length > 0 ? types : UNKNOWN_VALUE;
}

/** What a callback is called with, as the declaration of the function that takes it says. */
export function parameterOf(
  callee: Term,
  argument: number,
  parameter: number,
  file: SourceFile,
  binder: Binder,
): Value[] {
  return argumentOf(callee, argument, file, binder).flatMap(
    (type) => (type.is === "external" && type.name === "function" && type.args?.[parameter + 1]) || UNKNOWN_VALUE,
  );
}

const parametersNamed = (callee: Entity, name: string) =>
  callee.file
    .entitiesNamed(name)
    .filter(({ kind, scope }) => kind === "parameter" && callee.file.ownerOf(scope) === callee);

/** What a keyword argument sets: a parameter, or else a field of the class that is constructed. */
export function keywordOf(callee: Term, name: string, file: SourceFile, binder: Binder): Value[] {
  return calleesOf(callee, file, binder).flatMap((value): Value[] => {
    // Only a call that constructs or copies something can set one of the project's fields.
    if (value.is === "external" && value.standard && !/^(?:dict|replace|update|partial)$/.test(value.name))
      return [external("name", name, true)];
    if (value.is !== "declared") return [ofUnknownReceiver(name)];
    const isClass = value.entity.kind === "class";
    const functions = isClass ? constructorsOf(value.entity, binder).filter(isDeclared) : [value];
    const parameters = functions.flatMap(({ entity }) => parametersNamed(entity, name)).map(declared);
    if (parameters.length > 0) return parameters;
    return isClass ? binder.member(instanceOf(value.entity), name, "value", file) : [ofUnknownReceiver(name)];
  });
}

/** The functions and classes that were passed to the call which gave a variable its value, such as `memo(Card)`. */
export function wrappedBy(variable: Entity, binder: Binder, seen = new Set<Entity>()): Value[] {
  if (!isVariable(variable) || seen.has(variable)) return [];
  seen.add(variable);
  const { file } = variable;
  const deeper = (values: Value[]) =>
    values.filter(isDeclared).flatMap(({ entity }) => wrappedBy(entity, binder, seen));
  const bound = (term: Term) =>
    binder
      .bind(term, file, "value")
      .flatMap((value) => (value.is === "module" ? binder.moduleAsValue(value, file) : [value]));

  function inTerm(term: Term | undefined): Value[] {
    if (!term) return [];
    if (term[0] === "either") return (term.slice(1) as Term[]).flatMap(inTerm);
    if (term[0] !== "wrapper")
      return ["name", "member", "declared", "import"].includes(term[0]) ? deeper(bound(term)) : [];
    // A call that is known to give data wraps nothing.
    const isData = (value: Value) =>
      value.is === "instance"
        ? value.type.kind === "class"
        : value.is === "external" && value.standard && value.name !== "function";
    if (binder.evaluate(term[1], file).every(isData)) return [];
    const given = (term.slice(2) as Term[]).flatMap(bound);
    return [...given.flatMap((value) => binder.contents(value, file)), ...deeper(given)];
  }

  return seen.size > 1
    ? inTerm(variable.value)
    : binder.project.once(`wrapped ${keyOf(variable)}`, () => inTerm(variable.value));
}
