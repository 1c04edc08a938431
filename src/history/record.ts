import {
  type Gap,
  REPORT_SCHEMA_VERSION,
  type Report,
  type ReportedFailure,
  type Run,
  type TestCounts,
} from '../model/report.js';

/** A failure without the parts that were only advice for its own run. */
export interface StoredFailure extends Omit<ReportedFailure, 'related' | 'notes' | 'suggestedRule' | 'job'> {
  /** Further failures with this fingerprint and verdict, of which only this much is kept. */
  alike?: { test: string | null; message: string }[];
}

/** What the store keeps of one job's report. */
export interface JobRecord {
  /** A hash of the run and of what failed in it; of the whole report if it names no run. */
  id: string;
  run: Run | null;
  /** It tested the default branch of this repository: no pull request, merge queue or fork. */
  mainline: boolean;
  ok: boolean;
  tests: TestCounts;
  versions: Record<string, string>;
  facts: Record<string, string>;
  failures: StoredFailure[];
  incomplete: Gap[];
}

export function isFromFork(record: JobRecord): boolean {
  return record.run?.fork === true;
}

/** In epoch milliseconds; null for a report that names no run. */
export function timeOf(record: JobRecord): number | null {
  const time = record.run ? Date.parse(record.run.time) : Number.NaN;
  return Number.isNaN(time) ? null : time;
}

/** The attempts and jobs of one CI run share this. A report that names no run counts as a run of its own. */
export function runKeyOf(record: JobRecord): string {
  return record.run ? `run ${record.run.id}` : record.id;
}

/** Two workflows may each have a job called `test`. */
export function laneOf(run: Run): string {
  return run.workflow ? `${run.workflow} / ${run.job}` : run.job;
}

/** A merge queue names its pull request only in its branch: `gh-readonly-queue/main/pr-12-3f9c0a1`. */
export function pullRequestOf(run: Run): number | null {
  const queued = run.branch?.startsWith('gh-readonly-queue/') ? /\/pr-(\d{1,9})-[0-9a-f]+$/.exec(run.branch) : null;
  return run.pullRequest ?? (queued ? Number(queued[1]) : null);
}

/** Whether the code under test had not been merged yet. */
export function isProposal(run: Run): boolean {
  return run.event === 'pull-request' || run.event === 'merge-queue' || pullRequestOf(run) !== null;
}

export function testsOf(failure: StoredFailure): string[] {
  const tests = failure.alike ? [failure.test, ...failure.alike.map(({ test }) => test)] : [failure.test];
  return tests.filter((test) => test !== null);
}

/** The failure and those alike to it, as a report would hold them. The latter share its stack and have no trace. */
export function toReportedFailures({ alike = [], ...stored }: StoredFailure): ReportedFailure[] {
  const failure = { ...stored, related: [], notes: [] };
  return [failure, ...alike.map((other) => ({ ...failure, ...other, trace: '', proof: [] }))];
}

export function toReport({ run, ok, tests, versions, facts, failures, incomplete }: JobRecord): Report {
  const unstored = { worthRerun: false, rulesDigest: null, issuesRead: null, warnings: [] };
  const reported = failures.flatMap(toReportedFailures);
  return {
    schemaVersion: REPORT_SCHEMA_VERSION,
    ok,
    run,
    versions,
    facts,
    tests,
    failures: reported,
    incomplete,
    ...unstored,
  };
}
