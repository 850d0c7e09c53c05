// The options and operands of a command, read the same way in a shell and in Pi.
import { parseArgs } from "node:util";

export interface Options {
  json?: boolean;
  quiet?: boolean;
  yes?: boolean;
  "if-indexed"?: boolean;
  trace?: boolean;
  all?: boolean;
  files?: boolean;
  check?: boolean;
  text?: boolean;
  since?: string;
  help?: boolean;
  version?: boolean;
  directory?: string;
  tools?: "all" | "core";
  file?: string;
  line?: number;
  limit?: number;
  offset?: number;
  depth?: number;
}

export interface Syntax {
  about: string;
  /** As the help shows them. One in square brackets may be left out, and one that ends in dots may be repeated. */
  operands?: readonly string[];
  options?: readonly (keyof Options)[];
}

interface Option {
  type: "boolean" | "string";
  short?: string;
  /** Makes it a whole number. */
  least?: number;
  choices?: string[];
}

const OPTIONS: Record<keyof Options, Option> = {
  json: { type: "boolean" },
  quiet: { type: "boolean", short: "q" },
  yes: { type: "boolean", short: "y" },
  "if-indexed": { type: "boolean" },
  trace: { type: "boolean" },
  all: { type: "boolean" },
  files: { type: "boolean" },
  check: { type: "boolean" },
  text: { type: "boolean" },
  since: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
  directory: { type: "string", short: "C" },
  tools: { type: "string", choices: ["all", "core"] },
  file: { type: "string" },
  line: { type: "string", least: 1 },
  limit: { type: "string", least: 1 },
  offset: { type: "string", least: 0 },
  depth: { type: "string", least: 1 },
};

/** Takes anything. `checked` then holds it against one command's syntax. */
export const splitArguments = (args: string[]) =>
  parseArgs({ args, allowPositionals: true, strict: false, options: OPTIONS });

function optionValue(name: keyof Options, given: unknown): unknown {
  const { type, least, choices } = OPTIONS[name];
  const flag = name === "directory" ? "-C" : `--${name}`;
  if (type === "boolean" && given !== true) throw new Error(`${flag} takes no value`);
  if (type === "boolean") return true;
  if (typeof given !== "string" || given === "" || given.startsWith("--")) throw new Error(`${flag} needs a value`);
  if (choices && !choices.includes(given)) throw new Error(`${flag} must be ${choices.join(" or ")}`);
  if (least === undefined) return given;
  if (!/^\d+$/.test(given) || Number(given) < least) throw new Error(`${flag} must be a whole number from ${least}`);
  return Math.min(Number(given), Number.MAX_SAFE_INTEGER);
}

/** Throws, saying what is wrong, on a wrong call. */
export function checked(command: string, syntax: Syntax, values: object, given: string[]): Options {
  const { operands = [], options = [] } = syntax;
  const entries = Object.entries(values).map(([name, value]) => {
    const known = options.find((option) => option === name);
    if (!known) throw new Error(`${command} has no option ${name.length > 1 ? "--" : "-"}${name}`);
    return [name, optionValue(known, value)];
  });
  const needed = operands.filter((operand) => !operand.startsWith("["));
  if (given.length < needed.length || given.some((operand) => operand.trim() === "")) {
    throw new Error(operands.length > 0 ? `${command} needs ${operands.join(" ")}` : `${command} takes no argument`);
  }
  if (given.length > operands.length && !operands.at(-1)?.endsWith("...")) {
    throw new Error(`${command} takes ${operands.length > 0 ? `only ${operands.join(" ")}` : "no argument"}`);
  }
  return Object.fromEntries(entries);
}

/** One line of help for each command. */
export function commandLines(commands: Record<string, Syntax>): string[] {
  return Object.entries(commands).map(
    ([name, { operands = [], about }]) => `  ${[name, ...operands].join(" ").padEnd(19)}${about}.`,
  );
}
