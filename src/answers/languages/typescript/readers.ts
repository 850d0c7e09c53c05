// How the files of TypeScript and JavaScript are parsed.
import type { Reader } from "../../facts/extract.ts";
import { blank } from "../../facts/regions.ts";
import { lowerComponent, scriptsIn } from "./components.ts";
import { lowerTypeScript } from "./lowering.ts";

export const MINIFIED = "minified";
const MINIFIED_FROM = { characters: 4096, charactersPerLine: 500 };

function isMinified(text: string): boolean {
  return (
    text.length >= MINIFIED_FROM.characters &&
    text.length / text.split(/[\r\n]/).length > MINIFIED_FROM.charactersPerLine
  );
}

const simplified = (code: string) =>
  code
    // Variance, as in `<in out T>`.
    .replace(/(?<=(?:[<,]|\*\/)\s{0,40})(?:in |out ){1,2}(?=[A-Z])/g, blank)
    // A generic call signature after a member with no semicolon.
    .replace(/(?<=[\w>\])}])((?:\s*\n\s*(?:\/\/.*|\/?\*.*))*\s*\n\s*)[ \t](<(?:[A-Z]\w*\b.*>\(|\r?\n))/g, "$1;$2")
    .replace(/(?<=\bexport )type(?= \*)/g, blank)
    .replace(/\btypeof import\([^)\n]*\)/g, (text) => "any".padEnd(text.length));

const common = {
  simplified,
  lower: lowerTypeScript,
  declines: (text: string) => (isMinified(text) ? MINIFIED : undefined),
};

export const typescriptReader: Reader = { ...common, id: "typescript", grammar: "typescript" };
/** JavaScript is parsed as TSX, which has its syntax and most of Flow's. */
export const tsxReader: Reader = { ...common, id: "tsx", grammar: "tsx" };
export const componentReader: Reader = {
  ...common,
  id: "component",
  grammar: "typescript",
  code: scriptsIn,
  lower: lowerComponent,
};
