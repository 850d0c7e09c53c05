// Hides the macros that decorate a declaration, such as `API` and `__init` in `API int __init setup(void)`.
// A declaration has room for one type and one name, so any further word is a macro. Its spelling tells which.
import { isUpperCase, wordSet } from "../shared/words.ts";
import type { Draft } from "./draft.ts";
import { SPECIFIER_WORDS, TAG_WORDS, type Token, TYPE_WORDS } from "./tokens.ts";

/** Of compilers, the Linux kernel and Qt. Their spelling alone would not give them away. */
const ALONE =
  wordSet(`__extension__ __inline __inline__ __restrict __restrict__ __volatile__ __const __signed__ __thread
  __cdecl __stdcall __fastcall __forceinline __always_inline __always_unused __maybe_unused __cold __exit __force __init
  __initconst __initdata __iomem __must_check __noreturn __packed __percpu __rcu __read_mostly __ro_after_init __sched
  __user __weak __cacheline_aligned ____cacheline_aligned ____cacheline_aligned_in_smp __randomize_layout asmlinkage
  noinline noinline_for_stack noinstr notrace _Nonnull _Nullable Q_EMIT Q_SLOTS`);
const WITH_ARGUMENTS = wordSet(`__attribute__ __attribute __declspec _Alignas alignas _Pragma __pragma __acquires
  __releases __must_hold __aligned __printf __scanf __section __alloc_size __free`);
const ASSEMBLY = wordSet("asm __asm __asm__ asm_volatile_goto asm_inline");
const TYPE_OF = wordSet("typeof __typeof __typeof__ _Atomic");
/** What may follow a function's parameters. */
const AFTER_PARAMETERS = wordSet("const volatile noexcept throw override final try requires");

/** No search for macros goes further, so that broken code takes no quadratic time. */
const MOST_IN_A_ROW = 40;

export const looksLikeMacro = (word: string) => isUpperCase(word) || /^__[a-z]|^_[A-Z]\w*_$/.test(word);

