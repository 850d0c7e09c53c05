// Which nodes of the run graph stand for a definition or a file, and when no set of them is enough.
import type { Binder } from "../../binding/binder.ts";
import { type Entity, isType, qualifiedName } from "../../binding/entity.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { isProse } from "../../languages/table.ts";
import { references } from "../references.ts";
import { isTestPath } from "../test-files.ts";
import type { Wanted } from "./choose.ts";
import { nodeAt, type RunGraph, testsReaching } from "./graph.ts";

/** Code that a build or a test runner reads, and no test imports. */
const CONFIGURES =
  /(?:^|\/)(?:setup\.py|noxfile\.py|build\.rs|[^/]*\.(?:config|conf|setup)\.\w+|\.\w+rc\.\w+|[^/]*\.gradle\.kts)$/;
/** What no test run reads, unless code names it. */
const FOR_PEOPLE =
  /(?:^|\/)(?:\.github|\.gitlab|\.vscode|\.idea|docs?)\/|(?:^|\/)\.(?:git\w+|editorconfig|cgcignore|mailmap)$|\.(?:png|jpe?g|gif|ico|svg|pdf)$/;

/** A declaration has the same index in every project in which its file has the same content. */
export const nodesOf = (runs: RunGraph, { file, index }: Entity) => nodeAt(runs, file.path, index);

/** `file` is undefined for one that is no text. */
export function wantFile(path: string, file: SourceFile | undefined, runs: RunGraph): Wanted {
  const definitions = file?.content.isParsed ? file.entities.flatMap((entity) => nodesOf(runs, entity)) : [];
  const nodes = [...definitions, ...nodeAt(runs, path)];
  const because = (why: string | false) => ({ nodes, paths: [path], unbounded: why ? [`${path} ${why}`] : [] });
  if (file?.content.isParsed) return because(CONFIGURES.test(path) && "configures the build or the tests");
  const isForPeople = (isProse(path) || FOR_PEOPLE.test(path)) && !isTestPath(path) && !/\/templates\//.test(path);
  return because(!isForPeople && "is no code that we follow, and any test may depend on it");
}

export function wantDefinitions(entities: Entity[], runs: RunGraph, binder: Binder): Wanted {
  const withMembers = entities.flatMap((entity) => [
    entity,
    ...(isType(entity) ? binder.hierarchy.declaredMembers(entity) : []),
  ]);
  const nodes = withMembers.flatMap((entity) => nodesOf(runs, entity));
  const paths = entities.map(({ file }) => file.path);
  if (testsReaching(runs, nodes).length > 0)
    return { nodes, paths, names: entities.map(({ name }) => name), unbounded: [] };
  // No chain leads there. A name in a file that we do not follow is a sign that something else does.
  const mention = references(entities, binder).links.find(
    ({ role, file, isUnlikely }) => role === "mention" && !isUnlikely && !file.content.isParsed,
  );
  const name = entities.map(qualifiedName)[0];
  return {
    nodes,
    paths,
    unbounded: mention ? [`${mention.file.path} names ${name}, and any test may get there through it`] : [],
  };
}
