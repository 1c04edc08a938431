import type { Traits } from '../fingerprint/traits.js';
import type { Failure } from '../model/failure.js';
import { type KnownIssue, mayStateFailure } from './known-issue.js';
import { keywordOf } from './mentions.js';
import { type IssueText, type Paste, readIssueText, textsOf } from './pastes.js';
import { createWordSieve } from './word-sieve.js';

/** A clue that more pastes than this share says little, and only the first of them are compared. */
export const MAX_PER_CLUE = 40;
const PLACES_AS_CLUES = 3;
const WORDS_AS_CLUES = 3;
/** Adoption lines and mangled names hold none of a failure's words. */
const ALWAYS_READ = /dejafail: *v\d|_Z[NL\d]/i;

/** Finds the few pastes worth comparing with a failure, among those of thousands of issues. */
export interface Catalogue {
  pastesLike(traits: Traits, fingerprints: readonly string[]): Set<Paste>;
  adopters(fingerprint: string): readonly IssueText[];
  /** The texts that hold the word, which must be one of the failures' `keywordsOf`. A body counts with its title. */
  holding(word: string): readonly IssueText[];
  pastesIn(text: IssueText): readonly Paste[];
}

function tellingWords({ ownWords }: Traits): string[] {
  return ownWords.toSorted((a, b) => b.length - a.length).slice(0, WORDS_AS_CLUES);
}

/** Text that holds none of these words cannot match the failure. */
function keywordsOf(traits: Traits): string[] {
  const places = traits.places
    .slice(0, PLACES_AS_CLUES)
    .map(({ name, scope }) => name || (scope.match(/\w+/)?.[0] ?? ''));
  const file = traits.places[0]?.file.match(/\w+/)?.[0];
  return [
    traits.test && keywordOf(traits.test),
    ...places,
    traits.kind === 'crash' && file,
    ...tellingWords(traits),
  ].filter((word): word is string => Boolean(word));
}

function cluesOf(traits: Traits): string[] {
  const { test, places, gist } = traits;
  const names = places.slice(0, PLACES_AS_CLUES).map(({ name, file }) => name || file);
  return [
    ...(test
      ? [`test ${test.suite}.${test.name}`, `test ${test.name.split(' ').slice(-3).join(' ').toLowerCase()}`]
      : []),
    `both ${names[0]} ${gist}`,
    ...names.map((name) => `place ${name}`),
    ...tellingWords(traits).map((word) => `word ${word}`),
    ...(places[0]?.file ? [`place ${places[0].file}`] : []),
  ];
}

function file<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item, limit = MAX_PER_CLUE): void {
  const list = lists.get(key);
  if (!list) lists.set(key, [item]);
  else if (list.length < limit && list.at(-1) !== item) list.push(item);
}

/** Reads only the texts that could match one of `wanted`. Where a limit cuts a list, earlier issues are kept. */
export function createCatalogue(
  issues: readonly KnownIssue[],
  wanted: readonly Traits[],
  readTraits: (failure: Failure) => Traits,
): Catalogue {
  const sieve = createWordSieve();
  for (const word of new Set(wanted.flatMap(keywordsOf))) sieve.add(word);
  const byClue = new Map<string, Paste[]>();
  const byWord = new Map<number, IssueText[]>();
  const byAdoption = new Map<string, IssueText[]>();
  const byText = new Map<IssueText, Paste[]>();

  for (const source of issues.flatMap(textsOf)) {
    const words = sieve.find(source.comment ? source.text : `${source.issue.title}\n${source.text}`);
    for (const word of words) file(byWord, word, source);
    if ((words.size === 0 && !ALWAYS_READ.test(source.text)) || !mayStateFailure(source.text)) continue;
    const { pastes, adopted } = readIssueText(source, readTraits);
    byText.set(source, pastes);
    for (const fingerprint of adopted) file(byAdoption, fingerprint, source, Infinity);
    for (const paste of pastes) {
      file(byClue, paste.fingerprint, paste, Infinity);
      for (const clue of cluesOf(paste.traits)) file(byClue, clue, paste);
    }
  }

  return {
    pastesLike: (traits, fingerprints) =>
      new Set([...fingerprints, ...cluesOf(traits)].flatMap((clue) => byClue.get(clue) ?? [])),
    adopters: (fingerprint) => byAdoption.get(fingerprint) ?? [],
    holding: (word) => byWord.get(sieve.add(word)) ?? [],
    pastesIn: (text) => byText.get(text) ?? [],
  };
}
