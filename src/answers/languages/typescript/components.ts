// Vue and Svelte components: a script, which is TypeScript, and a template around it.
import { folderOf, stemOf } from "../../binding/paths.ts";
import type { Builder } from "../../facts/builder.ts";
import type { Declaration } from "../../facts/facts.ts";
import { blank } from "../../facts/regions.ts";
import type { Tree } from "../../syntax/tree.ts";
import { markupRegions } from "../shared/markup.ts";
import { lowerTypeScript } from "./lowering.ts";

const SCRIPTS = /(?<=<script(?:\s(?:[^>"]|"[^"]{0,500}"){0,500})?>)([\s\S]*?)(?=<\/script|$)/i;
/** A tag with a capital or a hyphen is no element of HTML. */
const COMPONENT_TAG = /<(\/?)([A-Z]\w*|[a-z]\w*(?:-\w+)+)(?=[\s/>])/g;

/** Blanks the scripts, or all but them. */
const keeping = (text: string, scripts: boolean) =>
  text
    .split(SCRIPTS)
    .map((piece, at) => ((at % 2 === 1) === scripts ? piece : blank(piece)))
    .join("");

export const scriptsIn = (text: string) => keeping(text, true);

const pascalCase = (name: string) => name.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
export const kebabCase = (name: string) =>
  name.replace(/(?<=[a-z\d])[A-Z]|(?<=[A-Z])[A-Z](?=[a-z])/g, "-$&").toLowerCase();

export function componentName(path: string): string | undefined {
  if (!path.endsWith(".vue") && !path.endsWith(".svelte")) return undefined;
  return pascalCase(stemOf(path) === "index" && folderOf(path) ? stemOf(folderOf(path)) : stemOf(path));
}

export function lowerComponent(tree: Tree, facts: Builder, text: string): void {
  lowerTypeScript(tree, facts);
  const { declarations, exports } = facts.outline;
  // The file is the component, and what its script exports by default is only a part of that.
  for (const each of declarations)
    if (each.scope === exports && each.name === "default")
      Object.assign(each, { scope: facts.open(-1), range: undefined });
  const whole: Partial<Declaration> = { finerKind: "component", range: [0, text.length], header: [0, 0] };
  const index = facts.declare({ text: "", start: 0 }, "function", { scope: facts.open(-1), ...whole });
  facts.declare({ text: "default", start: 0 }, "import", { scope: exports, value: ["declared", index] });

  const template = keeping(text, false);
  for (const { kind, start, end } of markupRegions(template)) {
    // A script is blank here, and has regions of its own.
    for (const { 0: piece, index: at } of template.slice(start, end).matchAll(/\S+(?: \S+)*/g))
      facts.mark([start + at, start + at + piece.length], kind);
  }
  facts.within(facts.open(index), () => {
    for (const { 1: slash = "", 2: tag = "", index: at } of template
      .replace(/<!--[\s\S]*?-->/g, blank)
      .matchAll(COMPONENT_TAG))
      facts.use({ text: pascalCase(tag), start: at + 1 + slash.length }, slash ? "repeat" : "call");
  });
}
