import type { IssueRef, Verdict } from '../model/verdict.js';
import { isFromFork, type JobRecord, runKeyOf, type StoredFailure, testsOf, timeOf } from './record.js';
import type { Sighting } from './sightings.js';

export interface Tally {
  name: string;
  count: number;
}

/** What can be said of a cause from its sightings alone, without the runs that passed. */
export interface CauseSummary {
  cause: string;
  signature: string;
  fingerprints: string[];
  verdict: Verdict;
  rule: string | null;
  issue: IssueRef | null;
  /** The latest failure that shows the cause itself; a fork's only if there is no other. */
  example: StoredFailure;
  /** CI runs in which any job or attempt showed it. */
  runs: number;
  /** Those of them in which it blocked. */
  brokenRuns: number;
  /** ISO 8601; null if no report of it names a run. */
  firstSeen: string | null;
  lastSeen: string | null;
  /** Most often first. */
  tests: Tally[];
}

export function tally(names: readonly (string | null | undefined)[]): Tally[] {
  const counts = new Map<string, number>();
  for (const name of names) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .map(([name, count]) => ({ name, count }))
    .sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
}

export function countRuns(sightings: readonly { record: JobRecord }[]): number {
  return new Set(sightings.map(({ record }) => runKeyOf(record))).size;
}

/** `sightings` are oldest first, and there is at least one. */
export function summarizeCause(cause: string, sightings: readonly Sighting[]): CauseSummary {
  const believed = sightings.filter(({ record }) => !isFromFork(record)).map(({ failures }) => failures[0]);
  const leads = believed.length ? believed : sightings.map(({ failures }) => failures[0]);
  const example = leads.findLast(({ fallout }) => !fallout) ?? leads.at(-1);
  if (!example) throw new Error(`the cause ${cause} has no sighting`);
  const times = sightings.map(({ record }) => timeOf(record)).filter((time) => time !== null);
  const tests: string[] = [];
  for (const { failures } of sightings)
    for (const failure of failures) for (const test of testsOf(failure)) tests.push(test);
  const iso = (time: number | undefined): string | null => (time === undefined ? null : new Date(time).toISOString());
  return {
    cause,
    signature: example.signature,
    fingerprints: [...new Set(leads.filter(({ fallout }) => !fallout).map(({ fingerprint }) => fingerprint))],
    // A fork can claim any verdict, rule or issue.
    verdict: believed.length ? example.verdict : 'new',
    rule: believed.length ? example.rule : null,
    issue: believed.findLast(({ issue }) => issue)?.issue ?? null,
    example,
    runs: countRuns(sightings),
    brokenRuns: countRuns(sightings.filter(({ failures }) => failures.some(({ blocking }) => blocking))),
    firstSeen: iso(times[0]),
    lastSeen: iso(times.at(-1)),
    tests: tally(tests),
  };
}

export function latestFirst(a: CauseSummary, b: CauseSummary): number {
  const [first, second] = [a.lastSeen ?? '', b.lastSeen ?? ''];
  return Number(first < second) - Number(first > second);
}

/** The address of the run, if it is one that is safe to link to. */
export function linkOf(url: string | null | undefined): string | null {
  return url && /^https?:\/\/\S+$/i.test(url) ? url : null;
}
