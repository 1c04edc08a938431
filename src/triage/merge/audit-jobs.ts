import type { Job } from '../../model/host.js';
import type { Report } from '../../model/report.js';
import { splitByJob } from './split-by-job.js';

export interface JobAudit {
  /** Why the reports do not vouch for the run. */
  gaps: string[];
  warnings: string[];
}

/** GitHub lists our own checks among the jobs of a run. A real job may share a name that the user chose, but has steps. */
function isOurCheck({ name, result, lastFailedStepStart }: Job, checkName: string | undefined): boolean {
  if (/^Dejafail(?: \/ |$)/.test(name)) return true;
  const named = checkName !== undefined && [checkName, `${checkName} (push)`].includes(name);
  return named && result === 'failure' && lastFailedStepStart === undefined;
}

function reportsOf(job: Job, reports: readonly Report[]): Report[] {
  const byId = reports.filter(({ run }) => run?.jobId === job.id);
  return byId.length > 0 ? byId : reports.filter(({ run }) => run?.job === job.name);
}

/**
 * A report that blocks explains a failed job. One that passes does only if it is of that attempt, waived something,
 * and was made after the step that failed.
 */
function unexplained(job: Job, own: readonly Report[]): string | null {
  const ended = `The job "${job.name}" ${job.result === 'failure' ? 'failed' : 'was cancelled'}`;
  if (own.length === 0) return `${ended} and left no report.`;
  if (own.some(({ ok }) => !ok)) return null;
  if (job.result === 'cancelled') return `${ended}, so some tests may not have run.`;
  if (own.every(({ run }) => (run?.attempt ?? 0) < job.attempt))
    return `${ended} and left no report of attempt ${job.attempt}.`;
  const failedAt = Date.parse(job.lastFailedStepStart ?? '');
  if (own.every(({ run }) => Date.parse(run?.time ?? '') < failedAt)) return `${ended} in a step after its report.`;
  if (own.some(({ failures, incomplete }) => failures.length + incomplete.length > 0)) return null;
  return `${ended}, but its report holds no failure.`;
}

/** Compares a merged report with the jobs that the CI system ran. `jobs` holds neither ignored ones nor this one. */
export function auditJobs(merged: Report, allJobs: readonly Job[], checkName?: string): JobAudit {
  const reports = splitByJob(merged);
  const jobs = allJobs
    .filter((job) => !isOurCheck(job, checkName))
    .map((job) => ({ job, own: reportsOf(job, reports) }));
  const matched = new Set(jobs.flatMap(({ own }) => own));
  const failed = jobs.filter(({ job }) => job.result === 'failure' || job.result === 'cancelled');

  // A job with a `name:` of its own may not know it. Its report blocks all the same, so nothing is lost by pairing them.
  const strays = reports.filter((report) => !matched.has(report) && !report.ok).length;
  const silent = failed.filter(({ own }) => own.length === 0);
  const suspects = silent.length <= strays ? failed.filter(({ own }) => own.length > 0) : failed;
  const gaps = suspects.flatMap(({ job, own }) => unexplained(job, own) ?? []);

  const nothingRan = jobs.some(({ job }) => job.result === 'skipped');
  if (reports.length === 0 && gaps.length === 0 && !nothingRan) {
    gaps.push('No job uploaded a report. Add a Dejafail step with `mode: collect` to each test job.');
  }
  const running = jobs
    .filter(({ job, own }) => job.result === 'running' && own.length === 0)
    .map(({ job }) => job.name);
  const warnings =
    running.length > 0 ? [`Still running, and so not in this result: ${running.slice(0, 10).join(', ')}.`] : [];
  return { gaps, warnings };
}
