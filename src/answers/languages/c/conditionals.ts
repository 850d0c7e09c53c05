// Which branches of `#if` are parsed. All are, one after the other, wherever that gives valid code. Where they are
// rival halves of one construct, such as two heads for one body, only the first is.
import { C_KEYWORDS, type Scanned, type Token } from "./tokens.ts";

interface Branch {
  from: number;
  to: number;
  /** It is under `#if 0`, and may hold anything. */
  isOff: boolean;
}

const DEPTHS = new Map(Object.entries({ "(": 1, ")": -1, "{": 1000, "}": -1000 }));

/** Whether more code of the same sort can follow these tokens. */
function isWhole(tokens: Token[]): boolean {
  if (tokens.length === 0) return true;
  if (tokens[0]?.text === "else") return false;
  let depth = 0;
  for (const { text } of tokens) depth += DEPTHS.get(text) ?? 0;
  const last = tokens.findLastIndex(({ text }) => text === ";" || text === "}");
  const endsInMacro = last >= 0 && !tokens.slice(last + 1).some(({ text }) => C_KEYWORDS.has(text));
  return depth === 0 && (endsInMacro || /^[,:]$/.test(tokens.at(-1)?.text ?? ""));
}

/** The tokens of code that are left out. */
export function unparsedBranches({ code, directives }: Scanned): Set<Token> {
  const left = new Set<Token>();
  const open: Branch[][] = [];
  const tokensOf = ({ from, to }: Branch) => code.slice(from, to).filter((token) => !left.has(token));

  function close(branches: Branch[]): void {
    const on = branches.filter(({ isOff, from, to }) => !isOff && from < to);
    const [before, after] = [code[(on[0]?.from ?? 0) - 1]?.text, code[on.at(-1)?.to ?? 0]?.text];
    const isOneStatement = before === "do" || after === "else";
    const areRivals = on.length > 1 && (isOneStatement || !on.every((branch) => isWhole(tokensOf(branch))));
    const rivals = areRivals ? on.slice(1) : [];
    for (const branch of [...branches.filter(({ isOff }) => isOff), ...rivals])
      for (const token of tokensOf(branch)) left.add(token);
  }

  for (const { name, tokens, next } of directives) {
    if (!/^(?:(?:el)?if(?:n?def)?|else|endif)$/.test(name)) continue;
    if (name.startsWith("if")) open.push([]);
    const branches = open.at(-1) ?? [];
    const last = branches.at(-1);
    if (last) last.to = next;
    if (name === "endif") close(open.pop() ?? []);
    else branches.push({ from: next, to: next, isOff: tokens.length === 3 && tokens[2]?.text === "0" });
  }
  return left;
}
