// Where Kotlin looks for a name, nearest first: among locals, in each receiver around it, then in the file's imports
// and package. After a dot it looks among the receiver's members, and then for an extension in those same places.
import type { Binder } from "../../binding/binder.ts";
import { isType } from "../../binding/entity.ts";
import { folderOf } from "../../binding/paths.ts";
import type { Project } from "../../binding/project.ts";
import {
  type Declared,
  instanceOf,
  isDeclared,
  moduleValue,
  ofUnknownReceiver,
  UNKNOWN_VALUE,
  type Value,
} from "../../binding/values.ts";
import { classIn, instancesOf, isJava, JVM, packageOf, topLevelIn } from "../shared/jvm-packages.ts";
import type { Level, Site } from "../shared/meanings.ts";
import { FOREIGN, FUNCTION_ON, isA, isExtension, typeNamed } from "../shared/static-types.ts";
import { isCapitalised } from "../shared/words.ts";
import { IT } from "./calls.ts";
import { isOfLibrary, OF_EVERY_TYPE, outsider } from "./library.ts";
import { accessorsFor, asValue, isStaticMember, isVisible, membersOf, receiversAround, thisOf } from "./receivers.ts";
import { CAST, THIS } from "./walk.ts";

const isPlain = (value: Value) => !isDeclared(value) || !isExtension(value.entity);

function fitting(values: Value[], site: Site): Value[] {
  const { fits } = site.file.language.lookup;
  return values.filter((value) => !isDeclared(value) || (isVisible(value, site) && fits?.(value.entity, site.space)));
}

function inPackage(name: string, { name: wanted, file, space }: Site, binder: Binder): Value[] {
  const classes = classIn(wanted, name, folderOf(file.path), binder);
  return space === "type" ? classes : [...classes, ...topLevelIn(wanted, name, binder)];
}

/** All that a package, a class or an object has under a name, for an import of it. */
function importable(source: Value, site: Site, binder: Binder): Value[] {
  if (source.is === "module") return inPackage(source.id, site, binder);
  if (source.is !== "declared")
    return source.is === "unknown" ? binder.member(source, site.name, site.space, site.file) : [];
  const spaces = site.space === "type" ? (["type"] as const) : (["value", "call"] as const);
  const found = spaces.flatMap((space) => membersOf(source, { ...site, space }, binder).found);
  return found.filter((each, at) => found.findIndex(({ entity }) => entity === each.entity) === at);
}

/** What the file itself has under the name: its imports, its package, and its wildcard imports. */
function* fileLevels(site: Site, binder: Binder): Iterable<Value[]> {
  const { name, file } = site;
  const imports = file.named(0, name).filter(({ kind }) => kind === "import");
  yield fitting(
    imports.flatMap((each) => binder.scopes.meaningOf(each, "value")),
    site,
  );
  yield fitting(inPackage(file.outline.package ?? "", site, binder), site);
  const sources = file.named(0, "*").flatMap((each) => binder.held(each));
  yield fitting(
    sources.flatMap((source) => importable(source, site, binder)),
    site,
  );
}

function* localLevels(site: Site, binder: Binder): Iterable<Value[]> {
  const { name, file, space } = site;
  for (let scope = site.scope; scope > 0; scope = file.parentOf(scope)) {
    const own = file.ownerOf(scope)?.members === scope ? [] : binder.scopes.own(file, scope, name, space);
    const isAbsent = (each: Value) => name === IT && isDeclared(each) && binder.held(each.entity).length === 0;
    if (own.length > 0) yield own.filter((each) => !isAbsent(each));
  }
}

/** The groups of extensions of this name that are in scope. A variable that holds a function with a receiver is one. */
function extensionsFor(site: Site, binder: Binder): Value[][] {
  if (site.space === "type") return [];
  const holdsOne = ({ entity }: Declared) =>
    site.args !== undefined &&
    !entity.parameters &&
    !isType(entity) &&
    binder.held(entity).some((each) => each.is === "external" && each.name === FUNCTION_ON);
  const ofReceivers = [...receiversAround(site.file, site.scope, binder)].map(({ value, isStatic }) =>
    value.is === "instance" && !isStatic ? membersOf(value, site, binder).found : [],
  );
  return [...localLevels(site, binder), ...ofReceivers, ...fileLevels(site, binder)]
    .map((values) => values.filter((each) => !isDeclared(each) || isExtension(each.entity) || holdsOne(each)))
    .filter((values) => values.length > 0);
}

