// Puts the answer to each of the five questions together.
import type { Binder } from "../binding/binder.ts";
import { type Entity, isCallable, type Project, qualifiedName } from "../binding/project.ts";
import type { BoundUse } from "../binding/verdict.ts";
import { UNREADABLE } from "../facts/facts.ts";
import { type Answer, DEFAULT_DEPTH, DEFAULT_LIMIT, type Question, type Use } from "../question.ts";
import { counted, some } from "../wording.ts";
import { definitionOf, findDefinitions, inFile, locationOf, partsOf } from "./definitions.ts";
import { callTexts } from "./details.ts";
import { type Link, linksByName, linksFrom, linksTo, userOf } from "./links.ts";
import { isInTest, reach, type Step } from "./reach.ts";

type About<Name> = Extract<Question, { question: Name }>;
type AboutOne = Exclude<Question, About<"path">>;
type Body = Omit<Answer, "question" | "symbol" | "known" | "definitions">;

/** A call of an unknown receiver's `get` may be any of hundreds. */
const MOST_POSSIBLE_CALLEES = 3;

function page<Row>(rows: Row[], { offset = 0, limit = DEFAULT_LIMIT }: AboutOne) {
  const end = offset + limit;
  return {
    rows: rows.slice(offset, end),
    counts: { total: rows.length, ...(end < rows.length && { nextOffset: end }) },
  };
}

function rowOf({ use, targets, reason: own }: Link, asked: Entity[], reason = own): Use {
  const user = userOf(use);
  const indexes = targets.map((target) => asked.indexOf(target)).filter((index) => index >= 0);
  return {
    file: use.file.path,
    line: use.line,
    in: user ? qualifiedName(user) : null,
    kind: use.role === "call" || use.role === "mention" ? use.role : "reference",
    certainty: reason ? "possible" : "sure",
    definition: indexes[0] ?? null,
    ...(indexes.length > 1 && { candidates: indexes }),
    ...(reason && { reason }),
  };
}

function detailer(question: AboutOne, { root }: Project): (use: BoundUse) => Partial<Use> {
  if (!("details" in question && question.details)) return () => ({});
  const textOf = callTexts(root);
  return (use) => ({ inLine: userOf(use)?.line ?? null, ...textOf(use) });
}

function unseenNotes(links: Link[], project: Project): string[] {
  const searched = links
    .filter(({ use }) => use.role === "mention")
    .map(({ use: { file } }) => `${file.path} (${file.unparsed})`);
  const unreadable = project.once("unreadable", () => [
    ...project.unreadable,
    ...[...project.files.values()].filter(({ unparsed }) => unparsed === UNREADABLE).map(({ path }) => path),
  ]);
  return [
    ...(searched.length > 0 ? [`Searched as text: ${some(searched, 3)}.`] : []),
    ...(unreadable.length > 0 ? [`Could not be read, so not searched: ${some(unreadable)}.`] : []),
  ];
}

function unusedNote(symbol: string, targets: Entity[], { hierarchy }: Binder): string {
  const isSpecial = targets.some(({ name, kind }) => /^__\w+__$/.test(name) && kind !== "constructor");
  const hasOutsideBase = targets.some((target) => {
    const owner = hierarchy.ownerOf(target);
    return owner && isCallable(target) && hierarchy.ancestors(owner).some(({ is }) => is !== "instance");
  });
  const unused = `${symbol} is defined, but no use of it was found.`;
  if (isSpecial) return `${unused} Python calls it without naming it.`;
  return hasOutsideBase ? `${unused} Its type has a base outside the project, which may call it.` : unused;
}

