// Makes of a file the code that a grammar can parse: without directives, and without the macros that are no
// expressions. Nothing is expanded, since the facts of a file depend on its own text alone. The words that are taken
// out here are still accounted for, by hidden-words.ts.
import { isUpperCase } from "../shared/words.ts";
import { hideAfterParameters, hideAnnotations, looksLikeMacro, withoutKnownAnnotations } from "./annotations.ts";
import { unparsedBranches } from "./conditionals.ts";
import { Draft, STAND_IN } from "./draft.ts";
import { C_KEYWORDS, CPP_KEYWORDS, looksLikeCpp, STATEMENT_WORDS, scan, TAG_WORDS, TYPE_WORDS } from "./tokens.ts";

/** A header is parsed with the grammar of C++, and may be in either language. */
export type Dialect = "c" | "cpp" | "header";

/** What a pair of brackets holds. */
interface Context {
  holds: "declarations" | "statements" | "enumerators" | "values" | "parameters";
  /** Of a class, a struct or an enum. It is empty if that has no name. */
  className?: string;
}

/** The body of such a macro holds tests, as a namespace would. */
export const IS_SUITE = /^(?:DOCTEST_)?TEST_SUITE$/;
const STARTS_DECLARATION = /^(?:|\}|namespace|template|typedef|using|extern|public|private|protected|signals)$/;
/** The grammars have rules for these that take less than compilers do. */
const READ_BY_GRAMMAR = /^(?:offsetof|_*alignof_*)$/;
const LONGEST_HEAD = 1000;
const isTypeWord = (text: string) => TYPE_WORDS.has(text) || TAG_WORDS.has(text) || text === "const";

/** Whether a macro that is no type starts here. */
function isLoneMacro(draft: Draft, at: number): boolean {
  const next = draft.text(at + 1);
  if (!isUpperCase(draft.text(at))) return false;
  return next === "(" || STARTS_DECLARATION.test(next) || (isUpperCase(next) && !!draft.token(at + 1)?.startsLine);
}

