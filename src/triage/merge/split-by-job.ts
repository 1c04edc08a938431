import { conclude } from '../../model/causes.js';
import type { MergedJob, Report } from '../../model/report.js';

/** What `job` holds in the failures and gaps of each job. A repeated name gets a number: `test`, `test #2`. */
export function jobLabels(jobs: readonly Pick<MergedJob, 'run'>[]): string[] {
  const labels = new Set<string>();
  const uses = new Map<string, number>();
  for (const { run } of jobs) {
    const name = run?.job || 'report';
    let label: string;
    do {
      const use = (uses.get(name) ?? 0) + 1;
      uses.set(name, use);
      label = use === 1 ? name : `${name} #${use}`;
    } while (labels.has(label));
    labels.add(label);
  }
  return [...labels];
}

/**
 * A merged report as one report a job, followed by one with no run for whatever belongs to no job.
 * Any other report is given back as it is.
 */
export function splitByJob(report: Report): Report[] {
  const { jobs, ...whole } = report;
  if (!jobs) return [report];
  const parts = [...jobs, NO_JOB].map((job): Report => ({ ...whole, ...job, failures: [], incomplete: [] }));
  const byLabel = new Map(jobLabels(jobs).map((label, index) => [label as string | undefined, parts[index]]));
  const rest = parts[jobs.length] as Report;
  for (const { job, ...failure } of report.failures) (byLabel.get(job) ?? rest).failures.push(failure);
  for (const { job, ...gap } of report.incomplete) (byLabel.get(job) ?? rest).incomplete.push(gap);
  return parts
    .filter((part) => part !== rest || part.failures.length + part.incomplete.length > 0)
    .map((part) => ({ ...part, ...conclude(part.failures, part.incomplete) }));
}

const NO_JOB: MergedJob = {
  run: null,
  ok: true,
  tests: { total: 0, failed: 0, skipped: 0, flaky: 0 },
  versions: {},
  facts: {},
};
