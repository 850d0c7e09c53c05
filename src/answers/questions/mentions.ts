// Hits outside parsed code: in comments, strings, templates, config files, and text that was not parsed.
// Nothing there is bound, so such a hit is either prose, or a possible use of every definition that it could name.
import { type Entity, holderOf, isCallable, isTopLevel, isType, isVariable } from "../binding/entity.ts";
import { isDistinctive, mayAccess } from "../binding/ruling.ts";
import type { RegionKind } from "../facts/facts.ts";
import { TEXT } from "../languages/table.ts";
import type { Hit } from "./hits.ts";

/** How a word stands in its text. */
export type Form =
  /** In a sentence, a path or a longer name. */
  | "prose"
  /** By itself, or at the end of a dotted name. */
  | "name"
  /** Before a dot, as the class in `pkg.Oven.bake`. */
  | "qualifier"
  /** As a field in `{name}` or `%(name)s`, or as the key of a mapping. */
  | "field"
  /** In what may be code. */
  | "code";

const REACH = 200;
const QUALIFIERS = String.raw`(?:\.|[\w$./@\\-]+(?:\.|::?|#|@|\\|->))?`;
const MEMBERS = String.raw`(?:(?:\.|::|#|@)[A-Za-z_$][\w$]*)*`;
const STARTS_STRING = new RegExp(String.raw`["'\x60][-+&:]?${QUALIFIERS}$`);
const ENDS_STRING = new RegExp(String.raw`^${MEMBERS}[?!=]?\\?["'\x60]`);
const FILE_EXTENSION =
  /^\.(?:py|[cm]?[jt]sx?|json|ya?ml|toml|html?|css|txt|md|rst|go|rs|java|class|xml|png|svg|log|sh|[ch])\b/;

function formInString(before: string, after: string): Form {
  if (/\{\{[^}]*$|\{%[^%]*$/.test(before) && /^[^{]*[}%]\}/.test(after)) return "code";
  if (/(?:\{[\w.]*|%\()$/.test(before) && /^[\w.]*[})!:[]/.test(after)) return "field";
  if (!STARTS_STRING.test(before) || !ENDS_STRING.test(after) || FILE_EXTENSION.test(after)) return "prose";
  return /^(?:\.|::|#|@)\w/.test(after)
    ? "qualifier"
    : /^["']\s*:/.test(after) && /["']$/.test(before)
      ? "field"
      : "name";
}

function formInConfig(before: string, after: string): Form {
  const isInPath = /[/-]$/.test(before) || /^[/-]/.test(after) || FILE_EXTENSION.test(after);
  const isInSentence =
    /\p{L}+,? \p{L}+,? $/u.test(before) &&
    /^[,.]?(?: \p{L}|$)/u.test(after) &&
    !/\b(?:import|from|run|exec)\b/.test(before);
  if (isInPath || isInSentence) return "prose";
  return /^\.\w/.test(after) ? "qualifier" : /^\s*(?:- )?$/.test(before) && /^\s*[:=]/.test(after) ? "field" : "name";
}

export function formOf({ file: { text }, at, word, region }: Hit): Form {
  if (!region || region.kind === "comment") return "prose";
  const before = /[^\r\n]*$/.exec(text.slice(Math.max(0, at - REACH), at))?.[0] ?? "";
  const after = /^[^\r\n]*/.exec(text.slice(at + word.length, at + word.length + REACH))?.[0] ?? "";
  if (/\p{L}$/u.test(before) || /^\p{L}/u.test(after)) return "prose";
  if (region.kind === "string") return formInString(before, after);
  return region.kind === "config" ? formInConfig(before, after) : "code";
}

/** Whether a word of this form, in this file, could name the target. */
export function mayMean(form: Form, { file, word, region }: Hit, target: Entity): boolean {
  const { family } = file.language;
  if (family !== TEXT.family && family !== target.file.language.family && !isDistinctive(word)) return false;
  if (form === "code") return region?.kind === "macro" || region?.kind === "template" || mayAccess(file, target);
  // Nothing looks up by its name what is local to a function.
  const owner = target.file.ownerOf(target.scope);
  if (owner && !isTopLevel(target) && !holderOf(target)) return false;
  if (form === "qualifier") return isType(target) || isVariable(target) || !isCallable(target);
  return form === "name" || isVariable(target) || target.kind === "property";
}

const REASONS: Record<RegionKind, string | undefined> = {
  comment: "a comment or prose",
  string: "in a string",
  config: "in a config file",
  macro: "in a macro",
  template: "not parsed: a template",
  unexplained: "not understood",
  broken: undefined,
  unparsed: undefined,
};

/** Whether the hit is in code that was not parsed. */
export const isUnparsed = ({ region }: Hit) => region?.kind === "broken" || region?.kind === "unparsed";

export function reasonFor({ file, region }: Hit): string {
  const kind = region?.kind === "string" && file.language === TEXT ? "config" : region?.kind;
  return (kind && REASONS[kind]) ?? `not parsed: ${file.unparsed}`;
}
