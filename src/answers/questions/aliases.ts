// Every name under which a definition may be used: its own, and those that imports, exports and variables give it.
import type { Binder } from "../binding/binder.ts";
import { wrappedBy } from "../binding/calls.ts";
import type { Entity } from "../binding/entity.ts";
import { type SourceFile, wordOf } from "../binding/source-file.ts";
import type { Value } from "../binding/values.ts";

export interface SearchedName {
  name: string;
  /** The other words that it may be written as. */
  spellings: string[];
  files: Set<SourceFile>;
  /** Whether it is a definition's own name, as opposed to an alias or the class of a constructor. */
  isOwn: boolean;
}

/** Whether other files can use a name that is declared here. */
function isVisibleElsewhere({ file, scope }: Entity): boolean {
  return scope === (file.outline.exports ?? 0) || file.ownerOf(scope)?.members === scope;
}

/** The classes that a call names when it runs one of these constructors. */
function constructedClasses(targets: Entity[], { hierarchy }: Binder): Entity[] {
  return targets.flatMap((target) => {
    const owner = target.kind === "constructor" && hierarchy.ownerOf(target);
    // Where constructors are overloaded, they are not inherited.
    return !owner ? [] : target.parameters ? [owner] : hierarchy.family(owner);
  });
}

export function namesOf(targets: Entity[], binder: Binder): SearchedName[] {
  const { project, hierarchy, scopes } = binder;
  const classes = constructedClasses(targets, binder);
  const wanted = new Set([...targets, ...classes].map((entity) => hierarchy.canonical(entity)));
  const names = new Map<string, SearchedName>();
  const queue: [name: string, file: SourceFile][] = [];
  const searchedEverywhere = new Set<string>();
  const publicNames = new Set<string>();

  function add(name: string, files: Iterable<SourceFile>, isOwn = false): SearchedName {
    const searched = names.get(name) ?? { name, spellings: [], files: new Set(), isOwn };
    names.set(name, searched);
    for (const file of files) if (!searched.files.has(file) && searched.files.add(file)) queue.push([name, file]);
    return searched;
  }

  function addEverywhere(entity: Entity, isOwn = false): void {
    const { name, file } = entity;
    const importers = file.language.modules.importersOf?.(entity, binder);
    if (importers) add(name, [file, ...importers], isOwn);
    if (importers || !name || searchedEverywhere.has(`${file.language.name} ${entity.kind} ${name}`)) return;
    searchedEverywhere.add(`${file.language.name} ${entity.kind} ${name}`);
    publicNames.add(name);
    const spellings = file.language.lookup.spellings?.(entity) ?? [];
    const searched = add(
      name,
      [file, ...[wordOf(name), ...spellings].flatMap((word) => project.filesWith(word))],
      isOwn,
    );
    searched.spellings = [...new Set([...searched.spellings, ...spellings])];
  }

  function leadsToTarget(alias: Entity, name: string): boolean {
    const values =
      alias.kind === "import"
        ? (["value", "type"] as const).flatMap((space) => scopes.meaningOf(alias, space))
        : binder.held(alias);
    const leads = (value: Value) =>
      value.is === "unknown"
        ? value.name === name && name !== "default"
        : (value.is === "declared" && wanted.has(hierarchy.canonical(value.entity))) ||
          (value.is === "instance" && alias.kind === "alias" && wanted.has(value.type));
    const wraps = (entity: Entity) => wrappedBy(entity, binder).some(leads);
    return (
      wraps(alias) ||
      values.some(
        (value) =>
          leads(value) ||
          binder.callable(value, alias.file).some(leads) ||
          (value.is === "declared" && wraps(value.entity)),
      )
    );
  }

  for (const target of targets) {
    // An anonymous default export is named `default`, a word that says nothing about it.
    const isAnonymous = target.name === "default" && target.file.language.modules.importersOf !== undefined;
    if (isAnonymous && !hierarchy.ownerOf(target)) add(target.name, [target.file]);
    else addEverywhere(target, true);
    add(target.name, [target.file]);
  }
  for (const type of classes) addEverywhere(type);
  for (const entity of [...targets, ...classes])
    for (const { name, files } of entity.file.language.lookup.otherNames?.(entity, binder) ?? []) add(name, files);
  // A subclass may run a constructor without writing its name, as `super()` does.
  for (const name of new Set(targets.flatMap((target) => (target.kind === "constructor" ? target.name : []))))
    for (const type of classes) add(name, names.get(type.name)?.files ?? []);

  for (const [name, file] of queue) {
    if (!file.content.isParsed) continue;
    const isExport = (alias: Entity) => file.language.modules.importersOf?.(alias, binder) !== undefined;
    const own = file.entitiesNamed(name).filter((entity) => wanted.has(entity) && isExport(entity));
    for (const alias of [...own, ...file.aliasesOf(name)]) {
      // An export under the same name adds no name, but takes that of a file's own alias to the other files.
      const isKnown = alias.name === name && !isExport(alias) && (publicNames.has(name) || !isVisibleElsewhere(alias));
      if (isKnown || !(wanted.has(alias) || leadsToTarget(alias, name))) continue;
      add(alias.name, [file]);
      if (isVisibleElsewhere(alias)) addEverywhere(alias);
    }
  }
  return [...names.values()];
}
