// The type of each file, by its name: its language, and how it is read.
import type { Language } from "../binding/language.ts";
import { fileNameOf } from "../binding/paths.ts";
import type { Reader } from "../facts/extract.ts";
import type { Region } from "../facts/facts.ts";
import { regionsByPattern, whole } from "../facts/regions.ts";
import { c } from "./c/c.ts";
import { cpp } from "./cpp/cpp.ts";
import { csharp } from "./csharp/csharp.ts";
import { csharpReader } from "./csharp/lowering.ts";
import { razorRegions } from "./csharp/razor.ts";
import { dart } from "./dart/dart.ts";
import { elisp } from "./elisp/elisp.ts";
import { elixir } from "./elixir/elixir.ts";
import { go } from "./go/go.ts";
import { lowerGo } from "./go/lowering.ts";
import { haskell } from "./haskell/haskell.ts";
import { java } from "./java/java.ts";
import { lowerJava } from "./java/lowering.ts";
import { kotlin } from "./kotlin/kotlin.ts";
import { kotlinReader } from "./kotlin/lowering.ts";
import { lua } from "./lua/lua.ts";
import { perl } from "./perl/perl.ts";
import { lowerPhp } from "./php/lowering.ts";
import { php } from "./php/php.ts";
import { bladeRegions } from "./php/templates.ts";
import { lowerPython } from "./python/lowering.ts";
import { python } from "./python/python.ts";
import { ruby } from "./ruby/ruby.ts";
import { lowerRust, withoutConditionalMacros } from "./rust/lowering.ts";
import { rust } from "./rust/rust.ts";
import { scala } from "./scala/scala.ts";
import { markupRegions } from "./shared/markup.ts";
import { unboundLanguage } from "./shared/tagged.ts";
import { solidity } from "./solidity/solidity.ts";
import { swift } from "./swift/swift.ts";
import { componentReader, tsxReader, typescriptReader } from "./typescript/readers.ts";
import { typescript } from "./typescript/typescript.ts";

export interface FileType {
  language: Language;
  /** With none, the file is searched as text. */
  reader?: Reader;
  /** What the parts of such a text are. By default, it is all code that was not parsed. */
  regions?(text: string): Region[];
  /** Why it is not parsed, if it holds code. */
  why?: string;
}

/** The language of whatever is in no programming language. It may name a definition of any. */
export const TEXT = unboundLanguage("text");

const LINE_COMMENTS = /(?<=^|\s)(?:#|\/\/|;)(?:\s.*|$)|^[ \t]*#.*|<!--[\s\S]*?-->/gm;

const unparsed = (language: Language): FileType => ({ language, why: "no parser for its type" });
const prose: FileType = { language: TEXT, regions: (text) => whole(text, "comment") };
const config: FileType = {
  language: TEXT,
  regions: (text) => regionsByPattern(text, LINE_COMMENTS, "comment", "config"),
};
/** Data that programs write, in which only a value that is a name by itself can mean a definition. */
const data: FileType = { language: TEXT, regions: (text) => whole(text, "string") };

const blade: FileType = { language: TEXT, regions: bladeRegions };

const TYPES: Record<string, FileType> = {
  ".py .pyi .pyw": { language: python, reader: { id: "python", grammar: "python", lower: lowerPython } },
  ".ts .mts .cts": { language: typescript, reader: typescriptReader },
  ".tsx .js .jsx .mjs .cjs": { language: typescript, reader: tsxReader },
  ".vue .svelte": { language: typescript, reader: componentReader },
  ".go": { language: go, reader: { id: "go", grammar: "go", lower: lowerGo } },
  ".java": { language: java, reader: { id: "java", grammar: "java", lower: lowerJava } },
  ".rs": { language: rust, reader: { id: "rust", grammar: "rust", code: withoutConditionalMacros, lower: lowerRust } },
  ".c": c,
  ".cpp .cc .cxx .h .hh .hpp .hxx": cpp,
  ".cs": { language: csharp, reader: csharpReader },
  ".razor .cshtml": { language: TEXT, regions: razorRegions },
  ".dart": dart,
  ".el": elisp,
  ".ex .exs": elixir,
  ".hs": haskell,
  ".kt .kts": { language: kotlin, reader: kotlinReader },
  ".lua": lua,
  ".php .phtml": { language: php, reader: { id: "php", grammar: "php", lower: lowerPhp } },
  ".pl .pm .psgi .t": perl,
  ".rb .rake .gemspec .ru": ruby,
  ".scala .sc": scala,
  ".sol": solidity,
  ".swift": swift,

  ".astro .mdx .coffee": unparsed(typescript),
  ".pyx .pxd": unparsed(python),
  ".groovy .gradle .jsp .clj": unparsed(unboundLanguage("groovy", "jvm")),
  ".m .mm .cu .inl .S .s .asm": unparsed(unboundLanguage("objc", "c")),
  ".ipynb": {
    language: python,
    why: "a notebook",
    regions: (text) => regionsByPattern(text, /^\s*"image\/.*$/gm, "comment", "unparsed"),
  },
  ".html .htm .xhtml .jinja .jinja2 .j2 .njk .twig .liquid .hbs .mustache .ejs .erb .tmpl .tpl .gohtml": {
    language: TEXT,
    regions: markupRegions,
  },
  ".md .markdown .rst .txt .adoc .asciidoc .org .tex .rdoc .pod .po .pot .man .log .diff .patch": prose,
  ".css .scss .sass .less .svg .map .lock .sum .snap .csv .tsv": prose,
  ".json .jsonl .json5 .jsonc .geojson": data,
};
const PROSE_NAMES =
  /^(?:README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CREDITS|MAINTAINERS|CHANGES|CHANGELOG|HISTORY|NEWS|TODO|PKG-INFO|METADATA|RECORD)(?:$|[-_])|-lock\.(?:json|yaml)$/i;
const CONFIG_NAMES = /^(?:CMakeLists|entry_points)\.txt$/;

const BY_EXTENSION = new Map(
  Object.entries(TYPES).flatMap(([extensions, type]) =>
    extensions.split(" ").map((extension) => [extension, type] as const),
  ),
);

/** Whether a file is written for people to read. Styles, locks and lists of requirements are searched as prose too. */
export const isProse = (path: string) =>
  typeOf(path) === prose &&
  !/\.(?:lock|sum|snap|[ct]sv|po)$|-lock\.|(?:requirements|constraints)[^/]*(?:\/[^/]*)?\.txt$/.test(path);

export function typeOf(path: string): FileType {
  if (path.endsWith(".blade.php")) return blade;
  const type = BY_EXTENSION.get(path.slice(path.lastIndexOf("."))) ?? config;
  if (type.language !== TEXT) return type;
  const name = fileNameOf(path);
  return CONFIG_NAMES.test(name) ? config : PROSE_NAMES.test(name) ? prose : type;
}
