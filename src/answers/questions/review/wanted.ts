// Which tests a change needs. A test can behave differently only if, before the change, it reached something that has
// changed, so the search runs on the earlier state. That stays the same from edit to edit, and so does its graph.
import { holderOf } from "../../binding/entity.ts";
import { fileNameOf } from "../../binding/paths.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { entitiesIn, instanceOf } from "../../binding/values.ts";
import type { Range } from "../../syntax/tree.ts";
import { userOf } from "../hits.ts";
import { type Choice, chooseTests, type Wanted } from "../runs/choose.ts";
import { nodeAt, type RunGraph, testsReaching } from "../runs/graph.ts";
import { isImplicit } from "../runs/implicit.ts";
import { nodesOf, wantFile } from "../runs/wanted.ts";
import { isTestFile } from "../test-files.ts";
import { type Changed, codeIn, definitionsIn } from "./changed.ts";
import { type Comparison, codeEdits, type Edit } from "./comparison.ts";
import { lostImports, moduleWord } from "./suspects.ts";

/** A file's code outside its definitions, without the lines of its imports. */
function topLevelOf(file: SourceFile): string {
  const importLines = file.entities
    .filter(({ kind, name }) => kind === "import" && name !== "*")
    .map(
      ({ at }): Range => [
        file.lineStarts[file.lineAt(at) - 1] ?? 0,
        file.lineStarts[file.lineAt(at)] ?? file.text.length,
      ],
    );
  const definitions = definitionsIn(file).map(({ range }) => range as Range);
  const code = codeIn(file, [0, file.text.length], [...definitions, ...importLines]);
  return code
    .replace(/^\s*(?:export|default|const|let|var|async|pub|[{}()\s;,])*$/gm, "")
    .replace(/\s+/g, " ")
    .trim();
}

function nodesFor({ before: was, after: is }: Changed, runs: RunGraph, { before, after }: Comparison): number[] {
  if (was) return nodesOf(runs, was);
  if (!is) return [];
  const earlier = before.project.files.get(is.file.path);
  if (!holderOf(is)) return isImplicit(is, after) && earlier ? nodeAt(runs, earlier.path) : [];
  // A new method takes the place of an inherited one, or is called without being named.
  const owner = after.hierarchy.ownerOf(is);
  const types =
    (owner &&
      before.project.files
        .get(owner.file.path)
        ?.entitiesNamed(owner.name)
        .filter(({ range }) => range)) ||
    [];
  const inherited = types.flatMap((type) =>
    entitiesIn(before.hierarchy.member(instanceOf(type), is.name, "value", false)),
  );
  const isOfEveryValue = is.kind === "field" || isImplicit(is, after);
  return [...inherited, ...(isOfEveryValue ? types : [])].flatMap((entity) => nodesOf(runs, entity));
}

function wantEdit(edit: Edit, changed: Changed[], runs: RunGraph, comparison: Comparison): Wanted {
  const { path, before, after } = edit;
  if (!before || !after) {
    const own = changed.flatMap((each) => nodesFor(each, runs, comparison));
    if (before) return wantFile(path, before, runs);
    const words = [moduleWord(path), ...definitionsIn(after).map(({ name }) => name)];
    const isNamed = comparison.edits.some((other) => other !== edit && words.some((word) => other.after?.has(word)));
    const isSetUp =
      /^conftest\./.test(fileNameOf(path)) ||
      definitionsIn(after).some((each) => !holderOf(each) && isImplicit(each, comparison.after));
    const mayBeLoaded = isSetUp || (!isNamed && topLevelOf(after as SourceFile) !== "") || /\/migrations\//.test(path);
    return { nodes: own, paths: [path], unbounded: mayBeLoaded ? [`${path} is new, and a framework may load it`] : [] };
  }
  const whole = () => wantFile(path, before, runs);
  if (before.unparsed || after.unparsed || topLevelOf(before) !== topLevelOf(after)) return whole();
  const users = lostImports(edit).flatMap(({ name, scope }) => {
    const within = before.occurrences(name).map((use) => userOf({ ...use, file: before }));
    const isOffered =
      scope === before.outline.exports || (within.length === 0 && /(?:__init__|mod|lib)\.\w+$/.test(path));
    return isOffered ? nodeAt(runs, path) : within.flatMap((user) => (user ? nodesOf(runs, user) : nodeAt(runs, path)));
  });
  const nodes = [...changed.flatMap((each) => nodesFor(each, runs, comparison)), ...users];
  const isSame = codeIn(before, [0, before.text.length]) === codeIn(after, [0, after.text.length]);
  if (nodes.length === 0) return { nodes: isSame ? [] : nodeAt(runs, path), paths: [path], unbounded: [] };
  return { nodes, paths: [path], unbounded: testsReaching(runs, nodes).length > 0 ? [] : whole().unbounded };
}

export function testsFor(changed: Changed[], comparison: Comparison): Choice {
  const { after, edits } = comparison;
  if (edits.length === 0) return { tests: [], notes: [] };
  const runs = comparison.runsBefore();
  const code = new Set(codeEdits(edits));
  const isTest = (edit: Edit) => code.has(edit) && !!edit.after && isTestFile(edit.after, after);
  const byPath = Map.groupBy(changed, ({ before: was, after: is }) => (was ?? is)?.file.path);
  const each = edits.flatMap((edit) => {
    if (!runs || (isTest(edit) && !edit.before)) return [];
    return code.has(edit)
      ? wantEdit(edit, byPath.get(edit.path) ?? [], runs, comparison)
      : wantFile(edit.path, edit.before ?? edit.after, runs);
  });
  const wanted = {
    nodes: each.flatMap(({ nodes }) => nodes),
    paths: each.flatMap(({ paths }) => paths),
    names: changed.flatMap(({ before: was }) => was?.name ?? []),
    unbounded: each.flatMap(({ unbounded }) => unbounded),
  };
  const edited = edits
    .filter(isTest)
    .map(({ path }) => ({ file: path, line: 1, certainty: "sure", via: "has changed", depth: 0 }) as const);
  return chooseTests(wanted, runs, after, edited);
}
