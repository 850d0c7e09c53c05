// Where C# looks for a name, nearest first: in blocks, in the types around it, and in each namespace around those with
// its usings. After a dot it looks among the receiver's members, and then among extension methods.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf, isType, mayAccess, ownersOf } from "../../binding/entity.ts";
import {
  declared,
  instanceOf,
  isDeclared,
  moduleValue,
  notImported,
  UNKNOWN_VALUE,
  type Value,
} from "../../binding/values.ts";
import { typeParametersOf } from "../shared/inference.ts";
import type { Level, Site } from "../shared/meanings.ts";
import { CONSTRUCTOR, FOREIGN, isA } from "../shared/static-types.ts";
import { isOfLibrary, libraryType, OF_EVERY_TYPE, ownTypeOf, PROPERTIES } from "./library.ts";
import {
  extensionsNamed,
  type GlobalUsings,
  globalUsingsOf,
  hasNamespace,
  isPartial,
  mayBeHidden,
  namespaceIn,
  namespaceOf,
  namespacesUp,
  typesIn,
} from "./namespaces.ts";

const joined = (outer: string, name: string) => (outer ? `${outer}.${name}` : name);

/** `void IPump.Start()` can only be called through the interface. */
const isExplicit = ({ file, at, overrides }: Entity) => overrides && file.text[at - 1] === ".";

/** Whether each of a method's type parameters stands in the type of one of its parameters. */
const canInfer = (method: Entity) =>
  typeParametersOf(method).every(({ name }) => JSON.stringify(method.parameters ?? []).includes(`"name","${name}"`));

/** `Box` and `Box<T>` are different types, and a method must have as many type parameters as a call gives. */
function fitting(values: Value[], { typeArguments, role, space, file, args }: Site): Value[] {
  const isAnyArity =
    role === "import" || role === "repeat" || (role === undefined && space === "type" && !typeArguments);
  return values.filter((value) => {
    if (value.is !== "declared") return true;
    const { entity } = value;
    if (!mayAccess(file, entity) || isExplicit(entity)) return false;
    const count = entity.generics?.length ?? 0;
    if (isType(entity)) return isAnyArity || count === (typeArguments?.length ?? 0);
    return typeArguments ? count === typeArguments.length : !args || canInfer(entity);
  });
}

/** A class's own methods hide those of its bases, if one of them fits. An override counts as its base's. */
function memberLevels(found: Value[], site: Site, on: Value): Level[] {
  const members = fitting(found, site).filter(isDeclared);
  const hasOverride = members.some(({ entity }) => entity.overrides);
  const groups = Map.groupBy(members, ({ holder }) => hasOverride || holder?.type.kind === "interface" || holder);
  return [...groups.values()].map((values) => ({ values, on }));
}

/** One namespace around a name, and the usings that are written at its start. */
interface Ring extends GlobalUsings {
  namespace: string;
}

function ringsAround({ file, scope }: Site, { project }: Binder): Ring[] {
  const blocks = ownersOf(file, scope).filter(({ kind }) => kind === "module");
  return project.once(`rings ${file.id} ${blocks[0]?.index}`, () => {
    const usingsAt = (at: number | undefined) =>
      file.inScope(at ?? -1).filter(({ kind, range }) => !range && (kind === "import" || kind === "alias"));
    const { own } = globalUsingsOf(file, project);
    return namespacesUp((blocks[0] && namespaceIn(blocks[0])) ?? "").map((namespace) =>
      namespace === ""
        ? { namespace, included: own.included, entities: [...new Set([...usingsAt(0), ...own.entities])] }
        : {
            namespace,
            included: [],
            entities: usingsAt(blocks.find((each) => namespaceIn(each) === namespace)?.members),
          },
    );
  });
}

/** A using inside a namespace may be written relative to that. */
function importedBy({ namespace, included, entities }: Ring): string[] {
  const written = entities.flatMap(({ name, value }) => (name === "*" && isA(value, "import") ? value[1] : []));
  return [
    ...new Set([
      ...included,
      ...namespacesUp(namespace).flatMap((outer) => written.map((name) => joined(outer, name))),
    ]),
  ];
}

