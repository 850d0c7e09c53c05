// The tokens of a C or C++ file, as the preprocessor sees them. Comments are left out.
import { wordSet } from "../shared/words.ts";

export interface Token {
  kind: "word" | "string" | "other";
  text: string;
  start: number;
  end: number;
  /** No other token stands before it on its line. */
  startsLine: boolean;
}

export interface Directive {
  /** Such as "define". */
  name: string;
  /** From the `#` on. */
  tokens: Token[];
  /** The index of the first token of code after it. */
  next: number;
}

export interface Scanned {
  code: Token[];
  directives: Directive[];
  /** The backslashes that join two lines. */
  continuations: number[];
}

const TYPES = "void char short int long float double signed unsigned bool _Bool _Complex auto __int128";
const TAGS = "struct union enum";
const SPECIFIERS = `const volatile static extern inline register typedef restrict constexpr thread_local _Atomic
  _Noreturn _Thread_local`;
const STATEMENTS = "if else for while do switch case default break continue return goto";
const OF_C = `${TYPES} ${TAGS} ${SPECIFIERS} ${STATEMENTS} sizeof _Alignof _Generic true false nullptr`;
const ONLY_OF_CPP = `and bitand bitor catch class co_await co_return co_yield compl concept consteval constinit delete
  explicit friend mutable namespace new noexcept not operator or private protected public requires template this throw
  try typeid typename using virtual xor`;

export const TYPE_WORDS = wordSet(TYPES);
export const TAG_WORDS = wordSet(`${TAGS} class`);
export const SPECIFIER_WORDS = wordSet(`${SPECIFIERS} consteval constinit explicit friend mutable typename virtual`);
export const STATEMENT_WORDS = wordSet(STATEMENTS);
export const C_KEYWORDS = wordSet(OF_C);
export const CPP_KEYWORDS = wordSet(`${OF_C} ${ONLY_OF_CPP}`);

const COMMENT = String.raw`//(?:\\\r?\n|[^\n])*|/\*[\s\S]*?(?:\*/|$)`;
const STRING = String.raw`(?:u8|[uUL])?(?:R"(?<fence>[^\s()\\]{0,16})\([\s\S]*?\)\k<fence>"|"(?:\\\r\n|\\[\s\S]|[^"\\\n])*")`;
const CHARACTER = String.raw`(?:u8|[uUL])?'(?:\\.|[^'\\\n]){1,10}'`;
const WORD = String.raw`[A-Za-z_$\xaa-\ufefe][\w$\xaa-\ufefe]*`;
const OTHER = String.raw`\.?\d(?:[eEpP][+-]|'?\w|\.)*|::|->|\.\.\.|##|&&|\|\||<<|[-+<=!/|^%]=|\S`;
const TOKEN = new RegExp(String.raw`\n|\\\r?\n|${COMMENT}|${STRING}|${CHARACTER}|${WORD}|${OTHER}`, "g");
const STARTS_WORD = /^[A-Za-z_$\xaa-\ufefe]/;
const IS_SPACE = /^(?:\/[/*]|\\\r?\n)/;

function kindOf(text: string): Token["kind"] {
  if (text.length > 1 && (text.endsWith('"') || text.endsWith("'"))) return "string";
  return STARTS_WORD.test(text) ? "word" : "other";
}

export function scan(source: string): Scanned {
  const scanned: Scanned = { code: [], directives: [], continuations: [] };
  let directive: Directive | undefined;
  let [startsLine, end] = [true, 0];
  // All at once is several times quicker than one match at a time, and only white space lies between the matches.
  for (const text of source.match(TOKEN) ?? []) {
    const start = source.indexOf(text, end);
    end = start + text.length;
    if (text === "\n") [startsLine, directive] = [true, undefined];
    else if (text.endsWith("\n") && text.startsWith("\\")) scanned.continuations.push(start);
    if (text === "\n" || IS_SPACE.test(text)) continue;
    if (startsLine && text === "#") {
      directive = { name: "", tokens: [], next: scanned.code.length };
      scanned.directives.push(directive);
    } else if (directive?.tokens.length === 1) directive.name = text;
    (directive?.tokens ?? scanned.code).push({ kind: kindOf(text), text, start, end, startsLine });
    startsLine = false;
  }
  return scanned;
}

const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** For the index of each opening bracket, that of the one that closes it. Any other token has its own index. */
export function closersOf(tokens: Token[]): number[] {
  const closers = tokens.map((_, at) => at);
  const open: number[] = [];
  for (const [at, { text }] of tokens.entries()) {
    if (text === "(" || text === "[" || text === "{") open.push(at);
    else if (text === ")" || text === "]" || text === "}") {
      // A brace ends whatever was left open in it.
      while (text === "}" && open.length > 0 && tokens[open.at(-1) as number]?.text !== "{") open.pop();
      if (tokens[open.at(-1) ?? -1]?.text === OPENERS[text]) closers[open.pop() as number] = at;
    }
  }
  return closers;
}

const CPP_PHRASE = new RegExp(
  String.raw`^(?:(?:class|namespace|using|virtual|friend|explicit) [\w{]|template <|(?:public|private|protected) :` +
    String.raw`|operator [^\w,;).]|new [A-Z])`,
);

/** Whether a header has something that only C++ allows. */
export function looksLikeCpp(code: Token[]): boolean {
  return code.some(({ text, kind }, at) => {
    if (text === "::") return code[at - 1]?.kind === "word" && code[at + 1]?.kind === "word";
    const isReserved = kind === "word" && CPP_KEYWORDS.has(text) && !C_KEYWORDS.has(text);
    if (!isReserved || /^(?:struct|\*|\.|->)$/.test(code[at - 1]?.text ?? "")) return false;
    return CPP_PHRASE.test(`${text} ${code[at + 1]?.text}`);
  });
}
