// The `Resolution` of a statically typed language with extension functions: what a use means, what a call returns,
// and what a lambda is called with. A term names a call by its place, so each call is worked out once.
import type { Binder } from "../../binding/binder.ts";
import { instanceOfType } from "../../binding/calls.ts";
import { type Entity, holderOf, isType, mayAccess } from "../../binding/entity.ts";
import type { Resolution } from "../../binding/language.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import {
  distinct,
  entitiesIn,
  external,
  instanceOf,
  isDeclared,
  ofUnknownReceiver,
  spaceOf,
  UNKNOWN_VALUE,
  type Value,
} from "../../binding/values.ts";
import type { Space } from "../../facts/facts.ts";
import type { Term } from "../../facts/terms.ts";
import { isInBrokenCode } from "./classes.ts";
import { filledIn, fromHolder, infer, type TypeArguments, typeParametersOf } from "./inference.ts";
import { type Library, type LibraryCall, libraryPasses, libraryResult } from "./library.ts";
import { type Level, type Meaning, meaningsAmong, type Search, type Site } from "./meanings.ts";
import type { Overloading } from "./overloads.ts";
import {
  CONSTRUCTOR,
  contentOf,
  FOREIGN,
  isA,
  isByReference,
  isExtension,
  isForeign,
  isTypeParameter,
  LAMBDA_RECEIVER,
  only,
  signatureOf,
  typeNamed,
  withoutKeyword,
} from "./static-types.ts";
import { isCapitalised } from "./words.ts";

export interface Rules {
  overloading: Overloading;
  library: Library;
  /** Whether the library has a member or a function of this name. */
  isOfLibrary(name: string): boolean;
  /** A pattern that a file must match to declare a member of this name. It only saves parsing. */
  memberPattern(name: string): RegExp;
  /** Where the name is looked for: one search for each value that its receiver may have. */
  searches(site: Site, binder: Binder): Iterable<Level>[];
  /** The built-in terms that only this language has, by name. They are given the terms of their type arguments. */
  builtins: Record<string, (parts: Term[], file: SourceFile, binder: Binder) => Value[]>;
}

const termsOf = ({ args }: Site) => (Array.isArray(args) ? args : []);

/** A lambda's term has its result, and then one unknown for each parameter that it declares. */
function lambdaResultIn(term: Term | undefined): Term | undefined {
  if (!isA(term, "builtin")) return undefined;
  return term[1] === "lambda" ? term[2] : term[1].startsWith("=") ? lambdaResultIn(term[2]) : undefined;
}

/** The function that runs, or the class that is constructed. */
const calleeOf = ({ value, attempt }: Meaning) =>
  attempt && attempt.candidate.entity.kind !== "constructor" ? attempt.candidate : value;

/** Whether one of the parameters of a class's constructor is a property of this name. */
function declaresInConstructor({ file, members = -1 }: Entity, name: string): boolean {
  const ranges = file.named(members, CONSTRUCTOR).map(({ range }) => range ?? [0, 0]);
  return file.named(members, name).some(({ at }) => ranges.some(([start = 0, end = 0]) => start <= at && at < end));
}

function siteAt(name: string, at: number, file: SourceFile, { project }: Binder): Site | undefined {
  const uses = project.once(`uses ${file.id} ${name}`, () => Map.groupBy(file.occurrences(name), (use) => use.at));
  const use = uses.get(at)?.[0];
  return use && { ...use, file, space: spaceOf(use) };
}

