// Which declarations are of one thing: a prototype and its definition, in whatever files they stand.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, holderOf, isCallable, isVariable, keyOf, ownersOf } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { entitiesIn } from "../../binding/values.ts";
import { homeOf } from "../cpp/namespaces.ts";
import { compareSignatures } from "../cpp/signatures.ts";
import { allDeclarers, outsideDefiners, seenDeclarers } from "./declarers.ts";
import { isPlainC, isSource, sees } from "./includes.ts";

const isFunction = (entity: Entity) => isCallable(entity) && entity.kind !== "macro";

/** Whether only the files that include its own can name it. One `static` holds for all declarations in a file. */
export function isInternal(entity: Entity): boolean {
  const { file, scope, name, kind } = entity;
  if (holderOf(entity)) return false;
  return (
    !!entity.static || (isPlainC(file) && file.named(scope, name).some((each) => each.static && each.kind === kind))
  );
}

/** Whether code that does not include its file has no way to name it. */
export function isOfItsFile(entity: Entity): boolean {
  const owners = ownersOf(entity.file, entity.scope).filter(({ kind }) => kind !== "module");
  const outermost = owners.at(-1) ?? entity;
  const isLinked = isFunction(outermost) || outermost.kind === "variable" || outermost.kind === "extension";
  return isSource(entity.file) && (!isLinked || isInternal(outermost));
}

const hasMain = (file: SourceFile) =>
  file.named(0, "main").some(({ kind, overload }) => kind === "function" && !overload);

/** The declarations of a name in these files that belong to the same class or namespace as the entity. */
function namesakes(entity: Entity, files: SourceFile[], binder: Binder): Entity[] {
  const home = homeOf(entity, binder);
  return files
    .flatMap((file) => file.entitiesNamed(entity.name))
    .filter((each) => each.range && each.kind !== "macro" && isFunction(each) === isFunction(entity))
    .filter((each) => (isFunction(each) || isVariable(each)) && homeOf(each, binder) === home);
}

/** The prototypes that a definition's own file has or includes. */
function seenPrototypes(definition: Entity, binder: Binder): Entity[] {
  const { file, name } = definition;
  const owner = binder.hierarchy.ownerOf(definition);
  const files = owner ? [owner.file] : (seenDeclarers("any", name, file, binder.project) ?? []);
  return namesakes(definition, files, binder).filter((each) => each !== definition && (owner || each.overload));
}

function hasSignatureOf(prototype: Entity, definition: Entity, binder: Binder): boolean {
  if (!isFunction(definition) || isPlainC(definition.file) || isPlainC(prototype.file)) return true;
  const verdict = compareSignatures(prototype, definition, binder);
  if (verdict === "same") return true;
  const rivals = seenPrototypes(definition, binder).filter(
    (each) => !holderOf(each) || holderOf(each)?.kind === "class",
  );
  const best = (wanted: string) => rivals.some((each) => compareSignatures(each, definition, binder) === wanted);
  if (verdict === "unsure") return !best("same");
  // A method must have been declared, so if none fits, one of the two is being edited.
  return !!binder.hierarchy.ownerOf(definition) && !best("same") && !best("unsure") && rivals.length === 1;
}

/** A method that is declared in its class, for a definition outside it, is a prototype even if it is pure. */
const mayAnnounce = (a: Entity, b: Entity) =>
  a.overload || (holderOf(a)?.kind === "class" && holderOf(b)?.kind === "extension" && isFunction(a));

/** A qualifier that a macro or a `using` keeps us from resolving is matched by its last name. */
function shareHome(prototype: Entity, other: Entity, binder: Binder): boolean {
  const [home, qualifier, type] = [homeOf(prototype, binder), holderOf(other), holderOf(prototype)];
  if (home === undefined || home === homeOf(other, binder)) return home !== undefined;
  if (qualifier?.kind !== "extension" || !sees(other.file, prototype.file, binder.project)) return false;
  const types = entitiesIn(binder.held(qualifier));
  if (types.length > 0) return types.some((each) => each === type);
  return type ? type.name === qualifier.name : `::${home}`.endsWith(`::${qualifier.name}`);
}

export function declareSame(a: Entity, b: Entity, binder: Binder): boolean {
  const [prototype, other] = mayAnnounce(a, b) ? [a, b] : [b, a];
  if (!mayAnnounce(prototype, other) || !other.range || other.file.language !== prototype.file.language) return false;
  if (isFunction(prototype) ? !isFunction(other) : !isVariable(other)) return false;
  // A class declares each of its members once.
  if (holderOf(other)?.kind === "class") return false;
  const { project } = binder;
  return project.once(`c same ${keyOf(prototype)} ${keyOf(other)}`, () => {
    if (!shareHome(prototype, other, binder)) return false;
    if (isInternal(prototype) || isInternal(other)) {
      const areTogether = sees(other.file, prototype.file, project) || sees(prototype.file, other.file, project);
      // A header's prototype and its `static inline` stand-in under `#else` are two functions.
      if (!areTogether || (isInternal(prototype) !== isInternal(other) && prototype.file !== other.file)) return false;
      if (!isInternal(prototype) && isInternal(other)) return false;
    }
    return hasSignatureOf(prototype, other, binder);
  });
}

/** All functions of a name that have a body, in any file. Undefined if there are too many files to tell. */
export function bodiesNamed(name: string, binder: Binder): Entity[] | undefined {
  return allDeclarers("body", name, binder.project)
    ?.flatMap((file) => file.entitiesNamed(name))
    .filter((each) => isFunction(each) && !each.overload);
}

/** There may be one for each platform or program. Undefined if there are too many files to tell. */
export function definitionsOf(prototype: Entity, binder: Binder): Entity[] | undefined {
  const { name, kind, file } = prototype;
  const { project } = binder;
  const type = holderOf(prototype)?.name;
  function definers(): SourceFile[] | undefined {
    if (type) return outsideDefiners(type, kind === "constructor" ? type : name, project);
    if (isInternal(prototype) && isSource(file)) return [file];
    return allDeclarers(isFunction(prototype) ? "body" : "variable", name, project);
  }
  return project.once(`c definitions ${keyOf(prototype)}`, () =>
    definers()
      ?.flatMap((each) => each.entitiesNamed(name))
      .filter((each) => !each.overload && declareSame(prototype, each, binder)),
  );
}

/** Another definition may take its place when the program is linked. */
const isWeak = ({ file, at }: Entity) => /weak[^;{}]*$/i.test(file.text.slice(Math.max(0, at - 80), at));

/**
 * The declarations that a use through a prototype is bound to. While the prototype is one of them, any of its
 * definitions stays possible.
 */
export function linkedWith(prototype: Entity, all: Entity[], from: SourceFile, binder: Binder): Entity[] {
  const { project } = binder;
  if (all.length < 2) return [prototype, ...all];
  const own = all.filter((each) => sees(from, each.file, project) && !isWeak(each) && !isInternal(each));
  if (own.length > 0) return own.every(({ arity }) => arity?.[0] === prototype.arity?.[0]) ? own : [prototype, ...own];
  // Two programs are never linked together, and a definition that has a header of its own belongs to that.
  const linkable = all.filter(({ file }) => !(hasMain(file) && isSource(from) && hasMain(from)));
  const isOfAnother = (definition: Entity) => {
    const declaring = seenPrototypes(definition, binder).filter(({ file }) => !isSource(file));
    return declaring.length > 0 && !declaring.some(({ file }) => sees(from, file, project));
  };
  const near = isSource(prototype.file) ? linkable : linkable.filter((each) => !isOfAnother(each));
  return [prototype, ...(near.length > 0 ? near : all)];
}
