import { conclude } from '../../model/causes.js';
import { canonicalJson, shortHash } from '../../model/hash.js';
import { type Gap, REPORT_SCHEMA_VERSION, type Report, type Run, type TestCounts } from '../../model/report.js';
import { jobLabels, splitByJob } from './split-by-job.js';

const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** Leaves out what a merged report keeps only for the whole, so that a job is recognised inside one. */
function contentKey({ run, tests, versions, facts, failures, incomplete }: Report): string {
  const content = canonicalJson([run, tests, versions, facts, failures, incomplete]);
  return `${run?.job ?? ''}\0${shortHash(content, 32)}`;
}

/** Every report of a job's latest attempt stays: a job may triage twice, and neither result may hide the other. */
function latestAttempts(reports: readonly Report[]): Report[] {
  const jobOf = (run: Run): string => JSON.stringify([run.id, run.workflow, run.job]);
  const latest = new Map<string, number>();
  for (const { run } of reports) {
    if (run) latest.set(jobOf(run), Math.max(run.attempt, latest.get(jobOf(run)) ?? 0));
  }
  return reports.filter(({ run }) => !run || run.attempt === latest.get(jobOf(run)));
}

function distinct(reports: readonly Report[]): Report[] {
  const byContent = new Map(reports.map((report) => [contentKey(report), report]));
  return [...byContent].sort(([a], [b]) => compare(a, b)).map(([, report]) => report);
}

function sharedPairs(all: readonly Record<string, string>[]): Record<string, string> {
  const shared = Object.entries(all[0] ?? {}).filter(([key, value]) => all.every((pairs) => pairs[key] === value));
  return Object.fromEntries(shared.sort(([a], [b]) => compare(a, b)));
}

function agreed<Value>(values: readonly Value[]): Value | undefined {
  return new Set(values.map((value) => JSON.stringify(value))).size === 1 ? values[0] : undefined;
}

function sumTests(reports: readonly Report[]): TestCounts {
  const sum = (field: keyof TestCounts): number => reports.reduce((total, { tests }) => total + tests[field], 0);
  return { total: sum('total'), failed: sum('failed'), skipped: sum('skipped'), flaky: sum('flaky') };
}

/** The run that all jobs belong to, if there is one. */
function sharedRun(reports: readonly Report[]): Run | null {
  const runs = reports.flatMap(({ run }) => run ?? []);
  const [last] = runs.sort((a, b) => b.attempt - a.attempt || Date.parse(b.time) - Date.parse(a.time));
  if (!last || runs.some((run) => run.id !== last.id)) return null;
  const { jobId: _, ...run } = last;
  return { ...run, job: 'all jobs', host: null };
}

/** Only a job that failed reads issues, so the others say nothing of how well they were read. */
function leastIssuesRead(reports: readonly Report[]): Report['issuesRead'] {
  const reads = reports.filter(({ failures }) => failures.length > 0).map(({ issuesRead }) => issuesRead);
  const counts = reads.flatMap((read) => read?.count ?? []);
  if (counts.length === 0) return null;
  return { count: Math.min(...counts), complete: reads.every((read) => read?.complete) };
}

/** One report for the latest attempt of each job. Order and repetition change nothing; merged reports merge again. */
export function mergeReports(reports: readonly Report[]): Report {
  const current = latestAttempts(reports.flatMap(splitByJob));
  const jobs = distinct(current);
  const labels = jobLabels(jobs);
  const failures = jobs.flatMap((job, at) => job.failures.map((failure) => ({ ...failure, job: labels[at] })));
  const incomplete = jobs.flatMap((job, at) => job.incomplete.map((gap) => ({ ...gap, job: labels[at] })));
  const failOn = agreed(current.map((report) => report.failOn));
  const { ok, worthRerun } = conclude(failures, incomplete);
  return {
    schemaVersion: REPORT_SCHEMA_VERSION,
    ok,
    run: sharedRun(jobs),
    versions: sharedPairs(jobs.map(({ versions }) => versions)),
    facts: sharedPairs(jobs.map(({ facts }) => facts)),
    tests: sumTests(jobs),
    failures,
    incomplete,
    ...(failOn && { failOn }),
    worthRerun,
    rulesDigest: agreed(current.map(({ rulesDigest }) => rulesDigest)) ?? null,
    issuesRead: leastIssuesRead(current),
    warnings: [...new Set(current.flatMap(({ warnings }) => warnings))].sort(),
    jobs: jobs.map(({ run, ok, tests, versions, facts }) => ({ run, ok, tests, versions, facts })),
  };
}

/** Adds reasons why the merged reports do not vouch for the whole run. Each blocks, unless all jobs only advise. */
export function withGaps(report: Report, reasons: readonly string[]): Report {
  const blocking = report.failOn?.length !== 0;
  const incomplete = [...report.incomplete, ...reasons.map((reason): Gap => ({ kind: 'evidence', reason, blocking }))];
  return { ...report, incomplete, ...conclude(report.failures, incomplete) };
}
