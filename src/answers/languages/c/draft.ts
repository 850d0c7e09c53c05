// A file's text while macros are being taken out of it, and its tokens of code by their index.
// Whatever is written into it takes the place of as many characters, so that every offset stays where it was.
import { C_KEYWORDS, CPP_KEYWORDS, closersOf, type Token } from "./tokens.ts";

/** The name of a declaration that is written in the place of a macro's call. */
export const STAND_IN = "$";

export class Draft {
  readonly isCpp: boolean;
  readonly #source: string;
  readonly #characters: Buffer;
  #tokens: Token[] = [];
  #closers: number[] = [];

  constructor(source: string, isCpp: boolean) {
    this.isCpp = isCpp;
    this.#source = source;
    this.#characters = Buffer.from(source, "utf16le");
  }

  /** The tokens that indexes refer to from now on. */
  focus(tokens: Token[]): void {
    this.#tokens = tokens;
    this.#closers = closersOf(tokens);
  }

  /** Empty past the end. */
  text(at: number): string {
    return this.#tokens[at]?.text ?? "";
  }

  token(at: number): Token | undefined {
    return this.#tokens[at];
  }

  isWord(at: number): boolean {
    return this.#tokens[at]?.kind === "word";
  }

  /** A word that is no keyword. */
  isName(at: number): boolean {
    return this.isWord(at) && !(this.isCpp ? CPP_KEYWORDS : C_KEYWORDS).has(this.text(at));
  }

  /** The index after a token, or after all that it encloses. */
  after(at: number): number {
    return (this.#closers[at] ?? at) + 1;
  }

  /** The index after a word and its arguments, if it has any. */
  afterCall(at: number): number {
    return this.text(at + 1) === "(" ? this.after(at + 1) : at + 1;
  }

  /** The index after the template arguments that open here. The same index if this is a comparison. */
  afterAngles(from: number): number {
    if (!this.isCpp || this.text(from) !== "<") return from;
    let depth = 0;
    for (let at = from; at < from + 400; at = this.after(at)) {
      const text = this.text(at);
      if (text === "<") depth++;
      else if (text === ">" && --depth === 0) return at + 1;
      else if (/^[;{})\]]?$/.test(text)) break;
      else if (
        (text === "||" || (text === "&&" && this.isWord(at + 1))) &&
        depth === 1 &&
        this.text(from - 1) !== "template"
      )
        break;
    }
    return from;
  }

  blank({ start, end }: Token): void {
    this.#characters.fill(" ", 2 * start, 2 * end, "utf16le");
  }

  write(offset: number, text: string): void {
    this.#characters.write(text, 2 * offset, "utf16le");
  }

  hide(from: number, to: number): void {
    for (const token of this.#tokens.slice(from, to)) this.blank(token);
  }

  /** Hides these tokens, and writes other code in their place if there is room. */
  replace(from: number, to: number, code: string): void {
    this.hide(from, to);
    const [start, end] = [this.#tokens[from]?.start ?? 0, this.#tokens[to - 1]?.end ?? 0];
    if (code.length <= end - start && !this.#source.slice(start, start + code.length).includes("/"))
      this.write(start, code);
  }

  /** Writes a semicolon after a token. False if no white space follows it. */
  endStatement(at: number): boolean {
    const end = this.#tokens[at]?.end ?? 0;
    const hasRoom = /\s/.test(this.#source.charAt(end));
    if (hasRoom) this.write(end, ";");
    return hasRoom;
  }

  toString(): string {
    return this.#characters.toString("utf16le");
  }
}
