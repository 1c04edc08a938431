import MiniSearch from 'minisearch';
import { UsageError } from '../model/errors.js';
import { clip, escapeRegExp, firstLine } from '../model/text.js';
import { type CauseSummary, countRuns, summarizeCause } from './cause-summary.js';
import { type HistoryFilter, matchesRun } from './filter.js';
import { type JobRecord, type StoredFailure, toReportedFailures } from './record.js';
import { type Sighting, sightingsByCause } from './sightings.js';

export const MAX_QUERY_WORDS = 64;
const MAX_EXCERPT = 200;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

const FIELD_WEIGHTS = { message: 4, tests: 3, names: 3, frames: 2, excerpts: 1 };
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
  /** A line in which the text was found. */
  excerpt: string;
  /** Only those that match, newest first. The counts, dates and tests are of these too. */
  sightings: Sighting[];
}

/** Splits at spaces, keeps "a quoted phrase" whole, and drops the punctuation that a pasted message brings along. */
export function parseQuery(text: string): string[] {
  const words = [...text.toLowerCase().matchAll(/"([^"]+)"|\S+/g)].map(([word, phrase]) => {
    if (phrase) return phrase;
    const letters = [...word].map((character) => WORD_CHARACTER.test(character) || /[#_]/.test(character));
    return letters.includes(true) ? [...word].slice(letters.indexOf(true), letters.lastIndexOf(true) + 1).join('') : '';
  });
  const terms = [...new Set(words.filter(Boolean))];
  if (terms.length > MAX_QUERY_WORDS) {
    throw new UsageError(`The search has ${terms.length} words, and the limit is ${MAX_QUERY_WORDS}. Use fewer.`);
  }
  return terms.length || !text.trim() ? terms : [text.trim()];
}

interface Candidate {
  id: number;
  cause: string;
  record: JobRecord;
  failure: StoredFailure;
}

/** The causes of the failures that hold every word of `text`, the most relevant first. No words match everything. */
export function searchHistory(records: readonly JobRecord[], text: string, filter: HistoryFilter = {}): SearchHit[] {
  const terms = parseQuery(text);
  const candidates = listCandidates(records, filter);
  const scores = terms.length ? scoreCandidates(candidates, terms) : new Map(candidates.map(({ id }) => [id, 1]));

  const causes = new Map<string, { score: number; sightings: Sighting[] }>();
  for (const { id, cause, record, failure } of candidates) {
    const score = scores.get(id);
    if (score === undefined) continue;
    const found = causes.get(cause) ?? { score, sightings: [] };
    causes.set(cause, found);
    found.score = Math.max(found.score, score);
    const last = found.sightings.at(-1);
    if (last?.record === record) last.failures.push(failure);
    else found.sightings.push({ record, failures: [failure] });
  }
  return [...causes]
    .map(([cause, found]) => ({ cause, ...found, weight: found.score * Math.log2(1 + countRuns(found.sightings)) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ cause, sightings }) => {
      const summary = summarizeCause(cause, sightings);
      return { ...summary, excerpt: excerptOf(summary.example, terms), sightings: sightings.reverse() };
    });
}

function listCandidates(records: readonly JobRecord[], filter: HistoryFilter): Candidate[] {
  const candidates: Candidate[] = [];
  for (const [cause, sightings] of sightingsByCause(records)) {
    for (const { record, failures } of sightings.filter((sighting) => matchesRun(sighting.record, filter))) {
      for (const stored of failures) {
        if (filter.verdicts?.length && !filter.verdicts.includes(stored.verdict)) continue;
        for (const failure of toReportedFailures(stored)) {
          candidates.push({ id: candidates.length, cause, record, failure });
        }
      }
    }
  }
  return candidates;
}

/**
 * The index is built for one query, from only the words that it can hit. That is quicker than loading a stored index,
 * and finds a term anywhere in an identifier: `suchjob` gives the word `suchjobexception`.
 */
function scoreCandidates(candidates: readonly Candidate[], terms: readonly string[]): Map<number, number> {
  const patterns = terms.map((term) => new RegExp(`${escapeRegExp(term)}[a-z0-9]{0,32}`, 'g'));
  const index = new MiniSearch<Candidate>({
    fields: FIELDS,
    extractField: (candidate, field) => (field === 'id' ? candidate.id : TEXT_OF[field as Field](candidate.failure)),
    tokenize: (text) => {
      const lower = text.toLowerCase();
      return patterns.flatMap((pattern) => lower.match(pattern) ?? []);
    },
    processTerm: (term) => term,
  });
  index.addAll(candidates);
  const options = { tokenize: () => [...terms], prefix: true, combineWith: 'AND', boost: FIELD_WEIGHTS } as const;
  return new Map(index.search('', options).map(({ id, score }) => [id, score]));
}

function excerptOf(failure: StoredFailure, terms: readonly string[]): string {
  let best = { line: firstLine(failure.message), at: 0, found: 0 };
  for (const line of [failure.message, TEXT_OF.excerpts(failure), TEXT_OF.frames(failure)].join('\n').split('\n')) {
    const places = terms.map((term) => line.toLowerCase().indexOf(term)).filter((at) => at >= 0);
    if (places.length > best.found) best = { line, at: Math.min(...places), found: places.length };
  }
  const start = best.at > MAX_EXCERPT / 2 ? best.at - MAX_EXCERPT / 4 : 0;
  return clip(`${start ? '…' : ''}${best.line.slice(start).trim()}`, MAX_EXCERPT);
}