/** The types of `using static`. */
function staticTypesOf({ entities, included }: Ring, { file }: Site, binder: Binder): Value[] {
  const written = entities.filter(({ name, value }) => name === "*" && isA(value, "path"));
  const named = included.filter((each) => !each.startsWith("System")).map((each) => each.split(/\.(?=[^.]*$)/));
  return [
    ...written.flatMap((each) => binder.held(each)),
    ...named.flatMap(([namespace = "", name = ""]) => typesIn(namespace, name, file, binder)),
  ];
}

function inNamespace(namespace: string, site: Site, binder: Binder): Value[] {
  const types = fitting(typesIn(namespace, site.name, site.file, binder), site);
  const inner = joined(namespace, site.name);
  return types.length === 0 && !site.args && hasNamespace(inner, binder.project) ? [moduleValue(inner)] : types;
}

function throughUsings(ring: Ring, site: Site, binder: Binder): Value[] {
  const { name, file, space } = site;
  const aliases = ring.entities.filter((each) => each.name === name && !site.typeArguments?.length);
  const aliased = aliases.flatMap((alias) => binder.scopes.meaningOf(alias, "type"));
  if (aliased.length > 0) return aliased;
  const types = space === "call" ? [] : importedBy(ring).flatMap((each) => typesIn(each, name, file, binder));
  const members = staticTypesOf(ring, site, binder).flatMap((type) =>
    isDeclared(type) ? binder.member(type, name, space, file) : [],
  );
  return fitting([...types, ...members.filter(isDeclared)], site);
}

/** The usings of other projects, which may or may not apply. */
const farRing = ({ file }: Site, { project }: Binder): Ring => ({
  namespace: "",
  ...globalUsingsOf(file, project).others,
});

/** A name that nothing declares is a library's type, or a member that a library's class or a generator supplies. */
function undeclared(site: Site, around: Entity[], binder: Binder): Value[] {
  const { name, space } = site;
  const unseen =
    throughUsings(farRing(site, binder), site, binder).length > 0
      ? [notImported(name)]
      : mayBeHidden(name, binder.project);
  if (unseen.length > 0) return unseen;
  const type = { ...libraryType(name), isAssumed: true };
  const mayInherit = (each: Entity) =>
    isPartial(each) ||
    binder.hierarchy
      .ancestors(each)
      .some((base) => base.is !== "instance" && !(base.is === "external" && /^I\p{Lu}/u.test(base.name)));
  if (space === "type" || type.standard || !around.some(mayInherit)) return [type];
  return [{ ...type, isAssumed: false, receiver: { ...FOREIGN, standard: false, exact: true } }];
}

function* bareLevels(site: Site, binder: Binder): Iterable<Level> {
  const { name, file, space } = site;
  const { hierarchy, scopes } = binder;
  const around: Entity[] = [];
  for (let scope = site.scope; scope > 0; scope = file.parentOf(scope)) {
    const owner = file.ownerOf(scope);
    if (owner?.members !== scope) yield { values: fitting(scopes.own(file, scope, name, space), site) };
    else if (owner.kind !== "module") {
      const self = { ...instanceOf(hierarchy.canonical(owner)), self: true };
      const found = hierarchy.member(self, name, space, false);
      around.push(self.type);
      yield* memberLevels(found, site, self).map(({ values }) => ({ values }));
      if (space !== "type" && (OF_EVERY_TYPE.has(name) || hierarchy.hasUnknownBase(self.type)))
        yield { otherwise: found.filter(({ is }) => is === "unknown") };
    }
  }
  for (const ring of ringsAround(site, binder)) {
    if (space !== "call") yield { values: inNamespace(ring.namespace, site, binder) };
    yield { values: throughUsings(ring, site, binder) };
  }
  yield { otherwise: undeclared(site, around, binder) };
}

function* extensionLevels(site: Site, on: Value, binder: Binder): Iterable<Level> {
  const all = site.space === "type" || site.name === CONSTRUCTOR ? [] : extensionsNamed(site.name, binder.project);
  if (all.length === 0) return;
  const inRing = (ring: Ring) => {
    const [namespaces, types] = [importedBy(ring), staticTypesOf(ring, site, binder)];
    const isImported = (each: Entity) =>
      namespaces.includes(namespaceOf(each)) ||
      types.some((type) => isDeclared(type) && type.entity === holderOf(each));
    return all.filter((each) => namespaceOf(each) !== ring.namespace && isImported(each));
  };
  const seen = new Set<Entity>();
  for (const ring of ringsAround(site, binder)) {
    for (const some of [all.filter((each) => namespaceOf(each) === ring.namespace), inRing(ring)]) {
      const fresh = some.filter((each) => !seen.has(each) && seen.add(each));
      yield { values: fitting(fresh.map(declared), site), on };
    }
  }
  if (inRing(farRing(site, binder)).some((each) => !seen.has(each))) yield { otherwise: [notImported(site.name)] };
}

