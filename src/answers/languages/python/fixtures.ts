// pytest's fixtures, which a test asks for by the name of a parameter.
import type { Binder } from "../../binding/binder.ts";
import { holderOf } from "../../binding/entity.ts";
import { folderOf, foldersUp, joined } from "../../binding/paths.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { declared, entitiesIn, notImported, type Value } from "../../binding/values.ts";
import type { Builder, Name } from "../../facts/builder.ts";
import type { Term } from "../../facts/terms.ts";
import type { Node } from "../../syntax/tree.ts";

/** The specifier of the module that has every fixture in a file's reach, and of the one without the file's own. */
export const FIXTURES = "fixtures here";
export const OUTER_FIXTURES = "fixtures around";

/** Records a request, and returns the term for what the fixture gives. */
export function requestFixture(facts: Builder, name: Name, isOverridden = false): Term {
  return ["call", facts.use(name, "reference", ["import", isOverridden ? OUTER_FIXTURES : FIXTURES])];
}

export const keywordIn = (call: Node | undefined, name: string) =>
  call
    ?.get("arguments")
    ?.children.find((arg) => arg.type === "keyword_argument" && arg.get("name")?.text === name)
    ?.get("value");

/** How many positional parameters these decorators fill with mocks. A `patch` that is given its replacement fills none. */
export function patchedBy(decorators: Node[]): number {
  return decorators.filter(({ children: [call] }) => {
    const patch = /\bpatch(\.object)?$/.exec(call?.get("function")?.text ?? "");
    const positional = call?.get("arguments")?.children.filter(({ type }) => type !== "keyword_argument") ?? [];
    return patch && positional.length <= (patch[1] ? 2 : 1) && !keywordIn(call, "new");
  }).length;
}

export const conftestsOf = (file: SourceFile, { project }: Binder): SourceFile[] =>
  foldersUp(folderOf(file.path)).flatMap((folder) => project.files.get(joined(folder, "conftest.py")) ?? []);

/** The file's own fixture of this name, or that of the nearest conftest.py. A plugin may have any other. */
export function fixtureNamed(name: string, from: SourceFile, skipsOwn: boolean, binder: Binder): Value[] {
  const inClasses: Value[] = [];
  for (const file of new Set([from, ...conftestsOf(from, binder)])) {
    if (skipsOwn && file === from) continue;
    const own = file.entitiesNamed(name).filter(({ fixture }) => fixture);
    // One in a class is only for that class's tests.
    if (file === from) inClasses.push(...own.filter(holderOf).map(declared));
    const visible = own.some((each) => !holderOf(each))
      ? own.filter((each) => !holderOf(each))
      : entitiesIn(binder.scopes.inScope(file, 0, name, "value")).filter(({ fixture }) => fixture);
    if (visible.length > 0) return [...inClasses, ...visible.map(declared)];
  }
  return [...inClasses, notImported(name)];
}
