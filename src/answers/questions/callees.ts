// `callees`: what a definition calls or passes on.
import type { Binder } from "../binding/binder.ts";
import { wrappedBy } from "../binding/calls.ts";
import { type Entity, isCallable, isType, ownersOf } from "../binding/entity.ts";
import { judgeFor } from "../binding/judge.ts";
import type { BoundUse } from "../binding/ruling.ts";
import { type SourceFile, wordOf } from "../binding/source-file.ts";
import { entitiesIn } from "../binding/values.ts";
import type { About, Body } from "../question.ts";
import { some } from "../wording.ts";
import { bind, type Hit, hitsIn } from "./hits.ts";
import { isUnparsed, mayMean, reasonFor } from "./mentions.ts";
import { notesOf, unparsedAmong, unseenNotes } from "./notes.ts";
import { isCaller, type Link, linkOf, ordered } from "./references.ts";
import { extrasOf, locationOf, page, rowOf } from "./rows.ts";
import { isInTest } from "./test-files.ts";

/** A call of an unknown receiver's `get` may be any of hundreds. */
const MOST_POSSIBLE = 3;

const isCode = (entity: Entity) => isCallable(entity) || (isType(entity) && entity.kind !== "alias");

/** The functions and classes of a name that code in this file could reach. */
function codeNamed(name: string, from: SourceFile, { project }: Binder): Entity[] {
  const { family, lookup } = from.language;
  const files = project.codeWith(wordOf(name), family, lookup.definitionPattern?.(name));
  return files.flatMap((file) => file.entitiesNamed(name).filter((entity) => entity.range && isCode(entity)));
}

/** What a use may be of. Only a member, or a name that is not bound, needs a search of the project. */
function candidatesFor(use: BoundUse, binder: Binder): Entity[] {
  const isCall = use.role === "call";
  const meant = use.values.flatMap((value) => [value, ...(isCall ? binder.callable(value, use.file) : [])]);
  if (isCall) meant.push(...entitiesIn(meant).flatMap((entity) => wrappedBy(entity, binder)));
  const names = meant.flatMap((value) => {
    if (value.is === "declared") return value.receiver && (isCall || isCode(value.entity)) ? value.entity.name : [];
    return (value.is === "unknown" || (value.is === "external" && value.receiver && !value.receiver.exact)) &&
      value.name
      ? value.name
      : [];
  });
  const bound = entitiesIn(meant).flatMap((entity) => entity.file.named(entity.scope, entity.name).concat(entity));
  const all = [
    ...bound.filter((entity) => entity.range && (isCode(entity) || (isCall && entity.kind === "variable"))),
    ...[...new Set(names)].flatMap((name) => codeNamed(name, use.file, binder)),
  ];
  const withBodies = all.filter(({ overload }) => !overload);
  return [...new Set(withBodies.length > 0 ? withBodies : all)];
}

/** The words of a definition's text that lie in a region. */
function wordsIn({ file, range: [start, end] = [0, 0] }: Entity): Hit[] {
  return [...file.text.slice(start, end).matchAll(/[\p{L}_$][\p{L}\p{N}_$]*/gu)].flatMap(
    ({ 0: word, index }): Hit[] => {
      const region = file.regionAt(start + index);
      return region ? [{ file, at: start + index, word, uses: [], declarations: [], region }] : [];
    },
  );
}

const looksCalled = ({ file, at, word, region }: Hit) =>
  ["broken", "macro", "template"].includes(region?.kind ?? "") && file.text[at + word.length] === "(";

