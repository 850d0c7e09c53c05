// As much of Rust's syntax as it takes to find the functions and names of a file. What they mean is left to rustc.

export interface Token {
  text: string;
  start: number;
  line: number;
}

export interface RustFunction {
  /** Its first token after any attributes. */
  first: Token;
  name: Token;
  /** Its braces. A trait's method may have none. */
  body?: { open: Token; close: Token };
}

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|[bc]?r(#*)"[\s\S]*?"\1|[bc]?"(?:\\[\s\S]|[^"\\])*"|b?'(?:\\.[^']*|[^'\\]|[\x80-\xff]+)'|'?\w+|::|\S/g;
const QUALIFIER = /^(pub|const|async|unsafe|extern|default|".*")$/;
const DEPTH: Record<string, number> = { "(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1 };

/** Without comments. `source` is read as Latin-1, so that an offset counts bytes, as rustc's do. */
export function tokensOf(source: string): Token[] {
  let [line, counted] = [1, 0];
  return [...source.matchAll(TOKEN)]
    .filter(([text]) => !/^\/[/*]/.test(text))
    .map(({ 0: text, index: start }) => {
      for (; counted < start; counted++) if (source[counted] === "\n") line++;
      return { text, start, line };
    });
}

/** The index of the first token from `from` on that is one of `wanted`, and is not in brackets opened since. */
function nextOutsideBrackets(tokens: Token[], from: number, ...wanted: string[]): number {
  let [at, depth] = [from, 0];
  for (; at < tokens.length && (depth > 0 || !wanted.includes(tokens[at].text)); at++)
    if (Object.hasOwn(DEPTH, tokens[at].text)) depth += DEPTH[tokens[at].text];
  return at;
}

function firstOfItem(tokens: Token[], keyword: number): Token {
  let at = keyword;
  while (QUALIFIER.test(tokens[at - 1]?.text)) at--;
  // In a macro, `$vis fn`.
  if (tokens[at - 2]?.text === "$") return tokens[at - 2];
  if (tokens[at - 1]?.text !== ")") return tokens[at];
  const open = tokens.findLastIndex(({ text }, index) => index < at && text === "(");
  return tokens[open - 1].text === "pub" ? tokens[open - 1] : tokens[at];
}

/** Whether the token is between the braces of `name! { … }`. */
const isInMacroCall = (tokens: Token[], at: number) =>
  tokens.some(
    ({ text }, bang) =>
      bang < at && text === "!" && tokens[bang + 1].text === "{" && at < nextOutsideBrackets(tokens, bang + 2, "}"),
  );

/** Not a bare signature that is given to a macro, whose pattern need not allow an attribute. */
export function functionsOf(tokens: Token[]): RustFunction[] {
  return tokens.flatMap(({ text }, at) => {
    if (text !== "fn" || !/^\w/.test(tokens[at + 1].text)) return [];
    const open = nextOutsideBrackets(tokens, at, "{", ";");
    const close = tokens[open]?.text === "{" && tokens[nextOutsideBrackets(tokens, open + 1, "}")];
    const body = close ? { open: tokens[open], close } : undefined;
    if (!body && isInMacroCall(tokens, at)) return [];
    return { first: firstOfItem(tokens, at), name: tokens[at + 1], body };
  });
}

/** The names outside `use` lines, other than those that `fn` declares. */
export function namesOf(tokens: Token[]): (Token & { isCall: boolean })[] {
  let inUse = false;
  return tokens.flatMap((token, at) => {
    if (token.text === "use" || token.text === ";") inUse = token.text === "use";
    if (inUse || !/^[a-z_]\w*$/i.test(token.text) || tokens[at - 1]?.text === "fn") return [];
    const [next, afterNext] = [tokens[at + 1]?.text, tokens[at + 2]?.text];
    return { ...token, isCall: next === "(" || (next === "::" && afterNext === "<") };
  });
}