function callers(question: AboutOne, targets: Entity[], binder: Binder): Body {
  const { links, asType, unlikely } = linksTo(targets, binder);
  const { rows, counts } = page(links, question);
  const details = detailer(question, binder.project);
  const filesOf = (uses: BoundUse[]) =>
    some(
      uses.map(({ file }) => file.path),
      3,
    );
  const notes = [
    links.length + asType.length === 0 && unusedNote(question.symbol, targets, binder),
    asType.length > 0 &&
      `Not listed: ${counted(asType.length, "use")} as a type or before a member, in ${filesOf(asType)}.`,
    unlikely.length > 0 &&
      `Not listed: ${counted(unlikely.length, "call")} of a method of that name on an unknown receiver, in ${filesOf(unlikely)}.`,
  ];
  return {
    uses: rows.map((link) => ({ ...rowOf(link, targets), ...details(link.use) })),
    ...counts,
    notes: [...notes.filter((note) => note !== false), ...unseenNotes(links, binder.project)],
  };
}

function callees(question: AboutOne, sources: Entity[], binder: Binder): Body {
  const found = sources.map((source) => linksFrom(source, binder));
  const crowded: string[] = [];
  const all = found.flatMap(({ links }, definition) =>
    [...Map.groupBy(links, ({ use }) => use)].flatMap(([use, ofUse]) => {
      const possible = ofUse.filter(({ reason }) => reason);
      if (possible.length > MOST_POSSIBLE_CALLEES) crowded.push(`${use.name} (${possible.length})`);
      return [...ofUse.filter(({ reason }) => !reason), ...possible.slice(0, MOST_POSSIBLE_CALLEES)].map((link) => ({
        link,
        definition,
      }));
    }),
  );
  const { rows, counts } = page(
    all.sort((a, b) => Number(!!a.link.reason) - Number(!!b.link.reason)),
    question,
  );
  const outside = found
    .flatMap((each) => each.outside)
    .sort((a, b) => a.line - b.line)
    .map(({ name }) => name);
  const details = detailer(question, binder.project);
  const notes = [
    all.length === 0 && `${question.symbol} uses nothing that this project defines.`,
    crowded.length > 0 &&
      `Only ${MOST_POSSIBLE_CALLEES} possible definitions are listed of: ${some(crowded, 20)}. The symbol question lists all.`,
    outside.length > 0 && `Also calls, not defined in this project: ${some(outside, 40)}.`,
  ];
  return {
    uses: rows.map(({ link, definition }) => ({
      ...rowOf(link, []),
      definition,
      target: locationOf(link.targets[0] as Entity),
      ...details(link.use),
    })),
    ...counts,
    notes: notes.filter((note) => note !== false),
  };
}

function stepRow(step: Step, asked: Entity[], reason = step.reason): Use {
  let first = step;
  while (first.next) first = first.next;
  const { definition } = rowOf(first.link, asked);
  return { ...rowOf(step.link, asked, reason), definition, target: locationOf(step.link.targets[0] as Entity) };
}

const CUT_NOTE = "The search was stopped early, because so many functions are involved: deeper callers are missing.";

function impact(question: About<"impact">, targets: Entity[], binder: Binder): Body {
  const { depth = DEFAULT_DEPTH } = question;
  const { steps, isCut, goesOn } = reach(targets, depth, binder);
  const ranked = steps.map((step) => ({ step, isTest: isInTest(step.link), path: step.link.use.file.path }));
  ranked.sort(
    (a, b) =>
      Number(!!a.step.reason) - Number(!!b.step.reason) ||
      a.step.depth - b.step.depth ||
      Number(a.isTest) - Number(b.isTest) ||
      (a.path === b.path ? a.step.link.use.line - b.step.link.use.line : a.path < b.path ? -1 : 1),
  );
  const { rows, counts } = page(ranked, question);
  const rowsOf = (tests: boolean) =>
    rows.filter(({ isTest }) => isTest === tests).map(({ step }) => ({ ...stepRow(step, targets), depth: step.depth }));
  const notes = [
    steps.length === 0 && unusedNote(question.symbol, targets, binder),
    isCut && CUT_NOTE,
    goesOn && `Callers were followed to depth ${depth}. A greater depth may find more.`,
  ];
  const links = steps.map(({ link }) => link);
  return {
    uses: rowsOf(false),
    tests: rowsOf(true),
    ...counts,
    notes: [...notes.filter((note) => note !== false), ...unseenNotes(links, binder.project)],
  };
}

