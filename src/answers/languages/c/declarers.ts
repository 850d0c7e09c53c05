// Finds the files that may declare a name by the text around it, so that only those few are parsed.
// A common name stands in thousands of files, so each search has a bound, and is undefined past it.
import type { Project } from "../../binding/project.ts";
import type { SourceFile } from "../../binding/source-file.ts";
import { escaped } from "../shared/words.ts";
import { FAMILY, sightOf } from "./includes.ts";

const MOST_READ = 3000;
const MOST_PARSED = 100;

/** How a name stands where it is declared: as anything, as a type, as a namespace, or as a function with a body. */
export type Form = "any" | "type" | "namespace" | "body";

const GAP = String.raw`(?:\s|/\*[^/]{0,200}\*/|//[^\n]{0,200}\n)`;
/** What may stand before a declared name. A keyword of a statement, an operator or a dot may not. */
const AFTER_TYPE = String.raw`(?<=(?:\w(?<!\b(?:return|else|case|goto|sizeof|new|throw))|[*&)\]}>](?<!->|&& )|::|^|#[^\n]{0,200}\n)${GAP}{0,200}\(?)`;

function sourceOf(form: Form, name: string): string {
  const word = String.raw`\b${escaped(name)}\b`;
  // The name comes first, since looking behind it is much quicker than trying at every offset.
  const preceded = (before: string, after = "") => `${word}(?<=${before}${escaped(name)})${after}`;
  switch (form) {
    case "namespace":
      return preceded(String.raw`\bnamespace[ \t]+(?:\w+::)*`, String.raw`\s*(?:[{=\\]|::|_*[A-Z]{2}|/[/*])`);
    case "type":
      return [
        preceded(
          String.raw`\b(?:struct|class|union|enum)\b[^;{}]{0,200}`,
          String.raw`(?:\s+final|\s*<[^;{}]*>)?${GAP}*(?:[{#]|:(?!:))`,
        ),
        preceded(String.raw`(?:\btypedef\b[^;]{0,400}|\}[^;{}()=]{0,100})`, String.raw`(?:\s*[;,[()]|\s+[A-Z_])`),
        preceded(String.raw`(?:\b(?:using|concept|namespace)\s+|#\s*define\s+)`),
        preceded(String.raw`\busing\s[^;=]{0,200}`, String.raw`\s*;`),
      ].join("|");
    case "body":
      return preceded(AFTER_TYPE, String.raw`\)?\s*\((?:[^;{}]{0,2000}\{|[\w\s,]*\)\s*\w)`);
    case "any":
      return `${preceded(AFTER_TYPE)}|${preceded(`(?:[,{]|\\*/)${GAP}{0,200}`, `${GAP}*[,=};[#A-Z_]`)}`;
  }
}

export const patternOf = (form: Form, name: string) => new RegExp(sourceOf(form, name));

function matching(files: SourceFile[], form: Form, name: string, project: Project): SourceFile[] | undefined {
  if (files.length > MOST_READ) return undefined;
  const { pattern, verdicts } = project.once(`c pattern ${form} ${name}`, () => ({
    pattern: patternOf(form, name),
    verdicts: new Map<SourceFile, boolean>(),
  }));
  const found = files.filter((file) => {
    if (!verdicts.has(file)) verdicts.set(file, file.has(name, pattern));
    return verdicts.get(file);
  });
  return found.length > MOST_PARSED && form !== "namespace" ? undefined : found;
}

export const codeWithWord = (name: string, project: Project) =>
  project.once(`c code ${name}`, () =>
    project.candidates(name).filter(({ language, content }) => language.family === FAMILY && content.isParsed),
  );

/** Among a file and those that it includes. The file itself is always one, since it has been parsed anyway. */
export function seenDeclarers(form: Form, name: string, from: SourceFile, project: Project): SourceFile[] | undefined {
  const others = codeWithWord(name, project).filter((file) => file !== from);
  const seen = others.length > 0 ? sightOf(from, project).files : undefined;
  const found = matching(
    others.filter((file) => seen?.has(file)),
    form,
    name,
    project,
  );
  return found && [from, ...found];
}

export function allDeclarers(form: Form, name: string, project: Project): SourceFile[] | undefined {
  return project.once(`c declarers ${form} ${name}`, () => matching(codeWithWord(name, project), form, name, project));
}

/** The files that may define a member outside its class. */
export function outsideDefiners(type: string, member: string, project: Project): SourceFile[] | undefined {
  const pattern = new RegExp(String.raw`\b${escaped(type)}\s*(?:<[^;{}()]*>\s*)?::\s*${escaped(member)}(?!\w)`);
  const withType = project.once(`c code set ${type}`, () => new Set(codeWithWord(type, project)));
  const files = codeWithWord(member, project).filter((file) => withType.has(file));
  const found = files.length > MOST_READ ? undefined : files.filter((file) => file.has(type, pattern));
  // A static method is called in the same way as it is defined, but not at the start of a line.
  const atLineStart = new RegExp(String.raw`^(?:\w[^\n=;(]*)?${pattern.source}`, "m");
  const narrowed = found && found.length > MOST_PARSED ? found.filter((file) => file.has(type, atLineStart)) : found;
  return narrowed && narrowed.length <= MOST_PARSED ? narrowed : undefined;
}