export function resolving({ overloading, library, isOfLibrary, memberPattern, searches, builtins }: Rules): Resolution {
  const valuesOf = (terms: Term[] = [], file: SourceFile, binder: Binder) =>
    terms.map((term) => binder.evaluate(term, file));

  /** A keyword argument is a use of a property only where the call constructs or copies the class that declares it. */
  function ofKeyword({ name, file }: Site, callee: Term, binder: Binder): Value[] {
    const call = isA(callee, "resolved") ? siteAt(callee[1], callee[2], file, binder) : undefined;
    const parameter = external("name", name, false);
    if (!call) return [ofUnknownReceiver(name)];
    return meaningsOf(call, binder).flatMap(({ value }): Value[] => {
      if (value.is === "unknown" && (call.name === "copy" || isCapitalised(call.name)))
        return [ofUnknownReceiver(name)];
      if (value.is !== "declared") return [parameter];
      const { entity } = value;
      const type = isType(entity)
        ? entity
        : !entity.range || entity.kind === "constructor"
          ? holderOf(entity)
          : undefined;
      return type && declaresInConstructor(type, name)
        ? binder.member(instanceOf(type), name, "value", file)
        : [parameter];
    });
  }

  function hasOtherMember({ name, file }: Site, found: Meaning[], binder: Binder): boolean {
    const own = entitiesIn(valuesIn(found));
    const isOther = (entity: Entity) =>
      holderOf(entity) &&
      !entity.static &&
      mayAccess(file, entity) &&
      !own.some((each) => holderOf(each) === holderOf(entity));
    const files = binder.project.codeWith(name, file.language.family, memberPattern(name));
    return files.some((each) => isInBrokenCode(name, each) || each.entitiesNamed(name).some(isOther));
  }

  function search(site: Site, binder: Binder): Meaning[] {
    const { receiver, file, name } = site;
    if (isA(receiver, "keywords")) return ofKeyword(site, receiver[1], binder).map((value) => ({ value }));
    let given: Value[][] | undefined;
    const args = () => (given ??= valuesOf(termsOf(site), file, binder));
    const wanted: Search = {
      site,
      args: site.args === undefined ? undefined : args,
      overloading,
      binder,
      isOfLibrary: isOfLibrary(name),
      hasOtherMember: (found) => hasOtherMember(site, found, binder),
    };
    return searches(site, binder).flatMap((levels) => meaningsAmong(levels, wanted));
  }

  function meaningsOf(site: Site, binder: Binder): Meaning[] {
    const known = binder.project.once(`meanings ${site.file.id}`, () => new Map<string, Meaning[]>());
    const key = `${site.at} ${site.name} ${site.role} ${site.space}`;
    if (!known.has(key)) {
      // What depends on itself is unknown.
      known.set(key, [{ value: ofUnknownReceiver(site.name) }]);
      known.set(key, search(site, binder));
    }
    return known.get(key) as Meaning[];
  }

  function libraryCall({ value, on }: Meaning, site: Site, binder: Binder): LibraryCall {
    const { name, file } = site;
    return {
      name,
      on,
      isStandard: value.is === "external" && value.standard,
      args: () => valuesOf(termsOf(site), file, binder).map((arg) => withoutKeyword(arg).values),
      typeArguments: () => valuesOf(site.typeArguments, file, binder),
      lambdaResult: () => binder.evaluate(termsOf(site).map(lambdaResultIn).findLast(Boolean), file),
    };
  }

  /** What a lambda returns is left out where it is that lambda's parameters which are being worked out. */
  function typeArgumentsOf(meaning: Meaning, site: Site, binder: Binder, withLambdas: boolean) {
    const [{ on, attempt }, value] = [meaning, calleeOf(meaning)];
    const known: TypeArguments = isDeclared(value) ? fromHolder(value) : new Map();
    const own = isDeclared(value) ? typeParametersOf(value.entity) : [];
    const written = valuesOf(site.typeArguments, site.file, binder);
    for (const [at, type] of own.entries()) if (written[at]) known.set(type, written[at]);
    const open = own.slice(written.length);
    if (open.length === 0 || !attempt) return known;
    const offset = Number(on !== undefined && isExtension(attempt.candidate.entity));
    for (const [at, parameter] of attempt.parameters.entries()) {
      const term = termsOf(site)[at - offset];
      const result = lambdaResultIn(term);
      if (result !== undefined && !withLambdas) continue;
      const wanted = result === undefined ? parameter : signatureOf(parameter, binder)?.result[0];
      const unbound = open.filter((type) => result === undefined || !known.has(type));
      if (!wanted || unbound.length === 0) continue;
      const args = at < offset ? [on as Value] : withoutKeyword(binder.evaluate(result ?? term, site.file)).values;
      for (const arg of args) infer(wanted, arg, unbound, known, binder);
    }
    return known;
  }

  function constructed(type: Entity, meaning: Meaning, site: Site, binder: Binder): Value[] {
    const known = typeArgumentsOf(meaning, site, binder, false);
    const args = typeParametersOf(type).map((each) => known.get(each) ?? UNKNOWN_VALUE);
    return instanceOfType(meaning.value, args, false, site.file, binder);
  }

  function resultOf(meaning: Meaning, site: Site, binder: Binder): Value[] {
    const { on, attempt } = meaning;
    const { file, name, args } = site;
    const value = calleeOf(meaning);
    if (value.is === "module") return [value];
    if (value.is === "declared") {
      const { entity } = value;
      if (isType(entity)) return args ? constructed(entity, meaning, site, binder) : [value];
      // One language may read as a property what the other declares as a method.
      const runs = args !== undefined || (site.space === "value" && entity.file.language !== file.language);
      const isCalled = runs && entity.kind !== "property" && entity.parameters !== undefined;
      const held = () => filledIn(binder.held(entity), typeArgumentsOf(meaning, site, binder, true));
      if (isCalled || (attempt && entity.kind === "property")) return held();
      if (!args) return [value];
      return binder.contents(value, file).flatMap((each) => signatureOf(each, binder)?.result ?? UNKNOWN_VALUE);
    }
    const signature = /^[iI]nvoke$/.test(name) ? signatureOf(on, binder) : undefined;
    if (signature) return signature.result;
    const call = libraryCall(meaning, site, binder);
    if (value.is !== "external" || on) return libraryResult(library, call, binder);
    const isKnown = value.standard && value.of !== undefined && library.returns.has(name);
    if (!args && !isKnown) return value.receiver ? UNKNOWN_VALUE : [value];
    const constructs = site.space === "type" || (file.language.construction?.space === "call" && isCapitalised(name));
    if (!constructs) return libraryResult(library, call, binder);
    // Where type arguments are left out, they may be inferred from the arguments.
    const inferred = call.args().flat().every(isForeign) ? [] : [UNKNOWN_VALUE];
    const written = site.typeArguments || site.space === "type" ? call.typeArguments() : inferred;
    return instanceOfType(value, written, false, file, binder);
  }

  /** The type that is expected of an argument, or else one of the parameters of the lambda that is that argument. */
  function expectedOf(meaning: Meaning, site: Site, argument: number, parameter: number | undefined, binder: Binder) {
    const { value, on, attempt } = meaning;
    if (value.is !== "declared") {
      if (parameter === undefined) return on && site.name === "TryGetValue" ? contentOf(on, binder) : UNKNOWN_VALUE;
      const known = libraryPasses(library, libraryCall(meaning, site, binder), parameter, binder);
      const isOutside = value.is === "external" && parameter === LAMBDA_RECEIVER && !site.typeArguments;
      return known ?? (isOutside ? [{ ...FOREIGN, standard: false }] : UNKNOWN_VALUE);
    }
    const offset = Number(on !== undefined && attempt !== undefined && isExtension(attempt.candidate.entity));
    // An interface with one method is constructed from a lambda.
    const declared =
      value.entity.kind === "interface" ? instanceOf(value.entity) : attempt?.parameters[argument + offset];
    const filled = (values: Value[]) => filledIn(values, typeArgumentsOf(meaning, site, binder, false));
    if (parameter === undefined)
      return filled(isByReference(declared) ? (declared.args?.[0] ?? []) : declared ? [declared] : UNKNOWN_VALUE);
    const isOpen = declared !== undefined && isTypeParameter(declared);
    const type = isOpen ? only(filled([declared])) : declared;
    const signature = signatureOf(type, binder);
    if (!signature) {
      // A type of a library may be an alias of a function that has a receiver.
      const hasNone = type?.is === "instance" || (type?.is === "external" && type.standard);
      return parameter === LAMBDA_RECEIVER && hasNone ? [] : UNKNOWN_VALUE;
    }
    const passed = signature.parameters[parameter + Number(signature.hasReceiver)] ?? [];
    return isOpen ? passed : filled(passed);
  }

  function siteOf(term: Term, file: SourceFile, space: Space): Site | undefined {
    if (isA(term, "name")) return { name: term[1], scope: term[2], file, space };
    return isA(term, "member") ? { name: term[2], receiver: term[1], scope: 0, file, space } : undefined;
  }

  const valuesIn = (meanings: Meaning[]) => distinct(meanings.map(({ value }) => value));

  return {
    // A member that the library is not known to have is there only if the code compiles: it may have been an extension.
    ofUse: (use, file, space, binder) =>
      valuesIn(meaningsOf({ ...use, file, space }, binder)).map((value) =>
        value.is === "external" && value.receiver?.standard && !isOfLibrary(use.name)
          ? { ...value, isAssumed: true }
          : value,
      ),

    ofTerm(term, file, space, binder) {
      if (term[0] === "resolved") {
        const [, name, at, argument, parameter] = term;
        const site = siteAt(name, at, file, binder);
        if (!site) return UNKNOWN_VALUE;
        return meaningsOf(site, binder).flatMap((meaning) =>
          argument === undefined
            ? resultOf(meaning, site, binder)
            : expectedOf(meaning, site, argument, parameter, binder),
        );
      }
      if (term[0] === "builtin") {
        const [, name, ...parts] = term;
        // Its result depends on the overload that it is passed to, so it cannot help to choose one.
        if (name === "lambda") return [typeNamed(name, ...parts.slice(1).map(() => UNKNOWN_VALUE))];
        return Object.hasOwn(builtins, name) ? builtins[name]?.(parts, file, binder) : undefined;
      }
      const site = term[0] === "typed" ? siteOf(term[1], file, "type") : siteOf(term, file, space);
      if (!site) return undefined;
      if (term[0] !== "typed") return valuesIn(search(site, binder));
      const [, , ...typeArguments] = term;
      const args = valuesOf(typeArguments, file, binder);
      const types = valuesIn(search({ ...site, typeArguments }, binder));
      return types.flatMap((type) => instanceOfType(type, args, false, file, binder));
    },
  };
}
