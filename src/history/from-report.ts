import { createHash } from 'node:crypto';
import type { Artifact } from '../model/host.js';
import type { Report, ReportedFailure, Run } from '../model/report.js';
import { clip } from '../model/text.js';
import { isProposal, type JobRecord, type StoredFailure } from './record.js';

/** A break can fail thousands of tests in every run, each with much the same stack. */
export const WHOLE_FAILURES_PER_FINGERPRINT = 5;
const MAX_ALIKE_MESSAGE = 300;
const USUAL_DEFAULT_BRANCHES = ['main', 'master'];

/** Who vouches for a report. */
export type Origin =
  | { kind: 'file'; defaultBranch?: string }
  | { kind: 'artifact'; artifact: Artifact; runUrl: (runId: string) => string | null };

type JobReport = Omit<JobRecord, 'id' | 'mainline' | 'failures'> & { failures: ReportedFailure[] };

/** One record for each job of the report. */
export function toRecords(report: Report, origin: Origin): JobRecord[] {
  return jobsOf(report).map((job) => {
    const run = origin.kind === 'artifact' ? vouchedRun(job.run, origin.artifact, origin.runUrl) : job.run;
    const failed = job.failures.map(({ fingerprint, test }) => `${fingerprint} ${test}`).sort();
    const identity = run ? [run.id, run.attempt, run.job, run.fork === true, failed] : job;
    const id = createHash('sha256').update(JSON.stringify(identity, sortKeys)).digest('hex').slice(0, 20);
    return { ...job, id, run, mainline: run !== null && isMainline(run, origin), failures: condense(job.failures) };
  });
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function jobsOf(report: Report): JobReport[] {
  const { run, ok, tests, versions, facts, failures, incomplete } = report;
  if (!report.jobs?.length) return [{ run, ok, tests, versions, facts, failures, incomplete }];

  const jobs = report.jobs.map((job): JobReport => ({ ...job, failures: [], incomplete: [] }));
  const byName = new Map(jobs.map((job) => [job.run?.job, job]));
  const unplaced: JobReport = { run: null, ok, tests, versions, facts, failures: [], incomplete: [] };
  for (const failure of failures) (byName.get(failure.job) ?? unplaced).failures.push(failure);
  for (const gap of incomplete) byName.get(gap.job)?.incomplete.push(gap);
  return unplaced.failures.length ? [...jobs, unplaced] : jobs;
}

/** The code under test can write its own report, so the CI system's word on the artifact goes first. */
function vouchedRun(claimed: Run | null, artifact: Artifact, runUrl: (runId: string) => string | null): Run {
  const run: Run = claimed ?? {
    id: artifact.runId,
    attempt: 1,
    job: artifact.name,
    commit: null,
    branch: artifact.branch,
    host: null,
    time: artifact.createdAt ?? '',
    url: runUrl(artifact.runId),
  };
  // A run of the default branch may triage another run, and is believed about it.
  if (artifact.trusted && run.id !== artifact.runId) return run;

  const vouched = { ...run, id: artifact.runId, branch: artifact.branch ?? run.branch };
  if (!artifact.fork) return vouched;
  return { ...vouched, fork: true, time: artifact.createdAt ?? run.time, url: runUrl(artifact.runId) };
}

function isMainline(run: Run, origin: Origin): boolean {
  if (run.fork || isProposal(run)) return false;
  if (origin.kind === 'artifact') return origin.artifact.trusted && run.branch === origin.artifact.branch;
  const named = origin.defaultBranch ?? run.defaultBranch;
  return named ? run.branch === named : USUAL_DEFAULT_BRANCHES.includes(run.branch ?? '');
}

function condense(failures: readonly ReportedFailure[]): StoredFailure[] {
  const groups = new Map<string, StoredFailure[]>();
  for (const { related: _related, notes: _notes, suggestedRule: _rule, job: _job, ...failure } of failures) {
    const key = [failure.fingerprint, failure.cause, failure.verdict, failure.blocking, failure.fallout].join(' ');
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    const last = group[WHOLE_FAILURES_PER_FINGERPRINT - 1];
    if (last) {
      last.alike ??= [];
      last.alike.push({ test: failure.test, message: clip(failure.message, MAX_ALIKE_MESSAGE) });
    } else {
      group.push(failure);
    }
  }
  return [...groups.values()].flat();
}
