import { CHECKER_REPORT, type Traits } from '../../fingerprint/traits.js';
import { isStock, wordsOf } from '../../fingerprint/vocabulary.js';

/**
 * How two masked messages compare. `close`: one is a part of the other, or they differ in little. `loose`: the same
 * sentence with other values or a changed word. `unknown`: only one side has a message.
 */
export type Agreement = 'equal' | 'close' | 'loose' | 'different' | 'unknown';

export interface Wording {
  agreement: Agreement;
  /** How many words they share that are not a test framework's own. */
  shared: number;
  /** The same, with names from the code counted twice. */
  weight: number;
}

interface Sentence {
  /** Every word and mask, between spaces. */
  flat: string;
  /** The words outside quotes and brackets. */
  prose: Set<string>;
  all: Set<string>;
  values: string[];
  outcomes: string[];
}

/** For each word that the two sides swap, this many must agree. */
const SHARED_PER_SWAP = { close: 6, loose: 3 };
const NAME_FROM_CODE = /[a-z]_[a-z]|.{14}/;
const VALUE = /(?<![a-z])'[^']*'|<[^<>]*>|\[[^\][]*\]/g;
/** A value with this many words of its own is a quoted message. */
const WORDS_OF_QUOTATION = 5;
const WORD = /[a-z\u0080-\u2025\u2027-\uffff][\w\u0080-\u2025\u2027-\uffff]*|#/g;
/** Words that are the very difference between two ways in which one call fails. */
const OUTCOME =
  /refused|reset|denied|broken pipe|\beof\b|time[d ]{0,2}out|deadline|cancel|not found|no such|in use|exists|unreachable|unavailable|unauthori|forbidden|no space|closed/g;

const sentences = new WeakMap<Traits, Sentence>();

export function flatten(masked: string): string {
  return ` ${(masked.toLowerCase().match(WORD) ?? []).join(' ').replace(/#(?: #)+/g, '#')} `;
}

/** A quoted message has values of its own. A word that ends in an underscore is what is left of one. */
function essenceOf(value: string): string {
  const words = new Set(wordsOf(value).filter((word) => !isStock(word) && !word.endsWith('_')));
  return words.size >= WORDS_OF_QUOTATION ? [...words].join(' ') : flatten(value);
}

function sentenceOf(traits: Traits): Sentence {
  const known = sentences.get(traits);
  if (known) return known;
  // A summary line that was cut ends in half a word.
  const text = traits.gist.toLowerCase().replace(/(?<!\w)\w*(?:\.{3}|…)$/, '');
  const flat = flatten(text);
  const sentence = {
    flat,
    prose: new Set(text.replace(VALUE, ' ').match(WORD)),
    all: new Set(flat.trim().split(' ')),
    values: (text.match(VALUE) ?? []).map(essenceOf).filter((value) => /[a-z]/.test(value)),
    outcomes: (text.match(OUTCOME) ?? []).map((word) => word.replace(/^time.*|deadline/, 'timeout')),
  };
  sentences.set(traits, sentence);
  return sentence;
}

function disjoint(a: readonly string[], b: readonly string[]): boolean {
  return a.length > 0 && b.length > 0 && !a.some((item) => b.includes(item));
}

function quotationsOf({ values }: Sentence): string[] {
  return values.filter((value) => wordsOf(value).length >= WORDS_OF_QUOTATION);
}

function missing(words: Set<string>, from: Set<string>): string[] {
  return [...words].filter((word) => !from.has(word));
}

function agreementOf(a: Sentence, b: Sentence, shared: number, most: number): Agreement {
  if (a.flat === b.flat) return 'equal';
  if (!a.flat.trim() || !b.flat.trim()) return 'unknown';
  if (most === 0) return missing(a.all, b.all).length && missing(b.all, a.all).length ? 'different' : 'close';
  if (a.flat.includes(b.flat) || b.flat.includes(a.flat)) return shared > 0 ? 'close' : 'loose';
  const [onlyA = [], onlyB = []] = [missing(a.prose, b.all), missing(b.prose, a.all)].map((words) =>
    words.filter((word) => word !== '#'),
  );
  const swaps = Math.min(onlyA.length, onlyB.length);
  if (swaps > 0) {
    if (shared >= SHARED_PER_SWAP.close * swaps) return 'close';
    // Runners word the same comparison differently from release to release.
    const rephrased = shared > 0 && shared === most && !/\b(?:not|true|false)\b/.test([...onlyA, ...onlyB].join(' '));
    return rephrased || shared >= SHARED_PER_SWAP.loose * swaps ? 'loose' : 'different';
  }
  if (disjoint(a.values, b.values) || disjoint(quotationsOf(a), quotationsOf(b))) return 'loose';
  if (shared * 2 >= most) return 'close';
  return shared > 0 || [...onlyA, ...onlyB].every(isStock) ? 'loose' : 'different';
}

/** `connection refused` and `connection reset` are two causes, however long the sentence around them. */
export function outcomesDiffer(a: Traits, b: Traits): boolean {
  return disjoint(sentenceOf(a).outcomes, sentenceOf(b).outcomes);
}

export function containsMessage(outer: Traits, inner: Traits): boolean {
  return inner.gist !== '' && sentenceOf(outer).flat.includes(sentenceOf(inner).flat);
}

export function compareWording(a: Traits, b: Traits): Wording {
  // Valgrind and the sanitizers word one fault differently.
  if (a.type === b.type && [a, b].every(({ gist }) => CHECKER_REPORT.test(gist)))
    return { agreement: 'equal', shared: 0, weight: 0 };
  const words = a.ownWords.filter((word) => b.ownWords.includes(word));
  const shared = words.length;
  const most = Math.max(a.ownWords.length, b.ownWords.length);
  const weight = shared + words.filter((word) => NAME_FROM_CODE.test(word)).length;
  return { agreement: agreementOf(sentenceOf(a), sentenceOf(b), shared, most), shared, weight };
}
