// Finds the files that may declare a name by the text around it, so that only those few are parsed.
// A common name stands in thousands of files, so each search has a bound, and is undefined past it.
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { escaped } from "../shared/words.ts";
import { FAMILY, isWrittenInC, sightOf } from "./includes.ts";

const MOST_READ = 5000;
const MOST_PARSED = 100;

/** With more files than this that may declare a name of C, only those count in which it stands at the margin. */
const FEW = 12;

/** How a name stands where it is declared. "body" is a function that has one, and "at the margin" anything of C. */
export type Form = "any" | "type" | "namespace" | "body" | "variable" | "at the margin";

const GAP = String.raw`(?:\s|/\*[^/]{0,200}\*/|//[^\n]{0,200}\n){0,200}`;
/** What may stand before a declared name. A keyword of a statement, an operator or a dot may not. */
const TYPE_END = String.raw`(?:\w(?<!\b(?:return|else|case|goto|sizeof|new|throw|if|while))|[*&)\]}>](?<!->| &&)|::|^|#[^\n]{0,200}\n)${GAP}`;
const PARAMETERS = String.raw`\((?:[^();]|\((?:[^();]|\([^();]*\))*\))*\)`;

/** For each form, pairs of what stands before the name and after it. */
const SURROUNDINGS: Record<Form, [before: string, after: string][]> = {
  namespace: [[String.raw`\bnamespace[ \t]+(?:\w+::)*`, String.raw`\s*(?:[{=\\]|::|_*[A-Z]{2}|/[/*])`]],
  type: [
    [
      String.raw`\b(?:struct|class|union|enum)\b[^;{}]{0,200}`,
      String.raw`(?:\s+final|\s*<[^;{}]*>)?${GAP}(?:[{#]|:(?!:))`,
    ],
    [String.raw`\btypedef\b[^;]{0,400}`, String.raw`(?:\s*[;,[()]|\s+[A-Z_])`],
    [String.raw`\}[\w\s,*]{0,100}`, String.raw`\s*(?:[;,]|__attribute__)`],
    [String.raw`(?:\b(?:using|concept|namespace)|#\s*define)\s+`, ""],
    [String.raw`\busing\s[^;=]{0,200}`, String.raw`\s*;`],
  ],
  body: [
    [TYPE_END, String.raw`\s*${PARAMETERS}\s*(?:[{:#/A-Za-z_]|&(?!&\s*[\w(!])|->|\)\s*[({])`],
    [String.raw`${TYPE_END}\(`, String.raw`\)\s*\(`],
  ],
  variable: [
    [
      String.raw`(?:(?:\w(?<!\b(?:return|else|case|sizeof))|[}>](?<!->))\s[\s*]*|\w\*+\s*|::|\(\*|\n\w[^\n(]{0,200},[\s*]*)`,
      String.raw`\)?(?:\s*[;=,[({]|\s+[_A-Z])`,
    ],
  ],
  any: [
    [TYPE_END, ""],
    [String.raw`${TYPE_END}\(`, String.raw`\)\s*\(`],
    [String.raw`(?:[,{;]|\*/)${GAP}`, `${GAP}[,=};[#A-Z_]`],
  ],
  "at the margin": [
    [String.raw`#\s*define\s+`, ""],
    [String.raw`(?:^|\n)(?:[\w}][^\n(=]{0,200}|[\w}][^\n(=]{0,200}\(\*)?`, String.raw`\)?\s*(?:[;,=[(]|__)`],
    [String.raw`\n[ \t]+`, String.raw`[ \t]*(?:,|=[^;\n]*[,\n]|\n\s*\})`],
  ],
};

/** An operator may be written with spaces, so only its first word is searched for. */
const wordOf = (name: string) => (/^operator\b/.test(name) ? "operator" : name);
const spelt = (name: string) => escaped(name).replace(/^operator\b ?/, String.raw`operator\s*`);

export function patternOf(form: Form, name: string): RegExp {
  const word = spelt(name);
  // The name comes first, since looking behind it is much quicker than trying at every offset.
  const each = SURROUNDINGS[form].map(([before, after]) => `(?<=${before}${word})${after}`);
  return new RegExp(String.raw`\b${word}(?!\w)(?:${each.join("|")})`);
}

/** Matches a file that may define a function, a macro or a class of this name. */
export function definitionPattern(name: string): RegExp {
  const word = escaped(name);
  const others = String.raw`#\s*define\s+${word}\b|\b(?:struct|class|union|enum)\s+(?:[A-Z_]+\s+)?${word}\s*(?:final|[{:<])|\n\}\s*${word};`;
  return new RegExp(`${patternOf("body", name).source}|${others}`);
}

function matching(files: SourceFile[], form: Form, name: string, project: Project): SourceFile[] {
  const { pattern, verdicts } = project.once(`c pattern ${form} ${name}`, () => ({
    pattern: patternOf(form, name),
    verdicts: new Map<SourceFile, boolean>(),
  }));
  return files.filter((file) => {
    if (!verdicts.has(file)) verdicts.set(file, file.has(wordOf(name), pattern));
    return verdicts.get(file);
  });
}

const affordable = (files: SourceFile[] | undefined) => (files && files.length <= MOST_PARSED ? files : undefined);

export const codeWithWord = (name: string, project: Project) =>
  project.once(`c code ${name}`, () =>
    project.candidates(name).filter(({ language, content }) => language.family === FAMILY && content.isParsed),
  );

/** Among a file and those that it includes. The file itself is always one, since it has been parsed anyway. */
export function seenDeclarers(form: Form, name: string, from: SourceFile, project: Project): SourceFile[] | undefined {
  const others = codeWithWord(name, project).filter((file) => file !== from);
  const seen = others.length > 0 ? sightOf(from, project).files : undefined;
  const included = others.filter((file) => seen?.has(file));
  const loosely = matching(included, form, name, project);
  // C has no overloads, so a declaration that is passed over can only make the name unknown.
  const isCrowded = loosely.length > FEW && isWrittenInC(from);
  const found = affordable(isCrowded ? matching(loosely, "at the margin", name, project) : loosely);
  return found && [from, ...found];
}

export function allDeclarers(form: Form, name: string, project: Project): SourceFile[] | undefined {
  const files = codeWithWord(name, project);
  return files.length > MOST_READ
    ? undefined
    : project.once(`c declarers ${form} ${name}`, () => affordable(matching(files, form, name, project)));
}

/** The files that may define a member outside its class. */
export function outsideDefiners(type: string, member: string, project: Project): SourceFile[] | undefined {
  const pattern = new RegExp(String.raw`\b${escaped(type)}\s*(?:<[^;{}()]*>\s*)?::\s*${spelt(member)}(?!\w)`);
  const withType = project.once(`c code set ${type}`, () => new Set(codeWithWord(type, project)));
  const files = codeWithWord(member, project).filter((file) => withType.has(file));
  const found = files.length > MOST_READ ? undefined : files.filter((file) => file.has(type, pattern));
  // A static method is called in the same way as it is defined, but not at the start of a line.
  const atLineStart = new RegExp(String.raw`^(?:\w[^\n=;(]*)?${pattern.source}`, "m");
  const narrowed = found && found.length > MOST_PARSED ? found.filter((file) => file.has(type, atLineStart)) : found;
  return affordable(narrowed);
}
