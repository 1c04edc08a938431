import { qualifiedNameOf } from '../fingerprint/mangled-name.js';
import type { Traits } from '../fingerprint/traits.js';
import { adoptedIn } from './adoption.js';
import type { KnownIssue } from './known-issue.js';
import { keywordOf } from './mentions.js';
import type { Sketch } from './overlap/sketch.js';
import { weightOf } from './overlap/word-weight.js';
import { type IssueText, readPastes, textsOf } from './pastes.js';
import type { Examiner, Specimen } from './specimen.js';
import { createWordSieve } from './word-sieve.js';

/** How many texts are read for one clue: the run's total is shared among its failures, within these bounds. */
const TEXTS_PER_CLUE = { least: 8, most: 200, total: 8000 };
const WORDS_IN_FULL_CLUE = 6;
/** How many failures are also sought by the lines around them, and by how many of those. */
const [MAX_SKETCHED, LINES_SOUGHT] = [100, 4];
/** A word that ends in an underscore lost a number there. */
const WHOLE_WORD = /^[a-z]\w*[a-z]$|^\W+$/;

/** Finds the few texts worth reading for a failure, among those of thousands of issues. */
export interface Catalogue {
  /** `specimen` is one of those that the catalogue was made for. */
  textsLike(specimen: Specimen): Set<IssueText>;
  adopters(fingerprint: string): readonly IssueText[];
  pastesIn(text: IssueText): readonly Specimen[];
}

function firstWord(text = ''): string | undefined {
  return /[A-Za-z]\w*/.exec(text)?.[0];
}

/** Each clue is a list of words. A text that can match the failure holds every word of at least one. */
function cluesOf({ test, type, places, ownWords }: Traits): string[][] {
  const testAt = places.findIndex((place) => place.inTest);
  const own = testAt < 0 ? places : places.slice(0, testAt + 1);
  const [inner, second, third] = own.map(({ name, scope }) => firstWord(name || scope));
  const file = firstWord(places[0]?.file);
  const name = test ? keywordOf(test) : undefined;
  const words = ownWords.filter((word) => WHOLE_WORD.test(word));
  const [long, nextLong] = words.toSorted((a, b) => b.length - a.length);
  const everything = [inner, second, file, ...words.slice(0, WORDS_IN_FULL_CLUE)].filter(Boolean);
  const clues = [
    everything,
    [...everything, name],
    [name],
    [name, firstWord(test?.suite)],
    [name, long],
    [inner, long ?? second ?? file ?? inner],
    [inner, second],
    [inner, firstWord(type)],
    [second, third],
    [file, long],
    places[0]?.inTest ? [file] : [],
    [long, nextLong ?? firstWord(type)],
    words.length > 2 ? words.slice(0, 2) : [],
    // The first words may be a logger's, which the paste lacks.
    words.length > 2 ? words.slice(-2) : [],
  ];
  return clues.filter((clue): clue is string[] => clue.length > 0 && clue.every(Boolean));
}

/** For a paste that shows another part of the failure than a reader took for its cause. */
function cluesAround({ sentences, calls, tests }: Sketch): string[][] {
  const lines = sentences
    .filter(({ role }) => role === 'message' || role === 'complaint')
    .map(({ terms }) => [
      ...new Set(terms.flatMap(({ word, weight }) => (weight > 0 && WHOLE_WORD.test(word) ? word : []))),
    ])
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, LINES_SOUGHT);
  const names = [...tests].slice(0, LINES_SOUGHT).map((name) => name.match(/[A-Za-z]\w*/g) ?? []);
  return [
    ...[...lines.flatMap((words) => [words.slice(0, 3), words.slice(-3)]), [...calls].slice(0, 2)].filter(
      (clue) => clue.length > 1,
    ),
    ...names,
  ];
}

function cluesFor(specimen: Specimen, position: number): string[][] {
  const { traits, wrapper } = specimen;
  return [
    ...cluesOf(traits),
    ...(wrapper ? cluesOf(wrapper) : []),
    ...(position < MAX_SKETCHED ? cluesAround(specimen.sketch()) : []),
  ];
}

function searchable({ issue, comment, text }: IssueText): string {
  const mangled = text.includes('_Z') ? (text.match(/\b_Z\w+/g) ?? []).map(qualifiedNameOf).join(' ') : '';
  return comment && !mangled ? text : `${comment ? '' : issue.title} ${mangled} ${text}`;
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Where a limit cuts a list, the earlier of `issues` are kept. */
export function createCatalogue(
  issues: readonly KnownIssue[],
  wanted: readonly Specimen[],
  examine: Examiner,
): Catalogue {
  const sieve = createWordSieve();
  const clues = new Map(wanted.map((one, at) => [one, cluesFor(one, at).map((clue) => clue.map(sieve.add))]));
  const { least, most, total } = TEXTS_PER_CLUE;
  const limit = Math.max(least, Math.min(most, Math.floor(total / wanted.length)));
  const holders = new Map<number, { source: IssueText; words: Set<number> }[]>();
  const adopters = new Map<string, IssueText[]>();
  const pastes = new Map<IssueText, Specimen[]>();

  for (const source of issues.flatMap(textsOf)) {
    const holder = { source, words: sieve.find(searchable(source)) };
    for (const word of holder.words) append(holders, word, holder);
    for (const fingerprint of adoptedIn(source.text)) append(adopters, fingerprint, source);
  }

  function textsLike(specimen: Specimen): Set<IssueText> {
    const texts = new Set<IssueText>();
    for (const clue of clues.get(specimen) ?? []) {
      const rarest = clue.map((word) => holders.get(word) ?? []).reduce((a, b) => (b.length < a.length ? b : a));
      let found = 0;
      for (const { source, words } of rarest) {
        if (!clue.every((word) => words.has(word))) continue;
        texts.add(source);
        if (++found === limit) break;
      }
    }
    return texts;
  }

  function pastesIn(text: IssueText): Specimen[] {
    const read = pastes.get(text) ?? readPastes(text, examine);
    pastes.set(text, read);
    return read;
  }

  return { textsLike, pastesIn, adopters: (fingerprint) => adopters.get(fingerprint) ?? [] };
}