/** The index after an annotation that starts here, or the same index. */
function afterKnown(draft: Draft, at: number): number {
  const text = draft.text(at);
  if (text === "[" && draft.text(at + 1) === "[" && draft.text(draft.after(at + 1)) === "]") return draft.after(at);
  // The grammar of C++ fails on `new Node*[n]`, and on a parameter such as `void* = 0`.
  if (text === "*" && draft.isCpp && /^[[=]$/.test(draft.text(at + 1)) && draft.text(at - 1) !== "operator")
    return at + 1;
  // Without its arrow, `oven->*method` is a product, which the grammar knows.
  if (text === "->" && draft.text(at + 1) === "*") return at + 1;
  if (!draft.isWord(at)) return at;
  // What stands before the star in `int (WINAPI *handler)(int)` and in `int (Oven::*method)(int)`.
  if (draft.text(at + 1) === "::" && draft.text(at + 2) === "*") return at + 2;
  const isConvention = () => draft.text(at + 1) === "*" && draft.isName(at + 2) && draft.text(at + 4) === "(";
  if (draft.text(at - 1) === "(" && draft.text(at + 3) === ")" && isConvention() && looksLikeMacro(text)) return at + 1;
  if (ALONE.has(text)) return at + 1;
  if (WITH_ARGUMENTS.has(text)) return draft.afterCall(at);
  if (ASSEMBLY.has(text)) {
    let last = at;
    while (draft.isWord(last + 1)) last++;
    return draft.text(last + 1) === "(" ? draft.afterCall(last) : at;
  }
  const isOfQt =
    (text === "emit" && draft.isWord(at + 1)) || (text === "slots" && /^p(?:ublic|r\w+)$/.test(draft.text(at - 1)));
  if (isOfQt && draft.isCpp) return at + 1;
  // A macro beside a string stands for another piece of it.
  const isString = (index: number) => draft.token(index)?.kind === "string" && draft.text(index).endsWith('"');
  let next = at;
  while (draft.isName(next) && next < at + MOST_IN_A_ROW) next = draft.afterCall(next);
  const followsString = isString(at - 1) && draft.text(at - 2) !== "extern" && draft.text(at - 2) !== "operator";
  return next > at && (isString(next) || followsString) ? next : at;
}

/** `UNUSED(static int f(void))` and `int f OF((int a))` have valid code inside the macro's brackets. */
function wrapsDeclaration(draft: Draft, at: number): boolean {
  if (draft.text(at + 1) !== "(" || !draft.isWord(at)) return false;
  const close = draft.afterCall(at) - 1;
  if (draft.text(close - 1) !== ")" || !/^[;{]$/.test(draft.text(close + 1))) return false;
  if (/^(?:OF|_*P_?|_*ARGS|PARAMS|PROTO|Z_ARG)$/.test(draft.text(at)))
    return draft.isName(at - 1) && draft.after(at + 2) === close;
  if (!isUpperCase(draft.text(at)) || !/^[;{}]?$/.test(draft.text(at - 1))) return false;
  let [open, words] = [at + 2, 0];
  for (; draft.isWord(open) || draft.text(open) === "*"; open++) words += Number(draft.isWord(open));
  const startsDeclaration =
    TYPE_WORDS.has(draft.text(at + 2)) || TAG_WORDS.has(draft.text(at + 2)) || SPECIFIER_WORDS.has(draft.text(at + 2));
  return startsDeclaration && words > 1 && draft.isName(open - 1) && draft.after(open) === close;
}

/** Hides what is an annotation wherever it stands, and returns the other tokens. */
export function withoutKnownAnnotations(draft: Draft): Token[] {
  const kept: Token[] = [];
  const closers = new Set<number>();
  for (let at = 0; draft.token(at); ) {
    const isWrapper = wrapsDeclaration(draft, at);
    if (isWrapper) closers.add(draft.afterCall(at) - 1);
    const end = isWrapper ? at + 2 : closers.has(at) ? at + 1 : afterKnown(draft, at);
    if (end === at) kept.push(draft.token(at++) as Token);
    else {
      draft.hide(at, end);
      at = end;
    }
  }
  return kept;
}

/** A name with its qualifiers and template arguments, or a macro with its arguments. */
interface Unit {
  from: number;
  to: number;
  hasArguments: boolean;
}

function afterName(draft: Draft, from: number): number {
  let at = draft.afterAngles(from + 1);
  while (draft.text(at) === "::" && draft.isName(at + 1)) at = draft.afterAngles(at + 2);
  return at;
}

/** Whether the brackets after a word are a macro's, in the middle of a declaration, and not a function's. */
function takesArguments(draft: Draft, at: number, isFirst: boolean, isInFunction: boolean): boolean {
  const word = draft.text(at);
  if (draft.text(at + 1) !== "(") return false;
  if (TYPE_OF.has(word) || word === "decltype") return true;
  if (!looksLikeMacro(word)) return false;
  const next = draft.after(at + 1);
  if (draft.text(next) === "*") return isFirst && !isInFunction;
  if (!draft.isWord(next) || (!isFirst && AFTER_PARAMETERS.has(draft.text(next)))) return false;
  return isInFunction ? isFirst && !draft.token(next)?.startsLine : isFirst || !looksLikeMacro(draft.text(next));
}

/** How likely a unit is to be an annotation, from 0 on. */
function suspicionOf(draft: Draft, { from, to, hasArguments }: Unit, before: Unit | undefined): number {
  const word = draft.text(from);
  if (TYPE_OF.has(word) || word === "decltype" || (!hasArguments && to > from + 1)) return -1;
  if (hasArguments) return 4;
  if (!looksLikeMacro(word) || /^__(?:[us]|[bl]e)\d+$|_t$/.test(word)) return draft.text(to) === "(" ? -1 : 0;
  const followsVariable = before && /^[a-z](?!.*_t$)/.test(draft.text(before.from)) && !draft.isWord(to);
  if (!isUpperCase(word)) return draft.text(to) === "(" ? -1 : followsVariable ? 1.5 : 1;
  return followsVariable ? 3 : 2;
}

interface Run {
  units: Unit[];
  /** How many of them the declaration has room for. */
  room: number;
  end: number;
}

/** Whether a unit names a constructor or a destructor, which has no type before it. */
function isStructor(draft: Draft, { from, to }: Unit, className: string | undefined): boolean {
  if (draft.text(to) === "::") return draft.text(to + 1) === "~";
  if (draft.text(to) !== "(") return false;
  const name = draft.text(to - 1);
  for (let at = from; at < to - 1; at++) if (draft.text(at) === name) return true;
  return name === className;
}

function runFrom(draft: Draft, from: number, isInFunction: boolean, className?: string): Run {
  const units: Unit[] = [];
  let hasType = /^(?:\*|&&?)$/.test(draft.text(from - 1));
  let tag = "";
  let at = from;
  while (draft.isWord(at)) {
    const word = draft.text(at);
    const hasArguments = takesArguments(draft, at, !hasType && units.length === 0, isInFunction);
    if (hasArguments || (draft.isName(at) && !(word === "final" && tag))) {
      units.push({ from: at, to: hasArguments ? draft.afterCall(at) : afterName(draft, at), hasArguments });
      at = units.at(-1)?.to ?? at;
    } else if (TYPE_WORDS.has(word) || TAG_WORDS.has(word) || SPECIFIER_WORDS.has(word) || word === "final") {
      hasType ||= TYPE_WORDS.has(word);
      if (TAG_WORDS.has(word)) tag = word;
      at++;
    } else break;
  }
  const next = draft.text(at);
  const isTypeHead =
    tag !== "" &&
    (next === "{" || (next === ":" && !/^\d/.test(draft.text(at + 1))) || (next === ";" && tag === "class")) &&
    units.some((unit) => looksLikeMacro(draft.text(unit.from)));
  const isNameless = isTypeHead || /^(?:\*|&&?|operator)$/.test(next);
  const last = units.at(-1);
  const isConversion = next === "operator" && draft.isWord(at + 1) && !/^(?:new|delete)$/.test(draft.text(at + 1));
  const isTypeless = hasType || next === "~" || isConversion || (last && isStructor(draft, last, className));
  return { units, room: Number(!isTypeless) + Number(!isNameless && next !== "~"), end: at };
}

/** Hides the annotations among the words that start here, and returns the index after those words. */
export function hideAnnotations(draft: Draft, from: number, isInFunction: boolean, className?: string): number {
  const { units, room, end } = runFrom(draft, from, isInFunction, className);
  // In `a * b * c`, the word in the middle is no annotation.
  const isOperand = units.length === 1 && end === units[0]?.to && from === units[0].from && !draft.isWord(end);
  const surplus = isOperand && (isInFunction || draft.text(end) !== "~") ? 0 : units.length - room;
  const suspects =
    surplus <= 0 ? [] : units.map((unit, at) => ({ unit, odds: suspicionOf(draft, unit, units[at - 1]) }));
  const hidden = suspects
    .filter(({ odds }) => odds >= (isInFunction ? 1 : 0))
    .sort((a, b) => b.odds - a.odds)
    .slice(0, surplus)
    .map(({ unit }) => unit);
  let next = end;
  for (const unit of units) {
    if (hidden.includes(unit)) {
      const to = unit.hasArguments ? unit.to : draft.afterCall(unit.from);
      draft.hide(unit.from, to);
      next = Math.max(next, to);
    } else if (unit.hasArguments && draft.text(unit.from) !== "decltype") draft.replace(unit.from, unit.to, "auto_");
  }
  return Math.max(next, from + 1);
}

/** Hides the macros between a function's parameters and its body, and returns the index after them. */
export function hideAfterParameters(draft: Draft, from: number): number {
  const macros: number[] = [];
  let at = from;
  for (; draft.isWord(at) && macros.length < MOST_IN_A_ROW; at = draft.afterCall(at)) {
    if (AFTER_PARAMETERS.has(draft.text(at))) continue;
    if (!draft.isName(at)) return from;
    macros.push(at);
  }
  // Old C declares the types of its parameters here.
  if (!/^(?:[{;=:,]|->)$/.test(draft.text(at)) || !macros.every((each) => looksLikeMacro(draft.text(each))))
    return from;
  for (const each of macros) draft.hide(each, draft.afterCall(each));
  return at;
}
