// Timing, and how a figure is written down.

export interface Row {
  measure: string;
  result: string;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function repeated(times: number, once: (round: number) => Promise<number>): Promise<number[]> {
  const samples = [];
  for (let round = 0; round < times; round++) samples.push(await once(round));
  return samples;
}

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return ((sorted[Math.floor((sorted.length - 1) / 2)] ?? 0) + (sorted[Math.floor(sorted.length / 2)] ?? 0)) / 2;
}

/** Such as "412 ms (398 to 455, n=7)". */
export function spread(samples: number[]): string {
  const inSeconds = median(samples) >= 1000;
  const show = (ms: number) => (inSeconds ? (ms / 1000).toFixed(ms < 10_000 ? 2 : 1) : ms.toFixed(ms < 10 ? 1 : 0));
  const range = samples.length > 1 ? `${show(Math.min(...samples))} to ${show(Math.max(...samples))}, ` : "";
  return `${show(median(samples))} ${inSeconds ? "s" : "ms"} (${range}n=${samples.length})`;
}

export const ratio = (samples: number[], against: number[]) => (median(samples) / median(against)).toFixed(2);

export const percent = (part: number, whole: number) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "none");

export const total = <Item>(items: Item[], count: (item: Item) => number) =>
  items.reduce((sum, item) => sum + count(item), 0);

/** Times each work on each input. They take turns, so that a busy moment costs all the same. */
export async function inTurns<Input>(inputs: Input[], ...works: ((input: Input) => unknown)[]): Promise<number[][]> {
  const samples: number[][] = works.map(() => []);
  for (const input of inputs)
    for (const [at, work] of works.entries()) samples[at].push(await timed(() => work(input)));
  return samples;
}
