// A syntax tree, rebuilt from the numbers that src/bridge/facts/trees.py sends.
import { isAscii } from "node:buffer";

export interface Vocabulary {
  kinds: string[];
  named: boolean[];
  fields: string[];
}

const NUMBERS_PER_NODE = 5;
const NEWLINE = 10;

export class Source {
  readonly bytes: Buffer;
  /** Slicing a string is several times as fast as decoding, and in ASCII the offsets agree. */
  readonly #ascii: string | undefined;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.#ascii = isAscii(bytes) ? bytes.toString("latin1") : undefined;
  }

  slice(start: number, end: number): string {
    return this.#ascii?.slice(start, end) ?? this.bytes.toString("utf8", start, end);
  }

  lineBreaks(start: number, end: number): number {
    let count = 0;
    for (let at = start; at < end; at++) if (this.bytes[at] === NEWLINE) count++;
    return count;
  }
}

export class Node {
  readonly source: Source;
  readonly type: string;
  /** What it is to its parent, or "". */
  readonly field: string;
  readonly start: number;
  readonly end: number;
  readonly line: number;
  /** Without comments. */
  readonly children: Node[] = [];
  /** Its own keywords and punctuation. */
  readonly tokens: string[] = [];

  constructor(source: Source, type: string, field: string, start: number, end: number, line: number) {
    this.source = source;
    this.type = type;
    this.field = field;
    this.start = start;
    this.end = end;
    this.line = line;
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get lastLine(): number {
    const last = this.children.at(-1);
    if (!last) return this.line + this.source.lineBreaks(this.start, this.end - 1);
    return last.lastLine + this.source.lineBreaks(Math.max(last.start, last.end - 1), this.end - 1);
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

export interface Tree {
  root: Node;
  /** The parts that the grammar did not understand. */
  errors: Node[];
}

export function buildTree(source: Source, numbers: Int32Array, { kinds, named, fields }: Vocabulary): Tree {
  const kept = kinds.map((kind, id) => named[id] && !/comment$|^line_continuation$/.test(kind));
  const open: (Node | undefined)[] = [];
  const errors: Node[] = [];
  let line = 1;
  let counted = 0;
  for (let at = 0; at < numbers.length; at += NUMBERS_PER_NODE) {
    const kind = numbers[at] as number;
    const depth = numbers[at + 2] as number;
    const start = numbers[at + 3] as number;
    const parent = open[depth - 1];
    const type = kinds[kind];
    open[depth] = undefined;
    if (depth > 0 && !parent) continue;
    if (type !== undefined && !kept[kind]) {
      if (!named[kind]) parent?.tokens.push(type);
      // A token with no text is one that the parser had to make up.
      if (parent && !named[kind] && start === numbers[at + 4])
        errors.push(new Node(source, type, "", start, start, line));
      continue;
    }
    line += source.lineBreaks(counted, start);
    counted = start;
    const field = fields[numbers[at + 1] as number] ?? "";
    const node = new Node(source, type ?? "ERROR", field, start, numbers[at + 4] as number, line);
    if (type === undefined) errors.push(node);
    parent?.children.push(node);
    open[depth] = node;
  }
  return { root: open[0] as Node, errors };
}
