// The facts of what the grammar never sees: directives, the bodies of macros, and what plain-code.ts took out.
// With no syntax tree, a word is read by its neighbours: before a bracket it is called, and after a dot it is a member.
import type { Builder } from "../../facts/builder.ts";
import { type Term, UNKNOWN } from "../../facts/terms.ts";
import { isUpperCase } from "../shared/words.ts";
import { unparsedBranches } from "./conditionals.ts";
import {
  C_KEYWORDS,
  CPP_KEYWORDS,
  type Directive,
  type Scanned,
  STATEMENT_WORDS,
  TAG_WORDS,
  type Token,
  TYPE_WORDS,
} from "./tokens.ts";

/** A macro's call, with the tokens of each argument. */
export interface MacroCall {
  name: Token;
  args: Token[][];
}

const NO_NAMES = /^(?:defined|__VA_ARGS__|__VA_OPT__|__attribute__|__declspec|_*typeof_*|decltype|_*asm_*)$/;
const LONGEST_PATH = 8;

export class HiddenWords {
  readonly #facts: Builder;
  readonly #scanned: Scanned;
  readonly #code: string;
  readonly #keywords: ReadonlySet<string>;
  readonly #unparsed: Set<Token>;
  #nextToken = 0;
  #nextDirective = 0;

  /** `code` is the text that was parsed. */
  constructor(facts: Builder, scanned: Scanned, code: string, isCpp: boolean) {
    this.#facts = facts;
    this.#scanned = scanned;
    this.#code = code;
    this.#keywords = isCpp ? CPP_KEYWORDS : C_KEYWORDS;
    this.#unparsed = unparsedBranches(scanned);
  }

