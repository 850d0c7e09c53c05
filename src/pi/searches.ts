// Tells whether a tool call is a text search for one identifier, and for which.

import { parse } from "shell-quote";
import { isolated } from "../hud/isolated.ts";

const IDENTIFIER = /^(?:\\b|\\<)?([\p{L}_$][\p{L}\p{N}_$]+)(?:\\b|\\>|\\?\()?$/u;
/** The options of grep, rg and git grep whose value is the next word. `-e` gives the pattern. */
const TAKES_VALUE =
  /^-[A-Za-z]*[ABCdDfgjmMtT]$|^--(?:glob|iglob|type|type-not|include|exclude|exclude-dir|context|after-context|before-context|max-count|max-depth|sort)$/;
const GIVES_PATTERN = /^-[A-Za-z]*e$|^--regexp$/;
/** An inverted search shows no hits. */
const INVERTS = /^-[A-Za-z]*[vL][A-Za-z]*$|^--(?:invert-match|files-without-match)$/;

const identifierIn = (pattern: unknown) => (typeof pattern === "string" ? IDENTIFIER.exec(pattern)?.[1] : undefined);

function patternOf(words: string[]): string | undefined {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  const [program = "", ...rest] = words.slice(start);
  const name = program.replace(/^.*\//, "");
  if (!/^(?:[ef]?grep|rg)$/.test(name) && !(name === "git" && rest.includes("grep"))) return undefined;
  const args = name === "git" ? rest.slice(rest.indexOf("grep") + 1) : rest;
  if (args.some((arg) => INVERTS.test(arg))) return undefined;
  const given = args.filter((_, at) => GIVES_PATTERN.test(args[at - 1] ?? ""));
  if (given.length > 0) return given.length === 1 ? given[0] : undefined;
  return args.find((arg, at) => !arg.startsWith("-") && !TAKES_VALUE.test(args[at - 1] ?? ""));
}

/** The simple commands of a line, without those that only filter what a pipe gives them. */
function commandsIn(line: string): string[][] {
  const commands: { words: string[]; isFilter: boolean }[] = [{ words: [], isFilter: false }];
  for (const token of parse(line.replaceAll("\n", ";"), () => "*")) {
    if (typeof token === "string") commands.at(-1)?.words.push(token);
    else if ("pattern" in token) commands.at(-1)?.words.push(token.pattern);
    else commands.push({ words: [], isFilter: "op" in token && token.op === "|" });
  }
  return commands.flatMap(({ words, isFilter }) =>
    words[0] === "xargs" ? [words.slice(words.findIndex((word) => /grep$|^rg$/.test(word)))] : isFilter ? [] : [words],
  );
}

export function searchedIdentifier(tool: string, input: Record<string, unknown>): string | undefined {
  if (tool === "grep") return identifierIn(input.pattern);
  if (tool !== "bash" || typeof input.command !== "string" || !/grep|rg/.test(input.command)) return undefined;
  const { command } = input;
  // The shell takes more than the parser does.
  const patterns = (isolated(() => commandsIn(command)) ?? []).flatMap((words) => patternOf(words) ?? []);
  return new Set(patterns).size === 1 ? identifierIn(patterns[0]) : undefined;
}
