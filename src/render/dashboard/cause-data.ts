import { linkOf, type Tally, tally } from '../../history/cause-summary.js';
import { branchLabel } from '../../history/filter.js';
import { describeEvidence, gistOf, PATTERN_LABELS, unquoted } from '../../history/flakiness/describe.js';
import type { CauseHistory } from '../../history/flakiness/evidence.js';
import { offerFor } from '../../history/flakiness/offer.js';
import { type JobRecord, runKeyOf, timeOf } from '../../history/record.js';
import type { Sighting } from '../../history/sightings.js';
import { clip } from '../../model/text.js';
import { DAY_MS } from '../../model/time.js';
import type { PageCause, PageDay, PageRun, PageTally } from './page/page-data.js';

const MAX_NAME = 240;
const MAX_URL = 500;

/** How much of a cause the page holds: counts of runs, names and frames, and characters of text. */
export interface Detail {
  runs: number;
  names: number;
  frames: number;
  text: number;
}

/** Each run counts once, on the day of its first record. */
export function countByDay(entries: readonly { record: JobRecord; broken: boolean }[]): PageDay[] {
  const runs = new Map<string, { time: number | null; broken: boolean }>();
  for (const { record, broken } of entries) {
    const earlier = runs.get(runKeyOf(record));
    runs.set(runKeyOf(record), { time: earlier?.time ?? timeOf(record), broken: broken || !!earlier?.broken });
  }
  const days = new Map<number | null, PageDay>();
  for (const { time, broken } of runs.values()) {
    const day = time === null ? null : Math.floor(time / DAY_MS);
    const [, all, failed] = days.get(day) ?? [day, 0, 0];
    days.set(day, [day, all + 1, failed + Number(broken)]);
  }
  return [...days.values()];
}

export function toPageCause(cause: CauseHistory, detail: Detail, flakyLabel?: string): PageCause {
  const { example, evidence, sightings, issue } = cause;
  const top = (counts: Tally[]): PageTally => ({
    top: counts.slice(0, detail.names).map(({ name, count }) => ({ name: clip(name, MAX_NAME), count })),
    more: Math.max(0, counts.length - detail.names),
  });
  return {
    id: clip(cause.cause, MAX_NAME),
    signature: clip(cause.signature, MAX_NAME),
    pattern: evidence.pattern,
    patternLabel: PATTERN_LABELS[evidence.pattern],
    gist: clip(unquoted(gistOf(evidence)), MAX_NAME),
    verdict: cause.verdict,
    rule: short(cause.rule),
    issue: issue && { label: clip(issue.label, MAX_NAME), url: pageLink(issue.url), title: short(issue.title) },
    fingerprint: clip(example.fingerprint, MAX_NAME),
    evidence: describeEvidence(evidence).map((sentence) => clip(sentence, 2 * MAX_NAME)),
    offer: offerFor(cause, flakyLabel),
    lastSeen: cause.lastSeen ? Date.parse(cause.lastSeen) : null,
    days: countByDay(sightings.map((sighting) => ({ record: sighting.record, broken: blocked(sighting) }))),
    message: clip(example.message, detail.text / 2),
    frames: example.frames.slice(0, detail.frames).map(({ function: name, file, line, module }) => ({
      name: short(name) ?? '?',
      place: short(file ? `${file}${line === null ? '' : `:${line}`}` : module) ?? '',
    })),
    trace: clip(example.trace || example.proof.map(({ where, text }) => `${where}: ${text}`).join('\n'), detail.text),
    tests: top(cause.tests),
    jobs: top(tally(sightings.map(({ record }) => record.run?.job))),
    hosts: top(tally(sightings.map(({ record }) => record.run?.host))),
    branches: top(tally(sightings.map(({ record }) => branchLabel(record)))),
    runs: sightings
      .slice(-detail.runs)
      .reverse()
      .map((sighting) => toPageRun(sighting, cause.passedOnRerun.has(sighting.record))),
    moreRuns: Math.max(0, sightings.length - detail.runs),
  };
}

function toPageRun(sighting: Sighting, passedOnRerun: boolean): PageRun {
  const { record } = sighting;
  const { run } = record;
  const outcome = blocked(sighting) ? 'blocked' : 'waived';
  return {
    label: run ? `${short(run.id)}${run.attempt > 1 ? `, attempt ${run.attempt}` : ''}` : 'no run named',
    url: pageLink(run?.url),
    time: timeOf(record),
    branch: short(branchLabel(record)),
    job: short(run?.job),
    host: short(run?.host),
    commit: run?.commit?.slice(0, 7) ?? null,
    outcome: passedOnRerun ? 'passed on re-run' : outcome,
  };
}

function blocked({ failures }: Sighting): boolean {
  return failures.some(({ blocking }) => blocking);
}

function short(text: string | null | undefined): string | null {
  return text ? clip(text, MAX_NAME) : null;
}

function pageLink(url: string | null | undefined): string | null {
  return url && url.length <= MAX_URL ? linkOf(url) : null;
}