function* levelsOn(receiver: Value, site: Site, binder: Binder): Iterable<Level> {
  const { name, file, space } = site;
  if (receiver.is === "module") {
    const outside = [{ ...libraryType(name), standard: /^System\b/.test(receiver.id) }];
    const hidden = mayBeHidden(name, binder.project);
    yield { values: inNamespace(receiver.id, site, binder), otherwise: hidden.length > 0 ? hidden : outside };
    return;
  }
  const found = binder.member(receiver, name, space, file);
  const missing = found.filter((value) => !isDeclared(value));
  if (receiver.is === "declared" || (receiver.is === "external" && receiver.form === "name" && !receiver.of)) {
    yield* memberLevels(found, site, receiver).map(({ values }) => ({ values }));
    yield { otherwise: missing, on: ownTypeOf(receiver, name) };
    return;
  }
  // A static member of a library's type has some type of the library.
  const on =
    receiver.is === "external" && receiver.form === "name" ? { ...FOREIGN, standard: receiver.standard } : receiver;
  yield* memberLevels(found, site, on);
  const isOpen = on.is === "external" || (on.is === "instance" && binder.hierarchy.hasOutsideBase(on.type));
  const mayHaveIt =
    on.is === "unknown" ||
    OF_EVERY_TYPE.has(name) ||
    (isOpen && isOfLibrary(name) && !(site.args && PROPERTIES.has(name)));
  yield mayHaveIt && !found.some(isDeclared) ? { mayHide: missing, on } : { otherwise: missing, on };
  yield* extensionLevels(site, on, binder);
}

/** Whether the name is that of an attribute, which is written without its suffix. */
const isAttribute = ({ role, space, at = 0, file: { text } }: Site) =>
  role === "call" &&
  space === "type" &&
  !/\bnew\s+[\w.:@]*$/.test(text.slice(Math.max(0, at - 200), at)) &&
  !/^new\b/.test(text.slice(at, at + 4));

function searchesFor(site: Site, binder: Binder): Iterable<Level>[] {
  if (site.receiver === undefined) return [bareLevels(site, binder)];
  const values = binder.evaluate(
    site.receiver,
    site.file,
    site.space === "type" || site.role === "import" ? "type" : "value",
  );
  const receivers = values.filter((value) => value.is !== "external" || value.name !== "null");
  // `x?.Name` is a member of what a nullable value holds.
  const held = (value: Value) =>
    value.is === "external" && value.name === "Nullable" && !/^(?:HasValue|Value|GetValueOrDefault)$/.test(site.name)
      ? (value.args?.[0] ?? UNKNOWN_VALUE)
      : [value];
  return (receivers.length > 0 ? receivers : UNKNOWN_VALUE).flatMap(held).map((each) => levelsOn(each, site, binder));
}

export function searches(site: Site, binder: Binder): Iterable<Level>[] {
  if (isAttribute(site)) {
    const levels = searchesFor({ ...site, name: `${site.name}Attribute` }, binder).flatMap((each) => [...each]);
    if (levels.some(({ values }) => values?.some(isDeclared))) return [levels];
  }
  const found = searchesFor(site, binder);
  // In `Color Color { get; }`, the name before a dot may be the property or its type.
  const isAlsoType = (entity: Entity) => {
    const term = isA(entity.value, "builtin") ? entity.value[2] : entity.value;
    return isA(term, "typed") && isA(term[1], "name") && term[1][1] === site.name;
  };
  if (site.role !== "qualifier" || site.receiver !== undefined || !site.file.entitiesNamed(site.name).some(isAlsoType))
    return found;
  const next = /^\s*\.\s*(\w+)/.exec(site.file.text.slice((site.at ?? 0) + site.name.length).slice(0, 200))?.[1];
  const types = binder.bind(["name", site.name, site.scope], site.file, "type");
  const isStatic = (type: Value) =>
    binder.member(type, next ?? "", "value", site.file).some((each) => isDeclared(each) && each.entity.static);
  if (next === undefined || types.some(isStatic)) return [[{ values: types }]];
  return found;
}
