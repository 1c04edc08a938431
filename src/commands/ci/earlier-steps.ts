import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { conclude } from '../../model/causes.js';
import type { EarlierSteps, FailedStep, Host } from '../../model/host.js';
import { SILENT } from '../../model/logger.js';
import type { Report, ReportedFailure } from '../../model/report.js';
import { createRedactor } from '../../redact/redactor.js';
import type { TriageOptions } from '../../triage/options.js';
import { triage } from '../../triage/triage.js';

/** The last failed step to have started before the failure's report, log or core was written. */
function writerOf({ evidence }: ReportedFailure, { logs, failed }: EarlierSteps, dir: string): FailedStep | undefined {
  const path = evidence && resolve(dir, evidence.path);
  if (!path || logs.includes(path)) return undefined;
  const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Number.NEGATIVE_INFINITY;
  return failed?.findLast(({ start }) => start !== null && start <= written);
}

/** The report has one entry for a failure that several logs show, so each log is asked again by itself. */
async function logShowsFailure({ log: path, name }: FailedStep): Promise<boolean> {
  if (!path) return false;
  const { readLogs } = await import('../../evidence/logs/read-logs.js');
  const { size, mtimeMs: modified } = statSync(path);
  const file = { path, name, size, modified, named: true };
  const { failures } = await readLogs([file], { watcher: null, outcome: 'failure', log: SILENT });
  return failures.some(({ passedOnRetry }) => !passedOnRetry);
}

/** One step's waived failure must not cover for another step that failed and left no trace. */
async function blockUnexplained(report: Report, earlier: EarlierSteps, options: TriageOptions): Promise<Report> {
  const steps = earlier.failed ?? [];
  if (steps.length < 2 || report.failures.some(({ source }) => source === 'job')) return report;
  // A test that passed on retry did not fail its step.
  const failures = report.failures.filter(({ basis }) => basis !== 'retry');
  const writers = new Set(failures.map((failure) => writerOf(failure, earlier, options.dir ?? '.')));
  const redact = createRedactor({ secrets: options.secrets, patterns: options.redact });
  const incomplete = [...report.incomplete];
  for (const step of steps) {
    if (writers.has(step) || (await logShowsFailure(step))) continue;
    incomplete.push({
      kind: 'evidence',
      reason: `The step "${redact(step.name)}" failed too, and no failure was found in what it wrote. If it runs no tests, name those that do in the input \`steps\`.`,
      blocking: options.failOn?.length !== 0,
    });
  }
  return { ...report, ...conclude(report.failures, incomplete), incomplete };
}

/** `triage`, with the logs and the outcome of this job's earlier steps where the host can give them. */
export async function triageWithEarlierSteps(options: TriageOptions, host: Host): Promise<Report> {
  if (!host.earlierSteps) return triage(options);
  const earlier = await host.earlierSteps(join(host.temp, 'dejafail-steps'));
  const { logs, failed, warnings, gaps } = earlier;
  // Whoever passes the outcome has said which step counts.
  const told = options.outcome !== undefined;
  // Evidence that the user names may come from a step that hides its exit code, or from another job.
  const named = [options.junit, options.logs, options.extraDirs, options.extraLogs].some((list) => list?.length);
  const passed = failed && !named ? 'success' : undefined;
  const report = await triage({
    ...options,
    extraLogs: [...(options.extraLogs ?? []), ...logs],
    outcome: options.outcome ?? (failed?.length ? 'failure' : passed),
    warnings: [...(options.warnings ?? []), ...warnings, ...(told ? gaps : [])],
    gaps: [...(options.gaps ?? []), ...(told ? [] : gaps)],
  });
  return told ? report : blockUnexplained(report, earlier, options);
}