function path(question: About<"path">, binder: Binder): Answer {
  const from = findDefinitions({ ...question, symbol: question.from }, binder);
  const to = findDefinitions({ symbol: question.to }, binder);
  const definitions = [...from.entities, ...to.entities];
  const known = from.entities.length > 0 && to.entities.length > 0;
  const head = {
    question: "path",
    symbol: `${question.from} -> ${question.to}`,
    known,
    definitions: definitions.map(definitionOf),
  } as const;
  if (!known) return { ...head, uses: [], total: 0, notes: [...from.notes, ...to.notes] };

  // Code in an inner function counts for the function around it, and a method's for its class.
  const startsHere = ({ link: { use } }: Step) => {
    for (let owner = userOf(use); owner; owner = use.file.ownerOf(owner.scope))
      if (from.entities.includes(owner)) return true;
    return false;
  };
  const { steps, isCut } = reach(to.entities, question.depth ?? Number.POSITIVE_INFINITY, binder, startsHere);
  const chain: Step[] = [];
  for (let step = steps.find(startsHere); step; step = step.next) chain.push(step);
  if (chain.length === 0) {
    const within = question.depth === undefined ? "" : ` within ${counted(question.depth, "step")}`;
    const notes = [`No path from ${question.from} to ${question.to} was found${within}.`, ...(isCut ? [CUT_NOTE] : [])];
    return { ...head, uses: [], total: 0, notes: [...notes, ...unseenNotes([], binder.project)] };
  }
  const uses = chain.map((step) => stepRow({ ...step, reason: step.link.reason }, definitions));
  return { ...head, uses, certainty: chain[0]?.reason ? "possible" : "sure", total: uses.length, notes: [] };
}

/** A name with no definition may still be used: it is a dependency's, was deleted, or is defined in unparsed source. */
function undefinedName(question: AboutOne, notes: string[], isDefined: boolean, binder: Binder): Answer {
  const { project } = binder;
  const name = partsOf(question.symbol).at(-1) ?? "";
  const hasNamesakes = isDefined || project.declared(name).length > 0;
  const found = linksByName(name, binder);
  const mentions = found
    .map(({ use }) => use)
    .filter(({ role, file }) => role === "mention" && file.language.family !== "any");
  const mayBeDefined =
    question.file === undefined
      ? !hasNamesakes && mentions.length > 0
      : inFile(mentions, question.file, project).length > 0;
  const links = hasNamesakes && !mayBeDefined ? [] : found;
  const shown =
    question.question === "callers" || question.question === "impact"
      ? links
      : links.filter(({ use }) => use.role === "mention");
  const { rows, counts } = page(shown, question);
  const summary = mayBeDefined
    ? [`No definition of ${question.symbol} in the parsed source. It may be in what was searched as text.`]
    : notes;
  const uses = rows.map((link) => rowOf(link, []));
  return {
    question: question.question,
    symbol: question.symbol,
    known: mayBeDefined,
    definitions: [],
    uses,
    ...counts,
    notes: [...summary, ...unseenNotes(links, binder.project)],
  };
}

export function answer(question: Question, binder: Binder): Answer {
  if (question.question === "path") return path(question, binder);
  const found = aboutOne(question, binder);
  const { offset = 0 } = question;
  if (found.total > 0 && offset >= found.total)
    found.notes.push(`There are only ${found.total}, so none from ${offset} on.`);
  return found;
}

function aboutOne(question: AboutOne, binder: Binder): Answer {
  const { entities, notes, isDefined } = findDefinitions(question, binder);
  const head = {
    question: question.question,
    symbol: question.symbol,
    known: entities.length > 0,
    definitions: entities.map(definitionOf),
  };
  if (!head.known) return undefinedName(question, notes, isDefined, binder);
  switch (question.question) {
    case "symbol": {
      const { rows, counts } = page(head.definitions, question);
      return { ...head, definitions: rows, uses: [], ...counts, notes: unseenNotes([], binder.project) };
    }
    case "callers":
      return { ...head, ...callers(question, entities, binder) };
    case "callees":
      return { ...head, ...callees(question, entities, binder) };
    case "impact":
      return { ...head, ...impact(question, entities, binder) };
  }
}
