// `outline`: what a file or a class defines, or a map of a folder with its most used definitions first.
import type { Binder } from "../binding/binder.ts";
import { type Entity, isCallable, isTopLevel, isType, ownersOf } from "../binding/entity.ts";
import type { SourceFile } from "../binding/source-file.ts";
import { entitiesIn } from "../binding/values.ts";
import type { About, Answer, Definition } from "../question.ts";
import { counted, some } from "../wording.ts";
import { filesAt, findDefinitions, fromRoot } from "./definitions.ts";
import { notesOf, unseenNotes } from "./notes.ts";
import { listedIn } from "./ranking/file-terms.ts";
import { isVendored } from "./ranking/rank.ts";
import { documented, fitting, page } from "./rows.ts";
import { isTestPath } from "./test-files.ts";

/** About how much text an outline and a map may be, unless a `limit` is given. */
const [OUTLINE_BYTES, MAP_BYTES] = [12_000, 5_000];
const MANY_NAMES = 500;

/** What is local to a function is left out. A field that a method assigns is not. */
function isOutlined({ file, scope }: Entity): boolean {
  return !ownersOf(file, scope).some(isCallable);
}

const inOrder = (entities: Entity[]) => entities.sort((a, b) => (a.file === b.file ? a.at - b.at : 0));

export const membersOf = (type: Entity, { hierarchy }: Binder): Entity[] => {
  const members = new Set(hierarchy.declaredMembers(hierarchy.canonical(type)));
  return inOrder(
    [...new Set([...members].map(({ file }) => file))].flatMap(listedIn).filter((each) => members.has(each)),
  );
};

/** In how many other files each definition is used. A test counts for a tenth. */
function reachOf(entities: Entity[], binder: Binder): Map<Entity, number> {
  const { project } = binder;
  const names = new Set(entities.map(({ name }) => name));
  // Asking the index about each of very many names takes longer than looking at every file.
  const files =
    names.size > MANY_NAMES ? project.sources.files : new Set([...names].flatMap((name) => project.candidates(name)));
  const reach = new Map<Entity, number>();
  for (const file of files) {
    const wanted = file.content.isParsed ? file.allOccurrences().filter(({ name }) => names.has(name)) : [];
    const tried = [...Map.groupBy(wanted, ({ name }) => name).values()].flatMap((uses) => uses.slice(0, 2));
    for (const entity of new Set(tried.flatMap((use) => entitiesIn(binder.bindUse(use, file)))))
      if (entity.file !== file) reach.set(entity, (reach.get(entity) ?? 0) + (isTestPath(file.path) ? 0.1 : 1));
  }
  return reach;
}

function mapOf(files: SourceFile[], binder: Binder): Entity[] {
  const own = files.filter(({ path }) => !isTestPath(path) && !isVendored(path));
  const isWholeParsed = bytesOf(binder.project.sources.files) <= binder.project.budgets.wholeProjectBytes;
  // In a project that is too large to bind, a long name's hits stand in for its uses.
  const byHits = ({ name, confinedTo }: Entity) =>
    confinedTo || name.length < 8 ? 0 : binder.project.candidates(name).length;
  const entities = (own.length > 0 ? own : files)
    .flatMap(listedIn)
    .filter((entity) => isTopLevel(entity) || !entity.file.ownerOf(entity.scope));
  const reach = isWholeParsed ? reachOf(entities, binder) : new Map(entities.map((entity) => [entity, byHits(entity)]));
  const sizeOf = ({ range, at }: Entity) => (range?.[1] ?? 0) - at;
  return entities.sort((a, b) => (reach.get(b) ?? 0) - (reach.get(a) ?? 0) || sizeOf(b) - sizeOf(a));
}

const bytesOf = (files: SourceFile[]) =>
  files.reduce((sum, { content }) => sum + (content.isParsed ? content.size : 0), 0);

/** About how long a definition's row is. */
export const outlineBytes = ({ signature, doc = "" }: Definition) => Buffer.byteLength(signature + doc) + 20;

/** How many of these rows fit a budget. A file's path is written once. */
function rowsWithin(budget: number, entities: Entity[]): number {
  const named = new Set<SourceFile>();
  const pathBytes = (file: SourceFile) => (named.has(file) || !named.add(file) ? 0 : file.path.length);
  return fitting(entities, budget, (entity) => outlineBytes(documented(entity)) + pathBytes(entity.file)).length;
}

export function outline(question: About<"outline">, binder: Binder): Answer {
  const { project } = binder;
  const given = question.symbol ?? question.file ?? ".";
  function answer(entities: Entity[], budget: number, notes: string[], known = true): Answer {
    const limit = question.limit ?? rowsWithin(budget, entities.slice(question.offset));
    const { rows, counts } = page(entities, { ...question, limit });
    const definitions: Definition[] = rows.map(documented);
    return { question: "outline", symbol: given, known, definitions, uses: [], ...counts, notes };
  }

  const files = filesAt(given, project);
  const isPath = !question.symbol || project.files.has(given) || (files.length > 0 && /[./\\]/.test(given));
  const found = isPath ? undefined : findDefinitions({ ...question, symbol: given }, binder);
  const types = found?.entities.filter((entity) => isType(entity) || entity.kind === "module") ?? [];
  if (found?.entities.length && (types.length > 0 || files.length === 0)) {
    const shown = types.length > 0 ? types.flatMap((type) => [type, ...membersOf(type, binder)]) : found.entities;
    return answer(
      [...new Set(shown)],
      OUTLINE_BYTES,
      notesOf(types.length === 0 && `${given} has no members. The show question gives its source.`),
    );
  }
  if (files.length === 0)
    return answer([], 0, found?.notes ?? [`There is no ${given} in this project, or git ignores it.`], false);

  const code = files.filter(({ content }) => content.isParsed);
  const [only] = files;
  if (only && files.length === 1 && `/${only.path}`.endsWith(`/${fromRoot(given, project)}`)) {
    const entities = inOrder(code.flatMap(listedIn).filter(isOutlined));
    const none = only.content.isParsed ? `${only.path} defines nothing.` : `${only.path} is no code that is parsed.`;
    return answer(
      entities,
      OUTLINE_BYTES,
      notesOf(entities.length === 0 && none, ...unseenNotes(project, only.unparsed ? [only] : [])),
    );
  }
  const depth = fromRoot(given, project)?.split("/").filter(Boolean).length ?? 0;
  const folders = [
    ...Map.groupBy(
      code,
      ({ path }) =>
        path
          .split("/")
          .slice(0, -1)
          .slice(0, depth + 1)
          .join("/") || ".",
    ),
  ]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([folder, within]) => `${folder}/ (${within.length})`);
  const contents = `${counted(code.length, "source file")}${folders.length > 1 ? `: ${some(folders, 12)}` : ""}.`;
  if (bytesOf(code) > project.budgets.wholeProjectBytes)
    return answer([], 0, [contents, "That is too much to map. Ask about one of its folders."]);
  const entities = project.once(`map ${fromRoot(given, project)}`, () => mapOf(code, binder));
  return answer(entities, MAP_BYTES, [`The most used definitions come first. ${contents}`]);
}
