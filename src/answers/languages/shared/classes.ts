// What Java and its kin have in common: inside a class, a bare name may be a member.
import type { Entity } from "../../binding/entity.ts";
import type { Lookup } from "../../binding/language.ts";
import { foldersUp, isInFolder } from "../../binding/paths.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { isDeclared } from "../../binding/values.ts";

/** Every class has the members in `ofEveryObject`, so the search for one of those never goes on to an outer class. */
export function implicitThis(ofEveryObject: ReadonlySet<string>): Lookup["inClass"] {
  return (type, name, space, binder) => {
    const owner = binder.hierarchy.typeOf(type) ?? type;
    const values = binder.hierarchy.member({ is: "instance", type: owner, args: [], self: true }, name, space, false);
    if (values.some(isDeclared) || ofEveryObject.has(name)) return { values, isFinal: true };
    return { values: space === "call" && binder.hierarchy.hasUnknownBase(owner) ? values : [], isFinal: false };
  };
}

/** Of the declarations of one name in several source trees, those that share the most folders with the user's. */
export function nearest(namesakes: Entity[], from: string): Entity[] {
  if (namesakes.length < 2) return namesakes;
  const folder = foldersUp(from).find((each) => namesakes.some(({ file }) => isInFolder(each, file.path))) ?? "";
  return namesakes.filter(({ file }) => isInFolder(folder, file.path));
}

/** Whether a syntax error may hide a declaration of this name. */
export const isInBrokenCode = (name: string, file: SourceFile) =>
  file.unparsed !== undefined &&
  file.offsetsOf(name).some((at) => /^(?:broken|unparsed)$/.test(file.regionAt(at)?.kind ?? ""));
