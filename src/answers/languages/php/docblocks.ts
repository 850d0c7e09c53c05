// The tags of doc comments, such as `@param Oven $oven`, by the code that each comment stands before.
import type { Node, Tree } from "../../syntax/tree.ts";

export interface DocTag {
  /** Without its `@`, and without a prefix `phpstan-` or `psalm-`. */
  name: string;
  /** What follows it, up to the next tag. The stars that begin its lines are spaces. */
  text: string;
  /** The offset of that text. */
  start: number;
  /** It had such a prefix, so it says more than a plain tag beside it. */
  isRefined: boolean;
}

const TAG = /(?<=^[ \t]*|\{)@((?:phpstan|psalm)-)?([\w\\-]+)/gm;
const MARGIN = /^[ \t]*(?:\/\*+|\*+(?!\/))|\*+\/$/gm;

function tagsIn(comment: string, offset: number): DocTag[] {
  const text = comment.replace(MARGIN, (margin) => " ".repeat(margin.length));
  const matches = [...text.matchAll(TAG)];
  return matches.map(({ 0: whole, 1: prefix, 2: name = "", index }, at) => ({
    name,
    text: text.slice(index + whole.length, matches[at + 1]?.index),
    start: offset + index + whole.length,
    isRefined: prefix !== undefined,
  }));
}

export class Docblocks {
  readonly #before = new Map<number, DocTag[]>();

  constructor({ leaves, root: { source } }: Tree) {
    const space = /\s*/y;
    for (const { kind, start, end } of leaves) {
      if (kind !== "comment") continue;
      space.lastIndex = end;
      space.test(source);
      const tags = source.startsWith("/*", start) ? tagsIn(source.slice(start, end), start) : [];
      // Comments in a row all belong to the code after the last.
      const earlier = this.#before.get(start) ?? [];
      for (const tag of tags) earlier.push(tag);
      if (earlier.length > 0) this.#before.set(space.lastIndex, earlier);
    }
  }

  /** The tags before a node, or after its attributes. Each is given out once, so that its names are recorded once. */
  take(node: Node): DocTag[] {
    const afterAttributes = node.get("attributes") && node.children[1];
    return [node, afterAttributes].flatMap((each) => {
      const tags = (each && this.#before.get(each.start)) ?? [];
      if (each) this.#before.delete(each.start);
      return tags;
    });
  }
}
