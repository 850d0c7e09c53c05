// Which files are source, in which language, and how each is read.
import { byName } from "./by-name.ts";
import { go } from "./go.ts";
import { java } from "./java.ts";
import type { Language } from "./language.ts";
import { python } from "./python.ts";
import { rust, withoutConditionalMacros } from "./rust.ts";
import { typescript } from "./typescript.ts";

export interface FileType {
  language: Language;
  /** With none, the file is searched as text. */
  grammar?: string;
  /** The text to parse, with every line where it was. */
  code?(text: string): string;
  /** The text to search for words, in the same way. */
  prose?(text: string): string;
  /** Why that text is not parsed. */
  why?: string;
}

const blank = (text: string) => text.replace(/[^\n]/g, " ");

/** Blanks all but the matches of a pattern with one group, or those alone. */
function keeping(pattern: RegExp, matches: boolean): (text: string) => string {
  return (text) =>
    text
      .split(pattern)
      .map((piece, at) => ((at % 2 === 1) === matches ? piece : blank(piece)))
      .join("");
}

const SCRIPTS = /(?<=<script(?:\s(?:[^>"]|"[^"]{0,500}"){0,500})?>)([\s\S]*?)(?=<\/script|$)/i;
const CODE_IN_MARKUP = /(<script\b[\s\S]*?(?:<\/script|$)|\son\w+="[^"]*"|\{\{[^}\n]*|\{%[^%\n]*|<%[^%]*)/i;

const component: FileType = {
  language: typescript,
  grammar: "typescript",
  code: keeping(SCRIPTS, true),
  prose: (text) => keeping(SCRIPTS, false)(text).replace(/<style\b[\s\S]*?(?:<\/style|$)/gi, blank),
  why: "a template",
};
const template: FileType = {
  language: byName("template", "any"),
  prose: keeping(CODE_IN_MARKUP, true),
  why: "a template",
};
const notebook: FileType = {
  language: python,
  prose: (text) => text.replace(/^\s*"image\/.*$/gm, "").replace(/\\[nt]/g, " "),
  why: "a notebook",
};

const other = (grammar: string, family?: string): FileType => ({ language: byName(grammar, family), grammar });
const unparsed = (language: Language): FileType => ({ language, why: "no parser for its type" });

const TYPES: Record<string, FileType> = {
  ".py .pyi": { language: python, grammar: "python" },
  ".ts .mts .cts": { language: typescript, grammar: "typescript" },
  ".tsx .js .jsx .mjs .cjs": { language: typescript, grammar: "tsx" },
  ".go": { language: go, grammar: "go" },
  ".java": { language: java, grammar: "java" },
  ".rs": { language: rust, grammar: "rust", code: withoutConditionalMacros },
  ".vue .svelte": component,
  ".html .htm .jinja .j2 .hbs .ejs .erb .tmpl .gohtml": template,
  ".ipynb": notebook,
  ".astro .mdx .coffee": unparsed(typescript),
  ".pyx .pyw": unparsed(python),
  ".groovy .jsp .clj": unparsed(byName("groovy", "jvm")),
  ".m .mm .cu .inl": unparsed(byName("objc", "c")),
  ".c": other("c"),
  ".cpp .cc .cxx .h .hh .hpp .hxx": other("cpp", "c"),
  ".cs": other("csharp"),
  ".dart": other("dart"),
  ".el": other("elisp"),
  ".ex .exs": other("elixir"),
  ".hs": other("haskell"),
  ".kt .kts": other("kotlin", "jvm"),
  ".lua": other("lua"),
  ".php": other("php"),
  ".pl .pm": other("perl"),
  ".rb .rake": other("ruby"),
  ".scala .sc": other("scala", "jvm"),
  ".sol": other("solidity"),
  ".swift": other("swift"),
};

export const FILE_TYPES = new Map(
  Object.entries(TYPES).flatMap(([extensions, type]) =>
    extensions.split(" ").map((extension) => [extension, type] as const),
  ),
);

export const extensionOf = (path: string) => path.slice(path.lastIndexOf("."));

/** The files that say where imports lead. */
export const MANIFEST = /^(?:package\.json|[jt]sconfig.*\.json|go\.mod|Cargo\.toml)$/;