const hasJava = (project: Project) => project.once("has java", () => project.sources.files.some(isJava));

/** A property of an unknown receiver may be a pair of Java's methods. */
const unknownMember = (site: Site, { project }: Binder) =>
  [site.name, ...(hasJava(project) ? accessorsFor(site) : [])].map(ofUnknownReceiver);

function memberLevel(on: Value, site: Site, binder: Binder): Level {
  if (on.is === "unknown") return { mayHide: unknownMember(site, binder), on };
  const { found, missing } = membersOf(on, site, binder);
  const values = found.filter(isPlain);
  const isOpen =
    on.is === "external"
      ? on.name !== FOREIGN.name || on.standard
      : on.is === "instance" && binder.hierarchy.hasOutsideBase(on.type);
  if (values.length === 0 && (OF_EVERY_TYPE.has(site.name) || (isOpen && isOfLibrary(site.name))))
    return { mayHide: missing, on };
  const unseen: Value[] = on.is === "instance" ? [{ ...ofUnknownReceiver(site.name), missingFrom: on }] : [];
  return { values, otherwise: missing.length > 0 ? missing : unseen, on };
}

/** The packages of the project that start with this word. */
const packagesFrom = (word: string, project: Project) =>
  project.once(`packages from ${word}`, () => {
    const files = project.candidates(word).filter(({ language }) => language.family === JVM);
    return new Set(files.map((file) => packageOf(file, project)).filter((name) => `${name}.`.startsWith(`${word}.`)));
  });

/** The library's functions that take no receiver. Its others, called by a bare name, take the innermost one. */
const FREE_FUNCTION = /Of|^empty|^build|^(?:with|lazy|synchronized|require|check|assert|error)/;

function undeclared(site: Site, self: Value | undefined, { project }: Binder): Level {
  const { name, args, space } = site;
  const outside = { ...outsider(name), isAssumed: !outsider(name).standard };
  if (isCapitalised(name)) return { otherwise: [outside] };
  if (args) return { otherwise: [outside], on: isOfLibrary(name) && !FREE_FUNCTION.test(name) ? self : undefined };
  if (space === "type" || /^(?:javax?|kotlinx?)$/.test(name) || packagesFrom(name, project).size > 0)
    return { otherwise: [moduleValue(name)] };
  // A library supplies it for a receiver around it, and so it may hold anything.
  const receiver = { ...FOREIGN, standard: false, exact: true };
  return { otherwise: [{ ...outside, standard: false, isAssumed: true, receiver }] };
}

function* bareLevels(site: Site, binder: Binder): Iterable<Level> {
  const { name, file, scope, space } = site;
  for (const values of localLevels(site, binder)) yield { values: values.filter(isPlain) };
  let self: Value | undefined;
  let extensions: Value[][] | undefined;
  const isOutside = isCapitalised(name) || space === "type" || (site.args !== undefined && isOfLibrary(name));
  for (const { value: on, isStatic } of receiversAround(file, scope, binder, space === "type")) {
    if (isStatic || space === "type") {
      yield { values: membersOf(on, site, binder).found.filter(isStaticMember) };
      continue;
    }
    self ??= on;
    const level = memberLevel(on, site, binder);
    const isClosed = on.is === "instance" && !binder.hierarchy.hasOutsideBase(on.type) && !OF_EVERY_TYPE.has(name);
    if (on.is === "unknown" && isCapitalised(name)) yield {};
    else yield isClosed || (isOutside && on.is !== "unknown") ? { ...level, otherwise: [] } : level;
    extensions ??= extensionsFor(site, binder).map((values) => values.filter(isDeclared));
    for (const values of extensions) yield { values, on };
  }
  for (const values of fileLevels(site, binder)) yield { values: values.filter(isPlain) };
  yield undeclared(site, self, binder);
}

