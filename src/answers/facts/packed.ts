// Facts as two strings, which is how they are cached and held. A question needs a file's outline whole, but of its
// occurrences only those of one name, so the body has a line for each name and is decoded a line at a time.
import { type FileFacts, type Occurrence, type Outline, REGION_KINDS, type Region } from "./facts.ts";

export interface Packed {
  head: string;
  body: string;
}

type Row = [at: number, role: Occurrence["role"], scope: number, rest?: Partial<Occurrence>];

/** No name is empty, so this line of the body is free for the regions. */
const REGIONS = "";
const MOST_SEARCHES = 16;
const lineStartOf = (name: string) => `\n${JSON.stringify(name)}\t`;

function rowOf({ name: _, at, role, scope, ...rest }: Occurrence): Row {
  return Object.values(rest).some((value) => value !== undefined) ? [at, role, scope, rest] : [at, role, scope];
}

export function pack({ outline, occurrences, regions, unparsed }: FileFacts): Packed {
  const lines = [...Map.groupBy(occurrences, ({ name }) => name)].map(
    ([name, uses]) => lineStartOf(name) + JSON.stringify(uses.map(rowOf)),
  );
  const numbers = regions.flatMap(({ kind, start, end }) => [start, end - start, REGION_KINDS.indexOf(kind)]);
  const body = `${lines.join("")}${lineStartOf(REGIONS)}${JSON.stringify(numbers)}\n`;
  return { head: JSON.stringify({ outline, unparsed }), body };
}

function occurrencesOf(name: string, json: string): Occurrence[] {
  return (JSON.parse(json) as Row[]).map(([at, role, scope, rest]) => ({ name, at, role, scope, ...rest }));
}

export class PackedFacts {
  readonly outline: Outline;
  readonly unparsed: string | undefined;
  readonly #body: string;
  #regions: number[] | undefined;
  #lines: Map<string, string> | undefined;
  #searches = 0;

  constructor({ head, body }: Packed) {
    ({ outline: this.outline, unparsed: this.unparsed } = JSON.parse(head));
    this.#body = body;
  }

  #allLines(): [name: string, json: string][] {
    return this.#body
      .split("\n")
      .slice(1, -1)
      .map((line) => {
        const tab = line.indexOf("\t");
        return [JSON.parse(line.slice(0, tab)), line.slice(tab + 1)];
      });
  }

  #line(name: string): string {
    // Searching is quickest for a few names, but would take quadratic time for all.
    if (++this.#searches === MOST_SEARCHES) this.#lines = new Map(this.#allLines());
    if (this.#lines) return this.#lines.get(name) ?? "[]";
    const start = lineStartOf(name);
    const at = this.#body.indexOf(start);
    return at < 0 ? "[]" : this.#body.slice(at + start.length, this.#body.indexOf("\n", at + 1));
  }

  occurrences(name: string): Occurrence[] {
    return name === REGIONS ? [] : occurrencesOf(name, this.#line(name));
  }

  /** In the order of the source. */
  allOccurrences(): Occurrence[] {
    return this.#allLines()
      .flatMap(([name, json]) => (name === REGIONS ? [] : occurrencesOf(name, json)))
      .sort((a, b) => a.at - b.at);
  }

  get #numbers(): number[] {
    this.#regions ??= JSON.parse(this.#line(REGIONS)) as number[];
    return this.#regions;
  }

  #region(index: number): Region {
    const [start = 0, length = 0, kind = 0] = this.#numbers.slice(3 * index, 3 * index + 3);
    return { kind: REGION_KINDS[kind] as Region["kind"], start, end: start + length };
  }

  allRegions(): Region[] {
    return Array.from({ length: this.#numbers.length / 3 }, (_, index) => this.#region(index));
  }

  /** The last region that starts at or before the offset. It may have ended before. */
  regionBefore(offset: number): Region | undefined {
    const numbers = this.#numbers;
    let [low, high] = [0, numbers.length / 3];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((numbers[3 * middle] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return low === 0 ? undefined : this.#region(low - 1);
  }
}
