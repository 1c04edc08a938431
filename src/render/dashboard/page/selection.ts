import type { PageCause } from './page-data.js';
import { type Counts, countIn, type Period } from './period.js';

export interface Row extends Counts {
  cause: PageCause;
}

export interface View {
  label: string;
  holds: (cause: PageCause) => boolean;
}

export const ALL: View = { label: 'All', holds: () => true };
export const STEADY: View = { label: 'Failing now', holds: ({ pattern }) => pattern === 'steady' };
export const FLAKY: View = { label: 'Flaky', holds: ({ pattern }) => pattern === 'flaky' };
export const VIEWS: View[] = [
  ALL,
  STEADY,
  FLAKY,
  { label: 'Host-bound', holds: ({ pattern }) => pattern === 'host' },
  { label: 'Fixed', holds: ({ pattern }) => pattern === 'fixed' },
  { label: 'No issue', holds: ({ issue }) => !issue },
];

export interface Order {
  label: string;
  compare: (a: Row, b: Row) => number;
}

const newest = (a: Row, b: Row): number => (b.cause.lastSeen ?? 0) - (a.cause.lastSeen ?? 0);

export const BY_BROKEN: Order = {
  label: 'Most runs broken',
  compare: (a, b) => b.broken - a.broken || b.runs - a.runs || newest(a, b),
};
export const ORDERS: Order[] = [
  BY_BROKEN,
  { label: 'Most often seen', compare: (a, b) => b.runs - a.runs || newest(a, b) },
  { label: 'Latest first', compare: newest },
];

const searchable = new Map<PageCause, string>();

function textOf(cause: PageCause): string {
  const text =
    searchable.get(cause) ??
    [
      ...[cause.id, cause.fingerprint, cause.signature, cause.message, cause.trace],
      ...[cause.issue?.label, cause.issue?.title],
      ...cause.frames.flatMap(({ name, place }) => [name, place]),
      ...[cause.tests, cause.jobs, cause.hosts, cause.branches].flatMap(({ top }) => top.map(({ name }) => name)),
    ]
      .join('\n')
      .toLowerCase();
  searchable.set(cause, text);
  return text;
}

/** The causes that were seen in the period and hold every word, or "quoted phrase", of the query. */
export function findRows(causes: readonly PageCause[], period: Period, query: string): Row[] {
  const terms = [...query.toLowerCase().matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);
  return causes
    .filter((cause) => terms.every((term) => textOf(cause).includes(term)))
    .map((cause) => ({ cause, ...countIn(cause.days, period) }))
    .filter(({ runs }) => runs > 0);
}