function inModule(id: string, site: Site, binder: Binder): Level {
  const isImport = isA(site.receiver, "import");
  const isDeeper = !isImport && !site.args && !isCapitalised(site.name);
  const values = isImport
    ? inPackage(id, { ...site, space: "value" }, binder)
    : fitting(inPackage(id, site, binder), site).filter(isPlain);
  // A word that only starts the names of packages is a property that a library supplies.
  const isOfValue = site.args !== undefined && !id.includes(".") && !packagesFrom(id, binder.project).has(id);
  const missing = isDeeper ? moduleValue(`${id}.${site.name}`) : outsider(site.name, id);
  return { values, otherwise: [isOfValue ? ofUnknownReceiver(site.name) : missing] };
}

/** `receivers` are what one expression may have been cast to. */
function* levelsOn(receivers: Value[], site: Site, binder: Binder): Iterable<Level> {
  const [first = { is: "unknown" }] = receivers;
  if (first.is === "module") return yield inModule(first.id, site, binder);
  if (isA(site.receiver, "import"))
    return yield {
      values: importable(first, { ...site, space: "value" }, binder),
      otherwise: [ofUnknownReceiver(site.name)],
    };
  const isReference = site.space === "call" && !site.args;
  const values: Value[] = [];
  for (const receiver of receivers) {
    if (receiver.is === "declared") {
      const { found, missing } = membersOf(receiver, site, binder);
      const instances = [
        ...(isReference ? [instanceOf(receiver.entity)] : []),
        ...instancesOf(receiver.entity, binder),
      ];
      yield { values: found.filter(isStaticMember), otherwise: instances.length > 0 ? [] : missing };
      values.push(...(site.space === "type" ? [] : instances));
    } else if (receiver.is === "external" && receiver.form === "name") {
      yield { otherwise: [{ ...outsider(site.name), standard: receiver.standard, of: receiver.name }] };
      // A library's class may be an object, and its static member has some type of the library.
      if (receiver.of) values.push({ ...FOREIGN, standard: receiver.standard });
      else if (!isOfLibrary(site.name))
        for (const each of extensionsFor(site, binder)) yield { values: each, on: typeNamed(receiver.name) };
    } else values.push(receiver);
  }
  for (const [at, on] of values.entries()) {
    const level = memberLevel(on, site, binder);
    yield at === 0 ? level : { values: level.values, on };
  }
  for (const on of values) for (const each of extensionsFor(site, binder)) yield { values: each, on };
  // A value of type `Any` has been cast in a way that was not followed, and an unknown receiver may bring extensions.
  const isAny = first.is === "external" && first.name === "Object" && !isOfLibrary(site.name);
  const mayBeExtended = () =>
    [...receiversAround(site.file, site.scope, binder)].some(({ value }) => value.is === "unknown");
  if (values.length > 0 && (isAny || (site.args && !isOfLibrary(site.name) && mayBeExtended())))
    yield { otherwise: unknownMember(site, binder) };
}

export function searches(site: Site, binder: Binder): Iterable<Level>[] {
  const { receiver, file, space, name } = site;
  if (receiver === undefined)
    return [
      name === THIS || name.startsWith(`${THIS}@`) ? [{ values: thisOf(site, binder) }] : bareLevels(site, binder),
    ];
  const [term = receiver, ...casts] =
    isA(receiver, "builtin") && receiver[1] === CAST ? (receiver.slice(2) as (typeof receiver)[]) : [];
  const isNull = (value: Value) => value.is === "external" && /^(?:null|Nothing)$/.test(value.name);
  const values = binder.evaluate(term, file, space === "type" ? "type" : "value").filter((value) => !isNull(value));
  const others = casts.flatMap((cast) => binder.evaluate(cast, file).flatMap((each) => asValue(each, binder)));
  return (values.length > 0 ? values : UNKNOWN_VALUE).map((value) => levelsOn([value, ...others], site, binder));
}
