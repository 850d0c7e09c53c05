// Names to offer: for one that is not defined, and for one that is being typed. Neither is worth parsing much for.
import { distance } from "fastest-levenshtein";
import { qualifiedName } from "../binding/entity.ts";
import type { Project } from "../binding/project.ts";
import type { SourceFile } from "../binding/source-file.ts";
import { listedIn } from "./ranking/file-terms.ts";
import { filesFor, isVendored, rank } from "./ranking/rank.ts";

const PARSED_BYTES = 2_000_000;
const [MOST_SUGGESTIONS, MOST_COMPLETIONS] = [5, 30];

const sizeOf = (files: SourceFile[]) => files.reduce((sum, { content }) => sum + content.size, 0);

function filesNear(name: string, project: Project): SourceFile[] {
  const code = project.sources.files.filter(({ content, path }) => content.isParsed && !isVendored(path));
  const bytes = sizeOf(code);
  if (bytes > project.budgets.wholeProjectBytes) return [];
  return bytes <= PARSED_BYTES ? code : filesFor(name, code, PARSED_BYTES).files;
}

/** Slips of the finger first, then what a search finds by name. */
export function suggestionsFor(name: string, project: Project): string[] {
  const files = filesNear(name, project);
  const apart = (other: string) => distance(other.toLowerCase(), name.toLowerCase());
  const slips = [...new Set(files.flatMap(listedIn).map((entity) => entity.name))]
    .filter(
      (other) =>
        Math.abs(other.length - name.length) <= 2 && apart(other) <= Math.min(2, name.length / 2, other.length / 2),
    )
    .sort((a, b) => apart(a) - apart(b));
  const found = rank(name, files, sizeOf(files)).filter(({ isInName }) => isInName);
  return [...new Set([...slips.slice(0, 3), ...found.map(({ entity }) => entity.name)])].slice(0, MOST_SUGGESTIONS);
}

/** `start` may have a class before a dot. */
export function completions(start: string, project: Project): string[] {
  const wanted = start.toLowerCase();
  const names = filesNear(start, project)
    .flatMap(listedIn)
    .map((entity) => (start.includes(".") ? qualifiedName(entity) : entity.name))
    .filter((name) => name.toLowerCase().startsWith(wanted) && /^[\p{L}\p{N}_$.]+$/u.test(name));
  return [...new Set(names)].sort((a, b) => a.length - b.length || (a < b ? -1 : 1)).slice(0, MOST_COMPLETIONS);
}
