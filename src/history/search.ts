import MiniSearch from 'minisearch';
import { UsageError } from '../model/errors.js';
import { clip, escapeRegExp, firstLine } from '../model/text.js';
import { type CauseSummary, latestFirst, summarizeCause } from './cause-summary.js';
import { type HistoryFilter, matchesRun } from './filter.js';
import { type JobRecord, type StoredFailure, toReportedFailures } from './record.js';
import { type Sighting, sightingsByCause } from './sightings.js';

const MAX_QUERY_WORDS = 64;
const MAX_EXCERPT = 200;
/** With the signs that belong to a name: `#812`, `_exit`, `g++`. */
const WORD_CHARACTER = /[\p{L}\p{N}#_+]/u;

const FIELD_WEIGHTS = { message: 4, tests: 3, excerpts: 1, names: 3, frames: 2 };
type Field = keyof typeof FIELD_WEIGHTS;
const FIELDS = Object.keys(FIELD_WEIGHTS) as Field[];

const TEXT_OF: Record<Field, (failure: StoredFailure) => string> = {
  message: ({ message, type, signature }) => `${message}\n${type ?? ''}\n${signature}`,
  tests: ({ test }) => test ?? '',
  names: ({ fingerprint, rule, issue }) => `${fingerprint}\n${rule ?? ''}\n${issue?.label ?? ''}`,
  frames: ({ frames, crash }) =>
    [...frames.map((frame) => `${frame.function ?? ''} ${frame.file ?? ''}:${frame.line ?? ''}`), crash?.binary].join(
      '\n',
    ),
  excerpts: ({ trace, proof }) => [trace, ...proof.map(({ text }) => text)].join('\n'),
};

export interface SearchHit extends CauseSummary {
  /** Only those that match, newest first. The counts, dates and tests are of these too. */
  sightings: Sighting[];
}

/** Splits at spaces, keeps "a quoted phrase" whole, and drops the punctuation that a pasted message brings along. */
function parseQuery(text: string): string[] {
  const words = [...text.toLowerCase().matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => {
    if (phrase) return phrase;
    const letters = [...word].map((character) => WORD_CHARACTER.test(character));
    return letters.includes(true) ? [...word].slice(letters.indexOf(true), letters.lastIndexOf(true) + 1).join('') : '';
  });
  const terms = [...new Set(words.filter(Boolean))];
  if (terms.length > MAX_QUERY_WORDS) {
    throw new UsageError(`The search has ${terms.length} words, and the limit is ${MAX_QUERY_WORDS}. Use fewer.`);
  }
  return terms.length || !text.trim() ? terms : [text.trim()];
}

/** Patterns that the JSON of a record matches if a failure in it does: the words that JSON leaves as they are. */
export function jsonPatternsFor(text: string): RegExp[] {
  const words = parseQuery(text).flatMap((term) => term.match(/\w{3,64}/g) ?? []);
  return words.slice(0, MAX_QUERY_WORDS).map((word) => new RegExp(word, 'i'));
}

/** The causes of the failures that hold every word of `text`, the most relevant first. No words match everything. */
export function searchHistory(records: readonly JobRecord[], text: string, filter: HistoryFilter = {}): SearchHit[] {
  const terms = parseQuery(text);
  const patterns = terms.map((term) => new RegExp(escapeRegExp(term), 'i'));
  const matches = (failure: StoredFailure): boolean =>
    (!filter.verdicts?.length || filter.verdicts.includes(failure.verdict)) &&
    patterns.every((pattern) => FIELDS.some((field) => pattern.test(TEXT_OF[field](failure))));

  const hits: SearchHit[] = [];
  for (const [cause, all] of sightingsByCause(records)) {
    const sightings: Sighting[] = [];
    for (const { record, failures } of all) {
      const found = matchesRun(record, filter) ? oneByOne(failures).filter(matches) : [];
      if (found.length) sightings.push({ record, failures: found as Sighting['failures'] });
    }
    if (!sightings.length) continue;
    const summary = summarizeCause(cause, sightings);
    hits.push({ ...summary, sightings: sightings.reverse() });
  }
  return rank(hits, terms);
}

function oneByOne(failures: StoredFailure[]): StoredFailure[] {
  return failures.some(({ alike }) => alike) ? failures.flatMap(toReportedFailures) : failures;
}

/**
 * By relevance, weighted by how often the cause was seen. The index is built for one query, from the first word in each
 * field that a term hits, which is quicker than loading a stored one: `suchjob` gives the word `suchjobexception`.
 */
function rank(hits: readonly SearchHit[], terms: readonly string[]): SearchHit[] {
  const patterns = terms.map((term) => new RegExp(`${escapeRegExp(term)}[a-z0-9]{0,32}`, 'i'));
  const index = new MiniSearch<SearchHit>({
    idField: 'cause',
    fields: FIELDS,
    extractField: (hit, field) => (field === 'cause' ? hit.cause : TEXT_OF[field as Field](hit.example)),
    tokenize: (text) => [...new Set(patterns.map((pattern) => pattern.exec(text)?.[0].toLowerCase() ?? ''))],
    processTerm: (term) => term,
  });
  index.addAll(hits);
  const results = index.search('', { tokenize: () => [...terms], prefix: true, boost: FIELD_WEIGHTS });
  const scores = new Map(results.map(({ id, score }) => [id, score]));
  const weight = ({ cause, runs }: SearchHit): number => (scores.get(cause) ?? 1) * Math.log2(1 + runs);
  return hits.toSorted((a, b) => weight(b) - weight(a) || latestFirst(a, b));
}

/** The line of the failure that holds the most words of `text`. */
export function excerptOf(failure: StoredFailure, text: string): string {
  const terms = parseQuery(text);
  let best = { line: firstLine(failure.message), at: 0, found: 0 };
  for (const line of [failure.message, TEXT_OF.excerpts(failure), TEXT_OF.frames(failure)].join('\n').split('\n')) {
    const places = terms.map((term) => line.toLowerCase().indexOf(term)).filter((at) => at >= 0);
    if (places.length > best.found) best = { line, at: Math.min(...places), found: places.length };
  }
  const start = best.at > MAX_EXCERPT / 2 ? best.at - MAX_EXCERPT / 4 : 0;
  return clip(`${start ? '…' : ''}${best.line.slice(start).trim()}`, MAX_EXCERPT);
}