/** `outside` has the calls that reach nothing in the project. */
function linksFrom(source: Entity, binder: Binder): { links: Link[]; outside: BoundUse[] } {
  const { file } = source;
  const links: Link[] = [];
  const outside: BoundUse[] = [];
  for (const occurrence of file.allOccurrences()) {
    const { role, scope } = occurrence;
    const isInside = source.finerKind === "component" || ownersOf(file, scope).includes(source);
    if (!isInside || !["call", "reference", "extend", "qualifier"].includes(role)) continue;
    const use = bind(occurrence, file, binder);
    // One at a time, so that a sure call of a base's method lists the overrides too.
    const found = candidatesFor(use, binder).flatMap((candidate) => linkOf(use, judgeFor([candidate], binder)) ?? []);
    // A class before a dot is listed through its member.
    links.push(
      ...found.filter((link) => isCaller(link) && !(role === "qualifier" && isType(link.targets[0] as Entity))),
    );
    if (found.every(({ isUnlikely }) => isUnlikely) && role === "call") outside.push(use);
  }
  for (const hit of wordsIn(source).filter(looksCalled)) {
    const targets = codeNamed(hit.word, file, binder).filter((target) => mayMean("code", hit, target));
    links.push(
      ...targets.map(
        (target): Link => ({ file, at: hit.at, role: "mention", hit, targets: [target], reason: reasonFor(hit) }),
      ),
    );
  }
  // Production code does not call into tests, although a test's class may have a method of the same name.
  const isOffered = ({ reason, targets }: Link) => !reason || isInTest(source) || !targets.every(isInTest);
  return { links: ordered(links.filter(isOffered)), outside };
}

/** The files that were not parsed, and in which one of these names may be defined. */
function mayDefine(outside: BoundUse[], binder: Binder): SourceFile[] {
  return outside
    .filter(({ values }) => values.some((value) => value.is === "unknown" && value.because !== "receiver"))
    .flatMap(({ name, file: from }) =>
      binder.project
        .filesWith(wordOf(name))
        .filter(
          (file) => file.language.family === from.language.family && hitsIn(file, name, [], binder).some(isUnparsed),
        ),
    );
}

/** What each source calls, and to some depth what that calls, with the index of the source that led there. */
function followed(sources: Entity[], mostDepth: number, binder: Binder) {
  const queue = new Map(sources.map((source, definition) => [source, { definition, depth: 1 }]));
  return Array.from(queue, ([source, { definition, depth }]) => {
    const found = linksFrom(source, binder);
    const calls = [...Map.groupBy(found.links, ({ use, hit }) => use ?? hit).values()];
    const next = calls
      .flatMap((links) => links.slice(0, MOST_POSSIBLE))
      .flatMap(({ targets }) => targets.filter(isCallable));
    for (const callee of depth < mostDepth ? next : [])
      if (!queue.has(callee) && queue.size < binder.project.budgets.followedFunctions)
        queue.set(callee, { definition, depth: depth + 1 });
    return { ...found, definition };
  });
}

export function callees(question: About<"callees">, sources: Entity[], binder: Binder): Body {
  const found = followed(sources, question.depth ?? 1, binder);
  const crowded: string[] = [];
  const all = found.flatMap(({ links, definition }) =>
    [...Map.groupBy(links, ({ use, hit }) => use ?? hit).values()].flatMap((ofUse) => {
      const possible = ofUse.filter(({ reason }) => reason);
      if (possible.length > MOST_POSSIBLE) crowded.push(`${possible[0]?.targets[0]?.name} (${possible.length})`);
      return [...ofUse.filter(({ reason }) => !reason), ...possible.slice(0, MOST_POSSIBLE)].map((link) => ({
        link,
        definition,
      }));
    }),
  );
  const { rows, counts } = page(
    all.sort((a, b) => Number(!!a.link.reason) - Number(!!b.link.reason)),
    question,
  );
  const outside = found.flatMap((each) => each.outside);
  const unparsed = [
    ...sources.filter((source) => wordsIn(source).some(isUnparsed)).map(({ file }) => file),
    ...unparsedAmong(all.map(({ link }) => link)),
    ...mayDefine(outside, binder),
  ];
  const where = unparsed.length > 0 ? "the parsed source" : "this project";
  return {
    uses: rows.map(({ link, definition }) => ({
      ...rowOf(link, new Map()),
      definition,
      target: locationOf(link.targets[0] as Entity),
      ...extrasOf(link, Number.POSITIVE_INFINITY, question.details),
    })),
    ...counts,
    notes: notesOf(
      all.length === 0 && `${question.symbol} uses nothing that ${where} defines.`,
      crowded.length > 0 &&
        `Only ${MOST_POSSIBLE} possible definitions are listed of: ${some(crowded, 20)}. The symbol question lists all.`,
      outside.length > 0 &&
        `Also calls, not defined in ${where}: ${some(
          outside.map(({ name }) => name),
          40,
        )}.`,
      ...unseenNotes(binder.project, unparsed),
    ),
  };
}
