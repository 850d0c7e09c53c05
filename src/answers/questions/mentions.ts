// Hits outside parsed code: in comments, strings, templates, config files, and text that was not parsed.
// Nothing there is bound, so such a hit is either prose, or a possible use of every definition that it could name.
import { type Entity, holderOf, isCallable, isTopLevel, isVariable, mayAccess } from "../binding/entity.ts";
import { isDistinctive } from "../binding/ruling.ts";
import type { RegionKind } from "../facts/facts.ts";
import { TEXT } from "../languages/table.ts";
import type { Hit } from "./hits.ts";

/** How a word stands in its text. */
export type Form =
  /** In a sentence, a path or a longer name. */
  | "prose"
  /** By itself, or at the end of a dotted name. */
  | "name"
  /** By itself in a string, but an ordinary word such as "get", with nothing to say that it names code. */
  | "word"
  /** Before a dot, as the class in `pkg.Oven.bake`. */
  | "qualifier"
  /** As a field in `{name}` or `%(name)s`, or as the key of a mapping. */
  | "field"
  /** In what may be code. */
  | "code";

const REACH = 200;
/** What may stand in a string before and after a name: `-`, `pkg.mod:`, `App\Models\`; `.member`, `?`. */
const QUALIFIERS = /^[-+&:]?(?:\.|[\w$./@\\-]+(?:\.|::?|#|@|\\|->))?$/;
const MEMBERS = /^(?:(?:\.|::|#|@)[A-Za-z_$][\w$]*)*[?!=]?$/;
/** Words before a string that say that it names code. */
const LOOKS_UP =
  /attr|patch|spy|stub|mock|method|handler|action|callback|call|send|invoke|dispatch|task|view|func|hook|listen|route|class|bind|\$this|self\b|globals|locals/i;
/** What stands before a string that is a key or a caption: `headers[`, `title:`, `label=`. */
const KEY_OR_CAPTION = /(?:[\w)\]]\[|(?:title|label|message|text|placeholder|description|\bid)["']?\s*[:=]\s*)["']$/i;
const FILE_EXTENSION =
  /^\.(?:py|[cm]?[jt]sx?|json|ya?ml|toml|html?|css|txt|md|rst|go|rs|java|class|xml|png|svg|log|sh|[ch])\b/;

/** What else the string around a hit holds. A file of data is one region, so there the quotes tell. */
function stringAround({ file, at, word, region }: Hit, before: string, after: string): [before: string, after: string] {
  if (file.language === TEXT || !region)
    return [/"([^"]*)$/.exec(before)?.[1] ?? " ", /^([^"]*)"/.exec(after)?.[1] ?? " "];
  const [start, end] = [Math.max(region.start, at - REACH), Math.min(region.end, at + word.length + REACH)];
  // Some grammars count the quotes to a string's content.
  const isQuoted = /^\w?["'`]/.test(file.text.slice(start, at)) && /["'`]$/.test(file.text.slice(at, end));
  const [opening, closing] = isQuoted ? [/^\w?["'`]+/, /["'`]+$/] : [/^/, /$/];
  return [file.text.slice(start, at).replace(opening, ""), file.text.slice(at + word.length, end).replace(closing, "")];
}

function formInString(hit: Hit, lineBefore: string, lineAfter: string): Form {
  const [before, after] = stringAround(hit, lineBefore, lineAfter);
  if (/\{\{[^}]*$|\{%[^%]*$/.test(before) && /^[^{]*[}%]\}/.test(after))
    return /[.|]\s*$/.test(before) ? "word" : "field";
  if (/(?:\{[\w.]*|%\()$/.test(before) && /^[\w.]*[})!:[]/.test(after)) return "field";
  if (!QUALIFIERS.test(before) || !MEMBERS.test(after) || FILE_EXTENSION.test(after)) return "prose";
  if (/\w/.test(after)) return "qualifier";
  if (before !== "") return "name";
  if (/^["']\s*:(?!:)/.test(lineAfter) && !/\?|\bcase\b/.test(lineBefore)) return "field";
  const isOrdinary = (KEY_OR_CAPTION.test(lineBefore) ? /^\p{L}\p{Ll}*$/u : /^\p{Ll}+$|^.$/u).test(hit.word);
  return isOrdinary && !LOOKS_UP.test(lineBefore) ? "word" : "name";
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

export function formOf(hit: Hit): Form {
  const {
    file: { text },
    at,
    word,
    region,
  } = hit;
  if (!region || region.kind === "comment") return "prose";
  const before = /[^\r\n]*$/.exec(text.slice(Math.max(0, at - REACH), at))?.[0] ?? "";
  const after = /^[^\r\n]*/.exec(text.slice(at + word.length, at + word.length + REACH))?.[0] ?? "";
  if (/\p{L}$/u.test(before) || /^\p{L}/u.test(after)) return "prose";
  if (region.kind === "string") return formInString(hit, before, after);
  return region.kind === "config" ? formInConfig(before, after) : "code";
}

export const isData = (entity: Entity) => isVariable(entity) || entity.kind === "property";

/** Whether a word of this form, in this file, could name the target. */
export function mayMean(form: Form, { file, word, region }: Hit, target: Entity): boolean {
  const { family } = file.language;
  if (family !== TEXT.family && family !== target.file.language.family && !isDistinctive(word)) return false;
  if (form === "code") return region?.kind === "macro" || region?.kind === "template" || mayAccess(file, target);
  // Nothing looks up by its name what is local to a function.
  const owner = target.file.ownerOf(target.scope);
  if (owner && !isTopLevel(target) && !holderOf(target)) return false;
  if (form === "qualifier") return !isCallable(target);
  return form !== "field" || isData(target);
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
