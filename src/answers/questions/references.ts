// Gives every hit of a definition's names its verdict. All questions about uses are built on this one search.
// Only a proof removes a hit: that it is prose, or that it is bound to something else.
import type { Binder } from "../binding/binder.ts";
import { overrides } from "../binding/dispatch.ts";
import { type Entity, holderOf, isVariable } from "../binding/entity.ts";
import { type Judge, judgeFor } from "../binding/judge.ts";
import type { BoundUse, Doubt } from "../binding/ruling.ts";
import { wordOf } from "../binding/source-file.ts";
import { isDeclared } from "../binding/values.ts";
import type { Role } from "../facts/facts.ts";
import { namesOf, type SearchedName } from "./aliases.ts";
import { type Hit, hitsIn, type Place } from "./hits.ts";
import { formOf, isData, mayMean, reasonFor } from "./mentions.ts";

const REASONS: Record<Doubt, string> = {
  receiver: "unknown receiver",
  unlikely: "unknown receiver",
  import: "import not resolved",
  undeclared: "no import",
  dispatch: "through an interface or base class",
  several: "one of several",
  stored: "through a variable",
  wrapper: "through a wrapper",
  name: "by name",
  string: "in a string",
  template: "in a template",
  conflict: "beside a merge conflict",
  "other language": "from another language",
};

/** One hit that is, or may be, a use of some of the targets. */
export interface Link extends Place {
  /** "mention" is a hit outside parsed code; "declaration" another declaration of the same thing. */
  role: Role | "mention" | "override" | "declaration";
  /** The one that it surely is, or each that it may be. */
  targets: Entity[];
  /** Why it is only possible. */
  reason?: string;
  /** An ordinary word in a string, or a method of an unknown receiver that is named like a plain function. */
  isUnlikely?: boolean;
  use?: BoundUse;
  hit?: Hit;
}

export interface References {
  links: Link[];
  /** The hits of the targets' own names that a proof has removed. */
  comments: Hit[];
  elsewhere: Hit[];
  /** How many hits were weighed, as a measure of the work done. */
  weighed: number;
}

export interface SearchOptions {
  /** Also relates the other declarations of the name to the targets, which can take a search of their families. */
  declarations?: boolean;
  /** One more word whose every hit must be explained: the name as it was asked. */
  word?: string;
}

export function linkOf(use: BoundUse, judge: Judge): Link | undefined {
  const { targets, doubt } = judge(use) ?? {};
  const { file, at, scope, role } = use;
  return (
    targets && {
      file,
      at,
      scope,
      role,
      use,
      targets,
      reason: doubt && REASONS[doubt],
      isUnlikely: doubt === "unlikely",
    }
  );
}

/** How another declaration of their name is related to the targets, if it is. */
function declarationLink(entity: Entity, targets: Entity[], binder: Binder): Link | undefined {
  const { hierarchy } = binder;
  const { file, at, scope } = entity;
  const same = targets.find((target) => hierarchy.isSame(entity, target));
  if (same) return { file, at, scope, role: isVariable(entity) ? "write" : "declaration", targets: [same] };
  const own = hierarchy.ownerOf(entity);
  if (!holderOf(entity) || entity.kind === "constructor") return undefined;
  const related = targets.filter((target) => overrides(entity, target, binder) || overrides(target, entity, binder));
  const inherited = related.find((target) => {
    const theirs = hierarchy.ownerOf(target);
    return own && theirs && (hierarchy.descendsFrom(own, theirs) || hierarchy.descendsFrom(theirs, own));
  });
  if (inherited) return { file, at, scope, role: "override", targets: [inherited] };
  if (related.length > 0) return { file, at, scope, role: "override", targets: related, reason: REASONS.dispatch };
  const kin =
    own && hierarchy.hasUnknownBase(own)
      ? targets.filter((target) => holderOf(target) && target.file.language.family === file.language.family)
      : [];
  return kin.length > 0 ? { file, at, scope, role: "override", targets: kin, reason: REASONS.name } : undefined;
}

/** The declarations whose uses count as uses of a target, each with that target. The targets stand for themselves. */
function standInsOf(targets: Entity[]): Map<Entity, Entity> {
  const standIns = new Map(targets.map((target) => [target, target]));
  for (const file of new Set(targets.map((target) => target.file))) {
    for (const entity of file.entities) {
      const target =
        entity.standsFor === undefined ? undefined : standIns.get(file.entities[entity.standsFor] as Entity);
      if (target) standIns.set(entity, target);
    }
  }
  return standIns;
}

