// The index of words: for each file a Bloom filter, which tells that a word is not in it without reading it.
// A word is a run of ASCII letters, digits and underscores, as for `git grep -w`. Each word sets six bits in one
// block of 64, so a look-up touches one place in memory. About one absent word in 200 passes.

export type WordFilter = Uint32Array;
/** The hashes of the words that a text must have. */
export type Probe = number[];

const WORDS_PER_BLOCK = 4;
/** Stands for every character that is not ASCII. */
const NOT_ASCII = 1;
const [FNV_OFFSET, FNV_PRIME] = [0x811c9dc5 | 0, 0x01000193];

const Byte = { other: 0, letter: 1, digit: 2, high: 3 } as const;
const SORTS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return byte > 127 ? Byte.high : /\d/.test(character) ? Byte.digit : /\w/.test(character) ? Byte.letter : Byte.other;
});

/** The latest hash for each of its slots. A repeat that it misses only makes a filter a little larger. */
const recent = new Int32Array(1 << 16);
const slotOf = (hash: number) => (hash ^ (hash >>> 16)) & 0xffff;

/** Words that start with a digit are left out: no name does, and tables of numbers have millions. */
function hashesOf(bytes: Uint8Array): number[] {
  const hashes: number[] = [];
  let isAscii = true;
  for (let at = 0, length = bytes.length; at < length; at++) {
    const first = SORTS[bytes[at] as number];
    if (first === Byte.other) continue;
    let hash = FNV_OFFSET;
    for (; at < length; at++) {
      const byte = bytes[at] as number;
      const sort = SORTS[byte];
      if (sort === Byte.other) break;
      if (sort === Byte.high) {
        isAscii = false;
        break;
      }
      hash = Math.imul(hash ^ byte, FNV_PRIME);
    }
    // One bit less keeps it a small integer, and odd keeps it apart from an empty slot.
    hash = (hash >> 1) | 1;
    if (first !== Byte.letter || recent[slotOf(hash)] === hash) continue;
    recent[slotOf(hash)] = hash;
    hashes.push(hash);
  }
  for (const hash of hashes) recent[slotOf(hash)] = 0;
  if (!isAscii) hashes.push(NOT_ASCII);
  return hashes;
}

const blockOf = (hash: number, filter: WordFilter) => 2 * ((hash >>> 1) % (filter.length >>> 1));
const mixed = (hash: number) => Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
const threeBits = (bits: number) => (1 << bits) | (1 << (bits >>> 5)) | (1 << (bits >>> 10));

export function filterOf(bytes: Uint8Array): WordFilter {
  const hashes = hashesOf(bytes);
  const filter = new Uint32Array(2 * Math.max(1, Math.ceil(hashes.length / WORDS_PER_BLOCK)));
  for (const hash of hashes) {
    const [block, bits] = [blockOf(hash, filter), mixed(hash)];
    filter[block] = (filter[block] as number) | threeBits(bits >>> 2);
    filter[block + 1] = (filter[block + 1] as number) | threeBits(bits >>> 17);
  }
  return filter;
}

export const probeFor = (text: string): Probe => hashesOf(Buffer.from(text));

/** False only if the file lacks one of the words. */
export function mayHave(filter: WordFilter, probe: Probe): boolean {
  for (let at = 0; at < probe.length; at++) {
    const hash = probe[at] as number;
    const block = blockOf(hash, filter);
    const bits = mixed(hash);
    const first = threeBits(bits >>> 2);
    const second = threeBits(bits >>> 17);
    if (((filter[block] as number) & first) !== first || ((filter[block + 1] as number) & second) !== second)
      return false;
  }
  return true;
}
