export interface Needle {
  text: string;
  ignoreCase: boolean;
}

/** The position of one hit in each line of `[from, to)` that has any, in order. `bytes` must start on a word. */
export type Finder = (bytes: Buffer, from: number, to: number) => number[];

interface Probe {
  /** In lower case, if the case is ignored. */
  bytes: Buffer;
  ignoreCase: boolean;
  /** Where in the needle the word that found it starts; -1 when it starts one byte before. */
  offset: number;
}

/** A needle this long covers at least three bytes of some aligned word, wherever it starts. */
const WORD_NEEDLE_LENGTH = 5;
const HASH_BITS = 18;
/** Makes the cases of a letter equal. It confuses some punctuation too, which only costs a comparison. */
const FOLD = 0x20202020;
const LF = 0x0a;

function hash(word: number): number {
  return Math.imul(word | FOLD, 0x9e3779b1) >>> (32 - HASH_BITS);
}

function matches({ bytes: needle, ignoreCase }: Probe, bytes: Buffer, start: number): boolean {
  for (let at = 0; at < needle.length; at++) {
    const byte = bytes[start + at] as number;
    if ((ignoreCase && byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte) !== needle[at]) return false;
  }
  return true;
}

/** The words that may stand at `offset`: one, or one for each byte that may border the needle. */
function wordsAt(needle: Buffer, offset: number): number[] {
  if (offset >= 0 && offset + 4 <= needle.length) return [needle.readInt32LE(offset)];
  const known = offset < 0 ? needle.readUIntLE(0, 3) << 8 : needle.readUIntLE(offset, 3);
  return Array.from({ length: 256 }, (_, byte) => known | (offset < 0 ? byte : byte << 24));
}

/** For each of the four alignments, the word of the needle that the sample has least of. */
function rarestOffsets(needle: Buffer, counts: Uint32Array | null): number[] {
  return [0, 1, 2, 3].map((first) => {
    if (first + 4 > needle.length) return first === 3 ? -1 : first;
    let best = first;
    const count = (offset: number): number => counts?.[hash(needle.readInt32LE(offset))] ?? 0;
    for (let offset = first + 4; offset + 4 <= needle.length; offset += 4)
      if (count(offset) < count(best)) best = offset;
    return best;
  });
}

function countWords(sample: Buffer): Uint32Array {
  const counts = new Uint32Array(1 << HASH_BITS);
  for (let at = 0; at + 4 <= sample.length; at++) (counts[hash(sample.readInt32LE(at))] as number)++;
  return counts;
}

class ProbeTable {
  readonly present = new Uint8Array(1 << HASH_BITS);
  private readonly probes = new Map<number, Probe[]>();

  add(key: number, probe: Probe): void {
    this.present[key] = 1;
    const probes = this.probes.get(key);
    if (!probes) this.probes.set(key, [probe]);
    else if (probes.at(-1) !== probe) probes.push(probe);
  }

  /** Where a needle filed under `key` starts, if one covers `position` and lies within `[from, to)`; else -1. */
  confirm(key: number, bytes: Buffer, position: number, from: number, to: number): number {
    for (const probe of this.probes.get(key) ?? []) {
      const start = position - probe.offset;
      if (start >= from && start + probe.bytes.length <= to && matches(probe, bytes, start)) return start;
    }
    return -1;
  }
}

function lineEnd(bytes: Buffer, from: number, to: number): number {
  const end = bytes.indexOf(LF, from);
  return end < 0 || end > to ? to : end;
}

/** The hot loop stands alone so that it is optimised early and stays so. */
function nextCandidate(words: Int32Array, present: Uint8Array, from: number, to: number): number {
  for (let at = from; at < to; at++) if (present[hash(words[at] as number)] !== 0) return at;
  return to;
}

function findByWords(table: ProbeTable, bytes: Buffer, words: Int32Array, from: number, to: number): number[] {
  const last = Math.min((to + 3) >> 2, words.length);
  const hits: number[] = [];
  for (let at = from >> 2, floor = from; ; at++) {
    at = nextCandidate(words, table.present, at, last);
    if (at >= last) return hits;
    const hit = table.confirm(hash(words[at] as number), bytes, at << 2, floor, to);
    if (hit < 0) continue;
    hits.push(hit);
    floor = lineEnd(bytes, hit, to);
    at = Math.max(at, (floor >> 2) - 1);
  }
}

function pairKey(bytes: Buffer, at: number): number {
  return (bytes[at] as number) | ((bytes[at + 1] as number) << 8) | 0x2020;
}

function findByPairs(table: ProbeTable, bytes: Buffer, from: number, to: number): number[] {
  const hits: number[] = [];
  const { present } = table;
  for (let at = from; at < to - 1; at++) {
    if (present[pairKey(bytes, at)] === 0 || table.confirm(pairKey(bytes, at), bytes, at, from, to) < 0) continue;
    hits.push(at);
    at = lineEnd(bytes, at, to);
  }
  return hits;
}

/**
 * Finds any of many needles, of two bytes or more, by looking up one aligned word in every four bytes. A `sample` of
 * the log lets it pick the words that are rare there; it changes the speed and never the hits.
 */
export function createFinder(needles: readonly Needle[], sample?: Buffer): Finder {
  const counts = sample ? countWords(sample) : null;
  const byWords = new ProbeTable();
  let byPairs: ProbeTable | undefined;
  for (const { text, ignoreCase } of needles) {
    const bytes = Buffer.from(ignoreCase ? text.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) : text);
    if (bytes.length < WORD_NEEDLE_LENGTH) {
      byPairs ??= new ProbeTable();
      byPairs.add(pairKey(bytes, 0), { bytes, ignoreCase, offset: 0 });
      continue;
    }
    for (const offset of rarestOffsets(bytes, counts)) {
      const probe = { bytes, ignoreCase, offset };
      for (const word of wordsAt(bytes, offset)) byWords.add(hash(word), probe);
    }
  }
  let view: { bytes: Buffer; words: Int32Array } | undefined;
  return (bytes, from, to) => {
    if (view?.bytes !== bytes)
      view = { bytes, words: new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2) };
    const hits = findByWords(byWords, bytes, view.words, from, to);
    return byPairs ? hits.concat(findByPairs(byPairs, bytes, from, to)).sort((a, b) => a - b) : hits;
  };
}