/** A macro's call where a declaration should start. Returns the index after it, or the same index. */
function declarationMacro(draft: Draft, start: number, { className }: Context): number {
  let at = start;
  while (/^(?:static|extern|const|inline)$/.test(draft.text(at))) at++;
  const [word, end] = [draft.text(at), draft.afterCall(at)];
  if (!draft.isName(at) || word === className || /^(?:decltype|_*typeof_*|signals|Q_SIGNALS)$/.test(word)) return start;
  const next = draft.text(end);
  const isCall = end > at + 1;
  // `Handler (*table)[2]` and `Handler (f)(int)` are declarations.
  if (isCall ? /^[([]$/.test(next) && !isUpperCase(word) : !looksLikeMacro(word)) return start;
  const isOwnLine = draft.token(end)?.startsLine && draft.isWord(end);
  const isBeforeType = isTypeWord(next) || next === "static";
  if (isCall && next === "{") draft.replace(start, end, `int ${STAND_IN}()`);
  else if (isCall && (next === "=" || next === "[")) draft.replace(start, end, `int ${STAND_IN}`);
  else if (next === ";") {
    draft.hide(start, end + 1);
    return end + 1;
  } else if (
    STARTS_DECLARATION.test(next) ||
    (isOwnLine && (isLoneMacro(draft, end) || (isBeforeType && at === start)))
  )
    draft.hide(start, end);
  else if (isCall && isOwnLine && !looksLikeMacro(word)) draft.hide(start, end);
  else return start;
  return end;
}

/** A macro that is a statement with no semicolon, or the head of a loop. Returns the index after it, or the same. */
function statementMacro(draft: Draft, at: number): number {
  const isStatic = draft.text(at) === "static";
  const name = isStatic ? at + 1 : at;
  const isMacroCall = isUpperCase(draft.text(name)) && draft.text(name + 1) === "(";
  if (isMacroCall && (isStatic || /^(?:DECLARE|DEFINE)_/.test(draft.text(at))))
    return declarationMacro(draft, at, { holds: "statements" });
  if (!draft.isName(at) || /^(?:decltype|_*typeof_*)$/.test(draft.text(at))) return at;
  const end = draft.afterCall(at);
  const next = draft.text(end);
  const isOwnLine = draft.token(end)?.startsLine;
  const isBeforeStatement =
    next === "}" || STATEMENT_WORDS.has(next) || ((isOwnLine || !looksLikeMacro(draft.text(at))) && draft.isWord(end));
  if (end === at + 1) {
    if (!looksLikeMacro(draft.text(at)) || !(isBeforeStatement || next === "{")) return at;
    draft.hide(at, end);
    return end;
  }
  if (next !== "{" && !isBeforeStatement && !(isOwnLine && /^(?:\*|\+|-)$/.test(next) && /each/i.test(draft.text(at))))
    return at;
  hideOddArguments(draft, at + 1);
  rewrite(draft, at + 2, end - 1, { holds: "values" });
  // As the condition of an `if`, its arguments are still parsed, and an `else` after its body still has its place.
  if ((next === "{" || !draft.endStatement(end - 1)) && end > at + 3) draft.replace(at, at + 1, "if");
  else if (end === at + 3) draft.hide(at, end);
  return end;
}

/** Puts a number in the place of each argument that is no expression, such as the type in `va_arg(list, int)`. */
function hideOddArguments(draft: Draft, open: number): void {
  const close = draft.after(open) - 1;
  for (let [from, at] = [open + 1, open + 1]; at <= close && close > open + 1; at = draft.after(at)) {
    if (draft.text(at) === "<") at = Math.max(at, draft.afterAngles(at) - 1);
    if (at < close && draft.text(at) !== ",") continue;
    const [first, last] = [draft.text(from), draft.text(at - 1)];
    const isConversion = draft.isCpp && /^[({]$/.test(draft.text(from + 1));
    const isDeclaration = draft.isName(from) && draft.isName(from + 1);
    const isOdd =
      (isTypeWord(first) && !isConversion && (first !== "class" || draft.isCpp)) ||
      (at > from && /^(?:[*&<>;=|]|[<>=!]=)$/.test(last)) ||
      STATEMENT_WORDS.has(first) ||
      (draft.isCpp && /^(?:decltype|typename|throw)$/.test(first) && last === ")") ||
      isDeclaration;
    if (isOdd) draft.replace(from, at, "0");
    // An argument may be empty.
    else if (at === from && from > open + 1) draft.hide(at - 1, at);
    else if (at === from) draft.hide(at, at + 1);
    from = at + 1;
  }
}

/** A macro that stands for several items of a list, with their commas. Returns the index after it, or the same. */
function itemMacro(draft: Draft, at: number, isEnumerator: boolean): number {
  if (!draft.isName(at)) return at;
  const end = draft.afterCall(at);
  const next = draft.text(end);
  const isBeforeItem = draft.token(end)?.startsLine && (draft.isWord(end) || /^[{.["]/.test(next));
  if (isEnumerator && end === at + 1 && draft.isName(end) && !isBeforeItem) {
    draft.hide(end, draft.afterCall(end));
    return draft.afterCall(end);
  }
  if (!(isBeforeItem && looksLikeMacro(draft.text(at))) && !(isEnumerator && end > at + 1)) return at;
  draft.hide(at, next === "," ? end + 1 : end);
  return next === "," ? end + 1 : end;
}

/** What the brace at `open` holds, given the tokens of its statement from `start` on. */
function contextOf(draft: Draft, start: number, open: number, outer: Context): Context {
  if (open - start > LONGEST_HEAD) return { holds: draft.isName(open - 1) ? "values" : "statements" };
  let type: Context | undefined;
  let [isValue, hasParameters, hasBases] = [false, false, false];
  for (let at = start; at < open; at = Math.max(draft.after(at), draft.afterAngles(at))) {
    const text = draft.text(at);
    if ((text === "namespace" && draft.isCpp) || IS_SUITE.test(text)) return { holds: "declarations" };
    if (TAG_WORDS.has(text) && !draft.isName(at))
      type ??= { holds: text === "enum" ? "enumerators" : "declarations", className: "" };
    else if (
      text === "(" &&
      !(type && (hasBases || (draft.isWord(draft.after(at)) && isUpperCase(draft.text(at - 1)))))
    )
      [type, hasParameters] = [undefined, true];
    else if (text === "return" || (text === "=" && draft.text(at - 1) !== "operator"))
      [type, isValue] = [undefined, true];
    else if (text === ":") hasBases = true;
    else if (type && !hasBases && draft.isName(at) && text !== "final") type.className = text;
  }
  if (type && !hasParameters) return type;
  if (draft.text(open - 2) === "extern") return { holds: "declarations" };
  const before = draft.text(open - 1);
  if (before !== "=" && before !== ",")
    for (let at = open + 1; at < draft.after(open); at++) if (draft.text(at) === ";") return { holds: "statements" };
  const isBody = outer.holds === "declarations" ? hasParameters : outer.holds === "statements";
  const isInitializer =
    isValue || (draft.isName(open - 1) && /^[,{;]$/.test(draft.text(draft.after(open))) && open > start);
  return { holds: isBody && !isInitializer ? "statements" : "values" };
}

/** What a macro at the start of a declaration, a statement or an item takes up. */
function afterLeadingMacro(draft: Draft, at: number, context: Context): number {
  const { holds } = context;
  if (holds === "declarations") return declarationMacro(draft, at, context);
  if (holds === "statements") return statementMacro(draft, at);
  return holds === "parameters" ? at : itemMacro(draft, at, holds === "enumerators");
}

function rewrite(draft: Draft, from: number, to: number, context: Context): void {
  const { holds } = context;
  const isList = holds !== "declarations" && holds !== "statements";
  let start = from;
  // What follows `=`, or the `:` of a constructor, is made of expressions.
  let isExpression = false;
  const startAt = (at: number) => {
    [start, isExpression] = [at, false];
    return at;
  };

  function brackets(at: number): number {
    const end = draft.after(at);
    const isHead = !isExpression && (holds === "declarations" || holds === "parameters");
    const isPrototype = !isExpression && at > start + 1 && /^(?:extern|void|int|char|static)$/.test(draft.text(start));
    const isDeclared =
      isPrototype ||
      (draft.isCpp && draft.text(start) === "using") ||
      (draft.text(at + 1) === "*" && draft.text(end) === "(");
    if (!isHead && !isDeclared && draft.isName(at - 1) && !/^(?:_*typeof_*|decltype)$/.test(draft.text(at - 1)))
      hideOddArguments(draft, at);
    rewrite(draft, at + 1, end - 1, { holds: isHead ? "parameters" : "values" });
    if (holds === "statements" && /^(?:if|for|while|switch)$/.test(draft.text(at - 1))) return startAt(end);
    return isHead ? hideAfterParameters(draft, end) : end;
  }

  function step(at: number): number {
    const text = draft.text(at);
    if (at === start) {
      const end = afterLeadingMacro(draft, at, context);
      if (end > at) return (holds === "declarations" ? /^[{=[]$/ : /^=$/).test(draft.text(end)) ? end : startAt(end);
    }
    if (text === "(") return brackets(at);
    if (text === "[" && holds === "declarations" && !isExpression) {
      rewrite(draft, at + 1, draft.after(at) - 1, { holds: "values" });
      return hideAfterParameters(draft, draft.after(at));
    }
    if (text === "{") {
      const inner = contextOf(draft, start, at, context);
      rewrite(draft, at + 1, draft.after(at) - 1, inner);
      const goesOn = isList || inner.holds === "values" || inner.className !== undefined;
      return goesOn ? draft.after(at) : startAt(draft.after(at));
    }
    if (text === ";" || (text === "," && isList) || text === "else" || text === "do") return startAt(at + 1);
    if (text === "template" && draft.isCpp) return startAt(draft.afterAngles(at + 1));
    if (text === "operator" && draft.isCpp) return draft.isWord(at + 1) ? at + 1 : at + 2;
    if (text === "..." && draft.text(start) === "case") draft.write(draft.token(at)?.start ?? 0, " - ");
    if (text === ":" && /^(?:signals|Q_SIGNALS)$/.test(draft.text(start))) draft.replace(start, at, "public");
    if (text === ":" && !isList && (at <= start + 1 || draft.text(start) === "case")) return startAt(at + 1);
    isExpression ||= text === "=" || text === "return" || (text === ":" && draft.text(at - 1) === ")");
    const isInFunction = isExpression || (holds !== "declarations" && holds !== "parameters");
    return draft.isWord(at) ? hideAnnotations(draft, at, isInFunction, context.className) : at + 1;
  }

  for (let at = from; at < to; ) at = step(at);
}

export function plainCode(text: string, dialect: Dialect): string {
  const scanned = scan(text);
  const draft = new Draft(text, dialect === "cpp" || (dialect === "header" && looksLikeCpp(scanned.code)));
  const unparsed = unparsedBranches(scanned);
  for (const { tokens } of scanned.directives) for (const token of tokens) draft.blank(token);
  for (const token of unparsed) draft.blank(token);
  const parsed = scanned.code.filter((token) => !unparsed.has(token));
  for (const offset of scanned.continuations) draft.write(offset, " ");
  const isReserved = (word: string) =>
    READ_BY_GRAMMAR.test(word) ||
    (dialect === "header" && !draft.isCpp && CPP_KEYWORDS.has(word) && !C_KEYWORDS.has(word) && word !== "noexcept");
  // With a capital, a word is a name like any other: `new` in a header of C, say.
  const capitalised = (word: string) => word.replace(/[a-z]/, (letter) => letter.toUpperCase());
  for (const { kind, text: word, start } of parsed)
    if (kind === "word" && isReserved(word)) draft.write(start, capitalised(word));
  draft.focus(parsed);
  const code = withoutKnownAnnotations(draft);
  draft.focus(code);
  rewrite(draft, 0, code.length, { holds: "declarations" });
  return draft.toString();
}
