// A syntax tree as plain objects. It is copied out of tree-sitter once, because each look at a node there is a call
// into WebAssembly. All offsets count UTF-16 code units, as a JavaScript string does.
import type { Language, Tree as ParsedTree } from "web-tree-sitter";

export type Range = [start: number, end: number];

export class Node {
  /** The text of the whole file. */
  readonly source: string;
  readonly type: string;
  /** What it is to its parent, or "". */
  readonly field: string;
  readonly start: number;
  readonly end: number;
  /** The named nodes in it, without comments. */
  readonly children: Node[] = [];
  /** Its own keywords and punctuation. */
  readonly tokens: string[] = [];

  constructor(source: string, type: string, field: string, start: number, end: number) {
    this.source = source;
    this.type = type;
    this.field = field;
    this.start = start;
    this.end = end;
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get(field: string): Node | undefined {
    return this.children.find((child) => child.field === field);
  }

  all(field: string): Node[] {
    return this.children.filter((child) => child.field === field);
  }

  first(...types: string[]): Node | undefined {
    return this.children.find((child) => types.includes(child.type));
  }

  has(token: string): boolean {
    return this.tokens.includes(token);
  }
}

/** A piece of text that is no keyword, number or punctuation. Every other word of a file lies in exactly one. */
export interface Leaf {
  kind: "comment" | "string" | "name";
  start: number;
  end: number;
}

/** One match of a tags query: the range of each capture, by its name. */
export type Tag = Map<string, Range>;

export interface Tree {
  root: Node;
  /** In the order of the source. */
  leaves: Leaf[];
  /** The parts that the grammar did not understand, outermost first. */
  errors: Range[];
  tags: Tag[];
}

/** What a type of node is, for the leaves. A "token" is anonymous; a "keyword" is named, as `true` and `int` are. */
type Sort = "comment" | "string" | "keyword" | "token" | "other";

const COMMENT = /comment$|^(?:line_continuation|haddock|pod|shebang|hash_bang_line)$/;
const STRING = /string|heredoc|nowdoc|^char|rune_|regex|sigil|text_block|template_literal_type/;
const KEYWORD =
  /^(?:true|false|null|none|nil|nullptr|undefined|this|super|self|crate|iota|import)$|^(?:primitive|predefined|this|void|boolean|integral|floating_point)_type$|_modifier$|^(?:mutable|fragment|storage_class|access)_specifier$|^(?:null|boolean)_literal$|number|integer|float|^(?:int|imaginary)_literal$/;
const HAS_WORD = /[A-Za-z_\u0080-\uffff]/;

const sorts = new WeakMap<Language, Sort[]>();

function sortsOf(language: Language): Sort[] {
  const known =
    sorts.get(language) ??
    Array.from(language.types, (type = "", id): Sort => {
      if (!language.nodeTypeIsNamed(id)) return "token";
      return COMMENT.test(type) ? "comment" : STRING.test(type) ? "string" : KEYWORD.test(type) ? "keyword" : "other";
    });
  sorts.set(language, known);
  return known;
}

export function copyTree(tree: ParsedTree, source: string): Omit<Tree, "tags"> {
  const { types, fields } = tree.language;
  const sortOf = sortsOf(tree.language);
  const cursor = tree.walk();
  const root = new Node(source, cursor.nodeType, "", 0, source.length);
  const leaves: Leaf[] = [];
  const errors: Range[] = root.type === "ERROR" ? [[0, source.length]] : [];
  const open = [{ node: root, isString: false }];
  let covered = 0;

  /** The text up to `end` that no child has taken belongs to the innermost open node. */
  function cover(end: number, isString: boolean): void {
    if (end > covered && HAS_WORD.test(source.slice(covered, end)))
      leaves.push({ kind: isString ? "string" : "name", start: covered, end });
    covered = Math.max(covered, end);
  }

  for (let hasNode = cursor.gotoFirstChild(); open.length > 0; ) {
    const parent = open.at(-1) as (typeof open)[number];
    if (!hasNode) {
      cover(parent.node.end, parent.isString);
      open.pop();
      hasNode = open.length > 0 && cursor.gotoParent() && cursor.gotoNextSibling();
      continue;
    }
    const { nodeTypeId: id, startIndex: start, endIndex: end } = cursor;
    const [type = "ERROR", sort = "other"] = [types[id], sortOf[id]];
    cover(start, parent.isString);
    if (sort === "comment") leaves.push({ kind: "comment", start, end });
    else if (sort === "token") {
      parent.node.tokens.push(type);
      // A token with no text is one that the parser had to make up.
      if (start === end && cursor.nodeIsMissing) errors.push([start, end]);
      if (end - start !== type.length) cover(end, parent.isString);
    } else {
      const node = new Node(source, type, fields[cursor.currentFieldId] ?? "", start, end);
      const isString = parent.isString || sort === "string";
      parent.node.children.push(node);
      if (type === "ERROR") errors.push([start, end]);
      if (cursor.gotoFirstChild()) {
        open.push({ node, isString });
        continue;
      }
      if (sort !== "keyword") cover(end, isString);
    }
    covered = Math.max(covered, end);
    hasNode = cursor.gotoNextSibling();
  }
  cursor.delete();
  return { root, leaves, errors };
}
