// What a local name is known to hold at the point that a walk has reached: after an assignment that always runs
// before it, or under a test of its type. Where nothing is known, the name stands for all that is ever assigned to it.
import { bounded, either, type Term } from "./terms.ts";

const MOST_ASSIGNMENTS = 8;

interface Block {
  known: Map<string, Term | undefined>;
  /** What is known outside does not hold inside: a loop may run again, and a function may run later. */
  isSealed: boolean;
}

export type Narrowing = [name: string, value: Term];

export class Flow {
  readonly #blocks: Block[] = [{ known: new Map(), isSealed: true }];
  readonly #assigned = new Set<string>();

  get(name: string): Term | undefined {
    return this.#blocks.findLast(({ known, isSealed }) => isSealed || known.has(name))?.known.get(name);
  }

  /** Whether the walk has passed an assignment to the name. */
  has(name: string): boolean {
    return this.#assigned.has(name);
  }

  /** An assignment. The blocks around this one cannot tell whether it ran, so there the name has either value. */
  set(name: string, value: Term | undefined): void {
    this.#assigned.add(name);
    for (const { known } of this.#blocks) {
      const earlier = known.get(name);
      if (earlier) known.set(name, (value && bounded(either(earlier, value), MOST_ASSIGNMENTS)) || undefined);
    }
    this.narrow([[name, value]]);
  }

  /** Holds for the rest of this block. */
  narrow(narrowings: [string, Term | undefined][]): void {
    for (const [name, value] of narrowings) this.#blocks.at(-1)?.known.set(name, value);
  }

  /** Walks code that may not run. */
  branch<Result>(walk: () => Result, narrowings: Narrowing[] = []): Result {
    return this.#within({ known: new Map(narrowings), isSealed: false }, walk);
  }

  /** Walks code that may run again, or later. */
  sealed<Result>(walk: () => Result): Result {
    return this.#within({ known: new Map(), isSealed: true }, walk);
  }

  #within<Result>(block: Block, walk: () => Result): Result {
    this.#blocks.push(block);
    const result = walk();
    this.#blocks.pop();
    return result;
  }
}
