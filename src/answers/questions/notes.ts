// The notes that say what an answer could not see. Every question carries the same ones.
import type { Binder } from "../binding/binder.ts";
import { type Entity, isCallable } from "../binding/entity.ts";
import type { Project } from "../binding/project.ts";
import type { SourceFile } from "../binding/source-file.ts";
import { OWN_FAULT } from "../facts/extract.ts";
import { MERGE_CONFLICT } from "../facts/facts.ts";
import { MINIFIED } from "../languages/typescript/readers.ts";
import { counted, some } from "../wording.ts";
import { isUnparsed } from "./mentions.ts";
import type { Link } from "./references.ts";

export type Note = string | false | undefined;

export const notesOf = (...notes: Note[]): string[] => notes.filter((note) => typeof note === "string");

/** The files in which some of these links were found as text, or beside a conflict. */
export const unparsedAmong = (links: Link[]): SourceFile[] =>
  links.filter(({ hit, file }) => (hit && isUnparsed(hit)) || file.unparsed === MERGE_CONFLICT).map(({ file }) => file);

/** `unparsed` are the files whose code mattered and was not all parsed; `names` are those that were searched for. */
export function unseenNotes(project: Project, unparsed: SourceFile[], names: string[] = []): string[] {
  const withWhy = (path: string, why: string | undefined) => `${path} (${why})`;
  // The rows say that a bundle was searched as text, and nobody will mend one.
  const asText = unparsed.filter((file) => file.unparsed !== MINIFIED).map((file) => withWhy(file.path, file.unparsed));
  const garbled = names
    .filter((name) => /\P{ASCII}/u.test(name))
    .flatMap((name) => project.candidates(name).filter(({ content }) => !content.isUtf8))
    .map(({ path }) => withWhy(path, "not UTF-8"));
  const unsearched = [...project.sources.unsearched.map(({ path, why }) => withWhy(path, why)), ...garbled];
  const manifests = [...project.brokenManifests].map(([path, why]) => withWhy(path, why));
  return notesOf(
    asText.length > 0 && `Searched as text: ${some(asText, 3)}.`,
    unparsed.some((file) => file.unparsed?.startsWith(OWN_FAULT)) &&
      "Please report that fault, with the file if you can.",
    unsearched.length > 0 && `Not searched: ${some(unsearched)}.`,
    manifests.length > 0 && `Imports may be resolved wrongly because of: ${some(manifests, 3)}.`,
  );
}

/** For a definition that has no row. "No use" is said only if nothing is left unexplained. */
export function unusedNote(symbol: string, targets: Entity[], unlisted: Link[], binder: Binder): string {
  const { hierarchy, project } = binder;
  const isUnexplained =
    unseenNotes(
      project,
      [],
      targets.map(({ name }) => name),
    ).length > 0;
  const others = unlisted.filter(({ role }) => role !== "repeat");
  if (others.length > 0)
    return `Nothing calls ${symbol}, but it has ${counted(others.length, "other reference")}. The references question lists them.`;
  const unused = `${symbol} is defined, but no use of it was found${isUnexplained ? " in what could be searched" : ""}.`;
  if (targets.some(({ name, kind }) => /^__\w+__$/.test(name) && kind !== "constructor"))
    return `${unused} The language calls it without naming it.`;
  if (targets.some(({ registered, test, fixture }) => registered || test || fixture))
    return `${unused} It is decorated, so a framework may call it.`;
  if (targets.some((target) => target.file.language.testing?.isImplicit?.(target)))
    return `${unused} The language or a library may call it without naming it.`;
  const owners = targets.flatMap((target) => (isCallable(target) && hierarchy.ownerOf(target)) || []);
  return owners.some((owner) => hierarchy.hasOutsideBase(owner))
    ? `${unused} Its type has a base outside the project, which may call it.`
    : unused;
}
