// The regions of HTML and of the template languages built on it: what may be code, and what is only for the reader.
import type { Region } from "../../facts/facts.ts";
import { regionsByPattern } from "../../facts/regions.ts";

const QUOTED = `(?:"[^"]*"|'[^']*')`;
const CODE = [
  String.raw`<script\b[\s\S]*?(?:<\/script|$)`,
  // Django, Jinja, Handlebars, Go, Vue and Angular; ERB, EJS and JSP; PHP.
  String.raw`\{\{[\s\S]{0,2000}?\}\}|\{%[\s\S]{0,2000}?%\}|<%[\s\S]*?(?:%>|$)|<\?[\s\S]*?(?:\?>|$)`,
  // Svelte, and expression languages such as `${name}`.
  String.raw`\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,2000}\}){0,2000}\}){0,4000}\}`,
  // Razor, and Angular's blocks.
  String.raw`(?<![\w.])@(?:\(|\w).*`,
  // An attribute that binds or handles, with its name; a directive that has no value; a tag that is no element of HTML.
  String.raw`(?<=\s)(?:on\w+|[@:#*[(][^\s=>]*|(?:v|x|ng|hx|data)-[^\s=>]+|\w+:[^\s=>]+)(?:\s*=\s*${QUOTED})?`,
  String.raw`(?<=\s)[a-z]+[A-Z]\w*(?=[\s=/>])|(?<=<\/?)(?:[A-Z][\w.]*|[a-z]\w*(?:-\w+)+)`,
];
const PATTERN = new RegExp(CODE.join("|"), "g");
/** Comments and style sheets have braces that hold no code. */
const NO_CODE = /<!--[\s\S]*?(?:-->|$)|<style\b[\s\S]*?(?:<\/style|$)|\{#[^{}]*#\}/g;

export function markupRegions(text: string): Region[] {
  const code = text.replace(NO_CODE, (piece) => (piece.includes("v-bind(") ? piece : " ".repeat(piece.length)));
  return regionsByPattern(code, PATTERN, "template", "comment");
}
