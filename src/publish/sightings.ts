import { createHash } from 'node:crypto';
import type { Report, ReportedFailure, Run } from '../model/report.js';
import type { Sighting } from '../model/tally.js';
import { baseName, clipBytes } from '../model/text.js';
import type { IssueReader } from '../model/tracker.js';
import { oneLine } from '../render/markdown.js';
import { splitByJob } from '../triage/merge/split-by-job.js';

const MAX_NAME_BYTES = 100;
const MAX_NAMES = 10;
const MAX_URL_LENGTH = 300;

/** The failures of one job that were linked to one issue. */
export interface Hit {
  run: Run;
  versions: Readonly<Record<string, string>>;
  failures: ReportedFailure[];
}

function isProposed({ fork, pullRequest, event }: Run): boolean {
  return fork === true || pullRequest !== undefined || event === 'pull-request' || event === 'merge-queue';
}

export function onDefaultBranch(run: Run): boolean {
  return !isProposed(run) && run.branch !== null && run.branch === run.defaultBranch;
}

/** Names the unmerged change that a run tested, if it did. A push to a pull request's branch is that change too. */
function changeOf(run: Run): string | null {
  const sideBranch = run.event === 'push' && run.defaultBranch !== undefined && run.branch !== run.defaultBranch;
  // A merge queue's branch is made for one pull request, under another name than that pull request's own.
  if (run.event === 'merge-queue') return '';
  return isProposed(run) || sideBranch ? (run.branch ?? '') : null;
}

const byRule = ({ failures }: Hit): boolean => failures.some(({ basis }) => basis === 'rule');
const byFingerprint = ({ failures }: Hit): boolean => failures.some(({ basis }) => basis === 'fingerprint');

/** A rule names the issue, or the fingerprint is equal and no single unmerged change can be to blame. */
export function areFirm(hits: readonly Hit[]): boolean {
  const changes = new Set(hits.filter(byFingerprint).map(({ run }) => changeOf(run)));
  changes.delete('');
  return hits.some(byRule) || changes.has(null) || changes.size > 1;
}

/** By issue number. Issues of other trackers are left out: they are linked, and never written to. */
export function hitsByIssue(reports: readonly Report[], reader: IssueReader): Map<number, Hit[]> {
  const hits = new Map<number, Hit[]>();
  for (const { run, versions, failures } of reports.flatMap(splitByJob)) {
    if (!run) continue;
    const ofThisJob = new Map<number, Hit>();
    for (const failure of failures) {
      const number = failure.issue && reader.numberOf(failure.issue);
      if (number === null) continue;
      const hit = ofThisJob.get(number) ?? { run, versions, failures: [] };
      hit.failures.push(failure);
      ofThisJob.set(number, hit);
    }
    for (const [number, hit] of ofThisJob) {
      if (hits.has(number)) hits.get(number)?.push(hit);
      else hits.set(number, [hit]);
    }
  }
  return hits;
}

const short = (name: string): string => clipBytes(oneLine(name, MAX_NAME_BYTES), MAX_NAME_BYTES);

function some(values: readonly (string | null)[], shorten = short): string[] {
  return [...new Set([...new Set(values.flatMap((value) => value || []))].slice(0, MAX_NAMES).map(shorten))];
}

/** Without the line, which moves from commit to commit. */
function placeOf({ location, frames }: ReportedFailure): string | null {
  if (!location) return null;
  const frame = frames.find(
    ({ file, line }) => file && line === location.line && baseName(file) === baseName(location.path),
  );
  return [location.path, frame?.function].flatMap((part) => (part ? short(part) : [])).join('\n');
}

export function toSighting(hit: Hit): Sighting {
  const { run, versions, failures } = hit;
  const roots = failures.some(({ fallout }) => !fallout) ? failures.filter(({ fallout }) => !fallout) : failures;
  const key = createHash('sha256')
    .update(JSON.stringify([run.id, run.attempt, run.job]))
    .digest('base64url');
  return {
    key: key.slice(0, 8),
    runId: short(run.id),
    attempt: run.attempt,
    time: Math.max(1, Math.floor(Math.min(Date.parse(run.time), Date.now()) / 1000)),
    url: run.url && run.url.length <= MAX_URL_LENGTH ? run.url : null,
    commit: run.commit && short(run.commit.slice(0, 12)),
    firm: !run.fork && areFirm([hit]),
    facets: {
      tests: some(failures.map(({ test }) => test)),
      jobs: some([run.job]),
      branches: some([run.fork && run.branch ? `${run.branch} (fork)` : run.branch]),
      versions: some(
        Object.entries(versions).map(([part, version]) => (part === '*' ? version : `${part} ${version}`)),
      ),
      hosts: some([run.host]),
      places: some(roots.map(placeOf), (place) => place),
    },
  };
}