  /** Records all that is hidden before an offset, in the builder's present scope. */
  recordUpTo(offset: number): void {
    const { code, directives } = this.#scanned;
    for (; (directives[this.#nextDirective]?.tokens[0]?.start ?? offset) < offset; this.#nextDirective++)
      this.#directive(directives[this.#nextDirective] as Directive);
    for (; (code[this.#nextToken]?.start ?? offset) < offset; this.#nextToken++) {
      const token = code[this.#nextToken] as Token;
      const { kind, text, start, end } = token;
      if (kind === "other" || this.#code.startsWith(text, start) || this.#facts.claimed.has(start)) continue;
      if (this.#code.slice(start, end).toLowerCase() === text.toLowerCase()) continue;
      if (kind === "word" && this.#unparsed.has(token)) this.#facts.mark([start, end], "unexplained");
      else this.#record(code, this.#nextToken);
    }
  }

  /** The call of a macro that starts at an offset. What is hidden before it has to be recorded first. */
  callAt(offset: number): MacroCall | undefined {
    const { code } = this.#scanned;
    let at = this.#nextToken;
    while (code[at] && ((code[at] as Token).start < offset || C_KEYWORDS.has(code[at]?.text ?? ""))) at++;
    const [name, args] = [code[at], [[]] as Token[][]];
    if (code[at + 1]?.text !== "(") return undefined;
    for (let [depth, next] = [0, at + 2]; next < code.length; next++) {
      const token = code[next] as Token;
      depth += token.text === "(" ? 1 : token.text === ")" ? -1 : 0;
      if (depth < 0) break;
      if (depth === 0 && token.text === ",") args.push([]);
      else args.at(-1)?.push(token);
    }
    return name && { name, args };
  }

  /** What stands before the dot or the colons that precede a word. */
  #receiverOf(tokens: Token[], at: number, locals: ReadonlySet<string> | undefined, depth = 0): Term | undefined {
    const [joint, before] = [tokens[at - 1]?.text, tokens[at - 2]];
    if (joint !== "::") return joint === "." || joint === "->" ? UNKNOWN : undefined;
    if (before?.text === ">" || locals?.has(before?.text ?? "") || depth > LONGEST_PATH) return UNKNOWN;
    if (before?.kind !== "word" || this.#keywords.has(before.text) || before.end < (tokens[at - 1]?.start ?? 0))
      return undefined;
    const outer = this.#receiverOf(tokens, at - 2, locals, depth + 1);
    return ["path", outer === undefined ? ["name", before.text, this.#facts.scope] : ["member", outer, before.text]];
  }

  /** As `Oven` does in `new Oven`, `Oven{1}` and `Oven oven(1)`. */
  #constructs(tokens: Token[], at: number): boolean {
    const [before, next, afterNext] = [tokens[at - 1], tokens[at + 1], tokens[at + 2]];
    if (this.#keywords !== CPP_KEYWORDS || isUpperCase(tokens[at]?.text ?? "")) return false;
    const isVariable =
      next?.kind === "word" && !this.#keywords.has(next.text) && /^(?:[;({,]|##)$/.test(afterNext?.text ?? ";");
    return before?.text === "new" || next?.text === "{" || isVariable;
  }

  #record(tokens: Token[], at: number, parameters?: ReadonlySet<string>): void {
    const facts = this.#facts;
    const token = tokens[at] as Token;
    const [before, after] = [tokens[at - 1]?.text ?? "", tokens[at + 1]?.text];
    if (token.kind === "string") facts.mark([token.start, token.end], "string");
    else if (token.kind !== "word") return;
    else if (this.#keywords.has(token.text) || NO_NAMES.test(token.text) || parameters?.has(token.text))
      facts.skip(token);
    else if (before === "##" || after === "##") facts.mark([token.start, token.end], "macro");
    else {
      const isType = TAG_WORDS.has(before);
      const isCall = after === "(" || (after !== "::" && this.#constructs(tokens, at));
      const role = isType ? "type" : isCall ? "call" : after === "::" ? "qualifier" : "reference";
      // A macro may only make another name, or a string, out of a word that is one of its arguments.
      const isArgument = tokens === this.#scanned.code && /^[(,]$/.test(before) && /^[,)]$/.test(after ?? "");
      facts.use(token, role, this.#receiverOf(tokens, at, parameters), {
        space: after === "::" ? "type" : undefined,
        doubt: isArgument ? "macro" : undefined,
      });
    }
  }

  /** The names that the body of a macro seems to declare. They may be its own, or be meant for its user. */
  #declaredIn(body: Token[]): Set<string> {
    const isType = (token: Token | undefined) =>
      token?.kind === "word" && (TYPE_WORDS.has(token.text) || !this.#keywords.has(token.text));
    const declared = body.filter((token, at) => {
      if (token.kind !== "word" || this.#keywords.has(token.text)) return false;
      const [before, after] = [body[at - 1], body[at + 1]?.text ?? ";"];
      if (after === "(") return TYPE_WORDS.has(before?.text ?? "");
      const isPointer = before?.text === "*" && isType(body[at - 2]) && !/^[-+=(,]$/.test(body[at - 3]?.text ?? "(");
      const followsCall = before?.text === ")" && after === "=" && !STATEMENT_WORDS.has(token.text);
      return /^[=;,[]$/.test(after) && (isType(before) || isPointer || followsCall);
    });
    return new Set(declared.map(({ text }) => text));
  }

  #define({ tokens }: Directive): void {
    const facts = this.#facts;
    const [hash, , name, open] = tokens;
    if (!hash || name?.kind !== "word") return;
    const close = open?.text === "(" && open.start === name.end ? tokens.findIndex(({ text }) => text === ")") : -1;
    const list = tokens.slice(4, Math.max(4, close));
    const body = tokens.slice(Math.max(3, close + 1));
    const count = list.length === 0 ? 0 : list.filter(({ text }) => text === ",").length + 1;
    const end = tokens.at(-1)?.end ?? name.end;
    const isShort = close < 0 && end - hash.start < 120 && !this.#code.slice(hash.start, end).includes("\n");
    const index = facts.declare(name, "macro", {
      scope: 0,
      range: [hash.start, end],
      header: [hash.start, isShort ? end : (tokens[close] ?? name).end],
      ...(close >= 0 && { arity: list.at(-1)?.text === "..." ? [count - 1, -1] : [count, count] }),
    });
    if (body.length === 0) return;
    const parameters = new Set(list.map(({ text }) => text));
    const declared = this.#declaredIn(body);
    facts.within(facts.open(index), () => {
      for (const [at, { text, start, end }] of body.entries()) {
        if (declared.has(text) && !parameters.has(text)) facts.mark([start, end], "macro");
        else this.#record(body, at, parameters);
      }
    });
  }

  #directive(directive: Directive): void {
    const { name, tokens } = directive;
    const [start, end] = [tokens[2]?.start ?? 0, tokens[2] ? (tokens.at(-1)?.end ?? 0) : 0];
    const namesFile = /^(?:include|import)/.test(name) && tokens[2]?.kind !== "word";
    if (name === "define") this.#define(directive);
    else if (namesFile) this.#facts.skip({ start, end });
    else if (name === "error" || name === "warning") this.#facts.mark([start, end], "comment");
    else if (name === "pragma") this.#facts.mark([start, end], "macro");
    else for (let at = 2; at < tokens.length; at++) this.#record(tokens, at);
  }
}