export function references(asked: Entity[], binder: Binder, options: SearchOptions = {}): References {
  const standIns = standInsOf(asked);
  const targets = [...standIns.keys()];
  const judge = judgeFor(targets, binder);
  const found: References = { links: [], comments: [], elsewhere: [], weighed: 0 };
  const meant = new Map<string, Entity[]>();

  function mentionLink(hit: Hit, { isOwn, name }: SearchedName): Link | "prose" | undefined {
    const form = formOf(hit);
    if (form === "prose") return form;
    // An alias means the target only in code.
    if (!isOwn && (form !== "code" || name === "default")) return undefined;
    const key = `${form} ${hit.region?.kind} ${hit.word} ${form === "code" ? hit.file.id : hit.file.language.family}`;
    const some = meant.get(key) ?? targets.filter((target) => mayMean(form, hit, target));
    meant.set(key, some);
    if (some.length === 0 && targets.length > 0) return form === "code" ? undefined : "prose";
    const isUnlikely = form === "word" && !some.some(isData);
    return { file: hit.file, at: hit.at, role: "mention", hit, targets: some, reason: reasonFor(hit), isUnlikely };
  }

  /** With no definition to weigh it against, whatever is not bound in the project may be the name that was asked. */
  function byName(use: BoundUse): Link | undefined {
    const { file, at, scope, role, values } = use;
    return values.some(isDeclared) ? undefined : { file, at, scope, role, use, targets: [], reason: REASONS.name };
  }

  function explain(hit: Hit, searched: SearchedName): void {
    const mention = hit.region && mentionLink(hit, searched);
    const links = hit.uses.map((use) => (targets.length > 0 ? linkOf(use, judge) : byName(use)));
    const definition = hit.declarations.find((entity) => standIns.get(entity) === entity);
    for (const entity of options.declarations && !definition ? hit.declarations : [])
      links.push(declarationLink(entity, targets, binder));
    if (mention !== "prose") links.push(mention);
    // Where a field is first assigned is its definition, and no use of it.
    const kept = links.filter((link): link is Link => link !== undefined && !(definition && link.role === "write"));
    found.links.push(...kept);
    if (kept.length === 0 && !definition && searched.isOwn)
      found[mention === "prose" ? "comments" : "elsewhere"].push(hit);
  }

  const names = namesOf(targets, binder);
  const { word } = options;
  if (word && !names.some(({ name, isOwn }) => isOwn && wordOf(name) === word))
    names.push({ name: word, spellings: [], files: new Set(binder.project.filesWith(word)), isOwn: true });
  for (const searched of names) {
    for (const file of searched.files) {
      const hits = hitsIn(file, searched.name, searched.spellings, binder);
      found.weighed += hits.length;
      for (const hit of hits) explain(hit, searched);
    }
  }
  if (targets.length > asked.length)
    for (const link of found.links) link.targets = [...new Set(link.targets.map((each) => standIns.get(each) ?? each))];
  return found;
}

export const byPosition = (a: Place, b: Place) =>
  a.file === b.file ? a.at - b.at : a.file.path < b.file.path ? -1 : 1;

export const lineKeyOf = ({ file, at }: Place) => `${file.id} ${file.lineAt(at)}`;

/** Sure ones first, and mentions last; then by file and line. A line is listed once for what it uses. */
export function ordered(links: Link[]): Link[] {
  const rank = ({ reason, role }: Link) => (!reason ? 0 : role === "mention" ? 2 : 1);
  const lineOf = ({ file, at }: Link) => file.lineAt(at);
  const seen = new Set<string>();
  return links
    .toSorted(
      (a, b) =>
        rank(a) - rank(b) ||
        (a.file === b.file ? lineOf(a) - lineOf(b) : byPosition(a, b)) ||
        Number(b.role === "call") - Number(a.role === "call") ||
        a.at - b.at,
    )
    .filter((link) => {
      const [target] = link.targets;
      const line = lineKeyOf(link);
      const key =
        link.role === "mention" && link.targets.length !== 1 ? line : `${line} ${target?.file.id} ${target?.index}`;
      return !seen.has(key) && seen.add(key).add(line);
    });
}

/** Whether `callers` lists a link. An import only gives a name, and a class in an annotation runs nothing. */
export function isCaller({ role, reason, targets, isUnlikely }: Link): boolean {
  if (isUnlikely || role === "import" || role === "repeat" || role === "override" || role === "declaration")
    return false;
  if (role === "write") return targets.some((target) => !reason || isData(target));
  // Naming an interface or an alias is all that can be done with one.
  return role !== "type" || targets.length === 0 || targets.some(({ kind }) => kind !== "class");
}
